package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// advise returns what the tuned limits cannot settle, as sentences.
func (s *sample) advise(tuned limits, r *Result) []string {
	advice := []string{}
	add := func(format string, args ...any) { advice = append(advice, fmt.Sprintf(format, args...)) }
	var looser []string
	for k, present := range limitsOf(s.rules) {
		if k := knob(k); tuned[k] > present {
			looser = append(looser, fmt.Sprintf("%s, from %s to %s", keys[k], k.format(present), k.format(tuned[k])))
		}
	}
	if len(looser) > 0 {
		add("Looser than the room's present rules, which gives a cheat more room too: %s.", strings.Join(looser, "; "))
	}
	now := s.rules.RewindCap.Millis()
	kept := s.sharePct(rewindCap, func(h *honest) bool { return h.need[rewindCap] <= now })
	exposed := s.sharePct(rewindCap, func(h *honest) bool { return h.cover <= now })
	if tuned[rewindCap] > now && exposed > kept {
		add("A cap of %s lets a member be hit that long after reaching cover. To stay at %s, set "+
			"past_cap=exposed: that keeps %s of these claims, where rejudge keeps %s.",
			rewindCap.format(tuned[rewindCap]), rewindCap.format(now), pct(exposed), pct(kept))
	}
	switch inexact := r.Unkeepable[string(claim.ReasonExactView)]; {
	case s.rules.ExactView && !s.exactView:
		add("Most shooters cite poses that cannot be rebuilt, so the game smooths them in its own way, and " +
			"exact_view is turned off. A cheat can then move a target by the tolerance; " +
			"draw the view as it is given to avoid that.")
	case !s.rules.ExactView && s.inexact == 0:
		add("Every honest claim cites an exact view. Set exact_view=true, and a cheat cannot move a target at all.")
	case float64(inexact) > (1-r.KeepPct/100)*float64(r.Honest):
		add("The poses of %s cannot be rebuilt, but those of most shooters can. Run hitclaim audit "+
			"before you consider exact_view=false.", counted(inexact, "claim"))
	}
	for i := range s.rules.Weapons {
		if w := &s.rules.Weapons[i]; r.Unkeepable[ownCapKey(w)] > 0 {
			add("%s is left at %v, and loses %s. Set it to 0 to give the weapon the room's cap.",
				ownCapKey(w), w.RewindCap, counted(r.Unkeepable[ownCapKey(w)], "claim"))
		}
	}
	if stalled := r.Unkeepable[string(claim.ReasonTooOld)]; stalled > 0 {
		add("Outages held up %s of the claims for longer than any rules allow. Expect to lose those as well as "+
			"what the promise leaves out.", pct(100*float64(stalled)/float64(stalled+r.Honest)))
	}
	if r.Unkeepable[string(claim.ReasonGeometry)] > 0 {
		add("Some claims miss the pose that they cite. If the game's hurtboxes are larger than those of the rules, " +
			"match them, or raise each part's slack.")
	}
	return advice
}

// Replay is the share of the honest claims that one limit keeps at several values, with the others out of the way.
type Replay struct {
	Key     string        `json:"key"`
	PastCap rules.PastCap `json:"past_cap,omitempty"` // of rewind_cap, if it is not the room's
	Trials  []Trial       `json:"trials"`
}

// Trial is one value of a limit.
type Trial struct {
	Value   string  `json:"value"` // as a setting has it
	KeptPct float64 `json:"kept_pct"`
	Now     bool    `json:"now,omitempty"`
	Tuned   bool    `json:"tuned,omitempty"`
}

func (s *sample) replays(tuned limits) (all []Replay) {
	now := limitsOf(s.rules)
	for _, k := range []knob{tolerance, originTolerance, backtrackSlack, maxRewind, rewindCap} {
		values := []float64{now[k], tuned[k]}
		for _, share := range []float64{0.25, 0.5, 0.7, 0.85} {
			values = append(values, s.roundUp(k, share*tuned[k]))
		}
		slices.Sort(values)
		replay := func(policy rules.PastCap, need func(*honest) float64) {
			r := Replay{Key: keys[k], PastCap: policy}
			for _, v := range slices.Compact(slices.Clone(values)) {
				kept := s.sharePct(k, func(h *honest) bool { return need(h) <= v })
				own := policy == ""
				r.Trials = append(r.Trials, Trial{k.format(v), kept, own && v == now[k], own && v == tuned[k]})
			}
			all = append(all, r)
		}
		replay("", func(h *honest) float64 { return h.need[k] })
		if k == rewindCap && s.rules.Rejudges() {
			replay(rules.Exposed, func(h *honest) float64 { return h.cover })
		}
	}
	return all
}
