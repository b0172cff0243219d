package combat

import (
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

// account is this member's copy of one book.
type account struct {
	book   ledger.Book
	recent [recentEntries]claim.Entry // entry n is at n % recentEntries; some may be ahead of the book
	newest uint64                     // number of the latest entry heard of

	replacedAt clock.Micros // when a whole book last took the place of entries

	// Of its authority alone.
	repaired uint64 // entries up to this number have been sent reliably
	repairAt clock.Micros

	// After a change of authority.
	provisional bool        // until the new one has sent its book
	voided      ledger.Book // as it was before, with the verdicts that the game has had
	inherited   ledger.Book // as the new one took it over, if that is this member
	blows       blows
}

// keeps reports whether this member is another's authority, or its own.
func (c *Combat) keeps(m *member) bool { return c.terms.Authority(m.id) == c.self.id }

// next returns the entry that follows in a book that this member keeps, if nothing changes.
func (c *Combat) next(m *member, kind claim.EntryKind) claim.Entry {
	e := m.book.Next(kind, m.id, c.self.id)
	e.Tenure = c.terms.Tenure
	return e
}

// judged returns the entry that follows in a book if a verdict is applied. piercing is the share of its damage that
// armour cannot stop.
func (c *Combat) judged(target claim.MemberID, book *ledger.Book, v claim.Verdict, piercing float64) claim.Entry {
	e := book.Next(claim.EntryVerdict, target, c.self.id)
	e.Tenure, e.Verdict = c.terms.Tenure, v
	if !c.termsOrPresent(v.Epoch).Rules.GameHealth {
		e.Vitals = book.After(claim.Damage{Total: v.Damage, Piercing: piercing})
		e.Died = book.Health > 0 && e.Health == 0
	}
	return e
}

// enter writes the next entry of a book that this member keeps, and tells everyone.
func (c *Combat) enter(now clock.Micros, m *member, e claim.Entry, once bool) {
	upToDate := m.repaired == m.book.Entries
	c.takeEntry(now, m, &e)
	if !once || e.Number-m.repaired >= recentEntries/2 {
		c.sendEntries(m, e.Verdict.Shooter)
	} else {
		c.broadcast(wire.Message{Kind: wire.KindEntry, Entry: e}, Once)
		if upToDate {
			m.repairAt = now + repairDelay
		}
	}
	c.heedDeath(now, &e)
}

// Flush sends reliably what has so far been sent only once.
func (c *Combat) Flush() { c.repair(clock.Never) }

func (c *Combat) repair(now clock.Micros) {
	for m := range c.everyone {
		if m.repaired < m.book.Entries && now >= m.repairAt && c.keeps(m) {
			c.sendEntries(m, 0)
		}
	}
}

// sendEntries sends reliably each entry of a book that has not been yet, urgently to the shooter that waits for one.
func (c *Combat) sendEntries(m *member, urgent claim.MemberID) {
	for m.repaired < m.book.Entries {
		m.repaired++
		e := m.entry(m.repaired)
		var victim claim.MemberID
		if e.Died {
			victim = m.id // it must not fight on for longer than it has to
		}
		c.broadcast(wire.Message{Kind: wire.KindEntry, Entry: *e}, Reliable, urgent, victim)
	}
}

// bookOf returns the member that a book or an entry is about, if its sender is that member's authority in the tenure
// that it names. Those from before a change of authority fell after the cut.
func (c *Combat) bookOf(target claim.MemberID, from *member, tenure uint64) *member {
	m := c.member(target)
	switch {
	case m == nil || tenure < c.terms.Tenure:
		return nil
	case tenure > c.terms.Tenure || c.terms.Authority(target) != from.id:
		c.env.Stray()
		return nil
	}
	return m
}

func (c *Combat) receiveEntry(now clock.Micros, from *member, e *claim.Entry) {
	if e.Authority != from.id {
		c.env.Stray()
	} else if e.Tenure < c.terms.Tenure {
		c.receiveLateVerdict(from, e)
	} else if m := c.bookOf(e.Target, from, e.Tenure); m != nil && c.takeEntry(now, m, e) {
		c.heedDeath(now, e)
	}
}

// takeEntry reports whether an entry is new. One that was sent once can be ahead of its turn: the game hears of it at
// once, and it is folded when the gap before it has been filled.
func (c *Combat) takeEntry(now clock.Micros, m *member, e *claim.Entry) bool {
	if e.Number <= m.book.Entries || e.Number > m.book.Entries+recentEntries || m.entry(e.Number) != nil {
		return false
	}
	m.recent[e.Number%recentEntries] = *e
	m.newest = max(m.newest, e.Number)
	if !c.muffles(now, m, e) {
		c.report(now, m, e, e.Number == m.newest)
	}
	if e.Died && m != c.self {
		m.Killed(e.Life, now+c.env.Link(m.id).Offset+c.terms.Rules.MaxRewind)
	}
	c.noteAnswer(now, m, e)
	c.fold(now, m)
	return true
}

// heedDeath ends this member's life if an entry says so.
func (c *Combat) heedDeath(now clock.Micros, e *claim.Entry) {
	if p := &c.body.pose; e.Died && e.Target == c.self.id && p.Alive && p.Life == e.Life {
		c.endLife(now)
		c.body.killed = true
	}
}

func (c *Combat) receiveBook(now clock.Micros, from *member, message *wire.Message) {
	m := c.bookOf(message.Member, from, message.Tenure)
	if m == nil || (!m.provisional && message.Book.Entries <= m.book.Entries) {
		return
	}
	if !m.provisional && m.book.Entries > 0 { // only a link that overflowed has cause to skip entries
		c.doubt(now, from.id, record.Doubt{Flag: claim.FlagFalseVerdicts, Target: m.id})
	}
	m.provisional = false
	c.replaceBook(now, m, &message.Book)
}

func (c *Combat) replaceBook(now clock.Micros, m *member, book *ledger.Book) {
	before := m.book
	m.book, m.newest, m.replacedAt = book.Clone(), max(m.newest, book.Entries), now
	c.fold(now, m)
	// No entry is known, but the game still needs the member's health.
	e := claim.Entry{Target: m.id, Number: m.book.Entries, Life: m.book.Life, Vitals: m.book.Vitals}
	if e.Life != before.Life || e.Vitals != before.Vitals {
		c.env.Entry(e, News{Health: true})
	}
	e.Died = e.Health == 0
	c.heedDeath(now, &e)
}

// report logs an entry and tells the game. It is not the newest if a later one overtook it. One that takes the place of a
// void verdict brings only its health: the game has had its answer.
func (c *Combat) report(now clock.Micros, m *member, e *claim.Entry, newest bool) {
	c.logEntry(now, e)
	v, verdict, shown := &e.Verdict, e.Kind == claim.EntryVerdict, *e
	if v.Shooter == c.self.id && v.Shot == 0 { // see receiveForward
		if w := m.findWitnessed(v.Shooter, v.Claim); w != nil {
			shown.Verdict.Shot = w.Shot
		}
	}
	c.env.Entry(shown, News{
		Verdict: verdict && c.tell(m, v),
		Health:  newest && (!verdict || v.Damage > 0),
		Death:   e.Died && (m.voided.Life < e.Life || (m.voided.Life == e.Life && m.voided.Health > 0)),
	})
}

// tell reports whether a verdict is the first that the game gets on its claim, and notes that it now has one.
func (c *Combat) tell(m *member, v *claim.Verdict) (first bool) {
	if v.Claim == 0 {
		return true
	}
	w, void := m.findWitnessed(v.Shooter, v.Claim), m.voided.Answered(v.Shooter, v.Claim)
	if w == nil {
		return !void
	}
	// Another's claim can come after its verdict. This member's own is always witnessed first.
	first, w.told = !w.told && (w.Shooter == c.self.id || !void || !w.early), true
	return first
}

func (c *Combat) logEntry(now clock.Micros, e *claim.Entry) {
	c.env.Log(record.Record{Type: record.TypeEntry, At: now, Entry: *e})
}

// fold brings the book up to date with the entries in hand.
func (c *Combat) fold(now clock.Micros, m *member) {
	for e := m.entry(m.book.Entries + 1); e != nil; e = m.entry(m.book.Entries + 1) {
		c.checkSums(now, m, e)
		m.book.Fold(e)
	}
}

func (a *account) entry(number uint64) *claim.Entry {
	if e := &a.recent[number%recentEntries]; e.Number == number && number > 0 {
		return e
	}
	return nil
}
