package invariant

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// rigidGirth is the Girth of a default body, standing or crouching.
	rigidGirth = 32
	// hearsay is how long a target must have been covered, either side of the cap, for a judge that has only the poses
	// that reached it.
	hearsay = 100 * clock.Millisecond
)

// Point is a place on the ground, in the units of the rules.
type Point struct{ X, Z float64 }

// Wall is upright, and taller than anything can reach.
type Wall struct {
	A, B Point
	Thin bool // it has a second face, so a weapon with wall_depth can pass it
}

// Beside returns the wall moved sideways.
func (w Wall) Beside(by float64) Wall {
	scale := by / math.Hypot(w.B.X-w.A.X, w.B.Z-w.A.Z)
	x, z := (w.A.Z-w.B.Z)*scale, (w.B.X-w.A.X)*scale
	return Wall{A: Point{w.A.X + x, w.A.Z + z}, B: Point{w.B.X + x, w.B.Z + z}}
}

func flat(v geom.Vec) Point { return Point{v.X, v.Z} }

// side returns how far a point is to the left of the line from a through b.
func side(a, b, p Point) float64 {
	return ((b.X-a.X)*(p.Z-a.Z) - (b.Z-a.Z)*(p.X-a.X)) / math.Hypot(b.X-a.X, b.Z-a.Z)
}

// Bars reports whether the wall lies across a step.
func (w Wall) Bars(from, to geom.Vec) bool {
	a, b := flat(from), flat(to)
	return side(w.A, w.B, a)*side(w.A, w.B, b) < 0 && side(a, b, w.A)*side(a, b, w.B) < 0
}

// hides reports whether the whole of a body lies in the wall's shadow.
func (w Wall) hides(eye, body Point, girth float64) bool {
	if side(w.A, w.B, eye) < 0 {
		w.A, w.B = w.B, w.A
	}
	return side(w.A, w.B, body) < -girth && side(eye, w.A, body) > girth && side(eye, w.B, body) < -girth
}

// checkCover notes a ruling that does damage past the cap to a target that had reached cover by then.
func (c *Checker) checkCover(judge *incarnation, r *record.Record, shot *fired, target *figure) {
	v := &r.Ruling
	if v.Claim == 0 {
		return
	}
	// Only the target's owner reads the clock that a claim cites. Any other judge is held to the age that it estimated.
	arrival, doubt, by := r.At, clock.Micros(0), "its target"
	if judge != target.owner {
		arrival, doubt, by = r.Claim.Time+v.Age, hearsay, "another"
	}
	limit := shot.terms.Rules.RewindCap
	if arrival-r.Claim.Time <= limit || (judge != target.owner && !c.Clear(target.owner.key, judge.key, 0)) {
		return
	}
	eye := shot.eye(&r.Claim)
	covered := slices.ContainsFunc(c.walls, func(w Wall) bool {
		return !c.pierces(shot, w) && target.around(arrival-limit, doubt, func(s sighting) bool { return w.hides(eye, flat(s.position), c.Girth) })
	})
	if covered && arrival-r.Claim.Time <= shot.terms.Rules.MaxRewind {
		c.counts["claims past the cap on a covered target, judged by "+by]++
	}
	if v.Damage == 0 {
		return
	}
	if c.counts["hits past the cap, judged by "+by]++; covered {
		judge.late[numbered{v.Shooter, v.Claim}] = fmt.Sprintf("which was %v old, on %d behind a wall",
			arrival-r.Claim.Time, r.Claim.Target)
	}
}

// pierces reports whether a shot may pass a wall: one that is thin, or a lone face that has another just behind it.
func (c *Checker) pierces(shot *fired, w Wall) bool {
	depth := shot.weapon().WallDepth
	return depth > 0 && (w.Thin || (w != c.Door.Wall && w.nears(c.Door.Wall, depth)) ||
		slices.ContainsFunc(c.walls, func(other Wall) bool { return other != w && w.nears(other, depth+1) }))
}

// nears reports whether two walls come within a distance of each other.
func (w Wall) nears(other Wall, distance float64) bool {
	ground := func(p Point) geom.Vec { return geom.Vec{X: p.X, Z: p.Z} }
	a, b := geom.Capsule{A: ground(w.A), B: ground(w.B)}, geom.Capsule{A: ground(other.A), B: ground(other.B)}
	return w.Bars(b.A, b.B) || min(a.Gap(b.A), a.Gap(b.B), b.Gap(a.A), b.Gap(a.B)) <= distance
}

// eye returns where a hit of the shot is sighted from.
func (f *fired) eye(hit *claim.Claim) Point {
	switch f.weapon().Kind {
	case rules.Melee:
		return flat(hit.Origin)
	case rules.Projectile: // a centimetre back along its flight
		if turns := hit.Legs.Turns(); len(turns) > 0 {
			return flat(hit.Origin.Add(turns[len(turns)-1].Origin.Sub(hit.Origin).Unit()))
		}
		return flat(hit.Origin.Sub(f.Direction))
	default:
		return flat(f.Origin)
	}
}

// around reports whether the body is hidden in every pose from the last before t-doubt to the first after t+doubt.
// A shadow is convex, so it then is between those poses too.
func (f *figure) around(t, doubt clock.Micros, hidden func(sighting) bool) bool {
	first := sort.Search(len(f.poses), func(i int) bool { return f.poses[i].at > t-doubt }) - 1
	for i := first; i >= 0 && i < len(f.poses) && hidden(f.poses[i]); i++ {
		if f.poses[i].at > t+doubt {
			return true
		}
	}
	return false
}
