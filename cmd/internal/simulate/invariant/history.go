package invariant

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// A partition forks a room, and a cut voids entries. So which entries count is known only at the end: those of the
// epochs that lead to the last one, each book up to the cuts that their hosts made.

// epoch is one as its host logged it.
type epoch struct {
	terms           *claim.Terms
	parent          *epoch
	removed, handed map[claim.MemberID]uint64 // cuts
}

type entryID struct {
	target, authority claim.MemberID
	tenure, number    uint64
}

// book is the entries about one member that count.
type book struct {
	member  claim.Member
	entries []*claim.Entry
}

// lineage returns the epochs that lead to one, oldest first.
func (c *Checker) lineage(last claim.Epoch) (line []*epoch) {
	for e := c.epochs[last]; e != nil; e = e.parent {
		line = append(line, e)
	}
	slices.Reverse(line)
	return line
}

// books returns that of everyone who was ever a member in a lineage.
func (c *Checker) books(line []*epoch) (books []book) {
	for i, e := range line {
		for _, m := range e.terms.Members {
			if i == 0 || line[i-1].terms.Member(m.ID) == nil {
				books = append(books, c.follow(m, line[i:]))
			}
		}
	}
	return books
}

// follow builds a member's book, from the epoch that admitted it on.
func (c *Checker) follow(m claim.Member, line []*epoch) book {
	b, terms := book{member: m}, line[0].terms
	for _, e := range line[1:] {
		if cut, removed := e.removed[m.ID]; removed {
			c.cut(&b, terms, cut)
			c.extend(&b, e.terms.Epoch.Host, terms.Tenure)
			c.counts["claims settled by a host"] += uint64(len(b.entries)) - min(cut, uint64(len(b.entries)))
			return b
		}
		if cut, handed := e.handed[m.ID]; handed {
			c.cut(&b, terms, cut)
		}
		terms = e.terms
	}
	c.extend(&b, terms.Authority(m.ID), terms.Tenure)
	return b
}

// cut ends the tenure of some terms at an entry.
func (c *Checker) cut(b *book, terms *claim.Terms, cut uint64) {
	c.extend(b, terms.Authority(b.member.ID), terms.Tenure)
	if uint64(len(b.entries)) < cut {
		c.object(Convergence, "the book of %d is cut at %d after epoch %d, but has only %d entries",
			b.member.ID, cut, terms.Epoch.Number, len(b.entries))
		return
	}
	c.counts["entries voided by a cut"] += uint64(len(b.entries)) - cut
	b.entries = b.entries[:cut]
}

// extend adds all that an authority wrote next in a tenure.
func (c *Checker) extend(b *book, authority claim.MemberID, tenure uint64) {
	for {
		e := c.entries[entryID{b.member.ID, authority, tenure, uint64(len(b.entries)) + 1}]
		if e == nil {
			return
		}
		b.entries = append(b.entries, e)
	}
}
