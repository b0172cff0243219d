// Package totals folds the entries of a book into its running totals.
//
// Only a book's keeper writes to it, numbering the entries. Everyone folds them in that order, so two members that have
// reached the same number hold the same totals.
package totals

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// MaxCredits is how many shooters a book remembers. It exceeds the present and former members that a room keeps.
const MaxCredits = 128

// Sum is the totals of the entries about one body.
type Sum struct {
	Entries uint64 // number of the last one folded
	Life    uint32
	claim.Vitals
	Deaths  uint64
	Taken   float64
	Credits []Credit // the one answered longest ago first
}

// Credit is what one shooter has done to a book's body.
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
	if e.Kind != claim.EntryVerdict {
		return
	}
	v := &e.Verdict
	credit := Credit{Shooter: v.Shooter}
	if i := b.find(v.Shooter); i >= 0 {
		credit = b.Credits[i]
		b.Credits = slices.Delete(b.Credits, i, i+1)
	} else if len(b.Credits) == MaxCredits {
		b.Credits = slices.Delete(b.Credits, 0, 1)
	}
	credit.Answered = max(credit.Answered, v.Claim)
	credit.Damage = claim.Points(credit.Damage + v.Damage)
	if e.Died {
		credit.Kills++
	}
	b.Credits = append(b.Credits, credit)
	b.Taken = claim.Points(b.Taken + v.Damage)
}

// Next returns the entry that follows if nothing changes.
func (b *Sum) Next(kind claim.EntryKind, target, authority claim.MemberID) claim.Entry {
	return claim.Entry{
		Target: target, Number: b.Entries + 1, Authority: authority, Kind: kind, Life: b.Life, Vitals: b.Vitals,
	}
}

// Answered reports whether a claim has its verdict in the book.
func (b *Sum) Answered(shooter claim.MemberID, number uint64) bool {
	i := b.find(shooter)
	return i >= 0 && number <= b.Credits[i].Answered
}

// Tally returns what the book adds to a member's totals. owner is the member that the book is about.
func (b *Sum) Tally(owner, member claim.MemberID) claim.Tally {
	if member == owner {
		return claim.Tally{Deaths: b.Deaths, Taken: b.Taken}
	}
	if i := b.find(member); i >= 0 {
		return claim.Tally{Kills: b.Credits[i].Kills, Dealt: b.Credits[i].Damage}
	}
	return claim.Tally{}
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
		if i := c.find(credit.Shooter); i >= 0 {
			c.Credits[i].Answered = max(c.Credits[i].Answered, credit.Answered)
		} else if len(c.Credits) < MaxCredits {
			c.Credits = append(c.Credits, credit)
		}
	}
	return c
}

func (b *Sum) find(shooter claim.MemberID) int {
	for i := range b.Credits {
		if b.Credits[i].Shooter == shooter {
			return i
		}
	}
	return -1
}
