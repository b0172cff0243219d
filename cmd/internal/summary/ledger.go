package summary

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
)

// books is the ledger as the logged entries give it. It is folded apart from the Engine's, and so checks it.
type books struct {
	tallies  map[claim.Key]claim.Tally
	lines    map[line]*claim.Entry
	disputed int // entries that count, and differ from log to log
}

// line is a place in a book.
type line struct {
	body   recorded.BodyID
	number uint64
}

func (m match) books() *books {
	b := &books{tallies: map[claim.Key]claim.Tally{}, lines: map[line]*claim.Entry{}}
	for _, e := range recorded.Where(m.Entries, (*recorded.Entry).Counts) {
		if b.lines[line{e.Body, e.Number}] != nil || len(e.Dissent()) > 0 {
			b.disputed++
		}
		b.lines[line{e.Body, e.Number}] = e.Entry
		var deaths uint64
		if e.Died {
			deaths = 1
		}
		target, shooter := m.keyOf(e.Body), m.keyOf(recorded.BodyID(e.Verdict.Shooter))
		b.tallies[target] = b.tallies[target].Add(claim.Tally{Deaths: deaths, Taken: e.Verdict.Damage})
		if e.Kind == claim.EntryVerdict {
			b.tallies[shooter] = b.tallies[shooter].Add(claim.Tally{Kills: deaths, Dealt: e.Verdict.Damage})
		}
	}
	return b
}

// compareLedgers returns the first way in which a remaining member's settled ledger differs from the entries. Ledgers
// that all equal the entries equal each other.
func (m match) compareLedgers(b *books) error {
	if len(m.Remaining) == 0 {
		return errors.New("nobody entered the room")
	}
	var first *recorded.Log
	for _, member := range m.Remaining {
		l := m.Log(member.ID)
		if member.Name == m.cheat {
			continue
		}
		if l == nil || l.Settled == nil {
			return fmt.Errorf("%q logged no settled ledger", member.Name)
		}
		if first == nil {
			first = l
		}
		if m.keepsOwnBook() {
			if !slices.EqualFunc(l.Settled, first.Settled, func(x, y claim.Score) bool { return x.Tally == y.Tally }) {
				return fmt.Errorf("the ledgers of %q and %q differ", first.Name, member.Name)
			}
		} else if err := m.checkLedger(b, l.Settled); err != nil {
			return fmt.Errorf("the ledger of %q %w", member.Name, err)
		}
	}
	if b.disputed > 0 {
		return fmt.Errorf("entries that differ from log to log: %d", b.disputed)
	}
	return nil
}

// keepsOwnBook reports whether a modified client is its own keeper. It may leave holes in its book, and then the
// others' ledgers can only be held against each other.
func (m match) keepsOwnBook() bool {
	return slices.ContainsFunc(m.Remaining, func(member claim.Member) bool {
		l := m.Log(member.ID)
		return member.Name == m.cheat && l != nil && l.Final.Referee() == 0
	})
}

func (m match) checkLedger(b *books, scores []claim.Score) error {
	for _, member := range m.Remaining {
		if !slices.ContainsFunc(scores, func(s claim.Score) bool { return s.Member == member.ID && !s.Left }) {
			return fmt.Errorf("lacks %q", member.Name)
		}
	}
	for _, s := range scores {
		if want := b.tallies[s.Key]; s.Tally != want {
			return fmt.Errorf("gives %q %+v, and the entries give %+v", s.Name, s.Tally, want)
		}
		if !m.Remains(s.Member) {
			continue
		}
		// Members settle at slightly different moments, and the dead go on respawning. So a ledger may be short of
		// another by a spawn, and its health is held against the entry that it had reached. It can lack no damage, or
		// the tallies would differ.
		var want claim.Entry
		if last := b.lines[line{recorded.BodyID(s.Member), s.Entries}]; last != nil {
			want = *last
		}
		if s.Entries != want.Number || s.Life != want.Life || s.Vitals != want.Vitals {
			return fmt.Errorf("gives %q life %d and %+v after entry %d, which the logged entries do not",
				s.Name, s.Life, s.Vitals, s.Entries)
		}
	}
	return nil
}
