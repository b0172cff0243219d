package classic

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster/rostertest"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
)

const ms = clock.Millisecond

// shotAt returns member 1's judge, just after member 2 has fired straight at its body from a slot.
func shotAt(t *testing.T, slot uint8, settings ...string) (*Judge, *track.Body, *verify.KnownShot) {
	t.Helper()
	room := rostertest.New(t, 1, settings...)
	tracks := track.New(room, false)
	books := ledger.New(room, tracks)
	shooter := books.Add(tracks.Add(room.Member(2))).Body
	if err := tracks.Own.Pose(500*ms, claim.Pose{Body: claim.Body{Position: geom.Vec{Z: -1000}}}); err != nil {
		t.Fatal(err)
	}
	books.FollowSpawn(500*ms, books.Own())
	tracks.ReceiveBreak(0, shooter, room.Terms, rostertest.Standing(1, geom.Vec{}))
	shot, _ := shooter.Shot(&claim.Shot{
		Shooter: 2, Number: 1, Time: 1001 * ms, Epoch: room.Terms.Epoch, Life: 1, Slot: slot,
		Origin: geom.Vec{Y: 170}, Direction: geom.Vec{Y: -50, Z: -1000}.Unit(),
	}, room.Terms, &verify.Link{ClockLimit: clock.Never})
	return New(room, tracks, books), shooter, shot
}

func TestAShotIsJudgedOnceAndOnlyInAModeWithAJudge(t *testing.T) {
	for mode, want := range map[string]float64{"lead": 14, "victim": 14, "shadow": 14, "shooter": 0} {
		j, shooter, shot := shotAt(t, 3, "mode="+mode)
		for _, once := range []bool{false, true, true} {
			j.Shot(clock.Second, clock.Second, shooter, shot, once)
		}
		if taken := j.ledger.Own().Totals.Taken; taken != want {
			t.Errorf("%s mode: %v damage", mode, taken)
		}
	}
}

func TestARocketIsPlayedOutUntilItHits(t *testing.T) {
	j, shooter, shot := shotAt(t, 5, "mode=victim")
	j.Shot(clock.Second, clock.Second, shooter, shot, true)
	now := clock.Second
	for ; j.Plays(2) && now < 5*clock.Second; now += 10 * ms {
		j.Advance(now)
	}
	if taken := j.ledger.Own().Totals.Taken; taken != 45 || now < 1300*ms || now > 1450*ms {
		t.Errorf("%v damage by %v", taken, now)
	}
}
