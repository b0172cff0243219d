package shooter

import (
	"errors"
	"maps"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/docket"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	ms            = clock.Millisecond
	rifle, rocket = 3, 5
)

// facing returns member 1's shooter at 1.2 s, with member 2 standing 10 m ahead. Their clocks agree.
func facing(t *testing.T) (s *Shooter, now clock.Micros) {
	t.Helper()
	room := rostertest.New(t, 1)
	tracks := track.New(room, false)
	tracks.Adopt()
	books := ledger.New(room, tracks)
	claims := docket.New(room, tracks, books, wire.NewCodec())
	for _, m := range room.Others {
		claims.Add(books.Add(tracks.Add(m)))
	}
	s = New(room, tracks, books, claims)
	tracks.ReceiveBreak(0, tracks.Body(2), room.Terms, rostertest.Standing(1, geom.Vec{Z: -1000}))
	for n := uint64(2); n <= 21; n++ {
		now = hear(s, n)
		if err := s.track.Own.Pose(now, claim.Pose{}); err != nil {
			t.Fatal(err)
		}
	}
	return s, now
}

// hear has one of member 2's poses arrive, and returns the time.
func hear(s *Shooter, number uint64) clock.Micros {
	p := rostertest.Standing(number, geom.Vec{Z: -1000})
	s.track.ReceivePose(p.Time, s.track.Body(2), p)
	return p.Time
}

func fire(t *testing.T, s *Shooter, now clock.Micros, slot uint8) []claim.Hit {
	t.Helper()
	view := s.View(now, s.track.Own, nil)
	attack, err := s.Fire(now, s.track.Own, &claim.Shot{Slot: slot}, Given{At: &geom.Vec{Y: 120, Z: -1000}})
	if err != nil {
		t.Fatal(err)
	}
	return s.Judge(now, s.track.Own, attack, view, nil)
}

func TestAHitIsShownAndClaimedUrgentlyOfItsKeeper(t *testing.T) {
	s, now := facing(t)
	if hits := fire(t, s, now, rifle); len(hits) != 1 || hits[0].Damage != 14 || hits[0].Time != now-50*ms {
		t.Fatalf("the hits are %+v", hits)
	}
	got := map[claim.MemberID]outbox.Delivery{}
	for _, send := range s.room.Out.Sends {
		if s.room.Out.Messages[send.Message].Kind == wire.KindClaim {
			got[send.To] = send.How
		}
	}
	if want := map[claim.MemberID]outbox.Delivery{2: outbox.Urgent, 3: outbox.Reliable, 4: outbox.Reliable}; !maps.Equal(got, want) {
		t.Errorf("the claim went as %v", got)
	}
}

func TestAShotThatIsTooSoonIsNotAnnounced(t *testing.T) {
	s, now := facing(t)
	fire(t, s, now, rifle)
	_, err := s.Fire(now+10*ms, s.track.Own, &claim.Shot{Slot: rifle}, Given{})
	if !errors.Is(err, claim.ErrTooSoon) || len(rostertest.Sent(s.room.Out, 2, wire.KindShot)) != 1 {
		t.Errorf("the error is %v", err)
	}
}

func TestABodyWhosePosesHaveStoppedIsPassedThrough(t *testing.T) {
	s, now := facing(t)
	now += 600 * ms
	if err := s.track.Own.Pose(now, claim.Pose{}); err != nil {
		t.Fatal(err)
	}
	if hits := fire(t, s, now, rifle); len(hits) > 0 || s.View(now, s.track.Own, nil)[0].Damageable {
		t.Errorf("the hits are %+v", hits)
	}
}

func TestARocketFliesOnWithoutFrames(t *testing.T) {
	s, now := facing(t)
	fire(t, s, now, rocket)
	for n := uint64(22); n < 80; n++ {
		s.Advance(hear(s, n))
	}
	hits := rostertest.Told(s.room.Out, outbox.Hit)
	if len(hits) != 1 || hits[0].Hit.Damage != 45 || len(rostertest.Told(s.room.Out, outbox.Burst)) != 1 || s.Plays(2) {
		t.Errorf("the hits are %+v", hits)
	}
}
