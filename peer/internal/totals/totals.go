// Package totals folds the entries of a book into its running totals.
//
// Only a book's keeper writes to it, numbering the entries. Everyone folds them in that order, so two members that have
// reached the same number hold the same totals.
package totals

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// MaxCredits is how many shooters a book remembers. It exceeds the present and former members and bodies that a room keeps.
const MaxCredits = 1024

// Sum is the totals of the entries about one body.
type Sum struct {
	Entries uint64 // number of the last one folded
	Life    uint32
	claim.Vitals
	Deaths  uint64
	Taken   float64
	Credits Credits
}

// Spoils is what has been done to all the bodies that one member has added. It outlasts their books.
type Spoils struct {
	Entries uint64 // counts those that have added to it
	Credits Credits
}

// Fold applies the next entry of one of those books.
func (s *Spoils) Fold(e *claim.Entry) {
	if e.Verdict.Shooter != 0 {
		s.Entries++
		s.Credits.Add(creditOf(e))
	}
}

// Clone returns a copy that shares nothing.
func (s *Spoils) Clone() Spoils { return Spoils{s.Entries, slices.Clone(s.Credits)} }

// Credit is what one shooter has done.
type Credit struct {
	Shooter  claim.MemberID
	Answered uint64 // its last claim with a verdict; claims are answered in order
	Kills    uint64
	Damage   float64
}

// Fold applies the next entry.
func (b *Sum) Fold(e *claim.Entry) {
	b.Entries = e.Number
	b.Life = e.Life
	b.Vitals = e.Vitals
	if e.Died {
		b.Deaths++
	}
	if e.Verdict.Shooter != 0 {
		b.Credits.Add(creditOf(e))
	}
	b.Taken = claim.Points(b.Taken + e.Verdict.Harm())
}

// Unfold takes back the last entry, given the one before it.
func (b *Sum) Unfold(e, before *claim.Entry) {
	b.Entries = before.Number
	b.Life = before.Life
	b.Vitals = before.Vitals
	if e.Died {
		b.Deaths--
	}
	b.Credits.Retract(e)
	b.Taken = claim.Points(max(0, b.Taken-e.Verdict.Harm()))
}

// Retract takes back what an entry has added.
func (cs Credits) Retract(e *claim.Entry) {
	i, less := cs.find(e.Verdict.Shooter), creditOf(e)
	if i < 0 {
		return
	}
	if less.Answered > 0 {
		cs[i].Answered = min(cs[i].Answered, less.Answered-1)
	}
	cs[i].Kills -= min(cs[i].Kills, less.Kills)
	cs[i].Damage = claim.Points(max(0, cs[i].Damage-less.Damage))
}

// creditOf gives a body nothing for what it does to itself.
func creditOf(e *claim.Entry) Credit {
	credit := Credit{Shooter: e.Verdict.Shooter, Answered: e.Verdict.Claim}
	if credit.Shooter == e.Target {
		return credit
	}
	credit.Damage = e.Verdict.Harm()
	if e.Died {
		credit.Kills = 1
	}
	return credit
}

// Credits has one Credit for each shooter. The one added to longest ago is first.
type Credits []Credit

// Add adds to a shooter's credit.
func (cs *Credits) Add(more Credit) {
	if i := cs.find(more.Shooter); i >= 0 {
		had := (*cs)[i]
		more.Answered = max(more.Answered, had.Answered)
		more.Kills += had.Kills
		more.Damage = claim.Points(more.Damage + had.Damage)
		*cs = slices.Delete(*cs, i, i+1)
	} else if len(*cs) == MaxCredits {
		*cs = slices.Delete(*cs, 0, 1)
	}
	*cs = append(*cs, more)
}

// Forget drops a shooter's credit.
func (cs *Credits) Forget(shooter claim.MemberID) {
	if i := cs.find(shooter); i >= 0 {
		*cs = slices.Delete(*cs, i, i+1)
	}
}

// Has reports whether a shooter has a credit.
func (cs Credits) Has(shooter claim.MemberID) bool { return cs.find(shooter) >= 0 }

// Tally returns a shooter's kills and damage.
func (cs Credits) Tally(shooter claim.MemberID) claim.Tally {
	if i := cs.find(shooter); i >= 0 {
		return claim.Tally{Kills: cs[i].Kills, Dealt: cs[i].Damage}
	}
	return claim.Tally{}
}

func (cs Credits) find(shooter claim.MemberID) int {
	for i := len(cs) - 1; i >= 0; i-- {
		if cs[i].Shooter == shooter {
			return i
		}
	}
	return -1
}

// Next returns the entry that follows if nothing changes.
func (b *Sum) Next(kind claim.EntryKind, target, authority claim.MemberID) claim.Entry {
	return claim.Entry{
		Target: target, Number: b.Entries + 1, Authority: authority, Kind: kind, Life: b.Life, Vitals: b.Vitals,
	}
}

// Answered reports whether a claim has its verdict in the book.
func (b *Sum) Answered(shooter claim.MemberID, number uint64) bool {
	i := b.Credits.find(shooter)
	return i >= 0 && number <= b.Credits[i].Answered
}

// Tally returns what the book adds to a body's totals. about is the body that the book is about.
func (b *Sum) Tally(about, body claim.MemberID) claim.Tally {
	tally := b.Credits.Tally(body)
	if body == about {
		tally.Deaths, tally.Taken = b.Deaths, b.Taken
	}
	return tally
}

// Clone returns a copy that shares nothing.
func (b *Sum) Clone() Sum {
	c := *b
	c.Credits = slices.Clone(b.Credits)
	return c
}

// Outdo returns a copy that also counts as answered whatever an earlier version of the book did.
func (b *Sum) Outdo(earlier *Sum) Sum {
	c := b.Clone()
	for _, credit := range earlier.Credits {
		if i := c.Credits.find(credit.Shooter); i >= 0 {
			c.Credits[i].Answered = max(c.Credits[i].Answered, credit.Answered)
		} else if len(c.Credits) < MaxCredits {
			c.Credits = append(c.Credits, credit)
		}
	}
	return c
}
