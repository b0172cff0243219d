package hub

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay/internal/wire"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// allow replaces the set of keys that a member agrees to exchange packets and addresses with.
func (h *Hub) allow(m *member, keys []claim.Key) { h.consent(m, &m.allowed, keys) }

// allowHidden replaces the set of keys that a member agrees to exchange packets with, but no addresses.
func (h *Hub) allowHidden(m *member, keys []claim.Key) { h.consent(m, &m.hidden, keys) }

func (m *member) allows(key claim.Key) bool { return m.allowed[key] || m.hidden[key] }

// consent replaces one of a member's two sets, and links it to those with which it now agrees.
func (h *Hub) consent(m *member, set *map[claim.Key]bool, keys []claim.Key) {
	given := make(map[claim.Key]bool, len(keys))
	for _, key := range keys {
		given[key] = true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if m.left {
		return
	}
	before := *set
	*set = given
	for key, other := range m.links {
		switch {
		case !m.allows(key):
			unlink(m, other)
		case before[key] != given[key]: // the link may have become hidden, or open
			m.notify()
			other.notify()
		}
	}
	for key := range given {
		if other := h.members[key]; other != nil && other != m && other.allows(m.key) && m.links[key] == nil {
			m.add(other)
			other.add(m)
		}
	}
}

func unlink(a, b *member) {
	a.drop(b)
	b.drop(a)
}

func (m *member) add(other *member) {
	slot := other.ticket.Slot()
	m.links[other.key] = other
	m.linked[slot/32].Or(1 << (slot % 32))
	m.notify()
}

func (m *member) drop(other *member) {
	slot := other.ticket.Slot()
	delete(m.links, other.key)
	m.linked[slot/32].And(^uint32(1 << (slot % 32)))
	m.notify()
}

func (m *member) isLinked(slot uint16) bool { return m.linked[slot/32].Load()&(1<<(slot%32)) != 0 }

func (m *member) notify() {
	select {
	case m.news <- struct{}{}:
	default:
	}
}

// move sets a member's proved path and tells its links. It takes no lock, as Handle calls it.
func (h *Hub) move(m *member, path udp.Path) {
	m.path.Store(&path)
	h.notifyLinks(m)
}

func (h *Hub) notifyLinks(m *member) {
	for word := range m.linked {
		for slot, bits := word*32, m.linked[word].Load(); bits != 0; slot, bits = slot+1, bits>>1 {
			if other := h.slots[slot].Load(); bits&1 != 0 && other != nil {
				other.notify()
			}
		}
	}
}

// appendNews appends the messages that bring a member up to date, and notes them in told. Sending differences, rather
// than events, means that nothing queues up for a member that reads slowly.
func (h *Hub) appendNews(dst []byte, m *member, told map[claim.Key]wire.Peer) []byte {
	h.mu.Lock()
	defer h.mu.Unlock()
	for key := range told {
		if other := m.links[key]; other == nil || other.path.Load() == nil {
			delete(told, key)
			dst = (&wire.Message{Kind: wire.PeerDown, Key: key}).Append(dst)
		}
	}
	for key, other := range m.links {
		path := other.path.Load()
		if path == nil {
			continue
		}
		peer := wire.Peer{Slot: other.ticket.Slot(), Addr: path.Remote}
		if m.hidden[key] || other.hidden[m.key] {
			peer.Addr = wire.HiddenAddr
		}
		if told[key] != peer {
			told[key] = peer
			dst = (&wire.Message{Kind: wire.PeerUp, Key: key, Peer: peer}).Append(dst)
		}
	}
	return dst
}
