package docket

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/verify/record"
)

// enter writes a verdict in a book that this member keeps.
func (d *Docket) enter(now clock.Micros, f *file, v claim.Verdict, piercing float64) {
	e, c := d.ledger.Judged(f.body, &f.book.Totals, v, piercing), f.find(v.Shooter, v.Claim)
	d.tell(f, c, &e)
	d.ledger.Write(now, f.book, &e, outbox.Reliable)
	if c != nil {
		d.answer(now, f, c, &e)
	}
}

// ReceiveEntry takes an entry from another member, who should be its keeper.
func (d *Docket) ReceiveEntry(now clock.Micros, from *roster.Member, e *claim.Entry) {
	switch {
	case e.Authority != from.ID:
		d.room.Out.Strays++
	case e.Tenure < d.room.Terms.Tenure:
		d.receiveOvertaken(from, e)
	case d.ledger.Sent(from, e.Target.Body(), e.Tenure) != nil:
		d.take(now, d.file(e.Target.Body()), e)
	}
}

// take passes an entry on to the ledger, unless it is a repeat, and holds its verdict against this member's ruling.
func (d *Docket) take(now clock.Micros, f *file, e *claim.Entry) {
	if !f.book.Lacks(e) {
		return
	}
	c := f.find(e.Verdict.Shooter, e.Verdict.Claim)
	if c != nil || !d.ledger.Muffles(now, f.book, e) {
		d.tell(f, c, e)
		d.ledger.Report(now, f.book, e)
	}
	d.ledger.Take(now, f.book, e)
	if c != nil {
		d.answer(now, f, c, e)
	}
}

// tell gives the game an entry's verdict on a claim, unless it has had one that a cut has voided since. c is nil if the
// claim has not been judged here: another member's can come after its verdict.
func (d *Docket) tell(f *file, c *judgedClaim, e *claim.Entry) {
	v := &e.Verdict
	if e.Kind != claim.EntryVerdict || v.Claim == 0 {
		return
	}
	hadOne, told := f.book.Voided.Answered(v.Shooter, v.Claim), *e
	if c != nil {
		hadOne = c.told || (hadOne && c.nearCut && !c.own)
		c.told = true
	}
	if c != nil && c.own && v.Shot == 0 { // the keeper joined after the claim, and never knew its shot
		told.Verdict.Shot = c.Shot
	}
	if !hadOne {
		news := outbox.Event{Kind: outbox.Verdict, Member: e.Target, Entry: told}
		if c != nil {
			news.Point = c.source
		}
		d.room.Out.Tell(&news)
	}
}

// answer moves a claim on to answered or disputed.
func (d *Docket) answer(now clock.Micros, f *file, c *judgedClaim, e *claim.Entry) {
	c.entry = e.Number
	c.answeredAt = now
	if c.wasDisputed {
		c.state = disputed
		return
	}
	c.state = answered
	switch v := &e.Verdict; {
	case !c.proof.sure || e.Authority == d.room.Self.ID:
	case v.Digest != c.Digest: // either the shooter told them different things, or the keeper pretends so
		c.state, c.wasDisputed = disputed, true
		d.doubtSilence(now, f, c, false)
	case v.Damage > 0 && v.Heals != c.Heals,
		(v.Damage < c.Damage || (c.Heals && v.Damage > c.Damage)) && d.clearlyWrong(now, f, c, e):
		c.state, c.wasDisputed = disputed, true
		d.room.Doubt(now, e.Authority, record.Doubt{
			Flag: claim.FlagFalseVerdicts, Shooter: c.Shooter, Shot: c.Shot, Claim: c.Claim, Target: e.Target,
			Reason: v.Reason, Measured: v.Damage, Limit: c.Damage,
		})
	}
}

// clearlyWrong reports whether the reason for a different verdict cannot be so. It goes by the verdict's own age for the
// claim, of which a witness has only an estimate.
func (d *Docket) clearlyWrong(now clock.Micros, f *file, c *judgedClaim, e *claim.Entry) bool {
	latest := now // that the target's clock can read
	if !d.track.Owns(f.body) {
		latest = f.body.Owner.Link(now).ClockLimit
	}
	v, p := &e.Verdict, &c.proof
	impossible := v.Age > latest-p.cited
	switch v.Reason {
	case claim.ReasonTooOld:
		return v.Age <= p.maxRewind || impossible
	case claim.ReasonRewindCap, claim.ReasonCovered:
		return v.Age <= p.rewindCap || impossible
	case claim.ReasonWrongLife: // the life lasts, by the target's own account
		return f.body.LastBreak.Alive && f.body.LastBreak.Life == c.life && e.Life == c.life && e.Health > 0
	case claim.ReasonTolerance, claim.ReasonExactView:
		return p.adjacent
	default:
		// A few reasons rest on what the keeper alone has measured. They are disputed all the same, or a liar would pick
		// one; no honest keeper finds them in two honest shooters at a rate.
		return true
	}
}

// receiveOvertaken takes an entry that a cut has overtaken. If the host had it, it is in the totals already, but the game
// that made the claim is still waiting for it.
func (d *Docket) receiveOvertaken(from *roster.Member, e *claim.Entry) {
	f := d.file(e.Target.Body())
	if f == nil || (from != f.body.Owner && !from.WasReferee) {
		return
	}
	if c := f.find(e.Verdict.Shooter, e.Verdict.Claim); c != nil && c.own && c.hasVerdict() && !c.told {
		c.told = true
		d.room.Out.TellEntry(outbox.Verdict, e)
	}
}

// giveUp refuses one of this member's claims that no keeper will answer, since the game is still showing its number. The
// refusal is for the game alone, and not in the ledger.
func (d *Docket) giveUp(f *file, c *judgedClaim, reason claim.Reason) {
	c.state = max(c.state, answered)
	c.told = true
	v := claim.Verdict{
		Shooter: c.Shooter, Shot: c.Shot, Claim: c.Claim, Frame: c.Frame, Epoch: c.Epoch, Digest: c.Digest,
		Outcome: claim.Refused, Reason: reason,
	}
	d.room.Out.TellEntry(outbox.Verdict, &claim.Entry{
		Target: f.body.ID.Field(), Kind: claim.EntryVerdict, Life: c.life, Verdict: v,
	})
}
