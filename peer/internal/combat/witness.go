package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Every member keeps its own verdict on each claim for a while. It holds the authority's against it, asks after one that
// does not come, and has it ready in case it must take the authority's place.

const (
	// maxWitnessed is how many are kept against one member. One that is answered, or that could do no damage, makes
	// way; the oldest of the rest are those that could still count.
	maxWitnessed = 1024
	// witnessLife is how long an answered one is kept. A cut can void its answer for as long as a silence lasts.
	witnessLife = 12 * clock.Second
	// heirLife is that for a member that could become the authority. The cut can take as long again to reach it.
	heirLife = 2 * witnessLife
	// openLife is how long an open one that does no damage is kept. Its refusal is owed through several such silences.
	openLife = 60 * clock.Second
	// overtaking is how long after a book a claim can come that the book already answers. One from an earlier tenure can
	// come at any time.
	overtaking = clock.Second
	// forwardAfter is how long a claim may lack its verdict before it is forwarded, and unansweredAfter how long after
	// that. Both start afresh whenever the authority has been silent for quietLink.
	forwardAfter    = 1500 * clock.Millisecond
	unansweredAfter = 3 * clock.Second
	quietLink       = 300 * clock.Millisecond
	// An authority is also excused while it has acknowledged nothing for deafLink, or has yet to hear that it is the
	// authority. Both rest on its own word, so neither lasts beyond excuseLife.
	deafLink   = clock.Second
	excuseLife = 30 * clock.Second
)

// witnessed is this member's own verdict on a claim.
type witnessed struct {
	verify.Testimony
	piercing float64
	life     uint32
	at       clock.Micros
	answered bool
	told     bool   // the game has had a verdict
	entry    uint64 // the number of the answer, which may be ahead of the book
	early    bool   // it came before the last change of authority, or just after

	answeredAt          clock.Micros
	due                 clock.Micros // of the next step, if it stays open; clock.Never once there is none
	forwarded, disputed bool
	giveUpAt            clock.Micros // set once the book has an answer to an own claim, and the game has not
}

// verdictIn returns the verdict as it must be entered in a book, whose life may have ended since.
func (w *witnessed) verdictIn(book *ledger.Book) claim.Verdict {
	v := w.Verdict
	if v.Outcome != claim.Refused && (w.life != book.Life || book.Health == 0) {
		v.Outcome, v.Reason, v.Parts, v.Damage = claim.Refused, claim.ReasonWrongLife, claim.Parts{}, 0
		w.piercing = 0
	}
	return v
}

// spent reports whether nothing hangs on the verdict any more.
func (w *witnessed) spent(self claim.MemberID) bool {
	if w.Shooter == self {
		return w.answered && w.told
	}
	return w.answered || w.Damage == 0
}

// keepWitnessed reports whether the claim has had its verdict already.
func (c *Combat) keepWitnessed(now clock.Micros, m *member, k *verify.Case, ruling *verify.Ruling) (answered bool) {
	w := witnessed{Testimony: k.Testimony(ruling), piercing: ruling.Piercing, life: k.Claim.Life, at: now}
	if w.due = clock.Never; w.Sure || w.Shooter == c.self.id {
		w.due = now + forwardAfter
	}
	w.answeredAt = now
	w.early = now < m.replacedAt+overtaking || k.Shot == nil || k.Shot.Epoch.Number < c.terms.Tenure
	w.answered = w.early && m.book.Answered(w.Shooter, w.Claim)
	if !m.witness(w, c.self.id) {
		return w.answered
	}
	for n := m.newest; n > 0 && n+recentEntries > m.newest; n-- { // the verdict may have come first
		if e := m.entry(n); e != nil && e.Verdict.Shooter == w.Shooter && e.Verdict.Claim == w.Claim {
			c.noteAnswer(now, m, e)
			return true
		}
	}
	return w.answered
}

// witness keeps a verdict, and reports whether there was room for it.
func (m *member) witness(w witnessed, self claim.MemberID) bool {
	if len(m.witnessed) == maxWitnessed {
		i := slices.IndexFunc(m.witnessed, func(w witnessed) bool { return w.spent(self) })
		if i < 0 {
			return false
		}
		m.witnessed = slices.Delete(m.witnessed, i, i+1)
	}
	m.witnessed = append(m.witnessed, w)
	return true
}

func (m *member) findWitnessed(shooter claim.MemberID, number uint64) *witnessed {
	for i := len(m.witnessed) - 1; i >= 0; i-- {
		if w := &m.witnessed[i]; w.Claim == number && w.Shooter == shooter {
			return w
		}
	}
	return nil
}

// noteAnswer holds an authority's verdict against this member's own.
func (c *Combat) noteAnswer(now clock.Micros, m *member, e *claim.Entry) {
	w := m.findWitnessed(e.Verdict.Shooter, e.Verdict.Claim)
	if w == nil {
		return
	}
	w.answered, w.entry, w.answeredAt = true, e.Number, now
	if w.Sure && !w.disputed && e.Authority != c.self.id && e.Verdict.Digest != w.Digest {
		w.disputed = true // either the shooter told them different things, or the authority pretends so
		c.doubtAnswer(now, m, w, false)
	}
	lives := m.lastBreak.Alive && m.lastBreak.Life == w.life && e.Life == w.life && e.Health > 0
	if e.Authority != c.self.id && !w.disputed && w.Disputes(&e.Verdict, lives, c.latestClock(now, m)) {
		w.disputed = true
		c.doubt(now, e.Authority, record.Doubt{
			Flag: claim.FlagFalseVerdicts, Shooter: w.Shooter, Shot: w.Shot, Claim: w.Claim, Target: m.id,
			Reason: e.Verdict.Reason, Measured: e.Verdict.Damage, Limit: w.Damage,
		})
	}
}

// latestClock returns the most that a member's clock can read.
func (c *Combat) latestClock(now clock.Micros, m *member) clock.Micros {
	if m == c.self {
		return now
	}
	return c.env.Link(m.id).ClockLimit
}

// checkSums doubts an entry that leaves its member with more than it can have had.
func (c *Combat) checkSums(now clock.Micros, m *member, e *claim.Entry) {
	had, has := m.book.Health+m.book.Armour, e.Health+e.Armour
	r, most := c.termsOrPresent(e.Verdict.Epoch).Rules, had
	switch {
	case e.Authority == c.self.id || e.Health == 0 || m.book.Entries == 0:
		return
	case e.Kind == claim.EntrySpawn && e.Life > m.book.Life:
		most = r.Health + r.Armour
	case e.Kind == claim.EntryAdjust:
		most += r.Adjust.Health + r.Adjust.Armour
	case !r.GameHealth:
		most -= e.Verdict.Damage
	}
	if has > most+0.01 { // no second party has a say in this
		c.doubt(now, e.Authority, record.Doubt{Flag: claim.FlagFalseVerdicts, Target: m.id, Measured: has, Limit: most})
	}
}
