package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// hurtboxes is a body's parts, placed in the world, as one weapon sees them.
type hurtboxes struct {
	parts  []rules.Part
	weapon *rules.Weapon
	shapes [rules.MaxParts]geom.Capsule
}

func (h *hurtboxes) place(a *Attack, b *Body) {
	h.parts, h.weapon = a.Rules.Stance(b.Stance).Parts, a.Weapon
	for i := range h.parts {
		s := &h.parts[i].Shape
		h.shapes[i] = geom.Capsule{A: b.Place(s.A), B: b.Place(s.B), Radius: s.Radius}
	}
}

// all yields the parts that the weapon's mask lets it hit.
func (h *hurtboxes) all(yield func(int) bool) {
	for i := range h.parts {
		if h.weapon.Hits(&h.parts[i]) && !yield(i) {
			return
		}
	}
}

// slackened returns a part with its radius changed by a multiple of its slack.
func (h *hurtboxes) slackened(part int, slacks float64) geom.Capsule {
	return h.shapes[part].Grown(slacks * h.parts[part].Slack)
}

// first returns the part that a sphere meets first along a ray. The distance is +Inf if there is none.
func (h *hurtboxes) first(r geom.Ray, radius float64) (part int, distance float64) {
	distance = math.Inf(1)
	for i := range h.all {
		if d := h.shapes[i].Grown(radius).Hit(r); d < distance {
			part, distance = i, d
		}
	}
	return part, distance
}

// struck is first for a stretch of a shot's line of fire. It passes over the parts that the shot leaves behind.
func (h *hurtboxes) struck(line, stretch geom.Ray, radius float64) (part int, distance float64) {
	distance = math.Inf(1)
	for i := range h.all {
		if d := h.shapes[i].Grown(radius).Hit(stretch); d < distance && h.faces(line, i) {
			part, distance = i, d
		}
	}
	return part, distance
}

// faces reports whether a line of fire starts by closing on a part's axis. Every line that meets a part from outside
// does. One that starts inside, as when bodies overlap, hits the part only if it points inwards. The part's radius has
// no say in this, so a receiver that allows for slack comes to the same answer as the shooter.
func (h *hurtboxes) faces(line geom.Ray, part int) bool {
	return h.shapes[part].Nearest(line.Origin).Sub(line.Origin).Dot(line.Direction) > 0
}

// approaches yields the ways in which a blow with no set direction can reach a part unhindered by the level: towards
// the nearest point of its axis, or either end. Each comes with its length.
func (h *hurtboxes) approaches(from geom.Vec, part int, scene *level.Scene, yield func(geom.Ray, float64) bool) {
	shape := h.slackened(part, 1)
	for _, aim := range [...]geom.Vec{shape.Nearest(from), shape.A, shape.B} {
		ray := geom.Ray{Origin: from, Direction: aim.Sub(from).Unit()}
		if d := shape.Hit(ray); !scene.Blocked(from, ray.At(d)) && !yield(ray, d) {
			return
		}
	}
}

// Exposed reports whether any of a body can be seen from where a claim's blow came. It looks at the points that the
// claim's pellets hit, as if they had moved with the body, and at the middle and the outline of every part.
func (a *Attack) Exposed(c *Claim, b *Body) bool {
	if a.Level == nil {
		return true
	}
	from := a.kind().source(a, c)
	var h hurtboxes
	h.place(a, &c.Body)
	for p, direction := range a.Pellets {
		ray := geom.Ray{Origin: from, Direction: direction}
		if part, hit := c.Parts.Part(p); hit && part < len(h.parts) && a.Weapon.Kind == rules.Hitscan {
			d := h.slackened(part, 1).Hit(ray)
			if !math.IsInf(d, 1) && !a.Level.Blocked(from, ray.At(d).Sub(c.Position).Add(b.Position)) {
				return true
			}
		}
	}
	h.place(a, b)
	for i := range h.all {
		if a.outlineSeen(from, h.shapes[i]) {
			return true
		}
	}
	return false
}

func (a *Attack) outlineSeen(from geom.Vec, shape geom.Capsule) bool {
	for _, centre := range [...]geom.Vec{shape.A.Lerp(shape.B, 0.5), shape.A, shape.B} {
		towards := centre.Sub(from).Unit()
		right, up := geom.Across(towards)
		for _, out := range [...]geom.Vec{towards.Scale(-1), right, right.Scale(-1), up, up.Scale(-1)} {
			if !a.Level.Blocked(from, centre.Add(out.Scale(shape.Radius))) {
				return true
			}
		}
	}
	return false
}
