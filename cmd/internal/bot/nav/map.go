package nav

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// cellSize is small enough that a body of the default width finds any doorway a metre wide.
const cellSize = 0.4

// Spot names a place on a Map where a body can stand.
type Spot int32

// Nowhere is the zero Spot.
const Nowhere Spot = 0

type cell struct{ x, z int32 }

// sides are in pairs: side i faces side i^1.
var sides = [4]cell{{x: 1}, {x: -1}, {z: 1}, {z: -1}}

func cellOf(p geom.Vec) cell {
	return cell{int32(math.Floor(p.X / cellSize)), int32(math.Floor(p.Z / cellSize))}
}

func (c cell) plus(d cell) cell { return cell{c.x + d.x, c.z + d.z} }

func (c cell) centre(y float64) geom.Vec {
	return geom.Vec{X: (float64(c.x) + 0.5) * cellSize, Y: y, Z: (float64(c.z) + 0.5) * cellSize}
}

type spot struct {
	cell
	y     float64 // of the feet
	links [4]Spot // by side; every link can be walked both ways
	other Spot    // another storey of the same cell
}

// Map is a level's main connected area, as a grid with any number of storeys. Once surveyed it never changes.
type Map struct {
	spots      []spot // of every area that was found; element 0 is unused
	cells      map[cell]Spot
	first, end Spot // the main area
	heart      Spot
	// imagined is set if the level has no floor worth the name. Bodies then walk on a plane at its lowest point.
	imagined bool
	lowest   float64
}

// Point returns where the feet are on a spot.
func (m *Map) Point(s Spot) geom.Vec { return m.spots[s].centre(m.spots[s].y) }

// Heart returns the spot nearest the middle of the area.
func (m *Map) Heart() Spot { return m.heart }

// Near returns the nearest spot within a metre or so across from a body, which may be in the air above it, or Nowhere.
func (m *Map) Near(feet geom.Vec) Spot {
	const reach = 3 // cells
	best, least := Nowhere, math.Inf(1)
	for x := int32(-reach); x <= reach; x++ {
		for z := int32(-reach); z <= reach; z++ {
			for s := m.cells[cellOf(feet).plus(cell{x, z})]; s != Nowhere; s = m.spots[s].other {
				p := m.Point(s)
				if d := p.Dist(feet); s >= m.first && s < m.end && p.Y <= feet.Y+stepHeight && d < least {
					best, least = s, d
				}
			}
		}
	}
	return best
}

// floor returns the height of feet on the first surface from a step above a point to a step below it.
func (m *Map) floor(s *Space, p geom.Vec) (y float64, flat, found bool) {
	y, flat, found = s.below(up(p, stepHeight), 2*stepHeight)
	if !found && m.imagined && p.Y-stepHeight <= m.lowest {
		y, flat, found = m.lowest, true, true
	}
	return y + hover, flat, found
}

func (m *Map) find(c cell, y float64) Spot {
	s := m.cells[c]
	for s != Nowhere && math.Abs(m.spots[s].y-y) > stepHeight/2 {
		s = m.spots[s].other
	}
	return s
}

func (m *Map) add(c cell, y float64) Spot {
	m.spots = append(m.spots, spot{cell: c, y: y, other: m.cells[c]})
	s := Spot(len(m.spots) - 1)
	m.cells[c] = s
	return s
}
