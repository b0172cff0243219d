package docket

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Claims that a member had no chance to judge, because it or their target had yet to join. They are still owed a verdict.

// maxPremature is how many of one shooter's claims on unknown bodies are remembered.
const maxPremature = 512

// premature is a claim that waited in vain for the epoch that admits its target.
type premature struct {
	target      claim.BodyID
	claim, shot uint64
}

func (d *Docket) keepPremature(shooter *file, cl *claim.Claim) {
	if !d.track.Knows(cl.Target) && len(shooter.premature) < maxPremature {
		shooter.premature = append(shooter.premature, premature{cl.Target.Body(), cl.Number, cl.Shot})
	}
}

// RefusePremature answers the claims on a body that is known at last.
func (d *Docket) RefusePremature(now clock.Micros, target claim.BodyID) {
	f := d.file(target)
	for _, shooter := range d.files {
		for _, p := range shooter.premature {
			if id := shooter.body.ID.Field(); p.target == target && !f.book.Totals.Answered(id, p.claim) {
				d.refuseMissed(now, f, claim.Verdict{Shooter: id, Claim: p.claim, Shot: p.shot})
			}
		}
		shooter.premature = slices.DeleteFunc(shooter.premature, func(p premature) bool { return p.target == target })
	}
}

// Brief names this member's latest claims to a referee that has just joined. Totals count only how far a shooter's claims
// have been answered, so the referee must know of those that are open before it answers any later one.
func (d *Docket) Brief(referee claim.MemberID) {
	for _, f := range d.files {
		for i := range f.claims {
			if c := &f.claims[i]; c.own && (!c.told || !d.removed(c.Shooter)) { // see mayHaveAnswered
				d.refer(referee, wire.KindQuestion, f, c.Shooter, c.Claim)
			}
		}
	}
}

// refuseMissed rules on a claim that this member could not judge when it was made.
func (d *Docket) refuseMissed(now clock.Micros, f *file, v claim.Verdict) {
	v.Epoch = d.room.Terms.Epoch
	v.Outcome, v.Reason = claim.Refused, claim.ReasonTooOld
	c := judgedClaim{Verdict: v, judgedAt: now, askAt: clock.Never, nearCut: true}
	if f.keep(&c) != nil && d.ledger.Keeps(f.body) {
		d.enter(now, f, v, 0)
	}
}

// refuseStale rules on a claim that has come after its target passed to the host, and cites the last owner's clock.
func (d *Docket) refuseStale(now clock.Micros, w *waiting) {
	v := claim.Verdict{Shooter: w.shooter.ID.Field(), Claim: w.Claim.Number, Shot: w.Claim.Shot, Frame: w.Claim.Frame}
	if roster.ModeOf(w.Shot).Judge == 0 && !w.target.book.Totals.Answered(v.Shooter, v.Claim) {
		d.refuseMissed(now, w.target, v)
	}
}
