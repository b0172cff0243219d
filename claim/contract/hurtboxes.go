package contract

import (
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/claim/source"
)

// readHurtboxes returns a body's hurtboxes with those changed that a table names.
func readHurtboxes(v *value, r *rules.Rules, body *claim.Body) claim.Hurtboxes {
	if v.node.Kind != source.Table {
		v.want("a table of parts, as in { arm = [[40, 150, 0], [40, 210, 0]] }")
		return body.Hurtboxes
	}
	stance, all := body.StanceIn(r), hurtboxesOf(r, body)
	for _, name := range v.node.Names {
		given := v.Key(name)
		i := slices.IndexFunc(stance.Parts, func(p rules.Part) bool { return p.Name == name })
		if i < 0 {
			given.Fail("the stance %s has no part %s; it has %s",
				stance.Name, source.Quote(name), orNone(partsOf(*stance)))
			continue
		}
		ends := given.list(source.Array, 2, "two points, as in [[40, 150, 0], [40, 210, 0]]")
		if len(ends) != 2 {
			given.want("two points, as in [[40, 150, 0], [40, 210, 0]]")
			continue
		}
		all[i] = claim.Hurtbox{ends[0].Vec(), ends[1].Vec()}
		// A room would clamp it, and the contract would then be about another pose than the one written.
		if part := &stance.Parts[i]; all[i].Dist(claim.AtRest(part)) > part.Reach*(1+1e-6) {
			given.Fail("%s is %.4g from its rest, and its reach is %g; move it back, or raise the part's reach",
				name, all[i].Dist(claim.AtRest(part)), part.Reach)
		}
	}
	return claim.NewHurtboxes(all)
}

// hurtboxesOf returns one for each of a body's parts, animated or not.
func hurtboxesOf(r *rules.Rules, body *claim.Body) (all []claim.Hurtbox) {
	parts := body.StanceIn(r).Parts
	for i := range parts {
		if body.Animated(r) {
			all = append(all, body.Hurtboxes.At(i))
		} else {
			all = append(all, claim.AtRest(&parts[i]))
		}
	}
	return all
}

// animate gives hurtboxes to every keyframe if any has them, so that a part can be blended from its rest.
func (a *actor) animate(r *rules.Rules) {
	if slices.ContainsFunc(a.keyframes, func(k keyframe) bool { return k.Animated(r) }) {
		for i := range a.keyframes {
			k := &a.keyframes[i]
			k.Hurtboxes = claim.NewHurtboxes(hurtboxesOf(r, &k.Body))
		}
	}
}

// animated reports whether any of the actor's parts moves from one keyframe to another.
func (a *actor) animated() bool {
	return slices.ContainsFunc(a.keyframes, func(k keyframe) bool { return !k.Hurtboxes.Equal(a.keyframes[0].Hurtboxes) })
}

// partsOf returns the names of the parts that any of some stances has.
func partsOf(stances ...rules.Stance) (names []string) {
	for _, stance := range stances {
		for _, part := range stance.Parts {
			if !slices.Contains(names, part.Name) {
				names = append(names, part.Name)
			}
		}
	}
	return names
}

func orNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
