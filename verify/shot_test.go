package verify

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

const bow = "weapons.bow={damage=1, interval='1ms', min_power=0.5, max_power=2.5, charge='2s'}"

func remember(s *Shooter, p pull) {
	*s.slotFor(p.number) = KnownShot{Shot: claim.Shot{Number: p.number, Time: p.time}, slowness: p.slowness}
	s.newestShot = p.number
}

func TestPowerRisesFromTheLastShot(t *testing.T) {
	r := rulesWith(t, bow)
	var s Shooter
	remember(&s, pull{number: 1, time: 10 * clock.Second})
	// It gains 1 a second, from 40 ms before the shot.
	for after, want := range map[clock.Micros]float64{0: 0.54, 460: 1, 1460: 2, 1960: 2.5, 9000: 2.5} {
		if got := s.Charged(r, r.Weapon("bow"), 2, (10_000+after)*clock.Millisecond); math.Abs(got-want) > 1e-9 {
			t.Errorf("after %d ms it is %v, want %v", after, got, want)
		}
	}
}

func TestReceiverAllowsTheShootersChargeWhateverIsLost(t *testing.T) {
	r := rulesWith(t, bow)
	w := r.Weapon("bow")
	rapid.Check(t, func(t *rapid.T) {
		var (
			own, receiver Shooter
			last          pull
		)
		for n := range uint64(40) {
			gap := clock.Micros(rapid.IntRange(0, 900).Draw(t, "gap")) * clock.Millisecond
			shot := pull{number: n + 1, time: last.time + gap}
			shot.slowness = clock.Micros(rapid.IntRange(0, 3).Draw(t, "slowness")) * 100 * clock.Millisecond
			has, allowed := own.Charged(r, w, shot.number, shot.time), receiver.Charged(r, w, shot.number, shot.time)
			if has > allowed {
				t.Fatalf("shot %d has %v, and the receiver allows %v", shot.number, has, allowed)
			}
			if most := 0.5 + (gap + timerWobble + last.slowness).Seconds(); has > most+1e-9 {
				t.Fatalf("shot %d has %v after %v", shot.number, has, gap)
			}
			remember(&own, shot)
			last = shot
			if rapid.Bool().Draw(t, "arrives") {
				shot.slowness += clock.Micros(rapid.IntRange(0, 1).Draw(t, "lost poses")) * 50 * clock.Millisecond
				remember(&receiver, shot)
			}
		}
	})
}
