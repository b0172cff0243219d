package nav

import (
	"math"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	// lookAhead is how many spots on a body aims for, which smooths the grid's corners.
	lookAhead = 3
	// A search for cover goes this many metres on foot, and tries one spot in coverStride.
	coverReach  = 12.0
	coverStride = 7
)

// Route is the way to one goal. It reuses its buffers, and the zero value leads nowhere.
type Route struct {
	m       *Map
	steps   []int32 // by spot of the main area: 1 at the goal, and 0 where the search did not reach
	reached []Spot  // in order of steps
}

// Plan finds the way from one spot to another, and from all that are nearer to it.
func (r *Route) Plan(m *Map, from, goal Spot) {
	const stray = 8 // cells that a body can drift before it needs a new plan
	limit := int32(math.MaxInt32)
	r.spread(m, goal, func(s Spot, steps int32) bool {
		if s == from {
			limit = steps + stray
		}
		return steps < limit
	})
}

// spread visits spots in order of their distance on foot, until told to stop.
func (r *Route) spread(m *Map, start Spot, visit func(s Spot, steps int32) bool) {
	for _, s := range r.reached {
		r.steps[s-r.m.first] = 0
	}
	if size := int(m.end - m.first); len(r.steps) < size {
		r.steps, r.reached = make([]int32, size), make([]Spot, 0, size)
	}
	if r.m, r.reached = m, r.reached[:0]; start == Nowhere {
		return
	}
	r.reached, r.steps[start-m.first] = append(r.reached, start), 1
	for i := 0; i < len(r.reached); i++ {
		s := r.reached[i]
		steps := r.steps[s-m.first]
		if !visit(s, steps) {
			return
		}
		for _, next := range m.spots[s].links {
			if next != Nowhere && r.steps[next-m.first] == 0 {
				r.reached, r.steps[next-m.first] = append(r.reached, next), steps+1
			}
		}
	}
}

// Heading returns the level, unit direction in which a body follows the route. It is zero at the goal, and off the
// route.
func (r *Route) Heading(b *Body) geom.Vec {
	m, at := r.m, b.at
	if m != b.m || at == Nowhere || r.steps[at-m.first] <= 1 {
		return geom.Vec{}
	}
	goal := m.Point(r.reached[0])
	for range lookAhead {
		// Of the equally short ways over a grid, the straightest.
		from, least := at, math.Inf(1)
		for _, next := range m.spots[from].links {
			if next == Nowhere || r.steps[next-m.first] != r.steps[from-m.first]-1 || r.steps[next-m.first] == 0 {
				continue
			}
			if d := m.Point(next).Dist(goal); d < least {
				at, least = next, d
			}
		}
	}
	return Flat(m.Point(at).Sub(b.Position)).Unit()
}

// Around returns a random spot that is about two thirds of a distance or more from another on foot, and no further
// than it. It overwrites the route.
func (r *Route) Around(m *Map, centre Spot, distance float64, random *rand.Rand) Spot {
	r.spread(m, centre, func(_ Spot, steps int32) bool { return float64(steps)*cellSize < distance })
	if len(r.reached) == 0 {
		return Nowhere
	}
	outer := r.reached[len(r.reached)/2:]
	return outer[random.IntN(len(outer))]
}

// Cover returns a near spot where a body of some height is hidden from a point, or Nowhere. It overwrites the route.
func (r *Route) Cover(g *Guide, from Spot, threat geom.Vec, height float64) Spot {
	found := Nowhere
	r.spread(g.Map, from, func(s Spot, steps int32) bool {
		if s%coverStride == 0 {
			top := up(g.Map.Point(s), height)
			right, _ := geom.Across(top.Sub(threat).Unit())
			side := right.Scale(g.size.radius)
			hidden := func(p geom.Vec) bool { return g.Blocked(threat, p) }
			if hidden(top.Add(side)) && hidden(top.Sub(side)) && hidden(up(top, -height/2)) {
				found = s
			}
		}
		return found == Nowhere && float64(steps)*cellSize < coverReach
	})
	return found
}
