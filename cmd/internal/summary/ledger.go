package summary

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// books is the ledger as the logged entries give it. It is folded apart from the Engine's, and so checks it.
type books struct {
	remaining []claim.Member // at the end of play, longest-standing first
	verdicts  map[question][]*entry
	tallies   map[claim.Key]claim.Tally
	lines     map[line]*entry
	disputed  int // entries that count, and differ from log to log
}

// line is a place in a book.
type line struct {
	target claim.MemberID
	number uint64
}

func (b *books) remains(id claim.MemberID) bool {
	return slices.ContainsFunc(b.remaining, func(m claim.Member) bool { return m.ID == id })
}

func (e *evidence) fold() *books {
	b := &books{
		remaining: e.remaining(), verdicts: map[question][]*entry{}, tallies: map[claim.Key]claim.Tally{},
		lines: map[line]*entry{},
	}
	// In a partition each side cuts the other. The cuts that count are those of the side that stayed.
	cuts := map[claim.MemberID]cut{}
	for _, c := range e.cuts {
		if _, known := cuts[c.member]; !b.remains(c.member) && (!known || b.remains(c.witness)) {
			cuts[c.member] = c
		}
	}
	tenures := e.tenures(b)
	for _, en := range e.entries {
		c, left := cuts[en.Target]
		authority, counts := tenures.authority(&en.Entry)
		if left && en.Number > c.number {
			authority = c.host
		}
		if counts && en.Authority == authority {
			b.add(en, e.keys[en.Verdict.Shooter], e.keys[en.Target])
		}
	}
	for _, entries := range b.verdicts {
		slices.SortFunc(entries, func(x, y *entry) int { return int(x.Number) - int(y.Number) })
	}
	return b
}

func (b *books) add(en *entry, shooter, target claim.Key) {
	b.lines[line{en.Target, en.Number}] = en
	var deaths uint64
	if en.Died {
		deaths = 1
	}
	if en.disputed {
		b.disputed++
	}
	b.tallies[target] = b.tallies[target].Add(claim.Tally{Deaths: deaths, Taken: en.Verdict.Damage})
	if en.Kind == claim.EntryVerdict {
		b.tallies[shooter] = b.tallies[shooter].Add(claim.Tally{Kills: deaths, Dealt: en.Verdict.Damage})
		q := questionOf(&en.Verdict, en.Target)
		b.verdicts[q] = append(b.verdicts[q], en)
	}
}

// remaining returns the members of the latest epoch that anyone settled in or, if nobody did, played in.
func (e *evidence) remaining() []claim.Member {
	var best *log
	for _, l := range e.logs {
		switch {
		case l.final == nil:
		case best == nil, l.settled != nil && best.settled == nil:
			best = l
		case (l.settled == nil) == (best.settled == nil) && l.final.Epoch.Number > best.final.Epoch.Number:
			best = l
		}
	}
	if best == nil {
		return nil
	}
	return best.final.Members
}

// compareLedgers returns the first way in which a remaining member's settled ledger differs from the entries. Ledgers
// that all equal the entries equal each other.
func (e *evidence) compareLedgers(b *books) error {
	if len(b.remaining) == 0 {
		return errors.New("nobody entered the room")
	}
	var first *log
	for _, m := range b.remaining {
		l := e.writers[m.ID]
		if m.Name == e.cheat {
			continue
		}
		if l == nil || l.settled == nil {
			return fmt.Errorf("%q logged no settled ledger", m.Name)
		}
		if first == nil {
			first = l
		}
		if e.keepsOwnBook(b) {
			if !slices.EqualFunc(l.settled, first.settled, func(x, y claim.Score) bool { return x.Tally == y.Tally }) {
				return fmt.Errorf("the ledgers of %q and %q differ", first.Name, m.Name)
			}
		} else if err := e.checkLedger(b, l.settled); err != nil {
			return fmt.Errorf("the ledger of %q %w", m.Name, err)
		}
	}
	if b.disputed > 0 {
		return fmt.Errorf("entries that differ from log to log: %d", b.disputed)
	}
	return nil
}

// keepsOwnBook reports whether a modified client is its own authority. It may leave holes in its book, and then the
// others' ledgers can only be held against each other.
func (e *evidence) keepsOwnBook(b *books) bool {
	return slices.ContainsFunc(b.remaining, func(m claim.Member) bool {
		l := e.writers[m.ID]
		return m.Name == e.cheat && l != nil && l.final.Referee() == 0
	})
}

func (e *evidence) checkLedger(b *books, scores []claim.Score) error {
	for _, m := range b.remaining {
		if !slices.ContainsFunc(scores, func(s claim.Score) bool { return s.Member == m.ID && !s.Left }) {
			return fmt.Errorf("lacks %q", m.Name)
		}
	}
	for _, s := range scores {
		if want := b.tallies[s.Key]; s.Tally != want {
			return fmt.Errorf("gives %q %+v, and the entries give %+v", s.Name, s.Tally, want)
		}
		if !b.remains(s.Member) {
			continue
		}
		// Members settle at slightly different moments, and the dead go on respawning. So a ledger may be short of
		// another by a spawn, and its health is held against the entry that it had reached. It can lack no damage, or
		// the tallies would differ.
		var want claim.Entry
		if last := b.lines[line{s.Member, s.Entries}]; last != nil {
			want = last.Entry
		}
		if s.Entries != want.Number || s.Life != want.Life || s.Vitals != want.Vitals {
			return fmt.Errorf("gives %q life %d and %+v after entry %d, which the logged entries do not",
				s.Name, s.Life, s.Vitals, s.Entries)
		}
	}
	return nil
}
