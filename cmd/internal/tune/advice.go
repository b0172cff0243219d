package tune

import (
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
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
