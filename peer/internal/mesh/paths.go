package mesh

import (
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

// A link may have many ways to the other side, and numbers them. The first byte inside each sealed packet has the number
// of the path that it was sent on, and the number of the best path on which its sender is hearing the other side. Each
// side sends on the path that is echoed to it, and tries the better ones now and then. When nothing is echoed it sends
// on all. So a path is used only while it is known to work in that direction, and choosing costs no extra packet.

// path is a link's own number for one of its ways.
type path uint8

const (
	noPath       path = 0 // nothing is being heard; or a probe of an address, which is not to be echoed
	directPath   path = 1
	firstRelay   path = 2 // and on, in the order of the group's relays
	firstCircuit path = firstRelay + maxGroupRelays
	pathCount    path = 16

	maxCircuits = int(pathCount - firstCircuit)
)

// rank orders the routes, best first.
type rank uint8

const (
	rankDirect rank = iota
	rankRelay
	rankCircuit
	rankNone
)

var routes = [...]claim.Route{claim.Direct, claim.Relay, claim.Circuit, ""}

func (p path) rank() rank {
	switch {
	case p == noPath:
		return rankNone
	case p == directPath:
		return rankDirect
	case p < firstCircuit:
		return rankRelay
	}
	return rankCircuit
}

// choice is a link's state in choosing paths.
type choice struct {
	active   path // ours that the other side last echoed
	activeAt time.Time
	unheard  bool // the other side's last packet echoed nothing

	echo   path // theirs that we hear best
	echoAt time.Time
}

// note takes the first byte of a packet. Only the latest packet says anything about the present.
func (c *choice) note(now time.Time, header byte, latest bool) {
	theirs, ours := path(header>>4), path(header&0xf)
	if theirs != noPath && (theirs == c.echo || theirs.rank() < c.echo.rank() || now.Sub(c.echoAt) > pathQuiet) {
		c.echo, c.echoAt = theirs, now
	}
	if !latest {
		return
	}
	if c.unheard = ours == noPath; !c.unheard {
		c.active, c.activeAt = ours, now
	}
}

// header returns the first byte of a packet to be sent on a path.
func (c *choice) header(now time.Time, p path) byte {
	if now.Sub(c.echoAt) > pathQuiet {
		return byte(p) << 4
	}
	return byte(p)<<4 | byte(c.echo)
}

// working returns the path that is known to work, or noPath.
func (c *choice) working(now time.Time) path {
	if c.unheard || now.Sub(c.activeAt) > pathQuiet {
		return noPath
	}
	return c.active
}

// sendOn sends on one path, and reports whether the link has that path.
func (l *link) sendOn(now time.Time, p path, payload []byte) bool {
	g := l.group
	if !g.allows(p.rank()) {
		return false
	}
	switch p.rank() {
	case rankDirect:
		if l.direct.Socket == nil {
			return false
		}
		g.count(l.direct.Send(l.seal(now, p, payload)), payload)
	case rankRelay:
		if int(p-firstRelay) >= len(g.relays) {
			return false
		}
		r := g.relays[p-firstRelay]
		datagram, ok := r.client.Wrap(g.wrapped[:0], l.key, l.seal(now, p, payload))
		if !ok {
			return false
		}
		g.count(r.send(datagram), payload)
	default:
		c := l.circuits[p-firstCircuit]
		if c == nil {
			return false
		}
		c.sent = now
		g.count(c.send(l.seal(now, p, payload)), payload)
	}
	return true
}

// sendOnBetter sends on every path of a better rank, and reports whether there was any.
func (l *link) sendOnBetter(now time.Time, than rank, payload []byte) (sent bool) {
	// Of equal paths the first to arrive is kept. Starting at a different relay for each link shares links among them.
	relays := path(max(1, len(l.group.relays)))
	turn := path(l.key[0]^l.group.mesh.key[0]) % relays
	for p := directPath; p < pathCount && p.rank() < than; p++ {
		chosen := p
		if p >= firstRelay && p < firstRelay+relays {
			chosen = firstRelay + (p-firstRelay+turn)%relays
		}
		sent = l.sendOn(now, chosen, payload) || sent
	}
	return sent
}

// mayBeBusy reports whether the link has only just stopped working, while another still works over UDP. The fault is then not at
// this end. If the other end has lost its way, it will look for a new one itself; but it may only be short of processor time, and
// a handshake from every member would make that worse.
func (l *link) mayBeBusy(now time.Time) bool {
	if l.active.rank() >= rankCircuit || now.Sub(l.activeAt) > busyPatience {
		return false
	}
	for _, other := range l.group.links {
		if other != l && other.working(now).rank() < rankCircuit {
			return true
		}
	}
	return false
}

// probe tries the paths that are better than the one in use: eagerly at first, and then now and again.
func (l *link) probe(now time.Time) {
	using := l.working(now).rank()
	if using == rankDirect {
		l.probes = 0
		return
	}
	if now.Before(l.probeAt) {
		return
	}
	if l.probes++; l.probes < eagerProbes {
		l.probeAt = now.Add(eagerProbeEvery)
	} else {
		l.probeAt = now.Add(probeEvery)
	}
	if using != rankNone { // or else everything already goes every way
		l.sendOnBetter(now, using, nil)
	}
	l.punch(now)
}
