package docket

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A witness asks the keeper about a claim that has waited too long, since the shooter may have kept it back. A claim that
// is then neither answered nor disowned, by a keeper that is on the line all the while, is evidence against the keeper.
const (
	// askAfter is how long a claim may lack its verdict before the keeper is asked, and unansweredAfter how long after
	// that. Both start afresh whenever the keeper has been silent for quietLink.
	askAfter        = clock.Second
	unansweredAfter = 3 * clock.Second
	quietLink       = 300 * clock.Millisecond
	// A keeper is also excused while it has acknowledged nothing for deafLink, or has yet to hear that it is the keeper.
	// Both rest on its own word, so neither lasts beyond longestExcuse. After that, too, a silence earns only as long again as
	// it has lasted, or a keeper could fall silent for a moment every few seconds.
	deafLink      = clock.Second
	longestExcuse = 30 * clock.Second
)

// Advance moves on the claims whose verdicts are overdue, and drops those that are no longer needed.
func (d *Docket) Advance(now clock.Micros) {
	for _, f := range d.files {
		if len(f.claims) == 0 && f.book.Newest() <= f.book.Totals.Entries {
			continue
		}
		retention := answeredRetention
		if d.track.Owns(f.body) || d.room.Role(d.room.Self) == claim.Referee {
			retention = successorRetention
		}
		f.expire(now, retention)
		d.chase(now, f)
	}
}

// excuse is the reasons that a keeper has, at one moment, to be late.
type excuse struct {
	full    bool         // it is this member, or has yet to hear that it is the keeper
	deaf    bool         // it acknowledges nothing
	silence clock.Micros // 0 unless longer than quietLink
}

func (d *Docket) excuseOf(now clock.Micros, f *file, keeper *roster.Member) excuse {
	if keeper == d.room.Self || (keeper.Epoch() < d.ledger.Tenure(f.body) && now < d.room.TenureAt+longestExcuse) {
		return excuse{full: true}
	}
	if silence := keeper.Silence(now); silence > quietLink {
		return excuse{silence: silence}
	}
	return excuse{deaf: keeper.Stall(now) > deafLink}
}

// grace returns how much longer the keeper has for something that it has owed for a while. It is 0 if there is no excuse.
func (e excuse) grace(owedFor clock.Micros) clock.Micros {
	if e.full || (owedFor < longestExcuse && (e.deaf || e.silence > 0)) {
		return unansweredAfter
	}
	return min(e.silence, unansweredAfter)
}

// gap is a wait for entries of a book that later ones have overtaken. Nothing behind a gap is folded or checked, so a keeper
// must not leave one open.
type gap struct {
	upTo         uint64 // the newest entry when the wait began
	since, dueAt clock.Micros
	chasedAt     clock.Micros
}

func (d *Docket) chaseGap(now clock.Micros, f *file, excused excuse) {
	g := &f.gap
	if paused := now - g.chasedAt; paused > quietLink { // this member has not been listening
		excused.silence = max(excused.silence, paused)
	}
	g.chasedAt = now
	switch grace := excused.grace(now - g.since); {
	case f.book.Totals.Entries >= g.upTo:
		*g = gap{upTo: f.book.Newest(), since: now, dueAt: now + askAfter + unansweredAfter, chasedAt: now}
	case grace > 0:
		g.dueAt = max(g.dueAt, now+grace)
	case now >= g.dueAt:
		g.dueAt = clock.Never
		d.ledger.DoubtGap(now, f.book)
	}
}

// chase asks after the overdue verdicts on one body, and doubts a keeper that does not give them.
func (d *Docket) chase(now clock.Micros, f *file) {
	keeper := d.room.Member(d.ledger.Keeper(f.body).Member())
	excused := d.excuseOf(now, f, keeper)
	d.chaseGap(now, f, excused)
	for i := range f.claims {
		switch c := &f.claims[i]; {
		case c.own && !c.told && c.state >= unanswered && d.mayHaveAnswered(f, c):
			// Totals have taken the place of the entry, which may yet come; see receiveOvertaken.
			c.giveUpAt = cmp.Or(c.giveUpAt, now+unansweredAfter)
			if now >= c.giveUpAt {
				d.giveUp(f, c, claim.ReasonTooOld)
			}
		case c.state >= unanswered || c.askAt == clock.Never:
		case excused.grace(now-c.judgedAt) > 0:
			c.askAt = max(c.askAt, now+excused.grace(now-c.judgedAt))
		case now < c.askAt:
		case c.state == judged && !keeper.TakeQuestion(now):
		case c.state == judged:
			c.state = asked
			c.askAt = now + unansweredAfter
			d.refer(keeper.ID, wire.KindQuestion, f, c.Shooter, c.Claim)
		case f.body.Gone != "" || f.book.Totals.Answered(c.Shooter, c.Claim): // it may have had the number long before
			c.state = unanswered
			d.doubtSilence(now, f, c, roster.Denied, false)
		default:
			c.state = unanswered
			d.doubtSilence(now, f, c, roster.Blatant, false)
		}
	}
}

// refer sends a message that names a claim.
func (d *Docket) refer(to claim.MemberID, kind wire.Kind, target *file, shooter claim.MemberID, number uint64) {
	d.room.Out.Send(to, outbox.Reliable, &wire.Message{
		Kind: kind, Member: shooter, Claim: claim.Claim{Target: target.body.ID.Field(), Number: number},
	})
}

// ReceiveQuestion disowns a claim that never came. A witness's word does no damage: nothing proves that the shooter sent
// the claim, and it is too old by now. A claim that did come has its verdict on the way.
func (d *Docket) ReceiveQuestion(now clock.Micros, from *roster.Member, m *wire.Message) {
	f, shooter, number := d.file(m.Claim.Target.Body()), m.Member, m.Claim.Number
	if f == nil || number == 0 || f.find(shooter, number) != nil {
		return
	}
	by := d.file(shooter.Body())
	beforeJoining := d.room.Role(d.room.Self) == claim.Referee && by != nil && by.body.Owner == from &&
		(by.firstClaim == 0 || number < by.firstClaim)
	switch {
	case beforeJoining && !f.book.Inherited.Answered(shooter, number) && from.TakeBacklog(now):
		d.refuseMissed(now, f, claim.Verdict{Shooter: shooter, Claim: number})
	case d.ledger.Keeps(f.body) && from.TakeJunk(now):
		d.refer(from.ID, wire.KindDisown, f, shooter, number)
	}
}

// ReceiveDisowning takes a keeper's word that a claim never reached it.
func (d *Docket) ReceiveDisowning(now clock.Micros, from *roster.Member, m *wire.Message) {
	f := d.file(m.Claim.Target.Body())
	if f == nil || d.ledger.Keeper(f.body).Member() != from.ID {
		return
	}
	c := f.find(m.Member, m.Claim.Number)
	if c == nil || c.state != asked {
		return
	}
	c.state = unanswered
	d.doubtSilence(now, f, c, roster.Denied, true)
	// This member's own claim would have come before its question, so it is from before the keeper joined.
	if c.own && !c.told {
		d.giveUp(f, c, claim.ReasonTooOld)
	}
}
