package picture

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

type point struct{ x, y float64 }

type box struct{ x, y, w, h float64 }

// camera looks along one axis, with the same scale on the other two.
type camera struct {
	name        string
	right, down geom.Vec
	scale       float64 // pixels in a unit
	shift       point

	markSides, bodySides []point // where to try labels, best first
}

// The sides of a thing, in labels' widths and heights.
var (
	left, right = point{-1, 0}, point{1, 0}
	over, under = point{0, -1}, point{0, 1}
	farOff      = []point{{0, -2}, {0, 2}, {0, -3}, {0, 3}}
)

func above() camera {
	return camera{
		name: "from above (X right, Z down)", right: geom.Vec{X: 1}, down: geom.Vec{Z: 1},
		markSides: slices.Concat([]point{{1, -1}, {1, 1}, {-1, 1}, {-1, -1}}, farOff),
		bodySides: slices.Concat([]point{right, {1, 1}, left, under, over}, farOff),
	}
}

func aside(aim geom.Vec) camera {
	along := geom.Vec{X: aim.X, Z: aim.Z}.Unit()
	if along == (geom.Vec{}) {
		along.Z = -1
	}
	return camera{
		name: "from the side (Y up)", right: along, down: geom.Vec{Y: -1},
		markSides: slices.Concat([]point{under, over}, farOff), bodySides: slices.Concat([]point{over}, farOff),
	}
}

func (c *camera) project(v geom.Vec) point {
	return point{v.Dot(c.right)*c.scale + c.shift.x, v.Dot(c.down)*c.scale + c.shift.y}
}

// frame fits what matters into a box.
func (c *camera) frame(p *Panel, into box) {
	lo, hi := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	take := func(v geom.Vec, radius float64) {
		x, y := v.Dot(c.right), v.Dot(c.down)
		lo, hi = point{min(lo.x, x-radius), min(lo.y, y-radius)}, point{max(hi.x, x+radius), max(hi.y, y+radius)}
	}
	for _, m := range p.Marks {
		take(m.At, 0)
	}
	for _, b := range p.Bodies {
		for _, s := range b.Shapes {
			if b.Framed && s.IsBox() {
				take(s.Centre(), s.Bound())
			} else if b.Framed {
				take(s.A, s.Radius)
				take(s.B, s.Radius)
			}
		}
	}
	start, reach := p.Sweeps[0].From, p.interest()
	for _, s := range p.Sweeps {
		if s.From.Dist(start) <= reach {
			take(s.From, 0)
			take(s.cut(reach), 0)
		}
	}
	const border = 50
	c.scale = min((into.w-2*border)/(hi.x-lo.x), (into.h-2*border)/(hi.y-lo.y), 1e4)
	c.shift = point{into.x + into.w/2 - c.scale*(lo.x+hi.x)/2, into.y + into.h/2 - c.scale*(lo.y+hi.y)/2}
}

// interest returns how far from the first sweep anything happens. A ray of a hundred metres would otherwise shrink a
// target at five to nothing.
func (p *Panel) interest() float64 {
	start, far := p.Sweeps[0].From, 0.0
	for _, m := range p.Marks {
		far = max(far, m.At.Dist(start))
	}
	for _, b := range p.Bodies {
		if b.Focus && len(b.Shapes) > 0 {
			far = max(far, b.Shapes[0].A.Dist(start))
		}
	}
	distant := func(s Sweep) bool { return s.To.Dist(start) > 4*far }
	if far == 0 || !slices.ContainsFunc(p.Sweeps, distant) { // a blade is shown whole
		return math.Inf(1)
	}
	return 1.2 * far
}

// cut returns the end of a sweep, or of as much of it as given.
func (s *Sweep) cut(most float64) geom.Vec {
	if length := s.To.Dist(s.From); length > most {
		return s.From.Lerp(s.To, most/length)
	}
	return s.To
}

// section returns the line in which a triangle meets the plane through a point that faces the camera.
func (c *camera) section(t level.Triangle, through geom.Vec) (ends []point) {
	normal := c.right.Cross(c.down)
	for i, a := range t {
		b := t[(i+1)%len(t)]
		if da, db := a.Sub(through).Dot(normal), b.Sub(through).Dot(normal); (da < 0) != (db < 0) {
			ends = append(ends, c.project(a.Lerp(b, da/(da-db))))
		}
	}
	return ends
}

func (b box) holds(p point) bool { return b.meets(p, p) }

// meets reports whether the box round two points overlaps this one.
func (b box) meets(p, q point) bool {
	return max(p.x, q.x) >= b.x && min(p.x, q.x) <= b.x+b.w && max(p.y, q.y) >= b.y && min(p.y, q.y) <= b.y+b.h
}
