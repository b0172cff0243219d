package summary

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
)

// books is the ledger as the logged entries give it. It is folded apart from the Engine's, and so checks it.
type books struct {
	tallies  map[scorer]claim.Tally
	lines    map[line]*claim.Entry
	disputed int // entries that count, and differ from log to log
}

// scorer is what has a line in the ledger: a daemon, over all its incarnations, or else an added body.
type scorer struct {
	key  claim.Key
	body recorded.BodyID
}

func (m match) scorerOf(body recorded.BodyID) scorer {
	if member := m.Member(claim.MemberID(body)); member != nil {
		return scorer{key: member.Key}
	}
	return scorer{body: body}
}

// line is a place in a book.
type line struct {
	body   recorded.BodyID
	number uint64
}

func (m match) books() *books {
	b := &books{tallies: map[scorer]claim.Tally{}, lines: map[line]*claim.Entry{}}
	for _, e := range recorded.Where(m.Entries, (*recorded.Entry).Counts) {
		if b.lines[line{e.Body, e.Number}] != nil || len(e.Dissent()) > 0 {
			b.disputed++
		}
		b.lines[line{e.Body, e.Number}] = e.Entry
		var deaths uint64
		if e.Died {
			deaths = 1
		}
		target, shooter := m.scorerOf(e.Body), m.scorerOf(recorded.BodyID(e.Verdict.Shooter))
		b.tallies[target] = b.tallies[target].Add(claim.Tally{Deaths: deaths, Taken: e.Verdict.Harm()})
		if by := recorded.BodyID(e.Verdict.Shooter); by != 0 && by != e.Body {
			b.tallies[shooter] = b.tallies[shooter].Add(claim.Tally{Kills: deaths, Dealt: e.Verdict.Harm()})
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
		} else if err := cmp.Or(m.checkLedger(b, l.Settled), m.checkBodies(b, l.Bodies)); err != nil {
			return fmt.Errorf("the ledger of %q %w", member.Name, err)
		}
		if err := cmp.Or(m.compareBodies(first, l), m.compareBodies(l, first)); err != nil {
			return err
		}
	}
	if b.disputed > 0 {
		return fmt.Errorf("entries that differ from log to log: %d", b.disputed)
	}
	return nil
}

// keepsOwnBook reports whether a modified client is its own keeper to the end. It may leave holes in its book, and
// then the others' ledgers can only be held against each other.
func (m match) keepsOwnBook() bool {
	return slices.ContainsFunc(m.Remaining, func(member claim.Member) bool {
		l := m.Log(member.ID)
		return member.Name == m.cheat && l != nil && l.Final.Authority(member.ID) == member.ID
	})
}

func (m match) checkLedger(b *books, scores []claim.Score) error {
	for _, member := range m.Remaining {
		if !slices.ContainsFunc(scores, func(s claim.Score) bool { return s.Member == member.ID && !s.Left }) {
			return fmt.Errorf("lacks %q", member.Name)
		}
	}
	for _, s := range scores {
		if want := b.tallies[scorer{key: s.Key}]; s.Tally != want {
			return fmt.Errorf("gives %q %+v, and the entries give %+v", s.Name, s.Tally, want)
		}
		if !m.Remains(s.Member) {
			continue
		}
		if err := b.checkVitals(s.Name, line{recorded.BodyID(s.Member), s.Entries}, s.Life, s.Vitals); err != nil {
			return err
		}
	}
	return nil
}

func (m match) checkBodies(b *books, scores []claim.BodyScore) error {
	for _, s := range scores {
		id := recorded.BodyID(s.ID)
		name := m.BodyName(id, nil)
		if want := b.tallies[scorer{body: id}]; s.Tally != want {
			return fmt.Errorf("gives %q %+v, and the entries give %+v", name, s.Tally, want)
		}
		if err := b.checkVitals(name, line{id, s.Entries}, s.Life, s.Vitals); err != nil {
			return err
		}
	}
	return nil
}

// checkVitals holds a body's health against the entry that a ledger had reached. Members settle at slightly different
// moments, and the dead go on respawning, so one ledger may be short of another by a spawn. It can lack no damage, or
// the tallies would differ.
func (b *books) checkVitals(name string, reached line, life uint32, vitals claim.Vitals) error {
	want := cmp.Or(b.lines[reached], &claim.Entry{})
	if reached.number != want.Number || life != want.Life || vitals != want.Vitals {
		return fmt.Errorf("gives %q life %d and %+v after entry %d, which the logged entries do not",
			name, life, vitals, reached.number)
	}
	return nil
}

// compareBodies looks for each added body of one ledger in another. It may be missing if it came or went between the
// two members' settling, and a body that has only just come has no score.
func (m match) compareBodies(from, in *recorded.Log) error {
	for _, s := range from.Bodies {
		id := recorded.BodyID(s.ID)
		other := recorded.First(in.Bodies, func(o claim.BodyScore) bool { return o.ID == s.ID })
		switch body := m.Body(id); {
		case other.Tally == s.Tally:
		case other.ID != 0:
			return fmt.Errorf("the ledgers of %q and %q differ on %q", from.Name, in.Name, m.BodyName(id, nil))
		case body == nil || !body.RemovedAt(in.Self):
			return fmt.Errorf("the ledger of %q lacks %q", in.Name, m.BodyName(id, nil))
		}
	}
	return nil
}
