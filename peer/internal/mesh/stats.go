package mesh

import "sync/atomic"

// Stats counts sealed packets since New, in all rooms. It includes keepalives, and none of libp2p's own traffic.
// Bytes are those of the sealed packets.
type Stats struct {
	PacketsIn, BytesIn   uint64 // opened
	PacketsOut, BytesOut uint64 // sent, those that impairment then loses included

	// Dropped on arrival.
	Malformed      uint64 // not shaped like a sealed packet
	UnknownSession uint64 // for a session that does not exist here, as after a restart
	Forged         uint64 // failed authentication
	Replayed       uint64 // authentic, but seen before or too old to tell

	// Dropped by Send.
	NoRoute   uint64 // there was no session
	QueueFull uint64
	BadSize   uint64 // the payload was empty, or longer than MaxPayload
}

type counters struct {
	packetsIn, bytesIn, packetsOut, bytesOut    atomic.Uint64
	malformed, unknownSession, forged, replayed atomic.Uint64
	noRoute, queueFull, badSize                 atomic.Uint64
}

// Stats returns the counts so far.
func (m *Mesh) Stats() Stats {
	c := &m.counters
	return Stats{
		PacketsIn: c.packetsIn.Load(), BytesIn: c.bytesIn.Load(),
		PacketsOut: c.packetsOut.Load(), BytesOut: c.bytesOut.Load(),
		Malformed: c.malformed.Load(), UnknownSession: c.unknownSession.Load(),
		Forged: c.forged.Load(), Replayed: c.replayed.Load(),
		NoRoute: c.noRoute.Load(), QueueFull: c.queueFull.Load(), BadSize: c.badSize.Load(),
	}
}

// count notes one sealed packet that was handed to a path.
func (g *Group) count(queued bool, payload []byte) {
	c := &g.mesh.counters
	if !queued {
		c.queueFull.Add(1)
		return
	}
	c.packetsOut.Add(1)
	c.bytesOut.Add(uint64(len(payload) + overhead))
}
