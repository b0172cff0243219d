package docket

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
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
	switch f := d.file(e.Target.Body()); {
	case e.Authority != from.ID:
		d.room.Out.Strays++
	case f == nil:
	case e.Tenure < d.ledger.Tenure(f.body):
		d.receiveOvertaken(from, f, e)
	case d.ledger.Sent(from, f.body.ID, e.Tenure) != nil:
		if d.ledger.StartsEmpty(now, f.book, e) {
			d.Reopen(now, f.book)
		}
		if !f.book.AwaitsCut { // or else the entry was sent once and has overtaken the cut; it will come again
			d.take(now, f, e)
		}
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
	switch {
	case !c.proof.accepted || e.Authority == d.room.Self.ID:
	case !c.proof.sure:
		d.mistrust(now, f, c, e)
	case d.dispute(now, f, c, e):
		c.state, c.wasDisputed = disputed, true
	}
}

// receiveOvertaken takes an entry that a cut has overtaken. If the host had it, it is in the totals already, but the game
// that made the claim is still waiting for it.
func (d *Docket) receiveOvertaken(from *roster.Member, f *file, e *claim.Entry) {
	if from != f.body.Owner && !from.KeptOthers {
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
	c.givenUp = true
	v := claim.Verdict{
		Shooter: c.Shooter, Shot: c.Shot, Claim: c.Claim, Frame: c.Frame, Epoch: c.Epoch, Digest: c.Digest,
		Outcome: claim.Refused, Reason: reason,
	}
	d.room.Out.TellEntry(outbox.Verdict, &claim.Entry{
		Target: f.body.ID.Field(), Kind: claim.EntryVerdict, Life: c.life, Verdict: v,
	})
}
