package geom

import "math"

// Box is a box round a point that is given apart from it.
type Box struct {
	Axes [3]Vec     // of length 1, and at right angles
	Half [3]float64 // from the centre to the faces, along each
}

// HitBox returns how far the box's centre moves along the ray before the box first touches the capsule: 0 if it starts
// so, and +Inf if it misses.
//
// The gap between two convex shapes is a convex function of that distance. So Newton's method, begun at 0, closes in on
// the first contact and never steps over it.
func (c Capsule) HitBox(r Ray, b *Box) float64 {
	const steps, closeEnough = 32, 1e-6 // of the radius
	local := func(v Vec) Vec { return Vec{v.Dot(b.Axes[0]), v.Dot(b.Axes[1]), v.Dot(b.Axes[2])} }
	from, to, direction := local(c.A.Sub(r.Origin)), local(c.B.Sub(r.Origin)), local(r.Direction)
	var t float64
	for range steps {
		moved := direction.Scale(t)
		apart := b.toSegment(from.Sub(moved), to.Sub(moved))
		gap := apart.Len() - c.Radius
		if gap <= closeEnough*c.Radius {
			return t
		}
		closing := apart.Unit().Dot(direction)
		if closing <= closeEnough {
			break
		}
		t += gap / closing
	}
	return math.Inf(1)
}

// toSegment returns the shortest vector from the box to a segment, both in the box's own axes. Along the segment the
// distance falls and then rises, so halving finds the least.
func (b *Box) toSegment(from, to Vec) (apart Vec) {
	const halvings = 40
	beyond := func(x, half float64) float64 { return x - max(-half, min(x, half)) }
	low, high := 0.0, 1.0
	for range halvings {
		share := (low + high) / 2
		p := from.Lerp(to, share)
		apart = Vec{beyond(p.X, b.Half[0]), beyond(p.Y, b.Half[1]), beyond(p.Z, b.Half[2])}
		if apart.Dot(to.Sub(from)) > 0 {
			high = share
		} else {
			low = share
		}
	}
	return apart
}
