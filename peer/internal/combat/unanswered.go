package combat

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What becomes of a claim that this member has witnessed and that gets no verdict.

// reopen marks as open what a cut has left without an answer.
func (m *member) reopen(now clock.Micros, self claim.MemberID) {
	for i := range m.witnessed {
		w := &m.witnessed[i]
		if w.entry > m.book.Entries {
			w.entry = 0
		}
		if w.early, w.answered = true, w.entry > 0 || m.book.Answered(w.Shooter, w.Claim); w.Sure || w.Shooter == self {
			w.due, w.forwarded = now+forwardAfter, false
		}
	}
}

// askAfter forwards the claims that have waited too long, since their shooter may have kept them from the authority.
// One that is then neither answered nor disowned, by an authority that is on the line all the while, is unanswered.
func (c *Combat) askAfter(now clock.Micros, m *member) {
	old := 0
	for old < len(m.witnessed) && m.witnessed[old].at+witnessLife < now {
		old++
	}
	if old > 0 {
		life := witnessLife
		if m == c.self || c.terms.Member(c.self.id).Role == claim.Referee {
			life = heirLife
		}
		open := slices.DeleteFunc(m.witnessed[:old], func(w witnessed) bool {
			return w.spent(c.self.id) &&
				((w.answered && w.answeredAt+life < now) || (!w.answered && w.at+openLife < now))
		})
		m.witnessed = slices.Delete(m.witnessed, len(open), old)
	}
	authority := c.terms.Authority(m.id)
	quiet := authority == c.self.id || c.env.Silence(authority) > quietLink ||
		(c.member(authority).epochs[1].number < c.terms.Tenure && now < c.tenureAt+excuseLife)
	deaf := !quiet && c.env.Stall(authority) > deafLink
	for i := range m.witnessed {
		switch w := &m.witnessed[i]; {
		case w.Shooter == c.self.id && !w.told && (w.answered || w.due == clock.Never) &&
			m.book.Answered(w.Shooter, w.Claim):
			// A whole book has taken the place of the entry, which may yet come; see receiveLateVerdict.
			if w.giveUpAt = cmp.Or(w.giveUpAt, now+unansweredAfter); now >= w.giveUpAt {
				w.answered = true
				c.giveUp(m, w, claim.ReasonTooOld)
			}
		case w.answered || w.due == clock.Never:
		case quiet, deaf && now < w.at+excuseLife:
			w.due = now + unansweredAfter
		case now < w.due:
		case !w.forwarded:
			w.forwarded, w.due = true, now+unansweredAfter
			c.env.Send(authority, c.message(reference(wire.KindForward, m, w.Shooter, w.Claim)), Reliable)
		default:
			w.due = clock.Never
			c.doubtAnswer(now, m, w, false)
		}
	}
}

func reference(kind wire.Kind, target *member, shooter claim.MemberID, number uint64) wire.Message {
	return wire.Message{Kind: kind, Member: shooter, Claim: claim.Claim{Target: target.id, Number: number}}
}

func (c *Combat) doubtAnswer(now clock.Micros, m *member, w *witnessed, excused bool) {
	c.doubt(now, c.terms.Authority(m.id), record.Doubt{
		Flag: claim.FlagUnanswered, Shooter: w.Shooter, Shot: w.Shot, Claim: w.Claim, Target: m.id, Limit: w.Damage,
		Excused: excused,
	})
}

// receiveForward disowns a claim that never came. A witness's word does no damage: nothing proves that the shooter sent
// it, and it is too old by now. One that did come has its verdict on the way.
func (c *Combat) receiveForward(now clock.Micros, from *member, message *wire.Message) {
	m, shooter, number := c.member(message.Claim.Target), message.Member, message.Claim.Number
	if m == nil || m.findWitnessed(shooter, number) != nil {
		return
	}
	beforeJoining := c.terms.Member(c.self.id).Role == claim.Referee && shooter == from.id &&
		(from.firstClaim == 0 || number < from.firstClaim)
	switch {
	case beforeJoining && !m.inherited.Answered(shooter, number) && from.mayCatchUp(now):
		c.refuseUnheard(now, m, claim.Verdict{Shooter: shooter, Claim: number})
	case c.keeps(m) && from.mayWaste(now):
		c.env.Send(from.id, c.message(reference(wire.KindUnheard, m, shooter, number)), Reliable)
	}
}

// giveUp refuses one of this member's claims that no authority will answer, since the game is still showing its number.
// The refusal is for the game alone, and not in the ledger.
func (c *Combat) giveUp(m *member, w *witnessed, reason claim.Reason) {
	w.told = true
	v := claim.Verdict{
		Shooter: w.Shooter, Shot: w.Shot, Claim: w.Claim, Frame: w.Frame, Epoch: w.Epoch, Digest: w.Digest,
		Outcome: claim.Refused, Reason: reason,
	}
	c.env.Entry(claim.Entry{Target: m.id, Kind: claim.EntryVerdict, Life: w.life, Verdict: v}, News{Verdict: true})
}

// receiveLateVerdict takes an entry that a change of authority has overtaken. If the host had it, it is in the book
// already, but the game that made the claim is still waiting for it.
func (c *Combat) receiveLateVerdict(from *member, e *claim.Entry) {
	m, v := c.member(e.Target), &e.Verdict
	if m == nil || v.Shooter != c.self.id || (from != m && !from.wasReferee) {
		return
	}
	if w := m.findWitnessed(v.Shooter, v.Claim); w != nil && w.answered && !w.told {
		w.told = true
		c.env.Entry(*e, News{Verdict: true})
	}
}

func (c *Combat) receiveUnheard(now clock.Micros, from *member, message *wire.Message) {
	m := c.member(message.Claim.Target)
	if m == nil || c.terms.Authority(m.id) != from.id {
		return
	}
	if w := m.findWitnessed(message.Member, message.Claim.Number); w != nil && w.forwarded && w.due != clock.Never {
		w.due = clock.Never
		c.doubtAnswer(now, m, w, true)
		// This member's own claim would have come before its question, so it is from before the authority joined.
		if w.Shooter == c.self.id && !w.told {
			w.answered = true
			c.giveUp(m, w, claim.ReasonTooOld)
		}
	}
}
