package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// blade is a melee weapon in one frame.
type blade struct {
	weapon *rules.Weapon
	hand   geom.Vec
	axes   [3]geom.Vec // along it, the way that it moves, and across both
}

// bladeAt places the blade. It is at the right end of its arc in the frame before the first that can hit, and at the
// left end in the last.
func (a *Attack) bladeAt(frame int, hand geom.Vec) blade {
	w := a.Weapon
	right, up := geom.Across(a.Direction)
	sin, cos := math.Sincos(w.Tilt)
	side := right.Scale(cos).Add(up.Scale(sin))
	sin, cos = math.Sincos(w.Arc * (0.5 - float64(frame-w.FirstFrame+1)/float64(w.LastFrame-w.FirstFrame+1)))
	along, moving := a.Direction.Scale(cos).Add(side.Scale(sin)), a.Direction.Scale(sin).Sub(side.Scale(cos))
	return blade{weapon: w, hand: hand, axes: [3]geom.Vec{along, moving, along.Cross(moving)}}
}

// point returns the centre of one of the blade's points, counted from the hand. A box fills its share of the blade, and
// the other shapes sit at the far end of theirs.
func (b *blade) point(i int) geom.Vec {
	shares := float64(i + 1)
	if b.weapon.Shape == rules.Box {
		shares -= 0.5
	}
	return b.hand.Add(b.axes[0].Scale(shares * b.weapon.Range / float64(b.weapon.Points)))
}

// sweep returns how far along a ray one of the blade's points first touches a part, or +Inf.
func (b *blade) sweep(r geom.Ray, part *geom.Solid) float64 {
	switch w := b.weapon; w.Shape {
	case rules.Sphere:
		return part.Hit(r, w.Radius)
	case rules.Box:
		half := [3]float64{w.Range / float64(2*w.Points), w.Radius, w.Radius}
		return part.HitBox(r, &geom.Box{Axes: b.axes, Half: half})
	default:
		return part.Hit(r, 0)
	}
}

// stroke is the path of one point from the last frame to this one.
type stroke struct {
	geom.Ray
	length float64
}

// strokeOf returns a point's path as a body that has moved meanwhile sees it. Testing that against where the body is
// now tests both movements at once, so neither can step over the other.
func strokeOf(from, to *blade, point int, moved shift) stroke {
	start := from.point(point).Add(moved.from)
	path := to.point(point).Add(moved.to).Sub(start)
	if path == (geom.Vec{}) {
		return stroke{Ray: geom.Ray{Origin: start, Direction: to.axes[1]}}
	}
	return stroke{Ray: geom.Ray{Origin: start, Direction: path.Unit()}, length: path.Len()}
}

// reach returns how far from the hand any of the blade can be.
func reach(w *rules.Weapon) float64 {
	if w.Shape == rules.Ray {
		return w.Range
	}
	return w.Range + w.Radius
}
