package totals

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
)

func TestSpoilsAddUpTheVerdictsOfSeveralBooks(t *testing.T) {
	var s Spoils
	for _, e := range []claim.Entry{
		{Target: 100, Number: 1, Kind: claim.EntrySpawn},
		{Target: 100, Number: 2, Kind: claim.EntryVerdict, Died: true, Verdict: claim.Verdict{Shooter: 1, Claim: 5, Damage: 0.1}},
		{Target: 101, Number: 2, Kind: claim.EntryVerdict, Verdict: claim.Verdict{Shooter: 2, Claim: 1, Damage: 7}},
		{Target: 101, Number: 3, Kind: claim.EntryVerdict, Verdict: claim.Verdict{Shooter: 1, Claim: 4, Damage: 0.2}},
		{Target: 101, Number: 4, Kind: claim.EntryAdjust, Died: true},
	} {
		s.Fold(&e)
	}
	want := Credits{{Shooter: 2, Answered: 1, Damage: 7}, {Shooter: 1, Answered: 5, Kills: 1, Damage: 0.3}}
	clone := s.Clone()
	s.Credits.Forget(2)
	if clone.Entries != 3 || !slices.Equal(clone.Credits, want) || !slices.Equal(s.Credits, want[1:]) {
		t.Errorf("got %+v, and %+v with a shooter forgotten", clone, s)
	}
}

func TestHealingAndSelfDamageAreNotDealtAndANamedKillerHasTheKill(t *testing.T) {
	var (
		book   Sum
		spoils Spoils
	)
	for i, e := range []claim.Entry{
		{Kind: claim.EntryVerdict, Verdict: claim.Verdict{Shooter: 1, Claim: 3, Damage: 30}},
		{Kind: claim.EntryVerdict, Verdict: claim.Verdict{Shooter: 2, Claim: 1, Damage: 20, Heals: true}},
		{Kind: claim.EntryAdjust, Died: true, Verdict: claim.Verdict{Shooter: 1, Shot: 3}},
		{Kind: claim.EntrySpawn},
		{Kind: claim.EntryVerdict, Died: true, Verdict: claim.Verdict{Shooter: 100, Claim: 2, Damage: 45}},
	} {
		e.Target, e.Number = 100, uint64(i+1)
		book.Fold(&e)
		spoils.Fold(&e)
	}
	want := Credits{{Shooter: 2, Answered: 1}, {Shooter: 1, Answered: 3, Kills: 1, Damage: 30}, {Shooter: 100, Answered: 2}}
	if !slices.Equal(book.Credits, want) || book.Taken != 75 || book.Deaths != 2 {
		t.Errorf("the book is %+v", book)
	}
	if !slices.Equal(spoils.Credits, want) || spoils.Entries != 4 {
		t.Errorf("the spoils are %+v", spoils)
	}
}

func TestTheCreditAddedToLongestAgoMakesWay(t *testing.T) {
	var credits Credits
	for shooter := range claim.MemberID(MaxCredits) {
		credits.Add(Credit{Shooter: shooter + 1, Kills: 1})
	}
	credits.Add(Credit{Shooter: 1, Kills: 1})
	credits.Add(Credit{Shooter: MaxCredits + 1, Kills: 1})
	if first, second := credits.Tally(1), credits.Tally(2); len(credits) != MaxCredits || first.Kills != 2 || second.Kills != 0 {
		t.Errorf("%d credits; the first shooter has %+v, and the second %+v", len(credits), first, second)
	}
}
