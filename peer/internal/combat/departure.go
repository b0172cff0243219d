package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
)

// maxOpen is how many unanswered claims are kept against one member. The oldest are the ones that could still count.
const maxOpen = 1024

// openClaim is this member's own verdict, as a witness, on a claim that its authority has yet to answer.
type openClaim struct {
	claim.Verdict
	piercing float64
	life     uint32
}

func (m *member) keepOpen(o openClaim) {
	if len(m.open) < maxOpen && !m.book.Answered(o.Shooter, o.Claim) {
		m.open = append(m.open, o)
	}
}

// Close is the host's last word on a member that is going. The book is cut at the last entry that the host has, and the
// claims that the member left open are settled with the host's verdicts, so that pulling the cable saves nobody.
//
// It returns the final book, the number of the cut, and at most limit entries for the others: the last before the cut,
// which some may lack, and the host's own. It changes nothing; Remove does that, at the host as everywhere.
func (c *Combat) Close(id claim.MemberID, limit int) (book ledger.Book, cut uint64, entries []claim.Entry) {
	m := c.member(id)
	book, cut = m.book.Clone(), m.book.Entries
	for _, o := range m.open {
		if o.Damage > 0 && o.life == book.Life && book.Health > 0 && len(entries) < limit {
			e := book.Judge(id, c.self.id, o.Verdict, o.piercing)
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
func (c *Combat) Remove(now clock.Micros, id claim.MemberID, settled []claim.Entry) {
	m := c.member(id)
	for i := range settled {
		switch e := &settled[i]; {
		case e.Target != id:
		case e.Authority == id:
			c.receiveEntry(now, m, e)
		case m.book.Answered(e.Verdict.Shooter, e.Verdict.Claim):
			// The member's own verdict got here but not to the host. The host's counts, but the game has had its answer.
			c.logEntry(now, e)
		default:
			c.report(now, e, true)
			m.open = slices.DeleteFunc(m.open, func(o openClaim) bool {
				return o.Shooter == e.Verdict.Shooter && o.Claim == e.Verdict.Claim
			})
		}
	}
	// The game is still showing numbers for its other claims. Their refusals are for it alone, and not in the ledger.
	for _, o := range m.open {
		if o.Shooter == c.self.id {
			v := claim.Verdict{
				Shooter: o.Shooter, Shot: o.Shot, Claim: o.Claim, Epoch: o.Epoch, Digest: o.Digest,
				Outcome: claim.Refused, Reason: claim.ReasonWrongLife,
			}
			c.env.Entry(claim.Entry{Target: id, Kind: claim.EntryVerdict, Life: o.life, Verdict: v}, false)
		}
	}
	c.incoming = slices.DeleteFunc(c.incoming, func(l lasting) bool { return l.shooter == m })
	c.others = slices.DeleteFunc(c.others, func(other *member) bool { return other == m })
}
