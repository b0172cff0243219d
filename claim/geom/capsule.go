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
	return min(hitSphere(r, c.A, c.Radius), hitSphere(r, c.B, c.Radius), c.hitSide(r))
}

// hitSide tests the cylinder between the two end spheres. A ray that enters through a flat end is already in a sphere.
func (c Capsule) hitSide(r Ray) float64 {
	length := c.A.Dist(c.B)
	if length == 0 {
		return math.Inf(1)
	}
	axis := c.B.Sub(c.A).Scale(1 / length)
	from := r.Origin.Sub(c.A)
	height, climb := from.Dot(axis), r.Direction.Dot(axis)
	t := enter(from.Sub(axis.Scale(height)), r.Direction.Sub(axis.Scale(climb)), c.Radius)
	if h := height + t*climb; h >= 0 && h <= length {
		return t
	}
	return math.Inf(1)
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
