package level

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// An extent is the exact bounds of some points.
type extent struct{ lo, hi geom.Vec }

var nowhere = extent{
	geom.Vec{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)},
	geom.Vec{X: math.Inf(-1), Y: math.Inf(-1), Z: math.Inf(-1)},
}

func (e extent) with(v geom.Vec) extent {
	return extent{
		geom.Vec{X: min(e.lo.X, v.X), Y: min(e.lo.Y, v.Y), Z: min(e.lo.Z, v.Z)},
		geom.Vec{X: max(e.hi.X, v.X), Y: max(e.hi.Y, v.Y), Z: max(e.hi.Z, v.Z)},
	}
}

// A box is the low and high bound on each axis, in single precision to halve the tree.
type box [3][2]float32

var noBox = box{
	{math.MaxFloat32, -math.MaxFloat32}, {math.MaxFloat32, -math.MaxFloat32}, {math.MaxFloat32, -math.MaxFloat32},
}

// around returns a box that holds the triangle strictly inside it, so that a ray along a wall is in the wall's box.
func around(t *Triangle) box {
	e := extent{t[0], t[0]}.with(t[1]).with(t[2])
	return box{widen(e.lo.X, e.hi.X), widen(e.lo.Y, e.hi.Y), widen(e.lo.Z, e.hi.Z)}
}

func widen(lo, hi float64) [2]float32 {
	const share, least = 0x1p-22, 1e-12 // more than rounding to single precision can take back
	return [2]float32{float32(lo - math.Abs(lo)*share - least), float32(hi + math.Abs(hi)*share + least)}
}

// add compares by hand, because min and max spend time on NaN, which no box holds.
func (b *box) add(c *box) {
	for axis := range b {
		if c[axis][0] < b[axis][0] {
			b[axis][0] = c[axis][0]
		}
		if c[axis][1] > b[axis][1] {
			b[axis][1] = c[axis][1]
		}
	}
}

// centre is doubled, and area is halved: both are only compared.
func (b *box) centre(axis int) float64 { return float64(b[axis][0]) + float64(b[axis][1]) }

func (b *box) area() float64 {
	x, y, z := float64(b[0][1]-b[0][0]), float64(b[1][1]-b[1][0]), float64(b[2][1]-b[2][0])
	return x*y + y*z + z*x
}
