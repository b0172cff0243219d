package nav

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	lattice = 33 // columns along each side of the level's bounds
	// A lattice can miss small floors that are far apart, so some of the first triangles give columns too.
	seedTriangles = 1 << 14
	seedStride    = 16
	maxStoreys    = 32 // surfaces that are tried in one column
	// maxReach keeps the numbers of cells well inside an int32.
	maxReach = 1e8
)

// columns returns the cells in which to look for floors. Those nearest the middle come first, so that of a level too
// large to survey the middle is played on.
func (s *Space) columns() []cell {
	lo, hi := s.bounds()
	middle, span := Flat(lo.Lerp(hi, 0.5)), hi.Sub(lo)
	var points []geom.Vec
	for i := range lattice * lattice {
		x, z := (float64(i/lattice)+0.5)/lattice, (float64(i%lattice)+0.5)/lattice
		points = append(points, geom.Vec{X: lo.X + x*span.X, Z: lo.Z + z*span.Z})
	}
	n := 0
	for t := range s.scene.Triangles() {
		if n < lattice || n%seedStride == 0 {
			points = append(points, Flat(t[0].Add(t[1]).Add(t[2])).Scale(1/(3*s.size.metre)))
		}
		if n++; n == seedTriangles {
			break
		}
	}
	slices.SortFunc(points, func(a, b geom.Vec) int { return cmp.Compare(a.Dist(middle), b.Dist(middle)) })
	cells := make([]cell, 0, len(points))
	for _, p := range points {
		if p.Len() < maxReach {
			cells = append(cells, cellOf(p))
		}
	}
	return cells
}

// storeys appends a point on each floor of a column, from the top down.
func (s *Space) storeys(dst []geom.Vec, c cell) []geom.Vec {
	lo, hi := s.bounds()
	p := c.centre(hi.Y + 1)
	for range maxStoreys {
		y, flat, found := s.below(p, p.Y-lo.Y+1)
		if !found {
			break
		}
		if flat {
			dst = append(dst, c.centre(y+hover))
		}
		p.Y = y - hover
	}
	return dst
}
