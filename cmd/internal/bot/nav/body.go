package nav

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// Body is an upright body on a level. It keeps to the Map, so it walks off no ledge, and it tests every move against
// the level itself, so it passes through nothing even where the Map is wrong.
type Body struct {
	Position geom.Vec // of the feet
	Grounded bool

	m  *Map
	at Spot
}

// Stand returns a body on a spot, unless the level has changed to leave no room or no floor there.
func (g *Guide) Stand(s Spot) (Body, bool) {
	if s == Nowhere {
		return Body{}, false
	}
	p := g.Map.Point(s)
	_, _, floored := g.Map.floor(&g.Space, p)
	return Body{Position: p, Grounded: true, m: g.Map, at: s}, floored && g.fits(p) && g.clearOfMeshes(p)
}

// SpotOn returns the spot that the body is on or over. It is Nowhere if a change to the level has left it off the Map,
// and on a new Map until the body has moved.
func (b *Body) SpotOn(m *Map) Spot {
	if m != b.m {
		return Nowhere
	}
	return b.at
}

// Move moves the body by as much of a step as it can. It goes no further across than the step does, and no further up
// than that or climb. It needs a Map.
func (b *Body) Move(g *Guide, step geom.Vec, climb float64) {
	m, from := g.Map, b.Position
	across, at := b.confine(g, Flat(step))
	to := from.Add(across)

	ground := b.ground(g, to, at, step.Y)
	to.Y = max(from.Y+step.Y, min(ground, from.Y+climb))
	if b.Grounded && step.Y <= 0 && from.Y-ground < stepHeight {
		to.Y = max(min(to.Y, ground), from.Y-max(climb, -step.Y)) // down a stair, without taking off
	}
	// The edge of a stair is in the way of the straight move, so the feet keep their height, or lift over it.
	lift := to.Y
	if at != Nowhere && step.Y <= 0 {
		lift = max(lift, min(from.Y+climb, m.spots[at].y+stepHeight))
	}
	for _, y := range [...]float64{to.Y, from.Y, lift} {
		if to := up(Flat(to), y); g.passes(from, to) {
			b.Position, b.at, b.Grounded = to, at, y <= ground || (b.Grounded && step.Y <= 0 && y-ground < stepHeight)
			return
		}
	}
	if to = up(Flat(from), lift); b.Grounded && lift > from.Y && g.passes(from, to) {
		b.Position = to
		return
	}
	ground = b.ground(g, from, b.at, step.Y)
	if to.Y = min(from.Y, max(from.Y+step.Y, ground)); g.passes(from, to) {
		b.Position, b.Grounded = to, to.Y <= ground
	}
}

// ground returns the height at which feet would come to rest, or -Inf if that is further down than one move goes.
func (b *Body) ground(g *Guide, p geom.Vec, at Spot, rise float64) float64 {
	if y, _, found := g.Map.floor(&g.Space, p); found {
		return y
	}
	if at != Nowhere { // a body is wider than a crack
		if y, _, found := g.Map.floor(&g.Space, g.Map.Point(at)); found {
			return y
		}
	}
	if y, _, found := g.below(p, max(0, -rise)+hover); found {
		return y + hover
	}
	return math.Inf(-1)
}

// confine returns what the Map allows of a level step, and the spot where that ends. A body that is off the Map makes
// for it instead.
func (b *Body) confine(g *Guide, step geom.Vec) (geom.Vec, Spot) {
	m := g.Map
	if b.m != m || b.at == Nowhere || b.Position.Y < m.spots[b.at].y-2*stepHeight {
		b.m, b.at = m, Nowhere
		near := m.Near(b.Position)
		if near == Nowhere {
			return geom.Vec{}, Nowhere
		}
		if m.spots[near].cell != cellOf(b.Position) {
			way := Flat(m.Point(near).Sub(b.Position))
			return way.Unit().Scale(min(way.Len(), step.Len())), Nowhere
		}
		b.at = near
	}
	// The short pieces keep a long step from skipping a cell, or cutting a corner.
	p, at := b.Position, b.at
	pieces := min(math.Ceil(step.Len()/(cellSize/2)), 64)
	length := min(step.Len()/pieces, cellSize/2)
	piece := step.Unit().Scale(length)
	for range int(pieces) {
		p.X, at = m.slide(at, 0, p.X, m.Point(at).X, piece.X, length/2)
		p.Z, at = m.slide(at, 2, p.Z, m.Point(at).Z, piece.Z, length/2)
	}
	moved := Flat(p.Sub(b.Position))
	if moved.Len() > step.Len() { // being eased off a wall adds no speed
		moved = moved.Unit().Scale(step.Len())
	}
	return moved, at
}

// slide moves along the axis of a pair of sides. Only a spot's centre is known to have elbow room, so towards a side
// with no link a body stops there, or is eased back to there.
func (m *Map) slide(at Spot, side int, from, centre, by, ease float64) (float64, Spot) {
	offset := from + by - centre
	if offset < 0 {
		side++
	}
	switch next := m.spots[at].links[side]; {
	case next == Nowhere:
		beyond := (from - centre) * math.Copysign(1, offset)
		return centre + math.Copysign(max(0, min(math.Abs(offset), beyond-ease)), offset), at
	case math.Abs(offset) > cellSize/2:
		at = next
	}
	return from + by, at
}
