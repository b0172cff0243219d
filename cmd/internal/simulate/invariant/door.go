package invariant

import (
	"fmt"
	"slices"
	"sort"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// inTransit is the longest that a pose takes to be sent, arrive and be drawn, on a line without a fault.
const inTransit = 400 * clock.Millisecond

// doorLingers is how long after its removal a door can still be what a claim met.
const doorLingers = 2 * clock.Second

// Door is a kind of body that is a wall while it is alive at the origin.
type Door struct {
	Kind string
	Wall
}

// checkDoor notes a ruling that does damage through a door which had been shut since max_rewind before the shot.
func (c *Checker) checkDoor(judge *incarnation, r *record.Record, shot *fired, target *figure) {
	since := shot.at - shot.terms.Rules.MaxRewind - inTransit
	door := c.shutDoor(judge, since)
	if door == nil || c.pierces(shot, c.Door.Wall) || !c.Clear(target.owner.key, judge.key, 0) {
		return
	}
	eye := shot.eye(&r.Claim)
	if !shot.crosses(c.Door.Wall, &r.Claim) && !target.throughout(since, func(s sighting) bool { return c.Door.hides(eye, flat(s.position), c.Girth) }) {
		return
	}
	if !c.Clear(door.owner.key, judge.key, 0) || door.owner.stopped {
		c.counts["attacks through a shut door whose poses a fault had kept from the judge"]++
		return
	}
	if c.counts["attacks through a shut door"]++; r.Ruling.Damage > 0 {
		judge.barred[blowOf(&r.Ruling.Verdict, r.Claim.Target)] = fmt.Sprint("the door of ", door.owner.id)
	}
}

// crosses reports whether a projectile's claimed flight goes through a wall. Seen from above, each leg is straight.
func (f *fired) crosses(w Wall, hit *claim.Claim) bool {
	if f.weapon().Kind != rules.Projectile || hit.Flight == 0 {
		return false
	}
	from := f.Origin
	for _, turn := range hit.Legs.Turns() {
		if w.Bars(from, turn.Origin) {
			return true
		}
		from = turn.Origin
	}
	eye := f.eye(hit)
	return w.Bars(from, geom.Vec{X: eye.X, Z: eye.Z})
}

// shutDoor returns a door that a judge has known of, and that has been shut, since a time in the world.
func (c *Checker) shutDoor(judge *incarnation, since clock.Micros) *figure {
	shut := func(s sighting) bool { return s.alive && s.position == geom.Vec{} }
	for _, id := range judge.doors {
		b := judge.known[id]
		if b.removedAt != clock.Never || b.since > since-inTransit || judge.crowded(b.Kind) {
			continue
		}
		door := c.figure(judge, id)
		if door != nil && door.owner.known[id].removedAt == clock.Never && door.throughout(since, shut) {
			return door
		}
	}
	return nil
}

// doorLate reports whether one member has lately had a door of which another has yet to hear, or whose poses a fault has
// held up on their way to the other.
func (c *Checker) doorLate(one, other *incarnation) bool {
	return slices.ContainsFunc(one.doors, func(id claim.MemberID) bool {
		door, known := c.figure(one, id), one.known[id]
		if door == nil || known.removedAt < c.Now()-doorLingers {
			return false
		}
		theirs := other.known[id]
		return theirs == nil || theirs.since > c.Now()-inTransit || theirs.Owner != known.Owner || !c.Clear(door.owner.key, other.key, 0)
	})
}

// throughout reports whether something holds of every pose from the last before a time in the world.
func (f *figure) throughout(since clock.Micros, holds func(sighting) bool) bool {
	first := sort.Search(len(f.poses), func(i int) bool { return f.poses[i].logged > since }) - 1
	return first >= 0 && !slices.ContainsFunc(f.poses[first:], func(s sighting) bool { return !holds(s) })
}

func blowOf(v *claim.Verdict, target claim.MemberID) blow {
	return blow{numbered{v.Shooter, v.Shot}, target, v.Frame}
}
