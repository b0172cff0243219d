package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// View appends each other player as it should be drawn now: view_delay behind the mean arrival of its poses, and never
// earlier than it was drawn before. This member's swings and projectiles are played on against what it returns.
func (c *Combat) View(now clock.Micros, dst claim.View) claim.View {
	r, first := c.terms.Rules, len(dst)
	for _, m := range c.others {
		lag, known := m.lag.Mean()
		if !known {
			continue
		}
		if d, ok := m.History.Draw(max(m.drawnAt, now-lag-r.ViewDelay), r.PoseInterval()); ok {
			d.Member, m.drawnAt = m.id, d.Time
			dst = append(dst, d)
		}
	}
	c.playOwn(now, dst[first:])
	return dst
}

func (c *Combat) receivePose(now clock.Micros, from *member, m *wire.Message) {
	p := &m.Pose
	if from.contradicts(p) {
		c.env.Stray()
	} else if from.History.Add(p) {
		from.lag.Add(now, p.Time)
		from.acks.Note(&c.self.History, p.Time, m.Held.Newest, m.Held.Earlier)
		from.stall.note(now, p)
		c.checkMovement(now, from, p)
	}
}

// contradicts reports whether a pose goes back on the last break that its member announced. A member could otherwise
// make every claim cite the wrong life.
func (m *member) contradicts(p *claim.Pose) bool {
	b := &m.lastBreak
	return b.Number > 0 && p.Number > b.Number &&
		(p.Life < b.Life || p.Breaks < b.Breaks || (p.Breaks == b.Breaks && (p.Life != b.Life || p.Alive != b.Alive)))
}

// stallGap is the least gap between the arrivals of a living member's poses that counts as a stall.
const stallGap = 150 * clock.Millisecond

type stall struct {
	breaks     uint32
	heardAt    clock.Micros
	sinceAsked clock.Micros
}

func (s *stall) note(now clock.Micros, p *claim.Pose) {
	if gap := now - s.heardAt; p.Alive && p.Breaks == s.breaks && s.heardAt != 0 && gap > stallGap {
		s.sinceAsked += gap
	}
	s.breaks, s.heardAt = p.Breaks, now
}

// Stalled returns for how long a member's poses have stalled since the last call.
func (c *Combat) Stalled(id claim.MemberID) (span clock.Micros) {
	if m := c.member(id); m != nil {
		span, m.sinceAsked = m.sinceAsked, 0
	}
	return span
}

// held returns the acknowledgement of a member's latest poses.
func held(h *claim.History) (ack wire.Held) {
	newest := h.Newest()
	if newest == nil {
		return ack
	}
	ack.Newest = newest.Number
	for i := range min(16, newest.Number-1) {
		if h.Numbered(newest.Number-1-i) != nil {
			ack.Earlier |= 1 << i
		}
	}
	return ack
}
