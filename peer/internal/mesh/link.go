package mesh

import (
	"errors"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/seal"
	"github.com/hitclaim/hitclaim/peer/internal/socket"
)

// link is all that one room knows of one remote key. Its fields and methods need group.mu.
type link struct {
	group  *Group
	key    claim.Key
	wanted bool
	dialler

	sessions []*session  // oldest first
	direct   socket.Path // set whenever a session is confirmed

	sent    time.Time // any packet
	heard   time.Time // an authentic packet, or the reply to our hello
	carried time.Time // a payload either way, or their hello; a stranger lasts forgetAfter from this
}

// send reports whether there was a session to send on. An empty payload is a keepalive.
func (l *link) send(now time.Time, payload []byte) bool {
	s := l.current()
	if s == nil {
		return false
	}
	l.sent = now
	if len(payload) > 0 {
		l.carried = now
	}
	packet := s.sender.Seal(l.group.packet[:0], payload)
	counters := &l.group.mesh.counters
	if l.direct.Send(packet) {
		counters.packetsOut.Add(1)
		counters.bytesOut.Add(uint64(len(packet)))
	} else {
		counters.queueFull.Add(1)
	}
	return true
}

// open opens a packet of one of the link's sessions. If latest, nothing says more recently where the other side is.
func (l *link) open(now time.Time, s *session, packet []byte) (payload []byte, latest, ok bool) {
	counters := &l.group.mesh.counters
	if s.receiver == nil {
		counters.unknownSession.Add(1)
		return nil, false, false
	}
	payload, newest, err := s.receiver.Open(packet)
	switch {
	case errors.Is(err, seal.ErrReplayed):
		counters.replayed.Add(1)
		return nil, false, false
	case err != nil:
		counters.forged.Add(1)
		return nil, false, false
	}
	counters.packetsIn.Add(1)
	counters.bytesIn.Add(uint64(len(packet)))
	s.confirmed, s.heard, l.heard, l.err = true, now, now, nil
	if len(payload) > 0 {
		l.carried = now
	}
	// A straggler from an older session is out of date. But when handshakes cross, the other side may have settled on
	// that session, and then the current one stays silent.
	current := l.current()
	return payload, newest && (s == current || now.Sub(current.heard) > quietAfter), true
}

// keepAlive makes silence mean trouble, whatever the caller sends. It also holds a NAT's mapping open.
func (l *link) keepAlive(now time.Time) {
	if now.Sub(l.sent) >= keepaliveAfter {
		l.send(now, nil)
	}
}

func (l *link) route(now time.Time) claim.Route {
	if l.current() == nil || now.Sub(l.heard) > lostAfter {
		return ""
	}
	return claim.Direct
}
