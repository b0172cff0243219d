package nav

import (
	"math"
	"sync"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// Sizes of areas, in spots. There are 6.25 to a square metre.
const (
	maxArea      = 32_000
	maxSpots     = 4 * maxArea
	leastArea    = 75   // with less, the level has no floor
	imaginedArea = 2800 // about that of the disc that bots keep to in open space
)

// survey makes a Map in steps of about twenty ray casts, so that the work can be spread over frames. It floods out from
// each floor that it finds, and keeps the area that looks most like one meant for play.
type survey struct {
	mutex sync.Mutex
	steps int // taken so far
	done  bool

	space   Space
	m       *Map
	columns []cell
	seeds   []geom.Vec // of the present column; the lowest is taken first, and so wins a tie with its roof
	area    area
	best    float64 // the score of the main area so far
}

// area is the flood under way. Its spots run from first to the end of the map's.
type area struct {
	first, next   Spot // next has not had its sides tried
	walls, ledges int  // sides with no link
}

// advance returns the map if it takes no more than a number of steps. The answer does not depend on how far others
// have pushed the survey, so a seed plays the same whatever else the process has played.
func (v *survey) advance(steps int) *Map {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	for !v.done && v.steps < steps {
		v.steps++
		v.step()
		// A bot in play must not wait out the long share of one in a room at leisure.
		v.mutex.Unlock()
		v.mutex.Lock()
	}
	if v.done && v.steps <= steps {
		return v.m
	}
	return nil
}

func (v *survey) step() {
	switch m := v.m; {
	case m == nil:
		lo, _ := v.space.bounds()
		v.m, v.columns = &Map{spots: make([]spot, 1), cells: map[cell]Spot{}, lowest: lo.Y}, v.space.columns()
	case v.area.first != Nowhere:
		v.flood()
	case len(v.seeds) > 0 && len(m.spots) <= maxSpots-maxArea:
		seed := v.seeds[len(v.seeds)-1]
		v.seeds = v.seeds[:len(v.seeds)-1]
		if c := cellOf(seed); m.find(c, seed.Y) == Nowhere && v.space.fits(seed) {
			s := m.add(c, seed.Y)
			v.area = area{first: s, next: s}
		}
	case len(v.columns) > 0 && len(m.spots) <= maxSpots-maxArea && (!m.imagined || m.end-m.first < imaginedArea):
		if m.imagined {
			v.seeds = append(v.seeds, v.columns[0].centre(m.lowest+hover))
		} else {
			v.seeds = v.space.storeys(v.seeds, v.columns[0])
		}
		v.columns = v.columns[1:]
	case m.end-m.first < leastArea && !m.imagined:
		v.imagineFloor()
	default:
		v.finish()
	}
}

func (v *survey) imagineFloor() {
	lo, hi := v.space.bounds()
	v.m = &Map{spots: make([]spot, 1), cells: map[cell]Spot{}, lowest: lo.Y, imagined: true}
	v.columns, v.seeds, v.best = v.space.columns(), nil, 0
	// Outside the bounds there is always room.
	v.columns = append(v.columns, cellOf(hi.Add(geom.Vec{X: 1 + v.space.size.radius})))
}

// flood tries the sides of one spot.
func (v *survey) flood() {
	a := &v.area
	for side := range sides {
		if v.m.spots[a.next].links[side] == Nowhere {
			v.link(a.next, side)
		}
	}
	if a.next++; int(a.next) < len(v.m.spots) {
		return
	}
	// Roofs and the tops of walls end in ledges, and rooms in walls.
	walled := float64(a.walls+1) / float64(a.walls+a.ledges+1)
	if score := float64(a.next-a.first) * (0.1 + walled); score > v.best {
		v.best, v.m.first, v.m.end = score, a.first, a.next
	}
	*a = area{}
}

func (v *survey) link(from Spot, side int) {
	m, a, s := v.m, &v.area, &v.space
	limit := maxArea
	if m.imagined {
		limit = imaginedArea
	}
	here, c := m.Point(from), m.spots[from].plus(sides[side])
	y, flat, found := m.floor(s, c.centre(here.Y))
	there, to := c.centre(y), m.find(c, y)
	switch known := to != Nowhere; {
	case !found || !flat || (!known && !s.fits(there)) || !s.joined(here, there):
		eye := up(here, s.size.muzzle)
		if s.Blocked(eye, eye.Lerp(c.centre(eye.Y), 2+s.size.radius/cellSize)) {
			a.walls++
		} else {
			a.ledges++
		}
		return
	case !known && len(m.spots)-int(a.first) < limit:
		to = m.add(c, y)
	case to < a.first || m.spots[to].links[side^1] != Nowhere:
		return
	}
	m.spots[from].links[side], m.spots[to].links[side^1] = to, from
}

func (v *survey) finish() {
	m := v.m
	var middle geom.Vec
	for s := m.first; s < m.end; s++ {
		middle = middle.Add(m.Point(s).Scale(1 / float64(m.end-m.first)))
	}
	least := math.Inf(1)
	for s := m.first; s < m.end; s++ {
		if d := m.Point(s).Dist(middle); d < least {
			m.heart, least = s, d
		}
	}
	// Without its scene, a kept survey does not keep a large level alive.
	v.done, v.space, v.columns, v.seeds = true, Space{}, nil, nil
}
