package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
)

func (t teller) verdict(target recorded.BodyID, v *claim.Verdict) string {
	switch {
	case v.Reason == claim.ReasonMode:
		return t.harm(target, v)
	case v.Outcome == claim.Refused:
		return fmt.Sprintf("refused for %s", v.Reason)
	case v.Reason == "":
		return fmt.Sprintf("%s, %s", v.Outcome, t.harm(target, v))
	}
	return fmt.Sprintf("%s for %s, %s", v.Outcome, v.Reason, t.harm(target, v))
}

func (t teller) harm(target recorded.BodyID, v *claim.Verdict) string {
	if v.Parts.Len() == 0 && v.Damage == 0 {
		return "a miss"
	}
	return fmt.Sprintf("%s (%s)", t.amount(v.Damage), t.parts(target, v.Stance, &v.Parts))
}

// amount returns "10 damage" or "10 healing".
func (t teller) amount(points float64) string {
	if t.shot.Heals() {
		return number(points) + " healing"
	}
	return number(points) + " damage"
}

// parts names what was hit, with the number of pellets in each if the weapon has several.
func (t teller) parts(target recorded.BodyID, stance uint8, hit *claim.Parts) string {
	var order []string
	pellets := map[string]int{}
	for pellet := range hit.Len() {
		part, struck := hit.Part(pellet)
		if !struck {
			continue
		}
		name := fmt.Sprint("part ", part)
		if t.shot.Terms != nil {
			all := t.shot.Terms.Rules.Of(t.Kind(target)).Stances
			if int(stance) < len(all) && part < len(all[stance].Parts) {
				name = all[stance].Parts[part].Name
			}
		}
		if pellets[name]++; pellets[name] == 1 {
			order = append(order, name)
		}
	}
	for i, name := range order {
		if t.shot.Weapon != nil && t.shot.Weapon.Pellets > 1 {
			order[i] = fmt.Sprintf("%s ×%d", name, pellets[name])
		}
	}
	return cmp.Or(strings.Join(order, ", "), "no part")
}

// hurtbox says where an animation had put the first part that a claim hit. It is empty if that part cannot move.
func (t teller) hurtbox(c *claim.Claim) string {
	if t.shot.Terms == nil || !c.Animated(t.shot.Terms.Rules) {
		return ""
	}
	r := t.shot.Terms.Rules
	parts := c.StanceIn(r).Parts
	for pellet := range c.Parts.Len() {
		if i, struck := c.Parts.Part(pellet); struck && i < len(parts) && parts[i].Reach > 0 {
			at := c.Hurtbox(r, i)
			return fmt.Sprintf("; the %s was from %s to %s, %s units from its rest",
				parts[i].Name, point(r, at[0]), point(r, at[1]), length(r, at.Dist(claim.AtRest(&parts[i]))))
		}
	}
	return ""
}

func point(r *rules.Rules, v geom.Vec) string {
	return fmt.Sprintf("[%s, %s, %s]", length(r, v.X), length(r, v.Y), length(r, v.Z))
}

// length rounds to about a centimetre, since hurtboxes are not sent much more exactly.
func length(r *rules.Rules, units float64) string {
	step := math.Pow(10, math.Round(math.Log10(r.UnitsPerMetre/100)))
	return number(math.Round(units/step)*step + 0) // adding 0 clears the sign of a zero
}

// mesh names the body whose mesh made a member refuse a claim.
func (t teller) mesh(r *recorded.Ruling) string {
	if r.Reason != claim.ReasonMesh || r.Figures.Mesh == 0 {
		return ""
	}
	return fmt.Sprintf(", since %s was in the way", t.body(recorded.BodyID(r.Figures.Mesh)))
}
