package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// Claims that a member had no chance to judge, because it or their target had yet to join. They are still owed a verdict.

// brief names this member's latest claims to a referee that has just joined. A book only counts how far a shooter's
// claims have been answered, so the referee must know of those that are open before it answers any later one.
func (c *Combat) brief(referee claim.MemberID) {
	for _, m := range c.others {
		for i := range m.witnessed {
			if w := &m.witnessed[i]; w.Shooter == c.self.id {
				c.env.Send(referee, c.message(reference(wire.KindForward, m, w.Shooter, w.Claim)), Reliable)
			}
		}
	}
}

// refuseUnheard answers a claim that this member could not judge when it was made.
func (c *Combat) refuseUnheard(now clock.Micros, m *member, v claim.Verdict) {
	v.Epoch, v.Outcome, v.Reason = c.terms.Epoch, claim.Refused, claim.ReasonTooOld
	w := witnessed{Testimony: verify.Testimony{Verdict: v}, at: now, early: true, due: clock.Never}
	if m.witness(w, c.self.id) && c.keeps(m) {
		c.enter(now, m, c.judged(m.id, &m.book, v, 0), false)
	}
}

// premature is a claim that waited in vain for the epoch that admits its target.
type premature struct {
	target      claim.MemberID
	claim, shot uint64
}

// refusePremature answers those on a member that is known at last.
func (c *Combat) refusePremature(now clock.Micros, target *member) {
	for _, shooter := range c.others {
		shooter.premature = slices.DeleteFunc(shooter.premature, func(p premature) bool {
			if p.target == target.id && !target.book.Answered(shooter.id, p.claim) {
				c.refuseUnheard(now, target, claim.Verdict{Shooter: shooter.id, Claim: p.claim, Shot: p.shot})
			}
			return p.target == target.id
		})
	}
}
