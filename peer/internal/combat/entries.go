package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// recentEntries is how many of each book's latest entries are kept whole.
	recentEntries = 64
	// repairDelay is how long after being sent once an entry is sent reliably, to mend the ledgers that missed it.
	repairDelay = clock.Second
)

// enter writes the next entry of this member's own book, and tells everyone.
func (c *Combat) enter(now clock.Micros, e claim.Entry, once bool) {
	upToDate := c.repaired == c.self.book.Entries
	c.receiveEntry(now, c.self, &e)
	if !once || e.Number-c.repaired >= recentEntries/2 {
		c.sendEntries(e.Verdict.Shooter)
	} else {
		c.broadcast(wire.Message{Kind: wire.KindEntry, Entry: e}, Once, 0)
		if upToDate {
			c.repairAt = now + repairDelay
		}
	}
	if e.Died {
		c.endLife(now)
		c.body.killed = true
	}
}

// Flush sends reliably what has so far been sent only once.
func (c *Combat) Flush() { c.sendEntries(0) }

// sendEntries sends reliably every own entry that has not been yet, urgently to the shooter that waits for one.
func (c *Combat) sendEntries(urgent claim.MemberID) {
	for c.repaired < c.self.book.Entries {
		c.repaired++
		c.broadcast(wire.Message{Kind: wire.KindEntry, Entry: *c.self.entry(c.repaired)}, Reliable, urgent)
	}
}

// receiveEntry takes an entry of a member's book. One that was sent once can be ahead of its turn: the game hears of it
// at once, and it is folded when the gap before it has been filled.
func (c *Combat) receiveEntry(now clock.Micros, m *member, e *claim.Entry) {
	if e.Number <= m.book.Entries || e.Number > m.book.Entries+recentEntries || m.entry(e.Number) != nil {
		return
	}
	m.recent[e.Number%recentEntries] = *e
	m.newest = max(m.newest, e.Number)
	c.report(now, e, e.Number == m.newest)
	if e.Died && m != c.self {
		m.Killed(e.Life, now+c.env.Link(m.id).Offset+c.terms.Rules.MaxRewind)
	}
	m.fold()
}

func (c *Combat) receiveBook(m *member, book *ledger.Book) {
	if book.Entries <= m.book.Entries {
		return
	}
	m.book, m.newest = *book, max(m.newest, book.Entries)
	m.fold()
	// No entry is known, but the game still needs the member's health.
	c.env.Entry(claim.Entry{Target: m.id, Number: m.book.Entries, Life: m.book.Life, Vitals: m.book.Vitals}, true)
}

func (c *Combat) report(now clock.Micros, e *claim.Entry, newest bool) {
	c.logEntry(now, e)
	c.env.Entry(*e, newest)
}

func (c *Combat) logEntry(now clock.Micros, e *claim.Entry) {
	c.env.Log(record.Record{Type: record.TypeEntry, At: now, Entry: *e})
}

// fold brings the book up to date with the entries in hand.
func (m *member) fold() {
	for e := m.entry(m.book.Entries + 1); e != nil; e = m.entry(m.book.Entries + 1) {
		m.book.Fold(e)
	}
	m.open = slices.DeleteFunc(m.open, func(o openClaim) bool { return m.book.Answered(o.Shooter, o.Claim) })
}

func (m *member) entry(number uint64) *claim.Entry {
	if e := &m.recent[number%recentEntries]; e.Number == number && number > 0 {
		return e
	}
	return nil
}
