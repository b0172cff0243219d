package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// View appends each other player as it should be drawn now: view_delay behind the mean arrival of its poses, and never
// earlier than it was drawn before. This member's swings and projectiles are played on against what it returns.
func (c *Combat) View(now clock.Micros, dst claim.View) claim.View {
	c.playOwn(now, nil)
	first := len(dst)
	dst = c.viewAt(now, dst)
	view := dst[first:]
	armed := c.armed(now)
	for i := range view {
		d, m := &view[i], c.member(view[i].Member)
		m.drawnAt = d.Time
		d.Damageable = armed && c.damageable(now, c.terms, m, d)
	}
	c.playOwn(now, &view)
	return dst
}

// viewAt appends what is drawn in a frame at t, or would have been.
func (c *Combat) viewAt(t clock.Micros, dst claim.View) claim.View {
	r := c.terms.Rules
	for _, m := range c.others {
		lag, known := m.lag.Mean()
		if !known {
			continue
		}
		if d, ok := m.draw(r, max(m.drawnAt, t-lag-r.ViewDelay)); ok {
			dst = append(dst, d)
		}
	}
	return dst
}

// draw returns a member as it is drawn at a time on its own clock.
func (m *member) draw(r *rules.Rules, t clock.Micros) (claim.Drawn, bool) {
	if from, to := m.History.Around(t); from != nil && to != nil && unbridgeable(r, from, to) {
		t = to.Time
	}
	d, ok := m.History.Draw(t, r.PoseInterval())
	d.Member = m.id
	return d, ok
}

// unbridgeable reports whether poses are lost between two, and a blend could put the body where it never was. A hit
// there would not stand, so the view goes on from the later pose.
func unbridgeable(r *rules.Rules, from, to *claim.Pose) bool {
	gap := to.Time - from.Time
	cornerCut := to.Velocity.Dist(from.Velocity) * gap.Seconds() / 4 // by a turn in the middle of the gap
	return to.Number > from.Number+1 && (from.Held || cornerCut > r.Tolerance || gap > r.ViewDelay+2*r.PoseInterval())
}

// acked returns the acknowledgement of a member's latest poses.
func acked(h *claim.History) (ack wire.Acked) {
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
