package tune

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestAGamesDamageIsComparedAtAboutTheSameDistance(t *testing.T) {
	room, a, b, _ := script.Armoury(t, "mode=shadow")
	report := func(f peer.Fire, damage float64) {
		room.Must(a.Report(peer.Report{Shot: a.Use(b, f), Target: b.ID.Field(), Damage: damage}))
		room.Run(clock.Second)
	}
	// At 970 the rifle does 1.5 × 40 × 0.75 = 45, and a metre changes that by 3. Without its power it would do 30.
	for _, damage := range []float64{45, 44.1, 42, 48, 41, 49, 30, 60} {
		report(peer.Fire{Slot: script.Rifle, Power: new(1.5)}, damage)
	}
	report(peer.Fire{Slot: script.Mender}, 0)
	result := matchLogs(room.Finish()).tune(t)
	c := &result.Comparison
	if c.Hits != 8 || c.Agreed != 4 || c.Near != 3 || c.count(GameDamage) != 4 || c.Healing != 1 || result.Honest != 9 ||
		!strings.Contains(result.Text(), "heal") {
		t.Error(result.Text())
	}
}

func TestTheTwoAnswersAgreeIfOnlyTheDistanceDiffers(t *testing.T) {
	room, a, b, _ := script.Armoury(t, "mode=shadow")
	for range 20 {
		a.Use(b, peer.Fire{Slot: script.Rifle})
		room.Run(clock.Second / 2)
	}
	logs := matchLogs(room.Finish())
	exact := logs.evidence().compare()
	shift := func(by float64) Comparison {
		for i := range logs[1] {
			if r := &logs[1][i]; r.Type == record.TypeRuling && r.As == record.Authority {
				r.Ruling.Damage += by
			}
		}
		return logs.evidence().compare()
	}
	// A metre is worth 2 of the rifle's damage.
	if near := shift(1.5); exact.Agreed != 20 || exact.Near != 0 || near.Agreed != exact.Agreed || near.Near != near.Agreed {
		t.Errorf("%+v, and then %+v", exact, near)
	}
	if far := shift(1.5); far.Agreed != 0 || far.count(RewindOff) != exact.Agreed {
		t.Errorf("%+v", far)
	}
}
