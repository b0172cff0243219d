package verify

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The checks of the Citation stage that are about time. Each reports whether the claim fails it.

// measureCitation takes the figures of that stage.
func (q *inquiry) measureCitation() {
	q.measureBacktrack()
	q.measureAhead()
	q.rebuilt, q.inexact = q.rebuild()
	q.measureDeviation()
	if q.rules.Mode == rules.Shadow {
		q.ruling.Figures.Hidden = q.hidden()
	}
}

// tooOld: the claim took longer than anything is rewound. It is the network's fault, and no evidence against anyone.
// A target makes no claims on a member whose link is too long for any, so it takes none from that member either.
func (q *inquiry) tooOld() bool {
	return q.ruling.Age > q.rules.MaxRewind || (q.Acks != nil && q.Link.OutOfReach(q.rules))
}

// covered: the claim is older than the cap, and the target was out of sight by the time that the cap reaches back to.
// The cap exists so that nobody is hit long after reaching cover; this keeps that promise without punishing distance.
func (q *inquiry) covered() bool {
	limit := q.ruling.Figures.RewindCap
	return q.ruling.Age > limit && !q.exposedAt(q.Arrival-limit)
}

func (q *inquiry) exposedAt(t clock.Micros) bool {
	was, ok := q.Target.Draw(t, q.interval)
	return !ok || q.attack.Exposed(&q.Claim, &was.Body)
}

// hidden returns how long the target had been out of sight when the claim arrived, to the next pose interval.
func (q *inquiry) hidden() (span clock.Micros) {
	for span < min(q.ruling.Age, q.rules.MaxRewind) && !q.exposedAt(q.Arrival-span) {
		span += q.interval
	}
	return span
}

// pastCap: the claim was older than the cap on arrival, and either the room has such claims rejudged, or the link does
// not explain its age. Age is taken on arrival because a liar could dress any older claim as a resend. A projectile's
// flight cannot be played again, so past the cap it is always treated as exposed. So it is by a witness, which has no
// estimate to rejudge at.
func (q *inquiry) pastCap() bool {
	if q.ruling.Age <= q.ruling.Figures.RewindCap || q.Shot.Weapon.Kind == rules.Projectile ||
		(q.Acks == nil && !q.Referee.Present) {
		return false
	}
	return q.rules.Rejudges() || q.stale()
}

// stale reports whether a claim is old because of its view, and not its link. Slow frames excuse that only up to the
// cap, since a cheat can feign them.
func (q *inquiry) stale() bool {
	f := &q.ruling.Figures
	if q.Referee.Present {
		overdue := max(0, q.Heard-(q.moment()-q.Link.Offset))
		return q.ruling.Age-overdue > q.Referee.MostDelay+q.slack()
	}
	return f.Backtrack > q.slack() && f.Backtrack <= f.BacktrackLimit // further back, it is backtracking
}

// slack returns how far a steady game's view may be from the estimate.
func (q *inquiry) slack() clock.Micros { return q.rules.BacktrackSlack + 2*q.Link.Jitter }

// backtracks: the claim cites an older time than the shooter can have been drawing, or than an earlier shot of its did.
func (q *inquiry) backtracks() bool {
	f := &q.ruling.Figures
	return f.Backtrack > f.BacktrackLimit || f.Reversed
}

func (q *inquiry) measureBacktrack() {
	f := &q.ruling.Figures
	f.Slowness = q.slowness
	f.Backtrack = q.estimate() - q.Claim.Time
	f.BacktrackLimit = q.slack() + q.slowness
	f.Reversed = q.Claim.Time < q.notBefore
}

// runsAhead: a blade or a projectile cites a newer time than the shooter was drawing at its frame or impact. It would
// otherwise stay live for whoever came by afterwards.
func (q *inquiry) runsAhead() bool { return q.ruling.Figures.Ahead > q.ruling.Figures.AheadLimit }

func (q *inquiry) measureAhead() {
	f := &q.ruling.Figures
	switch {
	case q.Shot.Weapon.Kind == rules.Hitscan || q.Local:
		return
	case q.Referee.Present: // it does not know how old the view was, and takes the least
		f.Ahead = q.Heard - (q.moment() - q.Link.Offset) + q.rules.ViewDelay - q.ruling.Age
	case q.Acks != nil:
		if lag, known := q.Acks.lag.Mean(); known {
			// An acknowledgement waits for the shooter's next pose, which may be long in coming. The link's stamps do not.
			lag = min(lag, q.Link.Offset+q.Link.ShortTrip)
			f.Ahead = q.Claim.Time - (q.moment() - lag - q.rules.ViewDelay)
		}
	}
	f.AheadLimit = f.BacktrackLimit + q.rules.FrameTime(1)
}

// estimate returns the time at which the shooter was probably drawing the target at the hit. Its view follows the
// mean arrival of poses, which its acknowledgements reveal, but stops just after the newest that it had. A receiver
// that cannot tell takes the claim's word.
func (q *inquiry) estimate() clock.Micros {
	if q.Acks == nil {
		return q.Claim.Time
	}
	newest := q.Acks.NewestHeld(q.Target, q.moment())
	if newest == nil {
		return q.Claim.Time
	}
	lag, _ := q.Acks.lag.Mean()
	return min(q.moment()-lag-q.rules.ViewDelay-q.Raised, newest.Time+q.interval)
}
