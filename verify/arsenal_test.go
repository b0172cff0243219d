package verify

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The checks themselves are tested through whole Engines, in package peer.

// fire numbers a shot by its time.
func fire(a *Arsenal, r *rules.Rules, slot uint8, t clock.Micros) bool {
	return trigger(a, r, pull{number: uint64(t) + 1, slot: slot, time: t})
}

func trigger(a *Arsenal, r *rules.Rules, p pull) bool {
	w := r.Weapon(r.Loadout[p.slot])
	ok := !a.tooSoon(r, w, p) && !a.Empty(w, p.slot, p.time)
	if ok {
		a.fire(r, w, p, true)
	}
	return ok
}

func TestFiringEarlyGainsNothingOverTime(t *testing.T) {
	r, err := rules.Default().With("weapons.rifle.magazine=0")
	if err != nil {
		t.Fatal(err)
	}
	var a Arsenal
	shots := 0
	for now := clock.Micros(0); now < 60*clock.Second; now += clock.Millisecond {
		if fire(&a, r, 3, now) {
			shots++
		}
	}
	if shots != 601 {
		t.Errorf("%d shots in a minute at 100 ms apart", shots)
	}
}

func TestFeignedSlowFramesGainOneBurstAndNoMore(t *testing.T) {
	r, err := rules.Default().With("weapons.rifle.magazine=0")
	if err != nil {
		t.Fatal(err)
	}
	for _, backwards := range []bool{false, true} {
		var a Arsenal
		shots := 0
		for i := range uint64(2000) {
			if backwards {
				i = 1999 - i
			}
			if trigger(&a, r, pull{number: i + 1, slot: 3, time: clock.Micros(i) * clock.Millisecond, slowness: r.MaxRewind}) {
				shots++
			}
		}
		// Two seconds are 20 intervals, and half a second of slowness is five more.
		if shots > 26 || (!backwards && shots < 25) {
			t.Errorf("backwards %v: %d shots in two seconds at 100 ms apart", backwards, shots)
		}
	}
}

func TestReceiverPassesWhatTheShooterDidWhateverIsLostOrSwapped(t *testing.T) {
	r := rules.Default()
	rapid.Check(t, func(t *rapid.T) {
		var own, receiver Arsenal
		var late []pull
		deliver := func(s pull) {
			s.slowness += clock.Micros(rapid.IntRange(0, 1).Draw(t, "lost poses")) * 50 * clock.Millisecond
			if !trigger(&receiver, r, s) {
				t.Fatalf("refused the shot from slot %d at %v", s.slot, s.time)
			}
		}
		now := clock.Micros(0)
		for n := range uint64(150) {
			now += clock.Micros(rapid.IntRange(0, 400).Draw(t, "gap")) * clock.Millisecond
			slot := rapid.Uint8Range(1, 3).Draw(t, "slot")
			slowness := clock.Micros(rapid.IntRange(0, 3).Draw(t, "slowness")) * 100 * clock.Millisecond
			shot := pull{number: n + 1, slot: slot, time: now, slowness: slowness}
			if w := r.Weapon(r.Loadout[slot]); rapid.IntRange(0, 9).Draw(t, "reload") == 9 && !own.Reloading(w, slot, now) {
				own.Reload(w, slot, now)
				receiver.Reload(w, slot, now)
			} else if trigger(&own, r, shot) {
				switch rapid.IntRange(0, 4).Draw(t, "fate") {
				case 3: // lost
				case 4:
					late = append(late, shot)
					continue
				default:
					deliver(shot)
				}
			}
			for _, shot := range late {
				if now-shot.time < clock.Second {
					deliver(shot)
				}
			}
			late = nil
		}
	})
}

func TestReloadCannotBeBackdatedOrStacked(t *testing.T) {
	r := rules.Default()
	w := r.Weapon("revolver")
	var a Arsenal
	now := clock.Micros(0)
	for fire(&a, r, 2, now) {
		now += w.Interval
	}
	a.Reload(w, 2, -clock.Second)
	if fire(&a, r, 2, now) {
		t.Error("fired through a backdated reload")
	}
	a.Reload(w, 2, now+w.Interval)
	if fire(&a, r, 2, now) {
		t.Error("fired from a magazine that a second reload made up")
	}
}
