package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The checks that send a claim to be rejudged. Each reports whether the claim fails it.

const (
	// fullJitter is the jitter at which the tolerance reaches max_tolerance.
	fullJitter = 45 * clock.Millisecond
	// stanceWindow is how far from the cited time the target may have held the cited stance.
	stanceWindow = 100 * clock.Millisecond
	// widestBlend is how many poses apart two that were blended may be, for a receiver that has no acknowledgements.
	widestBlend = 16
	// rounding is the share of a length by which two machines' single-precision results may differ.
	rounding = 1.0 / (1 << 20)
)

// rewindCap: the claim was older than the cap on arrival, and either the room has such claims rejudged, or the link does
// not explain its age. Age is taken on arrival because a liar could dress any older claim as a resend. A projectile's
// flight cannot be played again, so past the cap it is always treated as exposed. So it is by a witness, which has no
// estimate to rejudge at.
func (q *inquiry) rewindCap() bool {
	if q.ruling.Age <= q.ruling.Figures.RewindCap || q.Shot.Weapon.Kind == rules.Projectile ||
		(q.Acks == nil && q.Referee == nil) {
		return false
	}
	return q.rules.Rejudges() || q.stale()
}

// stale reports whether a claim is old because of its view, and not its link. Slow frames excuse that only up to the
// cap, since a cheat can feign them.
func (q *inquiry) stale() bool {
	f := &q.ruling.Figures
	if q.Referee != nil {
		overdue := max(0, q.Heard-(q.moment()-q.Link.Offset))
		return q.ruling.Age-overdue > q.Referee.MostDelay+q.slack()
	}
	return f.Backtrack > q.slack() && f.Backtrack <= f.BacktrackLimit // further back, it is backtracking
}

// slack returns how far a steady game's view may be from the estimate.
func (q *inquiry) slack() clock.Micros { return q.rules.BacktrackSlack + 2*q.Link.Jitter }

// backtrack: the claim cites an older time than the shooter can have been drawing, or than an earlier shot of its did.
func (q *inquiry) backtrack() bool {
	f := &q.ruling.Figures
	f.Slowness = q.slowness
	f.Backtrack, f.BacktrackLimit = q.estimate()-q.Claim.Time, q.slack()+q.slowness
	f.Reversed = q.Claim.Time < q.notBefore
	return f.Backtrack > f.BacktrackLimit || f.Reversed
}

// ahead: a blade or a projectile cites a newer time than the shooter was drawing at its frame or impact. It would
// otherwise stay live for whoever came by afterwards. A referee does not know how old the view was, and takes the least.
func (q *inquiry) ahead() bool {
	f := &q.ruling.Figures
	switch {
	case q.Shot.Weapon.Kind == rules.Hitscan:
		return false
	case q.Referee != nil:
		f.Ahead = q.Heard - (q.moment() - q.Link.Offset) + q.rules.ViewDelay - q.ruling.Age
	case q.Acks != nil:
		if lag, known := q.Acks.lag.Mean(); known {
			// An acknowledgement waits for the shooter's next pose, which may be long in coming. The link's stamps do not.
			lag = min(lag, q.Link.Offset+q.Link.ShortTrip)
			f.Ahead = q.Claim.Time - (q.moment() - lag - q.rules.ViewDelay)
		}
	}
	f.AheadLimit = f.BacktrackLimit + q.rules.FrameTime(1)
	return f.Ahead > f.AheadLimit
}

// estimate returns the time at which the shooter was probably drawing the target at the hit. Its view follows the
// mean arrival of poses, which its acknowledgements reveal, but stops just after the newest that it had. A receiver
// that cannot tell takes the claim's word.
func (q *inquiry) estimate() clock.Micros {
	if q.Acks == nil {
		return q.Claim.Time
	}
	newest := q.Acks.newestHeld(q.Target, q.moment())
	if newest == nil {
		return q.Claim.Time
	}
	lag, _ := q.Acks.lag.Mean()
	return min(q.moment()-lag-q.rules.ViewDelay, newest.Time+q.rules.PoseInterval())
}

// tolerance: the cited pose is too far from where the target was at that time, or in a stance that it did not hold. A
// pose that was carried on exactly from one of the target's own is the target's word, wherever it then went.
func (q *inquiry) tolerance(inexact bool) bool {
	f, r := &q.ruling.Figures, q.rules
	share := min(1, q.Link.Jitter.Seconds()/fullJitter.Seconds())
	f.Tolerance = r.Tolerance + max(0, r.MaxTolerance-r.Tolerance)*share
	if !inexact && q.Ready() && q.Claim.From == q.Claim.To {
		return false
	}

	was, ok := q.Target.Draw(q.Claim.Time, r.PoseInterval())
	if f.Unheld = !ok || !was.Alive || was.Life != q.Claim.Life; f.Unheld {
		return true
	}
	// Where a copy of the history has run out, the target may have gone anywhere that it can.
	var unknown float64
	if q.Acks == nil && !q.Ready() && was.From == was.To {
		unknown = (q.Claim.Time - was.Time).Seconds() * max(r.Movement.Ground(), r.Movement.Fall)
	}
	f.Deviation = max(0, q.distance(&was.Body)-unknown)
	f.Unheld = !q.heldStance() && (q.Acks != nil || q.Ready())
	return f.Deviation > f.Tolerance+q.noise() || f.Unheld
}

// heldStance reports whether the target was in the cited stance about the cited time. A view keeps the stance of its
// earlier pose until the next arrives, so under loss it can lag.
func (q *inquiry) heldStance() bool {
	p, _ := q.Target.Around(q.Claim.Time + stanceWindow)
	for n := p.Number; n > 0 && n+claim.HistorySize > p.Number; n-- {
		switch held := q.Target.Numbered(n); {
		case held == nil:
		case held.Stance == q.Claim.Stance:
			return true
		case held.Time < q.Claim.Time-stanceWindow:
			return false
		}
	}
	return false
}

// exactView: the cited pose is not the one that the named poses give, or the shooter had better ones to draw from. It
// returns the pose that the shooter should have drawn.
func (q *inquiry) exactView() (rebuilt claim.Pose, fails bool) {
	c := &q.Claim
	from, to := q.Target.Numbered(c.From), q.Target.Numbered(c.To)
	if q.Acks == nil && q.missed() {
		// A referee can still see whether the claim holds on the poses that it has either side.
		was, ok := q.Target.Draw(c.Time, q.rules.PoseInterval())
		q.retested = *c
		q.retested.Position, q.retested.Orientation = was.Position, was.Orientation
		return was.Pose, q.Referee != nil && ok && was.From != was.To && !q.attack.Fits(&q.retested)
	}
	if !q.drawable(from, to) || q.skipped(from, to) {
		was, _ := q.Target.Draw(c.Time, q.rules.PoseInterval())
		q.ruling.Figures.Misnamed = true
		return was.Pose, true
	}
	rebuilt = claim.Blend(from, to, c.Time)
	q.ruling.Figures.Inexact = q.distance(&rebuilt.Body)
	return rebuilt, q.ruling.Figures.Inexact > q.noise() || rebuilt.Stance != c.Stance
}

// missed reports whether a copy of the history lacks a named pose that could well lie about the cited time. Then it
// cannot be rebuilt; so naming a pose that does not exist must not pass for this.
func (q *inquiry) missed() bool {
	c := &q.Claim
	before, after := q.Target.Around(c.Time)
	return !q.Ready() && c.To-c.From <= widestBlend && (before == nil || c.To+1 >= before.Number) &&
		(after == nil || (c.From < after.Number && c.To <= q.Target.Newest().Number))
}

// drawable reports whether a view can have been drawn at the cited time from these two poses.
func (q *inquiry) drawable(from, to *claim.Pose) bool {
	switch t := q.Claim.Time; {
	case from == nil || to == nil || t < from.Time || from.Life != q.Claim.Life || !from.Alive:
		return false
	case from == to:
		return t <= from.Time+q.rules.PoseInterval()
	default:
		return t <= to.Time && from.Breaks == to.Breaks
	}
}

// skipped reports whether the shooter had acknowledged a pose between the two. A view may be backtrack_slack and
// some slow frames older than its shot, so only acknowledgements from before that count.
func (q *inquiry) skipped(from, to *claim.Pose) bool {
	if q.Acks == nil {
		return to.Number-from.Number > widestBlend
	}
	for n := from.Number + 1; n < to.Number; n++ {
		if q.Acks.held(n, q.moment()-q.rules.BacktrackSlack-q.slowness) {
			return true
		}
	}
	return false
}

// distance returns how far the cited pose's hurtboxes would have to move, at most, to sit as they do on another body.
func (q *inquiry) distance(other *claim.Body) float64 {
	var most float64
	for _, part := range q.rules.Stance(q.Claim.Stance).Parts {
		for _, end := range [...]geom.Vec{part.Shape.A, part.Shape.B} {
			most = max(most, q.Claim.Place(end).Dist(other.Place(end)))
		}
	}
	return most
}

// noise returns the distance below which two poses are the same: a tenth of a millimetre, plus rounding.
func (q *inquiry) noise() float64 {
	return q.rules.UnitsPerMetre/10000 + q.Claim.Position.Len()*rounding
}
