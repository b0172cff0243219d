package audit

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A view follows the shooter's clock at a lag that changes slowly, so a cited time less its shot's stamp is much the same
// from one claim to the next. Any receiver can see it leap, whatever the clocks read and however much slack there is. Slow
// frames make it leap too, but only backwards, so the limit grows by what the verifier allowed the claim with the older view.
const (
	leapLimit = 20 * clock.Millisecond // and a third of the jitter
	leapRate  = 0.03
	// leapSpan is the most time between two claims that are compared.
	leapSpan = 20 * clock.Second
)

// viewLag is a member's last hitscan claim on one target.
type viewLag struct {
	at, lag, slowness clock.Micros
}

func (w *witness) sampleLag(m *incarnation, r *record.Record) {
	c, v, target := &r.Claim, &r.Ruling, w.present[r.Claim.Target]
	f := &m.recent[v.Shot%recentShots]
	// A view that has run out of poses stands still, and so falls behind.
	if f.number != v.Shot || !f.hitscan || target == nil || c.From == c.To {
		return
	}
	if m.views == nil {
		m.views = map[claim.Key]viewLag{}
	}
	last, now := m.views[target.Key], viewLag{f.time, f.time - c.Time, v.Figures.Slowness}
	if m.views[target.Key] = now; (now.at - last.at).Abs() <= leapSpan {
		older := now
		if last.lag > now.lag {
			older = last
		}
		leap, limit := (now.lag - last.lag).Abs(), leapLimit+v.Figures.Link.Jitter/3+older.slowness
		e := Example{shooter: m.Key, number: v.Shot}.measuring(leap.Millis(), limit.Millis(), "ms")
		m.leaps.add(target.Key, leap > limit, e)
	}
}

func (w *witness) backtracking(s *subject) trial {
	return s.leaps.trial(w.Key, claim.FlagBacktrack, leapRate, "claims cited a view that had leapt in time since the last")
}
