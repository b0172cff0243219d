package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A body that moves is seldom surely in the way, but its owner can tell to a few milliseconds when a shooter was drawing it:
// the shooter's acknowledgements give the delay of the link, and its claims on the body give how old its views are. A claim
// through the body at that time stands, since no other member can check this. It is evidence for the owner alone.

const (
	// A shooter's view is taken to be about as old as in one of its last viewSamples claims.
	viewSamples = 8
	// viewMargin and a tenth of the jitter widen that range at each end.
	viewMargin = clock.Millisecond
	// leastNewsTime is newsTime on a link with no delay.
	leastNewsTime = 200 * clock.Millisecond
)

// viewAges is how far behind the mean arrival of a body's poses a shooter drew the body, in its last hitscan claims on it.
type viewAges struct {
	seen   [viewSamples]clock.Micros
	steady [viewSamples]clock.Micros // the same, less what slow frames may have added
	count  int
}

// NoteView takes a claim on the body that was accepted.
func (a *Acks) NoteView(c *Case) {
	lag, known := a.lag.Mean()
	if !known || c.Shot.Weapon.Kind != rules.Hitscan || c.Claim.From == c.Claim.To { // such a view had run out of poses
		return
	}
	v, age := &a.views, c.Shot.Time-lag-c.Claim.Time
	v.seen[v.count%viewSamples] = age
	v.steady[v.count%viewSamples] = age - c.hitch()
	v.count++
}

// hitch returns how much older slow frames may have made the shooter's view. It leaves out one pose interval, since each pose
// of the shooter's that is lost looks like a frame so slow.
func (c *Case) hitch() clock.Micros { return max(0, c.slowness-c.Shot.Terms.Rules.PoseInterval()) }

// pierced returns one of the receiver's own bodies that a pellet very probably met before the target, or 0.
func (q *inquiry) pierced() claim.BodyID {
	if q.Shot.Weapon.TargetLimit() > 1 {
		return 0
	}
	for i := range q.Blockers {
		b := &q.Blockers[i]
		if from, to, known := q.drawnBetween(b); known && q.screensThroughout(b, from, to) {
			return b.ID
		}
	}
	return 0
}

// drawnBetween returns the times between which the shooter was drawing one of the receiver's own bodies.
func (q *inquiry) drawnBetween(b *Blocker) (from, to clock.Micros, known bool) {
	if b.Acks == nil {
		return 0, 0, false
	}
	lag, known := b.Acks.lag.Mean()
	// An acknowledgement waits for the shooter's next pose, so the lag seems longer than it is.
	youngest, oldest := q.rules.ViewDelay-q.rules.PoseInterval()-q.slowness, q.rules.ViewDelay+q.slack()
	if v := &b.Acks.views; v.count > 0 {
		kept := min(v.count, viewSamples)
		youngest, oldest = slices.Min(v.steady[:kept]), slices.Max(v.seen[:kept])
	}
	margin := viewMargin + q.Link.Jitter/10
	from = q.Shot.Time - lag - oldest - q.hitch() - margin
	to = q.Shot.Time - lag - youngest + margin
	// A view that runs out of poses stands still.
	held := b.Acks.NewestHeld(b.History, q.Shot.Time-q.slowness)
	if !known || held == nil {
		return 0, 0, false
	}
	return min(from, held.Time), to, true
}

// screensThroughout reports whether one pellet meets some part of a body at two times, and in each pose between them.
func (q *inquiry) screensThroughout(b *Blocker, from, to clock.Micros) bool {
	if b.Since > from-min(newsTime, leastNewsTime+3*q.Link.RoundTrip) { // time for the break to be resent twice
		return false
	}
	var missed [rules.MaxPellets]bool
	for at := from; ; {
		drawn, ok := b.History.Draw(at, q.rules.Of(b.History.Newest().Kind).PoseInterval())
		if !ok || !drawn.Alive || !q.screen.Begin(&drawn.Body) {
			return false
		}
		for p := range q.attack.Pellets {
			missed[p] = missed[p] || !q.screen.Meets(p)
		}
		_, next := b.History.Around(at)
		if at == to || next == nil {
			return slices.Contains(missed[:len(q.attack.Pellets)], false)
		}
		at = min(next.Time, to)
	}
}
