package verify

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const bow = "weapons.bow={damage=1, interval='1ms', min_power=0.5, max_power=2.5, charge='2s'}"

func remember(s *Shooter, p pull) {
	*s.slotFor(p.number) = KnownShot{Shot: claim.Shot{Number: p.number, Time: p.time}, slowness: p.slowness}
	s.newestShot = p.number
}

func rememberCharged(s *Shooter, p pull, w *rules.Weapon, power float64) {
	remember(s, p)
	s.Known(p.number).Weapon = w
	s.Known(p.number).Power = power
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
			power := min(has, rapid.SampledFrom([]float64{0.5, 0.8, 2.5}).Draw(t, "power"))
			rememberCharged(&own, shot, w, power)
			last = shot
			if rapid.Bool().Draw(t, "arrives") {
				shot.slowness += clock.Micros(rapid.IntRange(0, 1).Draw(t, "lost poses")) * 50 * clock.Millisecond
				rememberCharged(&receiver, shot, w, power)
			}
		}
	})
}

// archer is a receiver's account of a body that has only the bow. It stands still, and has a pose at 10 s and one at 11 s.
type archer struct {
	Shooter
	terms *claim.Terms
}

func newArcher(t *testing.T) *archer {
	a := &archer{terms: &claim.Terms{Rules: rulesWith(t, bow, "loadout=bow"), Members: []claim.Member{{ID: 1, Role: claim.Player}}}}
	a.lives[0] = life{number: 1, until: clock.Never}
	for n := range uint64(2) {
		pose := claim.Pose{Number: n + 1, Time: clock.Micros(10+n) * clock.Second, Life: 1, Alive: true, Shots: n}
		pose.Orientation = geom.Yaw(0)
		a.History.Add(&pose)
	}
	return a
}

// loose announces a shot at the most power, and returns its fault.
func (a *archer) loose(number uint64, t clock.Micros) claim.Reason {
	shot := claim.Shot{Shooter: 1, Number: number, Time: t, Life: 1, Power: 2.5, Origin: a.History.Newest().Muzzle(a.terms.Rules)}
	known, _ := a.Shot(&shot, a.terms, &Link{ClockLimit: clock.Never})
	return known.Fault
}

func TestABackdatedShotDoesNotHideTheLastFromACharge(t *testing.T) {
	a := newArcher(t)
	faults := [...]claim.Reason{a.loose(1, 10*clock.Second), a.loose(2, 0), a.loose(3, 11*clock.Second)}
	if faults != [...]claim.Reason{"", claim.ReasonUnknownShot, claim.ReasonPower} {
		t.Errorf("the faults are %q", faults)
	}
}

func TestShotsSentInReverseShareOneCharge(t *testing.T) {
	a := newArcher(t)
	if second, first := a.loose(2, 11*clock.Second), a.loose(1, 10*clock.Second); second != "" || first != claim.ReasonPower {
		t.Errorf("the second has the fault %q, and the first %q", second, first)
	}
}

func TestFeignedSlowFramesGainOneEarlyChargeAndNoMore(t *testing.T) {
	r := rulesWith(t, bow)
	w := r.Weapon("bow")
	var s Shooter
	var shots uint64
	for now := clock.Micros(0); now <= 60*clock.Second; now += clock.Millisecond {
		if s.Charged(r, w, shots+1, now) == 2.5 {
			shots++
			rememberCharged(&s, pull{number: shots, time: now, slowness: r.MaxRewind}, w, 2.5)
		}
	}
	if shots != 30 {
		t.Errorf("%d charges of 2 s in a minute", shots)
	}
}
