package geom

import "math"

// Ray is a half-line. Direction has length 1.
type Ray struct{ Origin, Direction Vec }

// At returns the point that far along the ray.
func (r Ray) At(distance float64) Vec { return r.Origin.Add(r.Direction.Scale(distance)) }

// Capsule is every point within Radius of the segment from A to B. With A equal to B it is a sphere.
type Capsule struct {
	A, B   Vec
	Radius float64
}

// Grown returns the capsule with its radius changed, but not to below 0. A sphere that moves touches a capsule when its
// centre hits the capsule grown by its radius.
func (c Capsule) Grown(by float64) Capsule { return Capsule{c.A, c.B, max(0, c.Radius+by)} }

// Nearest returns the point of the capsule's axis that is nearest to p.
func (c Capsule) Nearest(p Vec) Vec {
	axis := c.B.Sub(c.A)
	if square := axis.Dot(axis); square > 0 {
		return c.A.Lerp(c.B, max(0, min(1, p.Sub(c.A).Dot(axis)/square)))
	}
	return c.A
}

// Gap returns the distance from p to the capsule, which is 0 inside it.
func (c Capsule) Gap(p Vec) float64 { return max(0, c.Nearest(p).Dist(p)-c.Radius) }

// Hit returns how far along the ray it first touches the capsule: 0 if it starts inside, and +Inf if it misses.
func (c Capsule) Hit(r Ray) float64 {
	axis, from := c.B.Sub(c.A), r.Origin.Sub(c.A)
	square := axis.Dot(axis)
	if square == 0 {
		return hitSphere(r, c.A, c.Radius)
	}
	// The capsule lies inside the endless cylinder round its axis. Where the ray enters that, as a share of the way from
	// A to B, says whether it can meet the side or which end.
	height, climb := from.Dot(axis)/square, r.Direction.Dot(axis)/square
	t := enter(from.Sub(axis.Scale(height)), r.Direction.Sub(axis.Scale(climb)), c.Radius)
	switch share := height + t*climb; {
	case math.IsInf(t, 1):
		return t
	case share < 0:
		return hitSphere(r, c.A, c.Radius)
	case share > 1:
		return hitSphere(r, c.B, c.Radius)
	}
	return t
}

func hitSphere(r Ray, centre Vec, radius float64) float64 {
	return enter(r.Origin.Sub(centre), r.Direction, radius)
}

// enter returns the least t ≥ 0 at which from + t·step is within radius of the origin, or +Inf.
func enter(from, step Vec, radius float64) float64 {
	outside := from.Dot(from) - radius*radius
	if outside <= 0 {
		return 0
	}
	closing := -from.Dot(step)
	discriminant := closing*closing - step.Dot(step)*outside
	if closing <= 0 || discriminant < 0 {
		return math.Inf(1)
	}
	return outside / (closing + math.Sqrt(discriminant))
}
