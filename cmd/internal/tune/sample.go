package tune

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// honest is a claim that some limits would keep.
type honest struct {
	*answer
	need  limits  // the least that do
	cover float64 // the least rewind_cap that does under past_cap = exposed
}

// sample is the honest claims, measured for the room's latest rules.
type sample struct {
	rules     *rules.Rules
	exactView bool // as the tuned rules will have it
	claims    []honest
	firstHand []honest // those that their authorities judged
	inexact   int      // of the claims, if exact views are off
	reach     float64  // see evidence.reach; in units
}

// sample sorts the claims into the counts of a Result.
func (e *evidence) sample(smoothed bool, r *Result) *sample {
	s := &sample{rules: e.latest.Rules, exactView: e.latest.Rules.ExactView && !smoothed}
	for id, metres := range e.reach {
		if !e.cheats[id] {
			s.reach = max(s.reach, metres*s.rules.UnitsPerMetre)
		}
	}
	for _, a := range e.inOrder() {
		switch h, obstacle := s.measure(a); {
		case e.cheats[a.shot.shooter] || e.cheats[a.by] || e.cheats[a.target]:
			r.Excluded++
		case a.reason == claim.ReasonWrongLife:
			r.Moot++
		case obstacle != "":
			r.Unkeepable[obstacle]++
		default:
			if s.claims = append(s.claims, h); a.firstHand {
				s.firstHand = append(s.firstHand, h)
			}
			if a.inexact {
				s.inexact++
			}
		}
	}
	r.Claims, r.Honest, r.Witnessed = len(e.answers), len(s.claims), len(s.claims)-len(s.firstHand)
	return s
}

// measuring returns the claims that have a say in a knob. A witness gets its copy of a claim later than the authority,
// and resent less eagerly, so its times are used only where there are no others.
func (s *sample) measuring(k knob) []honest {
	if k.isTime() && len(s.firstHand) > 0 {
		return s.firstHand
	}
	return s.claims
}

// measure returns the least limits that keep a claim, or the check that it fails whatever they are.
func (s *sample) measure(a *answer) (h honest, obstacle string) {
	if reason := s.obstacle(a); reason != "" {
		return h, string(reason)
	}
	f, r := &a.figures, a.terms.Rules
	scale, age := s.rules.UnitsPerMetre/r.UnitsPerMetre, a.age.Millis()
	slack := f.Backtrack
	if f.AheadLimit > 0 {
		slack = max(slack, f.Ahead-r.FrameTime(1))
	}
	jittery := verify.JitterShare(f.Link.Jitter)
	h = honest{answer: a, cover: min(age, f.Hidden.Millis()), need: limits{
		maxRewind:       age,
		rewindCap:       age,
		backtrackSlack:  (slack - 2*f.Link.Jitter - f.Slowness).Millis(),
		tolerance:       scale * f.Deviation / (1 + (s.proportion()-1)*jittery),
		originTolerance: scale * max(f.Origin, f.Path),
	}}
	// The search for the last sighting stops at max_rewind, and at a target that has come out again.
	if f.Hidden >= r.MaxRewind || (a.reason == claim.ReasonCovered && f.Hidden <= f.RewindCap) {
		h.cover = age
	}
	if !s.rules.Rejudges() || a.weapon.Kind == rules.Projectile {
		h.need[rewindCap] = h.cover
	}
	if w := s.rules.Weapon(a.weapon.Name); w != nil && w.RewindCap > 0 {
		if h.need[rewindCap] > w.RewindCap.Millis() {
			return h, ownCapKey(w)
		}
		h.need[rewindCap], h.cover = 0, 0
	}
	for k, reason := range [knobs]claim.Reason{
		claim.ReasonTooOld, claim.ReasonTooOld, claim.ReasonBacktrack, claim.ReasonTolerance, claim.ReasonOrigin,
	} {
		if h.need[k] > ceilings[k] {
			return h, string(reason)
		}
	}
	return h, ""
}

func ownCapKey(w *rules.Weapon) string { return "weapons." + w.Name + ".rewind_cap" }

// obstacle returns a check that has no limit, or that the claim failed in a way that its limit does not govern.
func (s *sample) obstacle(a *answer) claim.Reason {
	f := &a.figures
	tunable := []claim.Reason{claim.ReasonTooOld, claim.ReasonCovered}
	if !f.Walled && f.Origin > f.OriginLimit {
		tunable = append(tunable, claim.ReasonOrigin)
	}
	if !f.Walled && f.Path > f.OriginLimit && f.Aside <= a.terms.Rules.UnitsPerMetre/100 {
		tunable = append(tunable, claim.ReasonPath)
	}
	switch {
	case a.outcome == claim.Refused && !slices.Contains(tunable, a.reason) && a.reason != "":
		return a.reason
	case a.weapon == nil:
		return claim.ReasonWeapon
	case f.Reversed:
		return claim.ReasonBacktrack
	case f.Unheld:
		return claim.ReasonTolerance
	case a.inexact && s.exactView:
		return claim.ReasonExactView
	}
	return ""
}

// proportion returns max_tolerance over tolerance. One link has one jitter, and so cannot show a better one.
func (s *sample) proportion() float64 {
	r := s.rules
	if r.Tolerance == 0 {
		r = rules.Default()
	}
	return max(1, r.MaxTolerance/r.Tolerance)
}

func (s *sample) keptPct(l limits) float64 {
	return s.sharePct(maxRewind, func(h *honest) bool { return l.keeps(h.need) })
}

func (s *sample) sharePct(k knob, kept func(*honest) bool) float64 {
	n, claims := 0, s.measuring(k)
	for i := range claims {
		if kept(&claims[i]) {
			n++
		}
	}
	return percent(float64(n) / float64(len(claims)))
}

// percent rounds down, to four decimals, so that a share is never overstated.
func percent(share float64) float64 { return math.Floor(share*1e6+1e-6) / 1e4 }
