package invariant

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What each member made of each claim, which the invariants about custody share.

// opinion is one member's ruling on a claim. That of the shooter is the damage that it was shown.
type opinion struct {
	claim.Verdict
	target claim.MemberID
	life   uint32       // of the target
	at     clock.Micros // in the world's time
	sure   bool         // it had the cited poses, and found that the claim does harm as it stands

	// Of the target's owner alone.
	then circumstances
	dead bool // that life had ended by its own poses, or it had removed the body
}

func (w *Watcher) noteRuling(r *record.Record) {
	self, v := w.logging, &r.Ruling.Verdict
	found := finding{reversed: r.Ruling.Figures.Reversed, uncaused: r.Ruling.Figures.Uncaused}
	if shot := self.heard[numbered{v.Shooter, v.Shot}].shot; shot != nil {
		drawn, byDistance := shot.limbs[v.Claim]
		found.otherLimbs = byDistance && !drawn.Equal(r.Claim.Hurtboxes)
	}
	if target := w.figure(self, r.Claim.Target); target != nil && v.Reason == claim.ReasonTolerance {
		found.bridged = slices.ContainsFunc(target.held, func(n uint64) bool { return r.Claim.From < n && n < r.Claim.To })
	}
	if found != (finding{}) {
		self.found[numbered{v.Shooter, v.Claim}] = found
	}
	if v.Claim == 0 || r.As == record.Second {
		return
	}
	o := opinion{
		Verdict: *v, target: r.Claim.Target, life: r.Claim.Life, at: w.Now(),
		sure: r.As != record.Abstained && v.Outcome == claim.Accepted && v.Harm() > 0,
	}
	if target := w.figure(self, o.target); target != nil && target.owner == self && len(target.poses) > 0 {
		o.dead = target.life > o.life || !target.poses[len(target.poses)-1].alive ||
			(self.known[o.target] != nil && self.known[o.target].removedAt != clock.Never)
		o.then = w.circumstancesOf(self, target, v)
	}
	self.opinions[numbered{v.Shooter, v.Claim}] = o
}

func (w *Watcher) noteHit(shooter claim.MemberID, r *record.Record, shot *fired) {
	if shot.weapon().Splash > 0 || len(shot.weapon().Falloff) > 0 { // its damage goes by the distance to a part
		if shot.limbs == nil {
			shot.limbs = map[uint64]claim.Hurtboxes{}
		}
		shot.limbs[r.Claim.Number] = r.Claim.Hurtboxes
	}
	v := claim.Verdict{Shooter: shooter, Claim: r.Claim.Number, Outcome: claim.Accepted, Damage: r.Damage, Heals: shot.weapon().Heals}
	w.logging.opinions[numbered{shooter, v.Claim}] = opinion{
		Verdict: v, target: r.Claim.Target, life: r.Claim.Life, at: w.Now(), sure: v.Harm() > 0,
	}
}

// noteEntry takes an entry that the process has logged, whoever wrote it.
func (w *Watcher) noteEntry(e *claim.Entry) {
	self := w.logging
	if e.Kind == claim.EntryVerdict {
		self.given[numbered{e.Verdict.Shooter, e.Verdict.Claim}] = answer{e.Verdict.Damage, w.Now()}
	}
	if e.Died {
		self.deaths[e.Target] = death{e.Life, w.Now()}
		if f := self.figures[e.Target]; f != nil {
			f.killed[e.Life] = true
		}
	}
	w.checkGenuine(e)
}

// answer is a verdict as one member logged it.
type answer struct {
	damage float64
	at     clock.Micros // in the world's time
}

// honest reports whether a member is not the room's liar.
func (c *Checker) honest(m *incarnation) bool { return m.key != c.Liar }
