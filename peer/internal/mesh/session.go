package mesh

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hitclaim/hitclaim/peer/internal/seal"
)

// session is the keys of one handshake. Its link and index never change; the rest needs link.group.mu.
type session struct {
	link  *link
	index seal.Index

	sender    *seal.Sender
	receiver  *seal.Receiver // nil until the keys are agreed, and after the session is removed
	confirmed bool           // the other side is known to have the keys
	agreed    time.Time
	heard     time.Time // the last packet, or else agreed
}

// reserve gives a new session an index. Indexes are random so that packets for a daemon's earlier run miss them. It
// returns nil if half of the indexes are in use.
func (m *Mesh) reserve(l *link) *session {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.sessions) < maxMeshSessions {
		if index := seal.Index(rand.Uint32()); m.sessions[index] == nil {
			m.sessions[index] = &session{link: l, index: index}
			return m.sessions[index]
		}
	}
	return nil
}

func (m *Mesh) release(s *session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.sessions, s.index)
}

// sessionOf returns the session that a packet claims to belong to. If there is none, it counts the packet as dropped.
func (m *Mesh) sessionOf(packet []byte) *session {
	index, err := seal.IndexOf(packet)
	if err != nil {
		m.counters.malformed.Add(1)
		return nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	s := m.sessions[index]
	if s == nil {
		m.counters.unknownSession.Add(1)
	}
	return s
}

// current returns the session to send on: the newest that the other side can open. It is nil if there is none.
func (l *link) current() *session {
	for _, s := range slices.Backward(l.sessions) {
		if s.confirmed {
			return s
		}
	}
	return nil
}

// addSession gives a reserved session its keys. Earlier sessions stay, for the packets that are on their way.
func (l *link) addSession(now time.Time, s *session, ours, theirs seal.Offer) (err error) {
	if s.sender, s.receiver, err = seal.Agree(ours, theirs); err != nil {
		return err
	}
	if len(l.sessions) == maxSessions {
		current := l.current()
		others := slices.DeleteFunc(slices.Clone(l.sessions), func(s *session) bool { return s == current })
		l.removeSession(slices.MinFunc(others, func(a, b *session) int { return a.heard.Compare(b.heard) }))
	}
	s.agreed, s.heard = now, now
	l.sessions = append(l.sessions, s)
	return nil
}

func (l *link) removeSession(s *session) {
	s.receiver = nil
	l.sessions = slices.DeleteFunc(l.sessions, func(other *session) bool { return other == s })
	l.group.mesh.release(s)
}

func (l *link) expireSessions(now time.Time) {
	current := l.current()
	for i := len(l.sessions) - 1; i >= 0; i-- {
		s := l.sessions[i]
		heard := s.heard
		if s == current {
			heard = l.heard // the other side may be sending on another
		}
		if now.Sub(heard) > forgetAfter {
			l.removeSession(s)
		}
	}
}
