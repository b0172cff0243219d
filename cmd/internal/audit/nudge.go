package audit

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A whole match shows nudging that is too rare to be flagged in play, or that exact_view = false lets through. A cited
// pose that differs from the rebuilt one may only be the game's own smoothing. But then everyone's do. So it is held
// against a member only where others cite exact poses.
const (
	inexactMetres = 0.01
	inexactRate   = 0.002
	// exactRate is allowed instead where exact_view has always been on, since a game may then not smooth poses at all.
	exactRate = 0.0001
	// leastClaims is how many claims it takes to show that a member's are exact.
	leastClaims = 10
)

func (w *witness) sampleView(m *incarnation, r *record.Record) {
	v, target := &r.Ruling, w.owner(r.Claim.Target)
	if target == nil || target == m || v.Outcome == claim.Refused || r.As == record.Abstained {
		return
	}
	m.maySmooth = m.maySmooth || !w.Terms.Rules.ExactView
	limit := inexactMetres * w.Terms.Rules.UnitsPerMetre
	e := w.shotOf(v.Shooter, v.Shot).measuring(v.Figures.Inexact, limit, "units")
	m.inexact.add(target.Key, v.Figures.Inexact > limit, e)
}

// nudging has no samples unless two other members are exact, and more are than are not. One could be a liar that skips
// the game's smoothing.
func (w *witness) nudging(s *subject) trial {
	exact, inexact := 0, 0
	for _, other := range w.subjects {
		switch c := other.inexact.count; {
		case other == s:
		case c.share() > inexactRate:
			inexact++
		case c.of >= leastClaims:
			exact++
		}
	}
	if exact < 2 || exact <= inexact {
		return trial{flag: claim.FlagMovedTargets}
	}
	rate := exactRate
	if s.maySmooth {
		rate = inexactRate
	}
	return s.inexact.trial(w.Key, claim.FlagMovedTargets, rate,
		"claims cited a pose that the target never gave, while other players' were exact")
}
