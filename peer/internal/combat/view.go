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
