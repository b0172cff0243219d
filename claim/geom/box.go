package geom

import "math"

// Box is a box round a point that is given apart from it.
type Box struct {
	Axes [3]Vec     // of length 1, and at right angles
	Half [3]float64 // from the centre to the faces, along each
}

// HitBox returns how far the box's centre moves along the ray before the box first touches the capsule: 0 if it starts
// so, and +Inf if it misses.
func (c Capsule) HitBox(r Ray, b *Box) float64 {
	local := func(v Vec) Vec { return Vec{v.Dot(b.Axes[0]), v.Dot(b.Axes[1]), v.Dot(b.Axes[2])} }
	from, to, direction := local(c.A.Sub(r.Origin)), local(c.B.Sub(r.Origin)), local(r.Direction)
	return closeIn(0, c.Radius, direction, func(t float64) Vec {
		moved := direction.Scale(t)
		return b.toSegment(from.Sub(moved), to.Sub(moved))
	})
}

// closeIn returns the least distance from t on at which a convex shape that moves along a direction is within radius of
// another, or +Inf. between gives the shortest vector from the first to the second.
//
// The gap is a convex function of the distance. So Newton's method closes in on the first contact and never steps over it.
func closeIn(t, radius float64, direction Vec, between func(t float64) Vec) float64 {
	const steps, closeEnough = 32, 1e-6 // of the radius
	for range steps {
		apart := between(t)
		gap := apart.Len() - radius
		if gap <= closeEnough*radius {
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

// shadow returns how far from its centre the box extends along an axis, times the axis's length.
func (b *Box) shadow(axis Vec) (extent float64) {
	for i := range b.Axes {
		extent += float64(b.Half[i] * math.Abs(b.Axes[i].Dot(axis)))
	}
	return extent
}

// toSegment returns the shortest vector from the box to a segment, both in the box's own axes. Along the segment the
// distance falls and then rises, so halving finds the least.
func (b *Box) toSegment(from, to Vec) (apart Vec) {
	const halvings = 40
	low, high := 0.0, 1.0
	for range halvings {
		share := (low + high) / 2
		apart = outside(from.Lerp(to, share), Vec{b.Half[0], b.Half[1], b.Half[2]})
		if apart.Dot(to.Sub(from)) > 0 {
			high = share
		} else {
			low = share
		}
	}
	return apart
}
