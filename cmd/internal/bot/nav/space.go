// Package nav works out from a level's geometry alone where a body can stand, and moves it there without passing
// through anything. Lengths are in metres, whatever the room's units.
package nav

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const (
	// stepHeight is the most that a body climbs or drops from one cell to the next.
	stepHeight = 0.6
	// hover keeps feet off the floor, so that rounding a pose never puts them under it.
	hover = 0.02
	// graze is a little more than rounding can move a pose.
	graze = 0.002
	// leastUpright is the vertical part of the normal of the steepest floor: about 50 degrees.
	leastUpright = 0.64
)

// Space is a level as a body of one size meets it.
type Space struct {
	scene *level.Scene
	size  size
}

type size struct {
	metre          float64 // in the room's units
	radius, height float64
	muzzle         float64 // its height in the first stance
}

// newSpace measures the body: as tall as any stance, and as wide as the first with its muzzle. A limb may brush a
// wall, so only its thickness counts.
func newSpace(scene *level.Scene, r *rules.Rules) Space {
	first := r.Stance(0)
	radius, height := math.Hypot(first.Muzzle.X, first.Muzzle.Z), 0.0
	for i := range first.Parts {
		part, c := &first.Parts[i], &first.Parts[i].Shape
		out := c.Radius + Flat(part.Size).Len()/2
		if part.Reach == 0 {
			out += max(math.Hypot(c.A.X, c.A.Z), math.Hypot(c.B.X, c.B.Z))
		}
		radius = max(radius, out)
	}
	for i := range r.Stances {
		height = max(height, Height(&r.Stances[i]))
	}
	m := r.UnitsPerMetre
	return Space{scene, size{metre: m, radius: radius / m, height: height / m, muzzle: first.Muzzle.Y / m}}
}

// Height returns the top of a stance or of its muzzle, in the room's units.
func Height(s *rules.Stance) float64 {
	top := s.Muzzle.Y
	for i := range s.Parts {
		c := &s.Parts[i].Shape
		top = max(top, max(c.A.Y, c.B.Y)+c.Radius, (c.A.Y+c.B.Y+s.Parts[i].Size.Y)/2)
	}
	return top
}

// Blocked reports whether the level lies between two points.
func (s *Space) Blocked(from, to geom.Vec) bool {
	return s.scene.Blocked(from.Scale(s.size.metre), to.Scale(s.size.metre))
}

// below returns the height of the first surface within a depth under a point, and whether it is level enough to
// stand on.
func (s *Space) below(p geom.Vec, depth float64) (y float64, flat, found bool) {
	m := s.size.metre
	hit, found := s.scene.Trace(geom.Ray{Origin: p.Scale(m), Direction: geom.Vec{Y: -1}}, depth*m)
	return p.Y - hit.Distance/m, hit.Normal.Y >= leastUpright, found
}

func (s *Space) bounds() (lo, hi geom.Vec) {
	lo, hi = s.scene.Bounds()
	return lo.Scale(1 / s.size.metre), hi.Scale(1 / s.size.metre)
}

// fits reports whether a body has head room at a point, and elbow room above the height of a step.
func (s *Space) fits(feet geom.Vec) bool {
	if s.Blocked(feet, up(feet, s.size.height)) {
		return false
	}
	r, d := s.size.radius, s.size.radius/math.Sqrt2
	for _, centre := range [...]geom.Vec{up(feet, stepHeight), up(feet, s.size.muzzle)} {
		for _, arm := range [...]geom.Vec{{X: r}, {Z: r}, {X: d, Z: d}, {X: d, Z: -d}} {
			if s.Blocked(centre.Sub(arm), centre.Add(arm)) {
				return false
			}
		}
	}
	return true
}

// joined reports whether a body can walk between two neighbouring spots.
func (s *Space) joined(a, b geom.Vec) bool {
	for _, y := range [...]float64{stepHeight, s.size.height * 0.55, s.size.height} {
		if s.Blocked(up(a, y), up(b, y)) {
			return false
		}
	}
	return true
}

// passes reports whether the feet, the muzzle and the crown can each go straight, and end with nothing between them.
func (s *Space) passes(from, to geom.Vec) bool {
	for _, y := range [...]float64{0, s.size.muzzle, s.size.height} {
		if s.Blocked(up(from, y), up(to, y)) {
			return false
		}
	}
	// The feet keep clear of the edge of a stair by more than a pose is rounded.
	beyond := to.Add(Flat(to.Sub(from)).Unit().Scale(graze))
	return !s.Blocked(to, up(to, s.size.height)) && !s.Blocked(up(from, -graze), up(beyond, -graze))
}

func up(p geom.Vec, y float64) geom.Vec { return geom.Vec{X: p.X, Y: p.Y + y, Z: p.Z} }

// Flat returns a vector without its vertical part.
func Flat(v geom.Vec) geom.Vec { return geom.Vec{X: v.X, Z: v.Z} }
