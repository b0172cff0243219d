package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
)

// open yields this member's verdicts on the claims against another that have had no other.
func (m *member) open(yield func(*witnessed) bool) {
	for i := range m.witnessed {
		if w := &m.witnessed[i]; (!w.answered || w.entry > m.book.Entries) && !yield(w) {
			return
		}
	}
}

// Close is the host's last word on a member that is going. The book is cut at the last entry that the host has, and the
// claims that were left open are settled with the host's verdicts, so that pulling the cable saves nobody.
//
// It returns the final book, the number of the cut, and at most limit entries for the others: the last before the cut,
// which some may lack, and the host's own. It changes nothing; Remove does that, at the host as everywhere.
func (c *Combat) Close(id claim.MemberID, limit int) (book ledger.Book, cut uint64, entries []claim.Entry) {
	m := c.member(id)
	book, cut = m.book.Clone(), m.book.Entries
	for w := range m.open {
		if w.Damage > 0 && w.life == book.Life && book.Health > 0 && len(entries) < limit {
			e := c.judged(id, &book, w.Verdict, w.piercing)
			book.Fold(&e)
			entries = append(entries, e)
		}
	}
	for n := cut; m.entry(n) != nil && len(entries) < limit; n-- {
		entries = slices.Insert(entries, 0, *m.entry(n))
	}
	return book, cut, entries
}

// Remove forgets a member, after passing on what the host's entries about it add to what was known.
func (c *Combat) Remove(now clock.Micros, id claim.MemberID, cut uint64, settled []claim.Entry) {
	m := c.member(id)
	for i := range settled {
		switch e := &settled[i]; {
		case e.Target != id:
		case e.Number <= cut:
			c.takeEntry(now, m, e)
		case m.book.Answered(e.Verdict.Shooter, e.Verdict.Claim):
			// The authority's own verdict got here but not to the host. The host's counts, but the game has had its answer.
			c.logEntry(now, e)
		default:
			c.report(now, m, e, true)
		}
	}
	for i := range m.witnessed {
		if w := &m.witnessed[i]; w.Shooter == c.self.id && !w.told {
			c.giveUp(m, w, claim.ReasonWrongLife)
		}
	}
	c.observer.Forget(id)
	c.waiting = slices.DeleteFunc(c.waiting, func(w waiting) bool { return w.target == m })
	c.incoming = slices.DeleteFunc(c.incoming, func(in incoming) bool { return in.shooter == m })
	c.others = slices.DeleteFunc(c.others, func(other *member) bool { return other == m })
}
