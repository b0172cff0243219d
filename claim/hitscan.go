package claim

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// hitscan pellets hit at once. Each takes the bodies along it in order, up to the weapon's limit or the first wall or
// shield, and of each body the nearest part.
type hitscan struct{}

func (hitscan) judge(a *Attack, dst []Hit, _ Moment, view View) ([]Hit, error) {
	a.over = true
	first := len(dst)
	var h hurtboxes
	for p, direction := range a.Pellets {
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		probe := Probe{Origin: a.Origin, Direction: direction, Length: a.walls(0).clear(ray, a.Weapon.Range)}
		var found touches
		for d := range a.near(view, a.Origin, ray.At(a.Weapon.Range), 0) {
			h.placeDrawn(a, d)
			part, distance := h.struck(ray, ray, 0)
			// The wall that stops the pellet may be the body's own mesh.
			if distance <= probe.Length || (distance <= a.Weapon.Range && !h.walls.Blocked(a.Origin, ray.At(distance))) {
				found.add(touch{drawn: d, order: distance, part: part})
			}
		}
		list, err := a.sorted(&found, probe)
		if err != nil {
			return dst[:first], err
		}
		if len(list) == 0 {
			a.watch(probe)
		}
		for _, t := range list[:min(len(list), a.Weapon.TargetLimit())] {
			i := slices.IndexFunc(dst[first:], func(hit Hit) bool { return hit.Target == t.drawn.Target() })
			probe.Target, probe.Distance, probe.Duplicate = t.drawn.Target(), t.order, i >= 0
			a.watch(probe)
			if i < 0 {
				i, dst = len(dst)-first, append(dst, Hit{Claim: Cite(t.drawn, Parts{})})
			}
			dst[first+i].Parts.Set(p, t.part)
			if t.drawn.StanceIn(a.Rules).Parts[t.part].Multiplier.Hitscan == 0 {
				break
			}
		}
	}
	return dst, nil
}

// fits: each pellet reaches its part, grown by its slack, no later than any other part shrunk by its own. A head behind
// a guard is not a fit.
func (hitscan) fits(a *Attack, c *Claim) bool {
	var h hurtboxes
	h.placeCited(a, c)
	var outlines [rules.MaxParts]outline
	for i := range h.parts {
		outlines[i] = outlineOf(&h.shapes[i], a.Origin)
	}
	for p, direction := range a.Pellets {
		named, hit := c.Parts.Part(p)
		if !hit {
			continue
		}
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		reached := h.loosely(named, ray)
		if reached > a.Weapon.Range || !h.faces(ray, named) {
			return false
		}
		for i := range h.parts {
			if outlines[i].passedBy(direction) || i == named || !a.Weapon.Hits(&h.parts[i]) {
				continue
			}
			if h.surely(i, ray) < reached && h.faces(ray, i) {
				return false
			}
		}
	}
	return true
}

// outline is the sphere round a part, as seen from a muzzle. Most pellets pass most parts, and it shows that cheaply.
type outline struct {
	centre  geom.Vec // from the muzzle
	tangent float64  // the square of the distance from the muzzle to the sphere's horizon; negative inside the sphere
}

func outlineOf(part *geom.Solid, muzzle geom.Vec) outline {
	const margin = 1e-6 // so that rounding never rules out a pellet that grazes the part
	centre, radius := part.Centre().Sub(muzzle), part.Bound()
	return outline{centre, centre.Dot(centre)*(1-margin) - radius*radius}
}

// passedBy reports whether the line from the muzzle along a unit direction misses the sphere.
func (o *outline) passedBy(direction geom.Vec) bool {
	along := o.centre.Dot(direction)
	return along*along < o.tangent
}

func (hitscan) sighted(a *Attack, c *Claim) bool {
	var h hurtboxes
	h.placeCited(a, c)
	for p, direction := range a.Pellets {
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		if named, hit := c.Parts.Part(p); hit && h.walls.Blocked(a.Origin, ray.At(h.loosely(named, ray))) {
			return false
		}
	}
	return true
}

func (hitscan) retest(a *Attack, c *Claim, b *Body) (parts Parts) {
	var h hurtboxes
	h.place(a, c.Target, b)
	for p, direction := range a.Pellets {
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		if part, d := h.struck(ray, ray, 0); d <= a.Weapon.Range && !h.walls.Blocked(a.Origin, ray.At(d)) {
			parts.Set(p, part)
		}
	}
	return parts
}

func (hitscan) source(a *Attack, _ *Claim) geom.Vec { return a.Origin }

// strength falls off by how far the pellet goes to the part's surface or, if it passes only through the slack, by how far
// off the part is.
func (hitscan) strength(a *Attack, c *Claim, pellet, part int) float64 {
	if a.Weapon.Falloff == nil || pellet >= len(a.Pellets) {
		return 1
	}
	placed, ray := c.Solid(a.Rules, part), geom.Ray{Origin: a.Origin, Direction: a.Pellets[pellet]}
	distance := placed.Hit(ray, 0)
	if math.IsInf(distance, 1) {
		distance = placed.Gap(a.Origin, 0)
	}
	return a.Weapon.Share(distance)
}
