package verify

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The checks themselves are tested through whole Engines, in package peer.

func fire(a *Arsenal, r *rules.Rules, slot uint8, t clock.Micros) bool {
	w := r.Weapon(r.Loadout[slot])
	ok := !a.TooSoon(r, w, slot, t) && !a.Empty(w, slot, t)
	if ok {
		a.fire(w, &claim.Shot{Slot: slot, Time: t}, true)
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

func TestReceiverPassesWhatTheShooterDidWhateverIsLostOrSwapped(t *testing.T) {
	r := rules.Default()
	rapid.Check(t, func(t *rapid.T) {
		var own, receiver Arsenal
		var late []claim.Shot
		deliver := func(s claim.Shot) {
			if !fire(&receiver, r, s.Slot, s.Time) {
				t.Fatalf("refused the shot from slot %d at %v", s.Slot, s.Time)
			}
		}
		now := clock.Micros(0)
		for range 150 {
			now += clock.Micros(rapid.IntRange(0, 400).Draw(t, "gap")) * clock.Millisecond
			slot := rapid.Uint8Range(1, 3).Draw(t, "slot")
			if w := r.Weapon(r.Loadout[slot]); rapid.IntRange(0, 9).Draw(t, "reload") == 9 && !own.Reloading(slot, now) {
				own.Reload(w, slot, now)
				receiver.Reload(w, slot, now)
			} else if fire(&own, r, slot, now) {
				shot := claim.Shot{Slot: slot, Time: now}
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
				if now-shot.Time < clock.Second {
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
