package invariant

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// A partition forks a room, and a cut voids entries. So which entries count is known only at the end: those of the
// epochs that lead to the last one, each book up to the cuts that their hosts and custodians made.

// epoch is one as its host logged it.
type epoch struct {
	terms   *claim.Terms
	at      clock.Micros // in the world's time
	parent  *epoch
	removed map[claim.MemberID]cut
	passed  map[claim.MemberID]bool // the added bodies that became its host's
}

// cut is a point in one member's copy of a book. The copy is of an earlier tenure than the last if a custodian's cut never
// reached that member.
type cut struct {
	tenure, entry uint64
	at            clock.Micros // in the world's time
}

// cutID names the cut that a member logged for a body's book, at the start of a tenure.
type cutID struct {
	body, by claim.MemberID
	tenure   uint64
}

// cutOf names the cut that counts for a body of an owner: a custodian's, or else the host's.
func cutOf(terms *claim.Terms, owner, body claim.MemberID) cutID {
	id := cutID{body, terms.Epoch.Host, terms.TenureOf(owner)}
	if held := terms.CustodyOf(owner); held != nil {
		id.by = held.Keeper
	}
	return id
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
	// carried counts the entries from before it last passed to a host. Their shooters' seats have been credited with them, which no
	// later cut takes back; credited is those that one has voided.
	carried  uint64
	credited []*claim.Entry

	tenure    uint64                    // the latest
	inherited uint64                    // the entries that it began with
	versions  map[uint64][]*claim.Entry // as the keeper of each tenure left it
}

func newBook(body, owner claim.MemberID) book {
	return book{body: body, owners: []claim.MemberID{owner}, versions: map[uint64][]*claim.Entry{}}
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
	b := newBook(m.ID, m.ID)
	b.key = m.Key
	c.begin(&b, line[0].terms)
	for _, e := range line[1:] {
		if last, removed := e.removed[m.ID]; removed {
			c.cut(&b, last)
			c.extend(&b, e.terms.Epoch.Host, b.tenure)
			c.counts["claims settled by a host"] += uint64(len(b.entries)) - min(last.entry, uint64(len(b.entries)))
			return b
		}
		if e.terms.TenureOf(m.ID) == b.tenure {
			continue
		}
		// A custodian may go before it hears that it is one. It has then made no cut, and written nothing.
		if made, found := c.cuts[cutOf(e.terms, m.ID, m.ID)]; found {
			c.cut(&b, made)
		}
		c.begin(&b, e.terms)
	}
	return b
}

// followAdded builds the books of the bodies that a member added, from the epoch that admitted it on.
func (c *Checker) followAdded(m *incarnation, line []*epoch) (books []book) {
	if m == nil { // it never heard that it was admitted
		return nil
	}
	for _, who := range m.added {
		b := newBook(who.ID.Field(), m.id)
		c.followBody(&b, line)
		books = append(books, b)
	}
	return books
}

func (c *Checker) followBody(b *book, line []*epoch) {
	c.begin(b, line[0].terms)
	for _, e := range line[1:] {
		last, orphaned := e.removed[b.owner()]
		if !orphaned && e.terms.TenureOf(b.owner()) == b.tenure {
			continue
		}
		heir := b.owner()
		if orphaned {
			heir = e.terms.Epoch.Host
		}
		id := cutOf(e.terms, heir, b.body)
		owners, tookOver := c.cuts[cutOf(e.terms, heir, heir)]
		if orphaned {
			owners, tookOver = last, true
			id.by = heir // even if it is in custody
		}
		if made, found := c.cuts[id]; found {
			// A member that has met the body only since it was removed has its entries in the cut of its owner's book.
			if cutter := c.members[id.by]; made.entry == 0 && (cutter.known[b.body].again || c.goneBefore(b, cutter, owners)) {
				return
			}
			c.cut(b, made)
		} else if tookOver {
			if c.forgotten(b, c.members[id.by], e, owners) {
				return
			}
			unheard := cut{tenure: b.tenure}
			if orphaned && owners.tenure == b.tenure { // the spoils that this tenure began with still count
				unheard.entry = b.inherited
			}
			c.cut(b, unheard)
		}
		if orphaned && !e.passed[b.body] {
			return
		} else if orphaned {
			b.owners = append(b.owners, heir)
			b.carried = uint64(len(b.entries))
		}
		c.begin(b, e.terms)
	}
}

// forgotten reports whether the member that cuts books in an epoch has none of a body because the body is long gone, and has
// its entries in the cut of its owner's. Otherwise that member has yet to hear of them.
func (c *Checker) forgotten(b *book, cutter *incarnation, e *epoch, owners cut) bool {
	if cutter == nil {
		return false
	}
	if known := cutter.known[b.body]; known != nil && known.metIn < e.terms.Epoch.Number {
		return true
	}
	return c.goneBefore(b, cutter, owners)
}

// goneBefore reports whether a body was removed before a member joined, which has had its owner's book since.
func (c *Checker) goneBefore(b *book, cutter *incarnation, owners cut) bool {
	known := c.members[b.owner()].known[b.body]
	return owners.entry > 0 && known != nil && known.removedAt < cutter.since
}

// cut takes a book back to a cut.
func (c *Checker) cut(b *book, to cut) {
	had := uint64(len(b.entries))
	if earlier, found := b.versions[to.tenure]; found {
		b.entries = earlier
	}
	if uint64(len(b.entries)) < to.entry {
		c.object(Convergence, "the book of %d is cut at %d of tenure %d, but has only %d entries", b.body, to.entry, to.tenure, len(b.entries))
		return
	}
	c.counts["entries voided by a cut"] += had - min(had, to.entry)
	if carried := min(b.carried, uint64(len(b.entries))); to.entry < carried {
		b.credited = append(b.credited, b.entries[to.entry:carried]...)
		b.carried = to.entry
	}
	b.entries = slices.Clip(b.entries[:to.entry])
}

// begin adds the tenure that some terms begin.
func (c *Checker) begin(b *book, terms *claim.Terms) {
	b.tenure = terms.TenureOf(b.owner())
	b.inherited = uint64(len(b.entries))
	c.extend(b, terms.Authority(b.owner()), b.tenure)
	b.versions[b.tenure] = b.entries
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
