package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Each book is kept by its member or, while the room has one, by the referee. A referee follows members' lives from their
// breaks, but takes no member's word for its health.

// Books returns this member's copy of every player's book. A host publishes them when authority changes hands.
func (c *Combat) Books() (books []wire.Cut) {
	for m := range c.everyone {
		if m.book.Entries > 0 {
			books = append(books, wire.Cut{Member: m.id, Book: c.credible(m)})
		}
	}
	return books
}

// A book that its own member has kept may say anything. What the next authority takes over must not leave it stuck.
const (
	mostEntries = 1 << 40
	// claimsInFlight is how many of a shooter's claims can have been answered before they reach this member. One
	// that has had none of them, as after joining, cannot tell at all.
	claimsInFlight = maxWitnessed
)

func (c *Combat) credible(m *member) ledger.Book {
	b, full := m.book.Clone(), c.fullVitals()
	if b.Entries = min(b.Entries, mostEntries); m.lastBreak.Number > 0 {
		b.Life = min(b.Life, m.lastBreak.Life)
	}
	b.Health, b.Armour = min(b.Health, full.Health), min(b.Armour, full.Armour)
	for i := range b.Credits {
		if shooter := c.member(b.Credits[i].Shooter); shooter != nil && shooter.LastClaim() > 0 {
			b.Credits[i].Answered = min(b.Credits[i].Answered, shooter.LastClaim()+claimsInFlight)
		}
	}
	return b
}

// handOver begins a tenure. Every book goes back to the host's cut, whatever else has reached this member, and the new
// authority answers the claims that are open there with the verdicts that it reached as a witness. The room adopts no
// later epoch of a tenure without the one that has the cuts.
func (c *Combat) handOver(now clock.Micros, cuts []wire.Cut) {
	for m := range c.everyone {
		known, before := c.credible(m), m.account
		m.account = account{book: m.book, voided: known.Outdo(&m.voided), provisional: true}
		cut := wire.Cut{}
		for _, given := range cuts {
			if given.Member == m.id {
				cut = given
			}
		}
		c.replaceBook(now, m, &cut.Book)
		m.blows = before.blowsUpTo(m.book.Entries, c.terms.Tenure)
		c.env.Log(record.Record{
			Type: record.TypeHandover, At: now, Member: m.id, Cut: m.book.Entries, Tenure: c.terms.Tenure,
			Authority: c.terms.Authority(m.id),
		})
		m.reopen(now, c.self.id)
		m.fence.final = false // entries may follow it now
	}
	if c.ending.stage == finalSent {
		c.ending.stage = fenceSent
	}
	for m := range c.everyone {
		if c.keeps(m) {
			c.takeOver(now, m)
		}
	}
}

func (c *Combat) takeOver(now clock.Micros, m *member) {
	m.provisional, m.repaired, m.inherited = false, m.book.Entries, m.book.Clone()
	c.broadcast(c.bookMessage(m), Reliable)
	for i := range m.witnessed {
		if w := &m.witnessed[i]; !w.answered {
			if w.Outcome != claim.Refused && w.life > m.book.Life && w.life <= m.lastBreak.Life {
				c.enterSpawn(now, m, w.life)
			}
			c.enter(now, m, c.judged(m.id, &m.book, w.verdictIn(&m.book), w.piercing), false)
		}
	}
	if p := &m.lastBreak; p.Alive && p.Life > m.book.Life {
		c.enterSpawn(now, m, p.Life)
	}
}

func (c *Combat) bookMessage(m *member) wire.Message {
	return wire.Message{Kind: wire.KindBook, Member: m.id, Tenure: c.terms.Tenure, Book: m.book}
}

// takeBreak follows a spawn, a death or a teleport of any member, this one included. A life that its member ends while
// the book has it alive counts as a death, unless a round ended it; so a new life is no way out of a fight.
func (c *Combat) takeBreak(now clock.Micros, m *member, terms *claim.Terms, p *claim.Pose) {
	last, lastRound := m.lastBreak, m.breakRound
	if m != c.self && !m.admitBreak(p) {
		c.env.Stray()
		return
	}
	link := c.env.Link(m.id)
	trespass, forbidden := m.Break(terms, p, &link)
	m.lastBreak, m.breakRound, m.aheadSince = *p, max(lastRound, terms.Round), 0
	if forbidden && m != c.self {
		c.doubtMovement(now, m, trespass)
	}
	if !c.keeps(m) {
		return
	}
	ended := last.Alive && (!p.Alive || p.Life > last.Life) && m.breakRound == lastRound
	if ended && m != c.self && m.book.Life == last.Life && m.book.Health > 0 {
		e := c.next(m, claim.EntryAdjust)
		e.Health, e.Died, e.Cause = 0, true, "gave up its life"
		c.enter(now, m, e, false)
	}
	if p.Alive && p.Life > m.book.Life {
		c.enterSpawn(now, m, p.Life)
	}
}

func (c *Combat) enterSpawn(now clock.Micros, m *member, life uint32) {
	e := c.next(m, claim.EntrySpawn)
	e.Life, e.Vitals = life, c.fullVitals()
	c.enter(now, m, e, false)
}

func (c *Combat) fullVitals() claim.Vitals {
	return claim.Vitals{Health: claim.Points(c.terms.Rules.Health), Armour: claim.Points(c.terms.Rules.Armour)}
}

// enterAdjust applies a change that a living member has made to itself. Vitals stop at those of a spawn.
func (c *Combat) enterAdjust(now clock.Micros, m *member, change claim.Vitals, cause string) {
	if e, full := c.next(m, claim.EntryAdjust), c.fullVitals(); e.Health > 0 {
		e.Health = claim.Points(min(max(0, e.Health+change.Health), max(e.Health, full.Health)))
		e.Armour = claim.Points(min(max(0, e.Armour+change.Armour), max(e.Armour, full.Armour)))
		e.Died, e.Cause = e.Health == 0, cause
		c.enter(now, m, e, false)
	}
}
