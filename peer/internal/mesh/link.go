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

	sessions []*session // oldest first

	choice
	direct   socket.Path // where it was last heard or dialled; zero if never
	circuits [maxCircuits]*circuit
	standby  standby
	probes   int
	probeAt  time.Time

	sent    time.Time // any packet
	heard   time.Time // an authentic packet, or the reply to our hello
	carried time.Time // a payload either way, or their hello; a stranger lasts forgetAfter from this
}

// send reports whether there was a session and a path to send on. An empty payload is a keepalive.
func (l *link) send(now time.Time, payload []byte) bool {
	if l.current() == nil {
		return false
	}
	l.sent = now
	if len(payload) > 0 {
		l.carried = now
	}
	if p := l.working(now); p != noPath && l.sendOn(now, p, payload) {
		return true
	}
	return l.sendOnBetter(now, rankNone, payload)
}

// seal returns a packet that is good until the group's next. The link must have a session.
func (l *link) seal(now time.Time, p path, payload []byte) []byte {
	g := l.group
	plain := append(append(g.plain[:0], l.header(now, p)), payload...)
	return l.current().sender.Seal(g.packet[:0], plain)
}

// open opens a packet of one of the link's sessions. If latest, nothing says more recently where the other side is.
func (l *link) open(now time.Time, s *session, packet []byte) (payload []byte, latest, ok bool) {
	counters := &l.group.mesh.counters
	if s.receiver == nil {
		counters.unknownSession.Add(1)
		return nil, false, false
	}
	plain, newest, err := s.receiver.Open(packet)
	switch {
	case errors.Is(err, seal.ErrReplayed):
		counters.replayed.Add(1)
		return nil, false, false
	case err != nil:
		counters.forged.Add(1)
		return nil, false, false
	case len(plain) == 0:
		counters.malformed.Add(1)
		return nil, false, false
	}
	counters.packetsIn.Add(1)
	counters.bytesIn.Add(uint64(len(packet)))
	s.confirmed, s.heard, l.heard, l.err = true, now, now, nil
	if len(plain) > 1 {
		l.carried = now
	}
	// A straggler from an older session is out of date. But when handshakes cross, the other side may have settled on
	// that session, and then the current one stays silent.
	current := l.current()
	latest = newest && (s == current || now.Sub(current.heard) > pathQuiet/2)
	l.note(now, plain[0], latest)
	return plain[1:], latest, true
}

// maintain does what time alone makes due.
func (l *link) maintain(now time.Time) {
	l.expireSessions(now)
	if l.current() != nil {
		// A keepalive makes silence mean trouble, whatever the caller sends. It also holds a NAT's mapping open.
		if now.Sub(l.sent) >= keepaliveAfter {
			l.send(now, nil)
		}
		l.probe(now)
		l.tendCircuits(now)
	}
	l.dialIfDue(now)
}

func (l *link) route(now time.Time) claim.Route {
	if l.current() == nil || now.Sub(l.activeAt) > lostAfter {
		return ""
	}
	return routes[l.active.rank()]
}
