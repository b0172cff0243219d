package track

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// checkLimbs finds what keeps a pose's hurtboxes from being sent.
func checkLimbs(stance *rules.Stance, given claim.Hurtboxes) error {
	if n := given.Len(); n != 0 && n != len(stance.Parts) {
		return claim.Errorf(claim.ErrInvalid, "hurtboxes",
			"the stance %q has %d parts, and there are %d hurtboxes; give one for each, in the order of the rules",
			stance.Name, len(stance.Parts), n)
	}
	for i := range given.Len() {
		if ends := given.At(i); !InRange(ends[0]) || !InRange(ends[1]) {
			return OutOfRange("hurtboxes")
		}
	}
	return nil
}

// fitLimbs tells the game of each hurtbox that the rules clearly change, and returns the hurtboxes with those changed. The
// rest stay as given, since parts that share a joint take less to send.
func (o *Own) fitLimbs(now clock.Micros, p *claim.Pose) claim.Hurtboxes {
	var parts [rules.MaxParts]claim.Hurtbox
	stance, changed := o.Rules().Stance(p.Stance), false
	for i := range p.Hurtboxes.Len() {
		part, given := &stance.Parts[i], p.Hurtboxes.At(i)
		rest, rounding := claim.AtRest(part), o.track.grain.LimbStep()
		var t verify.Trespass
		if moved := rest.Dist(given); moved > part.Reach+rounding {
			t = verify.Trespass{Key: "reach", Measured: moved, Limit: part.Reach}
		} else if math.Abs(given.Len()-rest.Len()) > max(part.Shape.Radius, rest.Len()/4, rounding) {
			t = verify.Trespass{Key: "to", Measured: given.Len(), Limit: rest.Len()}
		}
		parts[i] = given
		if t.Key != "" {
			t.Key = o.stancePath(stance) + ".parts." + part.Name + "." + t.Key
			o.warn(now, t)
			parts[i], changed = claim.Fit(part, given), true
		}
	}
	if !changed || o.track.Modified {
		return p.Hurtboxes
	}
	return claim.NewHurtboxes(parts[:p.Hurtboxes.Len()])
}

func (o *Own) stancePath(stance *rules.Stance) string {
	if kind := o.room.Terms.Rules.Body(o.Kind); kind != nil && kind.Stances != nil {
		return "bodies." + o.Kind + ".stances." + stance.Name
	}
	return "stances." + stance.Name
}
