package ledger

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

func open(t *testing.T, self claim.MemberID) *Ledger {
	t.Helper()
	room := rostertest.New(t, self)
	l := New(room, track.New(room, false))
	for _, m := range room.Others {
		l.Add(l.track.Add(m))
	}
	return l
}

// entry is one that member 2 writes about itself.
func entry(number uint64, health float64) *claim.Entry {
	return &claim.Entry{
		Target: 2, Authority: 2, Number: number, Kind: claim.EntryVerdict, Life: 1, Vitals: claim.Vitals{Health: health},
		Verdict: claim.Verdict{Shooter: 3, Claim: number, Damage: 10},
	}
}

// spawned returns the book of member 2, alive with 100 health and no entries yet.
func spawned(l *Ledger) *Book {
	b := l.Book(2)
	b.Totals.Life, b.Totals.Health = 1, 100
	return b
}

func TestAnEntryAheadOfItsTurnIsFoldedOnceTheGapIsFilled(t *testing.T) {
	l := open(t, 1)
	b := l.Book(2)
	l.Take(0, b, entry(2, 80))
	if b.Totals.Entries != 0 || b.Lacks(entry(2, 80)) {
		t.Errorf("the totals are %+v", b.Totals)
	}
	l.Take(0, b, entry(1, 90))
	if b.Totals.Entries != 2 || b.Totals.Health != 80 || b.Totals.Taken != 20 {
		t.Errorf("the totals are %+v", b.Totals)
	}
}

func TestAnEntryThatKeepsTooMuchHealthIsDoubted(t *testing.T) {
	l := open(t, 1)
	b := spawned(l)
	l.Take(0, b, entry(1, 90))
	l.Take(0, b, entry(2, 90))
	doubts := rostertest.Logged(l.room.Out, record.TypeDoubt)
	if len(doubts) != 1 || doubts[0].Doubt.Measured != 90 || doubts[0].Doubt.Limit != 80 {
		t.Errorf("the doubts are %+v", doubts)
	}
}

func TestOnlyTheKeeperOfThePresentTenureIsHeard(t *testing.T) {
	l := open(t, 1)
	owner, referee := l.room.Member(2), l.room.Member(4)
	if l.Sent(owner, 2, 0) == nil || l.Sent(referee, 2, 0) != nil {
		t.Error("without a referee, the owner is not the keeper")
	}
	rostertest.Appoint(0, l.room)
	if l.Sent(referee, 2, 2) == nil || l.Sent(owner, 2, 2) != nil || l.Sent(owner, 2, 0) != nil {
		t.Error("with a referee, the owner is still heard")
	}
}

func TestACutVoidsLaterEntriesAndTheNewKeeperWritesOn(t *testing.T) {
	l := open(t, 4)
	b := l.Book(2)
	l.Take(0, b, entry(1, 90))
	cuts := l.Cuts()
	l.Take(0, b, entry(2, 80))
	rostertest.Appoint(0, l.room)
	l.Cut(0, b, cuts)
	if b.Totals.Health != 90 || b.Totals.Answered(3, 2) || !b.Voided.Answered(3, 2) {
		t.Errorf("the totals are %+v, and the voided ones %+v", b.Totals, b.Voided)
	}
	l.TakeOver(b)
	l.Adjust(0, b, l.room.Terms, claim.Vitals{Health: -5}, "fall")
	sent, entries := rostertest.Sent(l.room.Out, 1, wire.KindBook), rostertest.Sent(l.room.Out, 1, wire.KindEntry)
	if len(sent) != 1 || sent[0].Book.Entries != 1 || len(entries) != 1 || entries[0].Entry.Number != 2 ||
		entries[0].Entry.Health != 85 {
		t.Errorf("it sent %d totals, and the entries %+v", len(sent), entries)
	}
}

func TestAnEntrySentOnceIsSentReliablyASecondLater(t *testing.T) {
	l := open(t, 1)
	e := l.Judged(l.Own().Body, &l.Own().Totals, claim.Verdict{Shooter: 2}, 0)
	l.Write(0, l.Own(), &e, outbox.Once)
	for now, want := range []int{1, 2, 2} {
		l.Repair(clock.Micros(now) * clock.Second)
		if got := len(rostertest.Sent(l.room.Out, 2, wire.KindEntry)); got != want {
			t.Errorf("%d copies after %d s", got, now)
		}
	}
}

func TestABookThatPassesToThisMemberWithoutACutIsNotSentAgain(t *testing.T) {
	l := open(t, 4)
	l.Book(2).Totals.Entries = 100
	rostertest.Appoint(0, l.room)
	if l.Flush(); len(l.room.Out.Sends) > 0 {
		t.Errorf("%d entries were sent", len(l.room.Out.Sends))
	}
}

func TestAnEntryThatOvertakesANewKeepersTotalsCountsOnceInTheSpoils(t *testing.T) {
	l := open(t, 1)
	owner := l.room.Member(2)
	body := &track.Body{ID: claim.FirstAdded + 1, Owner: owner}
	body.Kind = "grunt"
	b, e := l.Add(body), entry(1, 90)
	e.Target = body.ID.Field()
	l.Cut(0, l.Book(2), nil)
	l.Cut(0, b, nil)
	l.ReceiveTotals(0, owner, &wire.Message{Member: 2})
	l.Take(0, b, e)
	l.ReceiveTotals(0, owner, &wire.Message{Member: e.Target})
	if dealt := l.Earned()[3].Dealt; b.Totals.Taken != 10 || dealt != 10 {
		t.Errorf("%g was taken, and %g dealt", b.Totals.Taken, dealt)
	}
}
