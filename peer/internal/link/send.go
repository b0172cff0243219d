package link

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// The schedule of resends.
const (
	// echoGap is how long after its first copy an urgent frame has its second, if no tick comes sooner. So one lost
	// packet costs a claim little, whatever the pose rate.
	echoGap = 5 * clock.Millisecond
	// rides is how many ticks then repeat it. Those copies are far enough apart to outlast a short burst of loss.
	rides = 3
	// urgentGap is the least time between later copies; the tick that follows makes it about 40 ms.
	urgentGap = 32 * clock.Millisecond
	// ackDelay is the longest that the other end sits on an acknowledgement.
	ackDelay = 40 * clock.Millisecond
	// After quiet without a packet, a frame is resent no more often than every quietGap.
	quiet    = clock.Second
	quietGap = 250 * clock.Millisecond
)

// The byte budget. Traffic is admitted by how much of the burst is left, so that under congestion bulk waits first, then
// poses thin out, and urgent frames go last of all.
const (
	bytesPerSecond = 96 << 10
	burst          = 24 << 10

	floorBulk   = burst / 4
	floorLoose  = 0
	floorUrgent = -burst
)

// Due returns when something must leave without waiting for the tick. It is clock.Never if nothing must.
func (l *Link) Due() clock.Micros {
	if l.hurry {
		return -clock.Never
	}
	return l.echoAt
}

// Resent returns the number of further copies of reliable frames sent since the last call.
func (l *Link) Resent() uint64 {
	n := l.resent
	l.resent = 0
	return n
}

// Packet appends the next packet that is due to dst, which must be empty; it appends nothing once none is. On a tick
// everything that is due goes, and otherwise only what is urgent.
func (l *Link) Packet(dst []byte, now clock.Micros, tick bool) []byte {
	if gained := int(min(now-l.budgetAt, clock.Second) * bytesPerSecond / clock.Second); gained > 0 {
		l.budget, l.budgetAt = min(burst, l.budget+gained), now
	}
	p := packet{data: wire.AppendTag(dst, l.tag)}
	if l.acksDue > 0 {
		p.data = wire.AppendAck(p.data, l.next, l.ackBits())
		p.frames++
	}
	if l.skipping {
		p.add(wire.Frame{Class: wire.Skip, Number: l.first})
	}
	empty := p.frames
	l.addUnreliable(&p)
	l.addReliable(&p, now, tick)
	if p.frames == empty && (!tick || l.acksDue < ackCopies) {
		if l.hurry = false; l.echoAt <= now {
			l.echoAt = clock.Never
		}
		return dst
	}
	l.acksDue = max(0, l.acksDue-1)
	l.budget -= len(p.data)
	return p.data
}

func (l *Link) addUnreliable(p *packet) {
	taken := 0
	for _, q := range l.unreliable {
		floor := floorLoose
		if q.Class == wire.Once {
			floor = floorUrgent
		}
		if l.budget > floor && !p.add(q.Frame) {
			break
		}
		l.recycle(q.Data)
		taken++
	}
	l.unreliable = slices.Delete(l.unreliable, 0, taken)
}

func (l *Link) addReliable(p *packet, now clock.Micros, tick bool) {
	for i := range l.queue[:min(len(l.queue), window)] {
		q := &l.queue[i]
		riding := tick && q.rides > 0 && q.sent < now
		// A frame beyond the reach of the acknowledgement's bits cannot be heard of until those before it have arrived.
		// Repeating it eagerly all that time would spend the budget that they need.
		urgent := q.urgent && (q.rides > 0 || i <= ackReach)
		// A frame that holds up an urgent one must not wait for poses either.
		floor := floorBulk
		if urgent || (q.Number < l.lastUrgent && (q.copies == 0 || i <= ackReach)) {
			floor = floorUrgent
		}
		if q.acked || (q.due > now && !riding) || (!tick && !urgent) || l.budget <= floor {
			continue
		}
		if !p.add(q.Frame) {
			return
		}
		gap := l.gap(now, urgent)
		switch first := q.due == -clock.Never; {
		case first && urgent && l.Silence(now) <= quiet:
			gap, l.echoAt = echoGap, now+echoGap
		case !first && riding:
			q.rides--
		}
		if q.copies++; q.copies > 1 {
			l.resent++
		} else {
			q.since = now
		}
		l.unsent = max(l.unsent, q.Number+1)
		q.sent, q.due = now, now+gap
	}
}

// gap returns how long a frame waits for its acknowledgement.
func (l *Link) gap(now clock.Micros, urgent bool) clock.Micros {
	gap := l.Timing.timeout() + ackDelay
	if urgent {
		gap = urgentGap
	}
	if l.Silence(now) > quiet {
		gap = max(gap, quietGap)
	}
	return gap
}

type packet struct {
	data   []byte
	frames int
}

// add appends a frame if it fits.
func (p *packet) add(f wire.Frame) bool {
	if p.frames == wire.MaxFrames || len(p.data)+len(f.Data)+wire.FrameOverhead > wire.MaxPacket {
		return false
	}
	p.data = wire.AppendFrame(p.data, f)
	p.frames++
	return true
}
