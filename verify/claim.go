package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Case is one claim, or one shot that the target judges itself, with all that the receiver knows about it.
type Case struct {
	Claim   claim.Claim    // of a shot that the target judges, only Target is set
	Shot    *KnownShot     // nil if it was never announced
	Target  *claim.History // the target's own, or a witness's copy
	Arrival clock.Micros   // when it first arrived, on the target's clock
	Heard   clock.Micros   // the same, on the receiver's
	Link    Link           // to the shooter
	// Acks is set only at the target. A witness lacks it, and Link does not relate the shooter's clock to the target's,
	// so a witness skips what needs either.
	Acks *Acks
	// Fatal is set for a second answer on a shot whose first has just killed the target. That death is not held against it.
	Fatal bool
	// Referee is set only at a referee, which is otherwise like a witness.
	Referee *Refereed

	admission // set by Shooter.Admit
}

// Ready reports whether the receiver has the poses that the claim names. A witness may not have them yet, or ever.
func (c *Case) Ready() bool {
	return c.Target.Numbered(c.Claim.From) != nil && c.Target.Numbered(c.Claim.To) != nil
}

// Unfounded reports whether the claim rests on no sound shot, or on one that is used up. Sound shots are limited by the
// fire rate, but nothing limits these.
func (c *Case) Unfounded() bool {
	return c.Shot == nil || c.Shot.Fault != "" || c.overclaimed || c.Claim.Parts.Len() == 0
}

// Verifier reaches verdicts. It holds only scratch space, and its zero value is ready. It is not safe for concurrent
// use.
type Verifier struct{ inquiry inquiry }

// inquiry is the work on one case.
type inquiry struct {
	*Case
	ruling   Ruling
	rules    *rules.Rules
	attack   claim.Attack
	pellets  [rules.MaxPellets]geom.Vec
	retested claim.Claim
	caused   bool // a burst has a cause other than this claim's own target
}

// Claim verifies a claim that Shooter.Admit has admitted. One that is honest and inside the cap is accepted.
func (v *Verifier) Claim(c *Case) Ruling {
	q := v.open(c)
	q.ruling.Claim, q.ruling.Shot, q.ruling.Age = c.Claim.Number, c.Claim.Shot, c.Arrival-c.Claim.Time
	if reason := q.refusal(); reason != "" {
		return q.refuse(reason)
	}
	// These are all measured whatever the verdict, so that a log can be replayed under other limits.
	backtrack, ahead := q.backtrack(), q.ahead()
	rebuilt, inexact := q.exactView()
	tolerance := q.tolerance(inexact)
	if q.rules.Mode == rules.Shadow {
		q.ruling.Figures.Hidden = q.hidden()
	}
	// The checks on time come before those on place: otherwise a claim could fail on its pose on purpose, and be
	// rejudged at a time that it had no right to cite.
	switch {
	case q.tooOld():
		return q.refuse(claim.ReasonTooOld)
	case q.covered():
		return q.refuse(claim.ReasonCovered)
	case q.rewindCap():
		return q.rejudgeAt(max(q.victimTime(), c.Arrival-q.rules.MaxRewind), claim.ReasonRewindCap)
	case backtrack:
		return q.rejudgeAt(max(q.estimate(), c.notBefore), claim.ReasonBacktrack)
	case ahead:
		return q.rejudgeAt(c.Claim.Time-q.ruling.Figures.Ahead, claim.ReasonFuture)
	case tolerance:
		return q.rejudgeAt(c.Claim.Time, claim.ReasonTolerance)
	case inexact && q.rules.ExactView:
		return q.rejudge(&rebuilt, claim.ReasonExactView)
	}
	q.ruling.Figures.JudgedAt = c.Claim.Time
	return q.award(claim.Accepted, "", &c.Claim)
}

func (q *inquiry) refusal() claim.Reason {
	switch {
	case q.Shot == nil:
		return claim.ReasonUnknownShot
	case q.Shot.Fault != "":
		return q.Shot.Fault
	case q.weapon():
		return claim.ReasonWeapon
	case q.window():
		return claim.ReasonWindow
	case q.dead:
		return claim.ReasonShooterDead
	case q.misplaced:
		return claim.ReasonMovement
	case q.placement.origin(q.Shot.Terms):
		return claim.ReasonOrigin
	case q.path():
		return claim.ReasonPath
	case q.friendly():
		return claim.ReasonFriendly
	case q.wrongLife(q.Claim.Life):
		return claim.ReasonWrongLife
	case q.future():
		return claim.ReasonFuture
	case q.geometry():
		return claim.ReasonGeometry
	case q.lineOfSight():
		return claim.ReasonLineOfSight
	}
	return ""
}

func (v *Verifier) open(c *Case) *inquiry {
	q := &v.inquiry
	q.Case, q.ruling = c, Ruling{}
	q.ruling.Frame = c.Claim.Frame
	figures := &q.ruling.Figures
	figures.Link = c.Link
	if present := c.Target.Newest(); present != nil {
		figures.Life = present.Life
	}
	if c.Referee != nil {
		figures.Life = c.Referee.Life
	}
	k := c.Shot
	if k == nil {
		return q
	}
	q.ruling.Shooter, q.ruling.Shot, q.ruling.Epoch = k.Shooter, k.Number, k.Epoch
	if k.Weapon != nil {
		q.rules = k.Terms.Rules
		q.attack = k.Terms.Attack(&k.Shot, q.pellets[:0])
		figures.Origin, figures.OriginLimit = max(k.placement.off, c.placement.off), q.rules.OriginTolerance
		figures.Walled = k.placement.walled || c.placement.walled
		figures.RewindCap = k.Terms.RewindCap(k.Weapon)
	}
	return q
}

func (q *inquiry) refuse(reason claim.Reason) Ruling {
	q.ruling.Outcome, q.ruling.Reason = claim.Refused, reason
	return q.ruling
}

func (q *inquiry) award(outcome claim.Outcome, reason claim.Reason, hit *claim.Claim) Ruling {
	damage := q.attack.Damage(hit)
	r := &q.ruling
	r.Outcome, r.Reason, r.Stance, r.Parts = outcome, reason, hit.Stance, hit.Parts
	r.Damage, r.Piercing = damage.Total, damage.Piercing
	return *r
}
