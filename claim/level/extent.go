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
