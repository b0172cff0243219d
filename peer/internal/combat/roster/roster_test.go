package roster_test

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

func TestABroadcastIsOneMessageAndUrgentOnlyForSome(t *testing.T) {
	room := rostertest.New(t, 1)
	room.Broadcast(&wire.Message{Kind: wire.KindFence}, outbox.Reliable, 3)
	want := []outbox.Send{{To: 2, How: outbox.Reliable}, {To: 3, How: outbox.Urgent}, {To: 4, How: outbox.Reliable}}
	if len(room.Out.Messages) != 1 || !slices.Equal(room.Out.Sends, want) {
		t.Errorf("%d messages, sent as %+v", len(room.Out.Messages), room.Out.Sends)
	}
}

func TestAnOldEpochLapsesASecondAfterItsShooterHadANewer(t *testing.T) {
	room := rostertest.New(t, 1)
	old, shooter := room.Terms, room.Member(2)
	rostertest.Appoint(0, room)
	shooter.Acknowledge(2, 5*clock.Second)
	for at, want := range map[clock.Micros]*claim.Terms{6 * clock.Second: old, 6*clock.Second + 1: nil} {
		if got := room.TermsOfShot(shooter, &claim.Shot{Epoch: old.Epoch, Time: at}); got != want {
			t.Errorf("a shot at %v has the terms %v", at, got)
		}
	}
	room.Expire(2)
	if room.TermsOrPresent(old.Epoch) != room.Terms {
		t.Error("the old terms are still kept")
	}
}

func TestAFlagNeedsTwoMembersAndComesOnce(t *testing.T) {
	room := rostertest.New(t, 1)
	for i, step := range []struct {
		by    claim.MemberID
		flags int
	}{{2, 0}, {3, 0}, {3, 0}, {4, 1}, {1, 1}} { // 2 is the suspect, and 3 speaks twice
		room.Hear(0, room.Member(step.by), claim.Suspicion{Member: 2, Flag: claim.FlagSpeed})
		if got := len(rostertest.Told(room.Out, outbox.Flag)); got != step.flags {
			t.Errorf("%d flags after step %d", got, i)
		}
	}
}

func TestAFloodersJunkIsNotAnsweredButItsTrickleIs(t *testing.T) {
	room := rostertest.New(t, 1)
	room.Mute(0, clock.Second, 2)
	m := room.Member(2)
	if m.TakeJunk(0) || !m.TakeTrickle(0) || !m.TakeJunk(clock.Second) {
		t.Error("the allowance does not follow the mute")
	}
}
