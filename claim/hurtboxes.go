package claim

import (
	"iter"
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// hurtboxes is a body's parts, placed in the world, as one attack sees them.
type hurtboxes struct {
	parts  []rules.Part
	weapon *rules.Weapon
	walls  Walls
	unsure float64 // see Attack.Unsure
	shapes [rules.MaxParts]geom.Solid
}

func (h *hurtboxes) place(a *Attack, target MemberID, b *Body) {
	h.parts, h.weapon = b.StanceIn(a.Rules).Parts, a.Weapon
	h.walls, h.unsure = a.walls(target), a.Unsure
	for i := range h.parts {
		b.solid(&h.shapes[i], h.parts, i)
	}
}

func (h *hurtboxes) placeCited(a *Attack, c *Claim) { h.place(a, c.Target, &c.Body) }
func (h *hurtboxes) placeDrawn(a *Attack, d *Drawn) { h.place(a, d.Target(), &d.Body) }

// all yields the parts that the weapon's mask lets it hit.
func (h *hurtboxes) all(yield func(int) bool) {
	for i := range h.parts {
		if h.weapon.Hits(&h.parts[i]) && !yield(i) {
			return
		}
	}
}

// slack returns how far a part's surface may be from where it is placed.
func (h *hurtboxes) slack(part int) float64 {
	return h.parts[part].Slack + min(h.unsure, h.parts[part].Reach)
}

// loosely is how far along a ray a part may be met at the earliest, and surely at the latest.
func (h *hurtboxes) loosely(part int, r geom.Ray) float64 {
	return h.shapes[part].Hit(r, h.slack(part))
}
func (h *hurtboxes) surely(part int, r geom.Ray) float64 {
	return h.shapes[part].Hit(r, -h.slack(part))
}

// first returns the part that a sphere meets first along a ray. The distance is +Inf if there is none.
func (h *hurtboxes) first(r geom.Ray, radius float64) (part int, distance float64) {
	distance = math.Inf(1)
	for i := range h.all {
		if d := h.shapes[i].Hit(r, radius); d < distance {
			part, distance = i, d
		}
	}
	return part, distance
}

// struck is first for a stretch of a shot's line of fire. It passes over the parts that the shot leaves behind.
func (h *hurtboxes) struck(line, stretch geom.Ray, radius float64) (part int, distance float64) {
	distance = math.Inf(1)
	for i := range h.all {
		if d := h.shapes[i].Hit(stretch, radius); d < distance && h.faces(line, i) {
			part, distance = i, d
		}
	}
	return part, distance
}

// faces reports whether a line of fire starts by closing on a part. One that starts inside, as when bodies overlap, hits
// the part only if it points inwards. Slack has no say in this, so a receiver comes to the same answer as the shooter.
func (h *hurtboxes) faces(line geom.Ray, part int) bool { return h.shapes[part].Closes(line) }

// approaches yields the ways in which a blow with no set direction can reach a part unhindered by walls: towards the
// nearest point of its core, or either end. Each comes with its length.
func (h *hurtboxes) approaches(from geom.Vec, part int, yield func(geom.Ray, float64) bool) {
	shape := &h.shapes[part]
	a, b := coreEnds(shape)
	for _, aim := range [...]geom.Vec{shape.Nearest(from), a, b} {
		ray := geom.Ray{Origin: from, Direction: aim.Sub(from).Unit()}
		if d := h.loosely(part, ray); !h.walls.Blocked(from, ray.At(d)) && !yield(ray, d) {
			return
		}
	}
}

// seen reports whether there is any such way.
func (h *hurtboxes) seen(from geom.Vec, part int) (seen bool) {
	h.approaches(from, part, func(geom.Ray, float64) bool {
		seen = true
		return false
	})
	return seen
}

func coreEnds(s *geom.Solid) (a, b geom.Vec) {
	if s.IsBox() {
		return s.Nearest(s.Corner(0)), s.Nearest(s.Corner(7))
	}
	return s.A, s.B
}

// Bound returns a distance from a body's position within which all its parts lie, however they are animated.
func (b *Body) Bound(r *rules.Rules) (bound float64) {
	parts := b.StanceIn(r).Parts
	for i := range parts {
		p := &parts[i]
		ends := max(p.Shape.A.Dot(p.Shape.A), p.Shape.B.Dot(p.Shape.B))
		bound = max(bound, math.Sqrt(ends)+p.Shape.Radius+(p.Size.X+p.Size.Y+p.Size.Z)/2+p.Reach+p.Slack)
	}
	return bound
}

// near yields the living bodies of a view that may lie within a distance of a segment. That leaves out the shooter's own,
// unless the segment is a burst's point.
func (a *Attack) near(view View, from, to geom.Vec, distance float64) iter.Seq[*Drawn] {
	return func(yield func(*Drawn) bool) {
		swept := geom.Capsule{A: from, B: to, Radius: distance}
		for i := range view {
			d := &view[i]
			if d.Alive && (from == to || d.Target() != a.Shooter) && swept.Gap(d.Position) <= d.Bound(a.Rules) && !yield(d) {
				return
			}
		}
	}
}

// Exposed reports whether the level leaves any of a body to be seen from where a claim's blow came. It looks at the points
// that the claim's pellets hit, as if they had moved with the body, and at the middle and the outline of every part.
func (a *Attack) Exposed(c *Claim, b *Body) bool {
	if a.Level == nil {
		return true
	}
	from, cover := a.Source(c), Walls{Level: a.Level, Depth: a.walls(0).Depth}
	var h hurtboxes
	h.placeCited(a, c)
	for p, direction := range a.Pellets {
		ray := geom.Ray{Origin: from, Direction: direction}
		if part, hit := c.Parts.Part(p); hit && part < len(h.parts) && a.Weapon.Kind == rules.Hitscan {
			d := h.loosely(part, ray)
			if !math.IsInf(d, 1) && !cover.Blocked(from, ray.At(d).Sub(c.Position).Add(b.Position)) {
				return true
			}
		}
	}
	h.place(a, c.Target, b)
	for i := range h.all {
		if outlineSeen(cover, from, &h.shapes[i]) {
			return true
		}
	}
	return false
}

func outlineSeen(cover Walls, from geom.Vec, shape *geom.Solid) bool {
	if shape.IsBox() {
		for i := range 8 {
			if !cover.Blocked(from, shape.Corner(i)) {
				return true
			}
		}
		ray := geom.Ray{Origin: from, Direction: shape.Centre().Sub(from).Unit()}
		return !cover.Blocked(from, ray.At(shape.Hit(ray, 0)))
	}
	for _, centre := range [...]geom.Vec{shape.Centre(), shape.A, shape.B} {
		towards := centre.Sub(from).Unit()
		right, up := geom.Across(towards)
		for _, out := range [...]geom.Vec{towards.Scale(-1), right, right.Scale(-1), up, up.Scale(-1)} {
			if !cover.Blocked(from, centre.Add(out.Scale(shape.Radius))) {
				return true
			}
		}
	}
	return false
}
