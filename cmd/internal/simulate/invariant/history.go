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
	passed          map[claim.MemberID]bool   // the added bodies that became its host's
}

type entryID struct {
	target, authority claim.MemberID
	tenure, number    uint64
}

// book is the entries about one body that count.
type book struct {
	body    claim.MemberID
	key     claim.Key        // of the member whose own body it is
	owners  []claim.MemberID // in their order
	entries []*claim.Entry
}

func (b *book) owner() claim.MemberID { return b.owners[len(b.owners)-1] }

// lineage returns the epochs that lead to one, oldest first.
func (c *Checker) lineage(last claim.Epoch) (line []*epoch) {
	for e := c.epochs[last]; e != nil; e = e.parent {
		line = append(line, e)
	}
	slices.Reverse(line)
	return line
}

// books returns that of everyone who was ever a member in a lineage, and of each body that they added.
func (c *Checker) books(line []*epoch) (books []book) {
	for i, e := range line {
		for _, m := range e.terms.Members {
			if i == 0 || line[i-1].terms.Member(m.ID) == nil {
				books = append(books, c.follow(m, line[i:]))
				books = append(books, c.followAdded(c.members[m.ID], line[i:])...)
			}
		}
	}
	return books
}

// follow builds a member's book, from the epoch that admitted it on.
func (c *Checker) follow(m claim.Member, line []*epoch) book {
	b, terms := book{body: m.ID, key: m.Key, owners: []claim.MemberID{m.ID}}, line[0].terms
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

// followAdded builds the books of the bodies that a member added, from the epoch that admitted it on.
func (c *Checker) followAdded(m *incarnation, line []*epoch) (books []book) {
	if m == nil { // it never heard that it was admitted
		return nil
	}
	for _, who := range m.added {
		b := book{body: who.ID.Field(), owners: []claim.MemberID{m.id}}
		c.followBody(&b, line)
		books = append(books, b)
	}
	return books
}

func (c *Checker) followBody(b *book, line []*epoch) {
	terms := line[0].terms
	for _, e := range line[1:] {
		_, orphaned := e.removed[b.owner()]
		if cut, handed := e.handed[b.body]; handed {
			c.cut(b, terms, cut)
		} else if orphaned || e.terms.Tenure != terms.Tenure {
			if c.forgotten(b, e) {
				break
			}
			c.cut(b, terms, 0)
		}
		if orphaned && !e.passed[b.body] {
			return
		} else if orphaned {
			b.owners = append(b.owners, e.terms.Epoch.Host)
		}
		terms = e.terms
	}
	c.extend(b, terms.Authority(b.owner()), terms.Tenure)
}

// forgotten reports whether an epoch's host has no book of a body because the body is long gone, and has its entries in
// the totals of its owner. Otherwise the host has yet to hear of them.
func (c *Checker) forgotten(b *book, e *epoch) bool {
	host, owner := c.members[e.terms.Epoch.Host], b.owner()
	if known := host.known[b.body]; known != nil && known.metIn < e.terms.Epoch.Number {
		return true
	}
	hasTotals := e.removed[owner] > 0 || e.handed[owner] > 0
	return hasTotals && c.members[owner].known[b.body].removedAt < host.since
}

// cut ends the tenure of some terms at an entry.
func (c *Checker) cut(b *book, terms *claim.Terms, cut uint64) {
	c.extend(b, terms.Authority(b.owner()), terms.Tenure)
	if uint64(len(b.entries)) < cut {
		c.object(Convergence, "the book of %d is cut at %d after epoch %d, but has only %d entries",
			b.body, cut, terms.Epoch.Number, len(b.entries))
		return
	}
	c.counts["entries voided by a cut"] += uint64(len(b.entries)) - cut
	b.entries = b.entries[:cut]
}

// extend adds all that an authority wrote next in a tenure.
func (c *Checker) extend(b *book, authority claim.MemberID, tenure uint64) {
	for {
		e := c.entries[entryID{b.body, authority, tenure, uint64(len(b.entries)) + 1}]
		if e == nil {
			return
		}
		b.entries = append(b.entries, e)
	}
}
