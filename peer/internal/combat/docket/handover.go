package docket

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Reopen takes the claims whose verdicts a book's cut has voided back to judged.
func (d *Docket) Reopen(now clock.Micros, b *ledger.Book) {
	f := d.file(b.Body.ID)
	f.gap = gap{}
	for i := range f.claims {
		c := &f.claims[i]
		c.nearCut = true
		if c.entry > b.Totals.Entries {
			c.entry = 0
		}
		if c.entry > 0 || (d.mayHaveAnswered(f, c) && !d.passedOver(now, f, c)) {
			c.state = max(c.state, answered)
		} else {
			c.await(now)
		}
	}
}

// mayHaveAnswered reports whether a book's totals can hold a claim's verdict. A removed body's credits are dropped in the
// end, by each member in its own time, so totals that lack such a shooter say nothing of its claims.
func (d *Docket) mayHaveAnswered(f *file, c *judgedClaim) bool {
	sum := &f.book.Totals
	return sum.Answered(c.Shooter, c.Claim) || (d.removed(c.Shooter) && !sum.Credits.Has(c.Shooter))
}

// passedOver reports whether this member, as the custodian that has just cut a book, knows that the last keeper left out a recent
// hit. Totals count a claim as answered once a later one is, but this member has seen every entry since the claim came.
func (d *Docket) passedOver(now clock.Micros, f *file, c *judgedClaim) bool {
	return d.ledger.Keeps(f.body) && d.room.Terms.CustodyOf(f.body.Owner.ID) != nil &&
		c.proof.sure && c.openAt == f.book.Replacements && now <= c.judgedAt+ledger.LieMemory
}

// removed reports whether a shooter is an added body that has been removed.
func (d *Docket) removed(shooter claim.MemberID) bool {
	b := d.track.Body(shooter.Body())
	return shooter.Body() >= claim.FirstAdded && (b == nil || b.Gone != "")
}

// AnswerOpen gives its verdict to each claim that lacks one, in a book that this member has just taken over. The verdicts
// are the rulings that it reached as a witness.
func (d *Docket) AnswerOpen(now clock.Micros, b *ledger.Book) {
	f := d.file(b.Body.ID)
	for i := range f.claims {
		c := &f.claims[i]
		if c.hasVerdict() {
			continue
		}
		hurts := c.Outcome != claim.Refused
		// The cut lacks a removed body if the host has forgotten it. Its damage is then in the spoils already.
		if hurts && c.life > b.Totals.Life && c.life <= b.Body.LastBreak.Life && b.Body.Gone == "" {
			d.ledger.Spawn(now, b, c.life)
		}
		v := c.Verdict
		if hurts && (c.life != b.Totals.Life || b.Totals.Health == 0) { // the life has ended since
			v.Outcome, v.Reason = claim.Refused, claim.ReasonWrongLife
			v.Parts, v.Damage = claim.Parts{}, 0
			c.piercing = 0
		}
		d.enter(now, f, v, c.piercing)
	}
}

// Settle is the host's last word on a body that is going. Its book is cut at the last entry that the host has, and the
// claims that were left open are settled with the host's rulings, so that pulling the cable saves nobody.
//
// It returns the final totals with the spoils, the number of the cut, and at most limit entries for the others: the last before the cut,
// which some may lack, and the host's own. It changes nothing; Close does that, at the host as everywhere.
func (d *Docket) Settle(id claim.BodyID, limit int) (final totals.Sum, cut uint64, entries []claim.Entry) {
	f := d.file(id)
	final, cut = f.book.Totals.Clone(), f.book.Totals.Entries
	for i := range f.claims {
		c := &f.claims[i]
		open := !c.hasVerdict() || c.entry > cut
		if open && c.Damage > 0 && c.life == final.Life && final.Health > 0 && len(entries) < limit {
			e := d.ledger.Judged(f.body, &final, c.Verdict, c.piercing)
			final.Fold(&e)
			entries = append(entries, e)
		}
	}
	for _, credit := range f.book.Spoils.Credits {
		final.Credits.Add(credit)
	}
	for n := cut; f.book.Entry(n) != nil && len(entries) < limit; n-- {
		entries = slices.Insert(entries, 0, *f.book.Entry(n))
	}
	return final, cut, entries
}

// Close forgets a body that has gone, after passing on what the host's entries about it add to what was known.
func (d *Docket) Close(now clock.Micros, id claim.BodyID, cut uint64, settled []claim.Entry) {
	f := d.file(id)
	f.book.Closing = true
	for i := range settled {
		switch e := &settled[i]; {
		case e.Target.Body() != id:
		case e.Number <= cut:
			d.take(now, f, e)
		case f.book.Totals.Answered(e.Verdict.Shooter, e.Verdict.Claim):
			// The keeper's own verdict got here but not to the host. The host's counts, but the game has had its answer.
			d.room.Out.Log(&record.Record{Type: record.TypeEntry, At: now, Entry: *e})
		default:
			d.tell(f, f.find(e.Verdict.Shooter, e.Verdict.Claim), e)
			d.ledger.ReportSettled(now, f.book, e)
		}
	}
	for i := range f.claims {
		if c := &f.claims[i]; c.own && !c.told {
			d.giveUp(f, c, claim.ReasonWrongLife)
		}
	}
	d.waiting = slices.DeleteFunc(d.waiting, func(w waiting) bool { return w.target == f })
	d.files = slices.DeleteFunc(d.files, func(other *file) bool { return other == f })
	delete(d.byID, id)
}

// Release readies an added body for its passing to the host. Claims on it cite its last owner's clock, and its own rest on
// shots that are about to be forgotten. So those that wait are ruled on now, and no later verdict can be held against the
// rulings on it.
func (d *Docket) Release(now clock.Micros, id claim.BodyID) {
	f := d.file(id)
	concerned := func(w waiting) bool { return w.target == f || w.shooter == f.body }
	for i := range d.waiting {
		if concerned(d.waiting[i]) {
			d.rule(now, &d.waiting[i])
		}
	}
	d.waiting = slices.DeleteFunc(d.waiting, concerned)
	for i := range f.claims {
		f.claims[i].proof = proof{}
	}
}
