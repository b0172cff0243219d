package tune

import (
	"math"
	"slices"
	"strconv"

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
	reach     float64  // see reading.reach; in units
}

// sample sorts the claims into the counts of a Result.
func (e *evidence) sample(smoothed bool, r *Result) *sample {
	s := &sample{rules: e.latest.Rules, exactView: e.latest.Rules.ExactView && !smoothed}
	for id, metres := range e.reach {
		if !e.cheats[id] {
			s.reach = max(s.reach, metres*s.rules.UnitsPerMetre)
		}
	}
	for _, a := range e.answers {
		switch h, obstacle := s.measure(a); {
		case e.cheats[a.shot.Owner] || e.cheats[a.By] || e.cheats[a.shot.OwnerOf(a.Target)]:
			r.Excluded++
		case local(a.shot, a.Target):
			r.Local++
		case a.Reason == claim.ReasonWrongLife:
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
	steps := a.trace(s.rules.PastCap)
	if reason := s.obstacle(a, steps); reason != "" {
		return h, string(reason)
	}
	need, reasons := needs(steps)
	exposed, _ := needs(a.trace(rules.Exposed))
	scale := s.rules.UnitsPerMetre / a.shot.Terms.Rules.UnitsPerMetre
	// Jitter takes the tolerance part of the way to max_tolerance, which keeps its proportion.
	need[tolerance] = scale * need[tolerance] / (1 + (s.proportion()-1)*verify.JitterShare(a.Figures.Link.Jitter))
	need[originTolerance] *= scale
	h = honest{answer: a, need: need, cover: exposed[rewindCap]}
	if w := s.rules.Weapon(a.shot.Weapon.Name); w != nil && w.RewindCap > 0 {
		if h.need[rewindCap] > w.RewindCap.Millis() {
			return h, ownCapKey(w)
		}
		h.need[rewindCap], h.cover = 0, 0
	}
	for k := range knobs {
		if h.need[k] > ceilings[k] {
			return h, string(reasons[k])
		}
	}
	return h, ""
}

// needs returns the most that any check needs of each knob, and that check's reason.
func needs(steps []verify.Step) (need limits, reasons [knobs]claim.Reason) {
	for _, step := range steps {
		if k := slices.Index(keys[:], step.Key); k >= 0 && (reasons[k] == "" || step.Need > need[k]) {
			need[k], reasons[k] = step.Need, step.Reason
		}
	}
	return need, reasons
}

func ownCapKey(w *rules.Weapon) string { return "weapons." + w.Name + ".rewind_cap" }

// obstacle returns a check that no knob governs, or that the claim fails in a way that its knob does not mend.
func (s *sample) obstacle(a *answer, steps []verify.Step) claim.Reason {
	for _, step := range steps {
		tuned := step.Key == exactViewKey || slices.Contains(keys[:], step.Key)
		if step.Hopeless || (step.Status == verify.Failed && !tuned) {
			return step.Reason
		}
	}
	switch {
	case a.Outcome == claim.Refused && a.Reason != "" && a.failedKey == "": // by a check that is not in the table
		return a.Reason
	case a.inexact && s.exactView:
		return claim.ReasonExactView
	case a.shot.Weapon == nil:
		return claim.ReasonWeapon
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

// A knob is one limit that is tuned. max_tolerance is none: it keeps its proportion to tolerance.
type knob int

const (
	maxRewind knob = iota
	rewindCap
	backtrackSlack
	tolerance
	originTolerance
	knobs
)

var keys = [knobs]string{"max_rewind", "rewind_cap", "backtrack_slack", "tolerance", "origin_tolerance"}

// exactViewKey is the one rule that is tuned by turning it off.
const exactViewKey = "exact_view"

// limits has a value for each knob: times in milliseconds, and lengths in the room's units.
type limits [knobs]float64

// ceilings are the most that the rules allow.
var ceilings = limits{1500, 1500, 1500, 1e7, 1e7}

func limitsOf(r *rules.Rules) limits {
	return limits{r.MaxRewind.Millis(), r.RewindCap.Millis(), r.BacktrackSlack.Millis(), r.Tolerance, r.OriginTolerance}
}

func (l limits) keeps(need limits) bool {
	for k := range knobs {
		if need[k] > l[k] {
			return false
		}
	}
	return true
}

func (k knob) isTime() bool { return k < tolerance }

// format writes a value as a setting has it.
func (k knob) format(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if k.isTime() {
		return text + "ms"
	}
	return text
}
