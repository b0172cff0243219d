package invariant

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// girth is the radius of a standing or crouching body, with its slack and a centimetre for rounding.
	girth = 32
	// hearsay is how long a target must have been covered, either side of the cap, for a judge that has only the poses
	// that reached it.
	hearsay = 100 * clock.Millisecond
)

// Point is a place on the ground, in the units of the rules.
type Point struct{ X, Z float64 }

// Wall is upright, and taller than anything can reach.
type Wall struct{ A, B Point }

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
func (w Wall) hides(eye, body Point) bool {
	if side(w.A, w.B, eye) < 0 {
		w.A, w.B = w.B, w.A
	}
	return side(w.A, w.B, body) < -girth && side(eye, w.A, body) > girth && side(eye, w.B, body) < -girth
}

// checkCover notes a ruling that does damage past the cap to a target that had reached cover by then.
func (c *Checker) checkCover(judge *incarnation, r *record.Record) {
	v, target := &r.Ruling, c.members[r.Claim.Target]
	shot := c.shot(v.Shooter, r.Claim.Shot)
	if v.Claim == 0 || shot == nil || target == nil || shot.terms.Level == nil {
		return
	}
	// Only the target reads the clock that a claim cites. Any other judge is held to the age that it estimated.
	arrival, doubt, by := r.At, clock.Micros(0), "its target"
	if judge != target {
		arrival, doubt, by = r.Claim.Time+v.Age, hearsay, "another"
	}
	limit := shot.terms.Rules.RewindCap
	if arrival-r.Claim.Time <= limit || (judge != target && !c.Clear(target.key, judge.key)) {
		return
	}
	var eye Point
	switch shot.terms.Weapon(v.Shooter, shot.Slot).Kind {
	case rules.Hitscan:
		eye = flat(shot.Origin)
	case rules.Melee:
		eye = flat(r.Claim.Origin)
	case rules.Projectile: // a burst is sighted from a centimetre back along its flight
		eye = flat(r.Claim.Origin.Sub(shot.Direction))
	}
	covered := slices.ContainsFunc(c.walls, func(w Wall) bool { return target.behind(w, eye, arrival-limit, doubt) })
	if covered && arrival-r.Claim.Time <= shot.terms.Rules.MaxRewind {
		c.counts["claims past the cap on a covered target, judged by "+by]++
	}
	if v.Damage == 0 {
		return
	}
	if c.counts["hits past the cap, judged by "+by]++; covered {
		judge.late[numbered{v.Shooter, v.Claim}] = fmt.Sprintf("which was %v old, on %d behind a wall",
			arrival-r.Claim.Time, target.id)
	}
}

// behind reports whether a wall hides the member in every pose from the last before t-doubt to the first after t+doubt.
// A shadow is convex, so it then does between those poses too.
func (m *incarnation) behind(w Wall, eye Point, t, doubt clock.Micros) bool {
	first := sort.Search(len(m.poses), func(i int) bool { return m.poses[i].at > t-doubt }) - 1
	for i := first; i >= 0 && i < len(m.poses) && w.hides(eye, m.poses[i].spot); i++ {
		if m.poses[i].at > t+doubt {
			return true
		}
	}
	return false
}
