package docket

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// A claim can outrun the poses that it names, so a witness or a referee waits a little for them.
	poseWait   = 100 * clock.Millisecond
	maxWaiting = 256
	// overtaking is how long after some totals a claim can come that they already answer. A claim from an earlier tenure
	// can come at any time.
	overtaking = clock.Second
)

// waiting is a claim that this member has yet to rule on.
type waiting struct {
	verify.Case
	shooter *track.Body
	target  *file
}

// ReceiveShot checks and logs another member's shot. It returns nil for a shot that is to have no further effect.
func (d *Docket) ReceiveShot(now, arrival clock.Micros, by *track.Body, shot *claim.Shot) (known *verify.KnownShot, repeat bool) {
	link, out := by.Owner.Link(now), d.room.Out
	terms := d.room.TermsOfShot(by.Owner, shot)
	if !by.InPlay() {
		terms = nil
	}
	by.Sign(shot)
	known, repeat = by.Shot(shot, terms, &link)
	if known == nil {
		out.Repeats++
		return nil, true
	}
	d.checkRound(by, known)
	if !allowsShot(now, by.Owner, known) {
		out.Strays++
		return nil, repeat
	}
	if !repeat {
		d.room.Observe(&record.Record{Type: record.TypeShot, At: arrival, Shot: known.Shot, Fault: known.Fault})
	}
	if !repeat && known.Fault == "" {
		flown := arrival - track.Launch(known, arrival, &link)
		out.Tell(&outbox.Event{Kind: outbox.Shot, Member: shot.Shooter, Shot: *shot, Flown: flown})
	}
	return known, repeat
}

func (d *Docket) checkRound(by *track.Body, shot *verify.KnownShot) {
	if shot != nil && d.room.Void(by.Owner, shot) {
		shot.Fault = claim.ReasonEpoch
	}
}

// allowsShot spends a member's allowance on a shot that failed a check, and reports whether to go on with the shot.
func allowsShot(now clock.Micros, from *roster.Member, shot *verify.KnownShot) bool {
	if shot.Fault == claim.ReasonTooOld {
		return from.TakeBacklog(now)
	}
	return shot.Fault == "" || from.TakeMisfire(now)
}

// allowsClaim does the same for a claim that rests on no sound shot.
func allowsClaim(now clock.Micros, from *roster.Member, c *verify.Case) bool {
	if c.Shot != nil && c.Shot.Fault == claim.ReasonTooOld {
		return from.TakeBacklog(now)
	}
	return !c.Unfounded() || from.TakeJunk(now)
}

// ReceiveClaim takes a claim, which may be this member's own, and rules on it as soon as it can.
func (d *Docket) ReceiveClaim(now, arrival clock.Micros, by *track.Body, cl *claim.Claim) {
	w := waiting{Case: verify.Case{Claim: *cl, Link: by.Owner.Link(now)}, shooter: by, target: d.file(cl.Target.Body())}
	if w.target != nil {
		d.track.Locate(&w.Case, arrival, by, w.target.body)
	}
	repeat := by.Admit(&w.Case)
	if repeat {
		d.room.Out.Repeats++
		if by.Owner.TakeJunk(now) { // a link repeats nothing, so the shooter did
			d.room.Doubt(arrival, by.Owner.ID, record.Doubt{
				Flag: claim.FlagReplay, Shot: cl.Shot, Claim: cl.Number, Target: cl.Target,
			})
		}
		return
	}
	shooter := d.file(by.ID)
	shooter.firstClaim = cmp.Or(shooter.firstClaim, cl.Number)
	d.checkRound(by, w.Shot)
	switch {
	case w.target == nil:
		d.keepPremature(shooter, cl)
	case !roster.ModeOf(w.Shot).Claims || !allowsClaim(now, by.Owner, &w.Case):
		d.room.Out.Strays++
	case w.target.body.Stale(cl):
		d.refuseStale(now, &w)
	case d.track.Owns(w.target.body) || d.track.Owns(by):
		d.rule(now, &w)
	default:
		d.waiting = append(d.waiting, w)
		d.RuleWaiting(now)
	}
}

// RuleWaiting rules on each claim that has its poses, or has waited long enough. One shooter's claims on one target stay
// in order.
func (d *Docket) RuleWaiting(now clock.Micros) {
	kept := d.waiting[:0]
	for i := range d.waiting {
		w := &d.waiting[i]
		ready := w.Ready() && (!d.ledger.Keeps(w.target.body) || w.Claim.Life <= w.target.book.Totals.Life)
		mayWait := now < w.Heard+poseWait && len(d.waiting)-i <= maxWaiting
		behind := slices.ContainsFunc(kept, func(v waiting) bool { return v.shooter == w.shooter && v.target == w.target })
		if behind || (!ready && mayWait) {
			kept = append(kept, *w)
		} else {
			d.rule(now, w)
		}
	}
	d.waiting = kept
}

// Waits reports whether a claim of a sound shot from before a numbered epoch is still waiting.
func (d *Docket) Waits(epoch uint64) bool {
	return slices.ContainsFunc(d.waiting, func(w waiting) bool { return !w.Unfounded() && w.Shot.Epoch.Number < epoch })
}

// rule verifies a claim. If this member keeps the target's book, the damage has landed before anything travels back.
func (d *Docket) rule(now clock.Micros, w *waiting) {
	c, f, shooter := &w.Case, w.target, w.shooter.ID.Field()
	if c.Shot != nil && c.Shot.Number != c.Claim.Shot { // a much later shot has taken its place while the claim waited
		c.Shot = nil
	}
	d.ledger.Referee(now, c, w.shooter, f.book)
	second := roster.ModeOf(c.Shot).Judge != 0 // the keeper has judged the shot for itself, and that counts
	if last := f.book.Entry(f.book.Totals.Entries); second && last != nil && last.Died {
		c.Fatal = last.Verdict.Shooter == shooter && last.Verdict.Shot == c.Claim.Shot
	}
	d.carriers = d.track.Carriers(d.carriers[:0], c.Heard, w.shooter)
	c.Carriers = d.carriers
	c.Blockers = d.Blockers(now, c, w.shooter)
	ruling := d.verifier.Claim(c)
	d.noteBlocking(now, w, &ruling)
	ruling.Shooter = shooter
	ruling.Digest = d.digest(c)
	if as := d.standing(w, second); as != "" {
		d.room.Observe(&record.Record{Type: record.TypeRuling, At: c.Heard, As: as, Claim: c.Claim, Ruling: ruling})
	}
	if second {
		return
	}
	if d.Lie != nil && d.track.Owns(f.body) && d.ledger.Keeps(f.body) {
		told := ruling.Verdict // a copy, so that only a liar allocates
		if !d.Lie(&told) {
			return
		}
		ruling.Verdict = told
	}
	// Just after a cut, the last keeper may have answered the claim already.
	hasVerdict := d.keepRuling(now, w, &ruling)
	if !hasVerdict && d.ledger.Keeps(f.body) {
		d.enter(now, f, ruling.Verdict, ruling.Piercing)
	}
}

func (d *Docket) digest(c *verify.Case) claim.Digest {
	if c.Shot == nil {
		return d.codec.Digest(nil, &c.Claim)
	}
	return d.codec.Digest(&c.Shot.Shot, &c.Claim)
}

// standing returns in what capacity this member rules on a claim. It is empty if the claim is just its own.
func (d *Docket) standing(w *waiting, second bool) record.Standing {
	switch keeps := d.ledger.Keeps(w.target.body); {
	case keeps && second:
		return record.Second
	case keeps:
		return record.Authority
	case d.track.Owns(w.shooter):
		return ""
	case w.Ready() || d.track.Owns(w.target.body):
		return record.Witness
	}
	return record.Abstained
}

// keepRuling files a claim that has just been judged, and reports whether it has had its verdict already.
func (d *Docket) keepRuling(now clock.Micros, w *waiting, ruling *verify.Ruling) (hasVerdict bool) {
	book := w.target.book
	c := judgedClaim{
		Verdict: ruling.Verdict, piercing: ruling.Piercing, life: w.Claim.Life, own: d.track.Owns(w.shooter),
		proof: proofOf(&w.Case, ruling), judgedAt: now, answeredAt: now,
		nearCut: now < book.ReplacedAt+overtaking || w.Shot == nil || w.Shot.Epoch.Number < d.ledger.Tenure(book.Body),
	}
	c.source = w.Claim.Origin
	if w.Shot != nil && w.Shot.Weapon != nil && w.Shot.Weapon.Kind == rules.Hitscan {
		c.source = w.Shot.Origin
	}
	c.await(now)
	switch {
	case !book.Totals.Answered(c.Shooter, c.Claim):
		c.openAt = book.Replacements + 1
	case c.nearCut:
		c.state = answered
	}
	kept := w.target.keep(&c)
	if kept == nil {
		return c.hasVerdict()
	}
	if e := book.Verdict(c.Shooter, c.Claim); e != nil { // it has overtaken the claim
		d.answer(now, w.target, kept, e)
	}
	return kept.hasVerdict()
}
