package link

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
)

const (
	// MostSpacing is the longest that a link which is short of room leaves between its packets.
	MostSpacing = 134 * clock.Millisecond
	// shareBurst is how far ahead of its share a link may get.
	shareBurst = 200 * clock.Millisecond
	// mostDebt is how far ahead of its share urgent frames can put a link, and so about how long they can hold up the others.
	mostDebt = 500 * clock.Millisecond
	// resendBurst is how far ahead of the share a link's resends may get.
	resendBurst = clock.Second
	// crowdedAt is the wait in queues from which a link is short of room, whatever its Pace.
	crowdedAt = 50 * clock.Millisecond
)

// Pace is a link's part of an uplink that is short of room. The zero Pace holds nothing back.
type Pace struct {
	// Spacing is the time between the packets that leave with ticks. Urgent frames do not wait for those.
	Spacing clock.Micros
	// Share is the bytes a second for reliable frames that hold up no urgent one. Resends of any frame have as much again,
	// so that a member that acknowledges nothing cannot fill the uplink with them.
	Share int
}

type pacer struct {
	Pace
	posedAt, tickedAt clock.Micros
	spent, resends    meter.Meter // of the Share: by all reliable frames, and by those that were overdue
}

// SetPace holds from the next packet on.
func (l *Link) SetPace(p Pace) { l.pacer.Pace = p }

// TakesPoses reports whether the poses of this moment are to be sent. Links choose the same moments as far as their spacings allow,
// so a witness mostly has the poses that a shooter cites.
func (l *Link) TakesPoses(now clock.Micros) bool {
	p := &l.pacer
	if p.Spacing > 0 && now/p.Spacing == p.posedAt/p.Spacing {
		return false
	}
	p.posedAt = now
	return true
}

// Ticks reports whether the link has a part in the tick of this moment. While it is spacing its packets out, all else waits for
// the next poses, or for a little longer than those would take.
func (l *Link) Ticks(now clock.Micros) bool {
	p := &l.pacer
	return p.Spacing == 0 || len(l.unreliable) > 0 || p.tickedAt == now || now >= p.tickedAt+p.Spacing*5/4
}

func (l *Link) crowded(now clock.Micros) bool {
	return l.pacer.Spacing > 0 || l.Timing.queueing.wait(now) > crowdedAt
}

func (p *pacer) hasShare(now clock.Micros) bool { return p.spent.Owed(now) < shareBurst }

func (p *pacer) mayResend(now clock.Micros) bool { return p.resends.Owed(now) < resendBurst }

// spend counts a reliable frame that has just left.
func (p *pacer) spend(now clock.Micros, bytes int, overdue bool) {
	if p.spent.Owed(now) < mostDebt {
		p.spent.Charge(now, p.cost(bytes))
	}
	if overdue {
		p.resends.Charge(now, p.cost(bytes))
	}
}

// reward lets twice as many bytes be resent as have just been acknowledged. So a link soon catches up after an outage.
func (p *pacer) reward(now clock.Micros, bytes int) { p.resends.Charge(now, -2*p.cost(bytes)) }

// cost returns how long the Share takes to carry some bytes.
func (p *pacer) cost(bytes int) clock.Micros {
	if p.Share == 0 {
		return 0
	}
	return clock.Micros(bytes) * clock.Second / clock.Micros(p.Share)
}
