package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A member's poses are its own word, but it must not be able to use them to become unhittable or unchecked. One that is
// turned away leaves the member standing where it last was.
const (
	// Pose numbers may rise by numberSlack, and by one for each numberGap. Faster, and they would empty the history.
	numberSlack = 32
	numberGap   = 4 * clock.Millisecond
	// breakWait is how long poses may run ahead of the break that they count.
	breakWait = 3 * clock.Second
	// stallGap is the least gap between the arrivals of a living member's poses that counts as a stall.
	stallGap = 150 * clock.Millisecond
)

// arrivals is what this member has noted of how another's poses come.
type arrivals struct {
	breaks     uint32
	heardAt    clock.Micros
	stalled    clock.Micros // since the last call of Stalled
	aheadSince clock.Micros // of its breaks; 0 while they are not
}

func (c *Combat) receivePose(now clock.Micros, from *member, m *wire.Message) {
	p := &m.Pose
	added, stray := from.admitPose(now, p)
	if stray {
		c.env.Stray()
	}
	if !added {
		return
	}
	from.lag.Add(now, p.Time)
	from.acks.Note(&c.self.History, p.Time, m.Acked.Newest, m.Acked.Earlier)
	if gap := now - from.heardAt; p.Alive && p.Breaks == from.breaks && from.heardAt != 0 && gap > stallGap {
		from.stalled += gap
	}
	if from.breaks, from.heardAt = p.Breaks, now; p.Breaks == from.lastBreak.Breaks {
		c.checkMovement(now, from, p)
	}
}

// admitPose puts a pose in the history, unless it is a repeat or does not belong there.
func (m *member) admitPose(now clock.Micros, p *claim.Pose) (added, stray bool) {
	if m.contradicts(now, p) || m.outruns(p) {
		return false, true
	}
	return m.History.Add(p), false
}

// contradicts reports whether a pose goes back on the last break that its member announced, or has long counted one that
// it never did.
func (m *member) contradicts(now clock.Micros, p *claim.Pose) bool {
	b := &m.lastBreak
	switch {
	case p.Number <= b.Number:
		return false
	case p.Breaks <= b.Breaks:
		return p.Breaks < b.Breaks || p.Life != b.Life || p.Alive != b.Alive
	case m.aheadSince == 0:
		m.aheadSince = now
	}
	return p.Life < b.Life || now > m.aheadSince+breakWait
}

func (m *member) outruns(p *claim.Pose) bool {
	for _, earlier := range [...]*claim.Pose{m.History.Newest(), &m.lastBreak} {
		if earlier != nil && earlier.Number > 0 && p.Number > earlier.Number+numberSlack &&
			clock.Micros(p.Number-earlier.Number-numberSlack) > (p.Time-earlier.Time)/numberGap {
			return true
		}
	}
	return false
}

// admitBreak puts a break in the history, and reports whether it belongs there. It may be there already, or be from
// before the history's reach.
func (m *member) admitBreak(p *claim.Pose) bool {
	if p.Number <= m.lastBreak.Number || p.Life < m.lastBreak.Life || m.outruns(p) {
		return false
	}
	m.History.Add(p)
	if held := m.History.Numbered(p.Number); held != nil {
		return held.Time == p.Time
	}
	return m.History.Newest() != nil && p.Number+claim.HistorySize <= m.History.Newest().Number
}

// Stalled returns for how long a member's poses have stalled since the last call.
func (c *Combat) Stalled(id claim.MemberID) (span clock.Micros) {
	if m := c.member(id); m != nil {
		span, m.stalled = m.stalled, 0
	}
	return span
}
