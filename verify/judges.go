package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// A judge chooses the pose that a shot is tested against. It knows no weapon: the test is the attack's own.

// Judge is a way for a target to choose that pose when there is no claim.
type Judge uint8

// The judges.
const (
	// Present takes the target as it is when the shot arrives, so shooters must lead.
	Present Judge = iota + 1
	// Rewound takes the target as it was when, by its own estimate, the shooter saw it.
	Rewound
)

// Shot judges a shot at its target, with no claim to go by. The outcome is Rejudged with ReasonMode, unless the shot is
// refused. c.Shot must be set.
func (v *Verifier) Shot(c *Case, judge Judge) Ruling {
	q := v.open(c)
	switch {
	case c.Shot.Fault != "":
		return q.refuse(c.Shot.Fault)
	case q.friendly():
		return q.refuse(claim.ReasonFriendly)
	case q.wrongLife(q.ruling.Figures.Life):
		return q.refuse(claim.ReasonWrongLife)
	case judge == Present:
		return q.rejudge(c.Target.Newest(), claim.ReasonMode)
	}
	t := q.victimTime()
	q.ruling.Age = c.Arrival - t
	return q.rejudgeAt(t, claim.ReasonMode)
}

// victimTime is the classic estimate of when the shooter saw the target. The fire time less the offset is when the shot
// would have arrived with an average delay; the view was a round trip and view_delay older than that. Jitter moves the
// last ping, and so the estimate. A witness, which has measured neither, takes the cited time.
func (q *inquiry) victimTime() clock.Micros {
	if q.Acks == nil {
		return q.Claim.Time
	}
	return q.Shot.Time - q.Link.Offset - q.Link.LastPing - q.rules.ViewDelay
}

// rejudgeAt tests the pellets against the history at t. It never rewinds into another life.
func (q *inquiry) rejudgeAt(t clock.Micros, reason claim.Reason) Ruling {
	was, ok := q.Target.Draw(min(t, q.Arrival), q.rules.PoseInterval())
	if !ok {
		return q.award(claim.Rejudged, reason, 0, claim.Parts{})
	}
	return q.rejudge(&was.Pose, reason)
}

func (q *inquiry) rejudge(p *claim.Pose, reason claim.Reason) Ruling {
	q.ruling.Figures.JudgedAt = p.Time
	var parts claim.Parts
	if p.Alive && !q.wrongLife(p.Life) {
		parts = q.attack.Test(&p.Body)
	}
	for pellet, by := range q.Shot.stoppedBy {
		if reason != claim.ReasonMode && by != 0 && by != q.Claim.Target {
			parts[pellet] = 0 // claimed for someone else
		}
	}
	return q.award(claim.Rejudged, reason, p.Stance, parts)
}
