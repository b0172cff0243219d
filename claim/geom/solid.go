package geom

import "math"

// Solid is a capsule or, if Half is set, a box: every point within Radius of a box that is centred between A and B.
type Solid struct {
	Capsule
	Half Vec  // from the box's centre to its faces, along its own axes
	Turn Quat // from those axes to the world's
}

// IsBox reports whether the solid is a box.
func (s *Solid) IsBox() bool { return s.Half != Vec{} }

// Centre returns the middle of the solid.
func (s *Solid) Centre() Vec { return s.A.Lerp(s.B, 0.5) }

// Bound returns how far from its centre any of the solid lies.
func (s *Solid) Bound() float64 {
	if s.IsBox() {
		return s.Half.Len() + s.Radius
	}
	return s.A.Dist(s.B)/2 + s.Radius
}

// Gap returns the distance from p to the solid with its surface moved out by grown, which is 0 inside it.
func (s *Solid) Gap(p Vec, grown float64) float64 {
	if !s.IsBox() {
		return s.Grown(grown).Gap(p)
	}
	half, radius := s.grownBox(grown)
	return max(0, outside(s.local(p), half).Len()-radius)
}

// Hit returns how far along the ray it first touches the solid with its surface moved out by grown: 0 if it starts inside,
// and +Inf if it misses. So a sphere that moves touches the solid when its centre hits it grown by its radius.
func (s *Solid) Hit(r Ray, grown float64) float64 {
	if !s.IsBox() {
		return s.Grown(grown).Hit(r)
	}
	half, radius := s.grownBox(grown)
	from, direction := s.local(r.Origin), s.Turn.Inverse().Rotate(r.Direction)
	span := interval{0, math.Inf(1)}
	span.clip(from.X, direction.X, half.X+radius)
	span.clip(from.Y, direction.Y, half.Y+radius)
	span.clip(from.Z, direction.Z, half.Z+radius)
	if t := span.start(); radius == 0 || math.IsInf(t, 1) {
		return t
	}
	// The ray may have entered at a corner, which the radius rounds off.
	return closeIn(span.from, radius, direction, func(t float64) Vec {
		return outside(from.Add(direction.Scale(t)), half).Scale(-1)
	})
}

// HitBox is Capsule.HitBox for any solid.
func (s *Solid) HitBox(r Ray, b *Box) float64 {
	if !s.IsBox() {
		return s.Capsule.HitBox(r, b)
	}
	// Two boxes touch while their shadows overlap on every one of fifteen axes.
	own, from, span := s.box(), r.Origin.Sub(s.Centre()), interval{0, math.Inf(1)}
	overlap := func(axis Vec) {
		if axis.Dot(axis) > 1e-12 {
			span.clip(from.Dot(axis), r.Direction.Dot(axis), own.shadow(axis)+b.shadow(axis)+s.Radius*axis.Len())
		}
	}
	for i := range 3 {
		overlap(own.Axes[i])
		overlap(b.Axes[i])
		for j := range 3 {
			overlap(own.Axes[i].Cross(b.Axes[j]))
		}
	}
	return span.start()
}

// Nearest returns the point of the solid's core that is nearest to p. The core of a capsule is its axis. That of a box
// is what is left when all its faces move inwards until two meet.
func (s *Solid) Nearest(p Vec) Vec {
	if !s.IsBox() {
		return s.Capsule.Nearest(p)
	}
	core, _ := s.grownBox(-min(s.Half.X, s.Half.Y, s.Half.Z))
	return p.Sub(s.Turn.Rotate(outside(s.local(p), core)))
}

// Closes reports whether a ray starts by closing on the solid or, from inside it, on its core. Every ray that meets the
// solid from outside does.
func (s *Solid) Closes(r Ray) bool {
	if s.IsBox() {
		if away := outside(s.local(r.Origin), s.Half); away != (Vec{}) {
			return s.Turn.Rotate(away).Dot(r.Direction) < 0
		}
	}
	return s.Nearest(r.Origin).Sub(r.Origin).Dot(r.Direction) > 0
}

// Corner returns one of a box's eight corners.
func (s *Solid) Corner(i int) Vec {
	side := func(bit int) float64 { return float64(i>>bit&1*2 - 1) }
	return s.Centre().Add(s.Turn.Rotate(Vec{s.Half.X * side(0), s.Half.Y * side(1), s.Half.Z * side(2)}))
}

func (s *Solid) local(p Vec) Vec { return s.Turn.Inverse().Rotate(p.Sub(s.Centre())) }

func (s *Solid) box() Box {
	return Box{
		Axes: [3]Vec{s.Turn.Rotate(Vec{X: 1}), s.Turn.Rotate(Vec{Y: 1}), s.Turn.Rotate(Vec{Z: 1})},
		Half: [3]float64{s.Half.X, s.Half.Y, s.Half.Z},
	}
}

// grownBox rounds a box that grows, and moves in the faces of one that shrinks.
func (s *Solid) grownBox(by float64) (half Vec, radius float64) {
	in := min(0, s.Radius+by)
	return Vec{max(0, s.Half.X+in), max(0, s.Half.Y+in), max(0, s.Half.Z+in)}, max(0, s.Radius+by)
}

// outside returns the shortest vector to p from a box round the origin.
func outside(p, half Vec) Vec {
	beyond := func(x, half float64) float64 { return x - max(-half, min(x, half)) }
	return Vec{beyond(p.X, half.X), beyond(p.Y, half.Y), beyond(p.Z, half.Z)}
}

// interval is a stretch of a ray.
type interval struct{ from, to float64 }

// clip keeps the stretch in which start + t·step is within half of zero.
func (i *interval) clip(start, step, half float64) {
	if step == 0 {
		if math.Abs(start) > half {
			i.to = -1
		}
		return
	}
	a, b := (-half-start)/step, (half-start)/step
	i.from = max(i.from, min(a, b))
	i.to = min(i.to, max(a, b))
}

// start is +Inf if nothing is left.
func (i *interval) start() float64 {
	if i.from > i.to {
		return math.Inf(1)
	}
	return i.from
}
