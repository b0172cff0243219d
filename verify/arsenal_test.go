package verify

import (
	"cmp"
	"slices"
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

func weaponIn(a *Arsenal, r *rules.Rules, slot uint8, t clock.Micros) *rules.Weapon {
	return r.Weapon(cmp.Or(a.Picked(slot, t), r.Loadout[slot]))
}

func trigger(a *Arsenal, r *rules.Rules, p pull) bool {
	w := weaponIn(a, r, p.slot, p.time)
	ok := !a.tooSoon(r, w, p) && !a.Empty(w, p.slot, p.time)
	if ok {
		a.fire(r, w, p, true)
	}
	return ok
}

func TestFiringEarlyGainsNothingOverTime(t *testing.T) {
	r := rulesWith(t, "weapons.rifle.magazine=0")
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
	r := rulesWith(t, "weapons.rifle.magazine=0")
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

func rulesWith(t *testing.T, settings ...string) *rules.Rules {
	t.Helper()
	r, err := rules.Default().With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// gunfight is one body's weapons, as its owner and a receiver have them. Shots may be lost or late; nothing else is.
type gunfight struct {
	*rapid.T
	rules         *rules.Rules
	own, receiver Arsenal
	late          []pull
	now           clock.Micros
}

func (g *gunfight) deliver(shot pull) {
	shot.slowness += clock.Micros(rapid.IntRange(0, 1).Draw(g.T, "lost poses")) * 50 * clock.Millisecond
	if !trigger(&g.receiver, g.rules, shot) {
		g.Fatalf("refused the shot from slot %d at %v", shot.slot, shot.time)
	}
}

// act does one thing with a slot, and reports whether that was a shot which is now late.
func (g *gunfight) act(number uint64, slot uint8) (late bool) {
	w := weaponIn(&g.own, g.rules, slot, g.now)
	switch deed := rapid.IntRange(0, 19).Draw(g.T, "deed"); {
	case deed >= 17 && !g.own.Reloading(w, slot, g.now):
		g.own.Reload(w, slot, g.now)
		g.receiver.Reload(w, slot, g.now)
		return false
	case deed == 16:
		g.own.Cancel(w, slot, g.now)
		g.receiver.Cancel(w, slot, g.now)
		return false
	case deed == 15:
		picked := g.rules.Weapon(rapid.SampledFrom(g.rules.Loadout).Draw(g.T, "pickup"))
		g.now++ // a shot of the same instant would be of the new weapon
		if picked.Pickup {
			g.own.Equip(picked, slot, g.now)
			g.receiver.Equip(picked, slot, g.now)
		}
		return false
	}
	slowness := clock.Micros(rapid.IntRange(0, 3).Draw(g.T, "slowness")) * 100 * clock.Millisecond
	shot := pull{number: number, slot: slot, time: g.now, slowness: slowness}
	if !trigger(&g.own, g.rules, shot) {
		return false
	}
	switch rapid.IntRange(0, 4).Draw(g.T, "fate") {
	case 3: // lost
	case 4:
		g.late = append(g.late, shot)
		return true
	default:
		g.deliver(shot)
	}
	return false
}

func TestReceiverPassesWhatTheShooterDidWhateverIsLostOrSwapped(t *testing.T) {
	const (
		burst  = "weapons.burst={damage=1, interval='450ms', volley=3, volley_interval='60ms', magazine=9, reserve=90, reload='400ms'}"
		pump   = "weapons.pump={damage=1, interval='80ms', magazine=4, reserve=40, reload='200ms', reload_rounds=1}"
		clip   = "weapons.clip={damage=1, interval='50ms', magazine=5, reserve=12, reload='300ms', reload_rounds=2}"
		pistol = "weapons.pistol={damage=1, interval='120ms', volley=2, volley_interval='20ms', magazine=3, reserve=6, reload='250ms'}"
	)
	arsenal := rulesWith(t, burst, pump, clip, pistol)
	for name, settings := range map[string][]string{
		"defaults": {"loadout=shotgun,revolver,rifle"},
		"volleys":  {"loadout=burst", "weapons.burst.magazine=0"},
		"shells":   {"loadout=pump,clip", "swap_time=0"},
		"pickups": {
			"loadout=burst,pump,pistol,rifle", "weapons.burst.pickup=true", "weapons.pump.pickup=true",
			"weapons.pistol.pickup=true", "weapons.rifle.pickup=true", "weapons.rifle.magazine=2", "swap_time=0",
		},
	} {
		r, err := arsenal.With(settings...)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			g := gunfight{T: t, rules: r}
			slots := rapid.IntRange(1, len(r.Loadout)).Draw(t, "slots")
			for n := range uint64(150) {
				g.now += clock.Micros(rapid.IntRange(0, 400).Draw(t, "gap")) * clock.Millisecond
				if g.act(n+1, uint8(rapid.IntRange(0, slots-1).Draw(t, "slot"))) {
					continue
				}
				for _, shot := range g.late {
					if g.now-shot.time < clock.Second {
						g.deliver(shot)
					}
				}
				g.late = nil
			}
		}))
	}
}

func TestNoSpacingOfAVolleysShotsGainsOverTime(t *testing.T) {
	r := rulesWith(t, "loadout=rifle", "weapons.rifle={interval='450ms', volley=3, volley_interval='60ms', magazine=0}")
	var eager Arsenal
	var times []clock.Micros
	for now := clock.Micros(0); now < 45*clock.Second; now += clock.Millisecond {
		if fire(&eager, r, 0, now) {
			times = append(times, now/clock.Millisecond)
		}
	}
	// The first shot may have been due 25 ms before it, and each may be 15 ms early.
	if want := []clock.Micros{0, 20, 80, 410, 470, 530}; len(times) != 301 || !slices.Equal(times[:6], want) {
		t.Errorf("%d shots in 100 intervals, starting at %d", len(times), times[:6])
	}

	rapid.Check(t, func(t *rapid.T) {
		var (
			a     Arsenal
			fired []pull
			now   clock.Micros
		)
		for n := range uint64(100) {
			now += clock.Micros(rapid.IntRange(0, 250).Draw(t, "gap")) * clock.Millisecond
			slowness := clock.Micros(rapid.IntRange(0, 2).Draw(t, "slowness")) * r.MaxRewind / 2
			if shot := (pull{number: n + 1, time: now, slowness: slowness}); trigger(&a, r, shot) {
				fired = append(fired, shot)
			}
		}
		for i, first := range fired {
			for after, last := range fired[i:] {
				least := clock.Micros(after/3)*450*clock.Millisecond + clock.Micros(after%3)*60*clock.Millisecond
				if gain := least - (last.time - first.time); gain > timerWobble+first.slowness {
					t.Fatalf("%d shots from %v gained %v", after+1, first.time, gain)
				}
			}
		}
	})
}

// A shot that is dated no later than a reload counts as one that the reload overtook.
func TestNoOrderOfShotsReloadsAndCancelsMakesUpRounds(t *testing.T) {
	for name, c := range map[string]struct {
		setting string
		each    clock.Micros // the least that a round takes to load, less the grace
	}{
		"by the magazine": {"reload_rounds=0", (400 - 20) * clock.Millisecond / 4},
		"shell by shell":  {"reload_rounds=1", (400 - 20) * clock.Millisecond},
	} {
		r := rulesWith(t, "loadout=rifle", "weapons.rifle={interval='1ms', magazine=4, reserve=12, reload='400ms', "+c.setting+"}")
		w := r.Weapon("rifle")
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var (
				a     Arsenal
				shots int
				now   clock.Micros
			)
			for n := range uint64(200) {
				now += clock.Micros(rapid.SampledFrom([]int{0, 0, 1, 30, 380}).Draw(t, "gap")) * clock.Millisecond
				switch rapid.IntRange(0, 3).Draw(t, "deed") {
				case 0:
					a.Reload(w, 0, now)
				case 1:
					a.Cancel(w, 0, now)
				default:
					if trigger(&a, r, pull{number: n + 1, time: now}) {
						shots++
					}
				}
				if most := w.Magazine + min(w.Reserve, int(now/c.each)); shots > most {
					t.Fatalf("%d shots by %v, of at most %d", shots, now, most)
				}
			}
		}))
	}
}

func TestShellsAreLoadedOneByOne(t *testing.T) {
	r := rulesWith(t, "loadout=rifle", "weapons.rifle={interval='1ms', magazine=5, reserve=9, reload='500ms', reload_rounds=2}")
	w := r.Weapon("rifle")
	var a Arsenal
	for now := clock.Micros(0); fire(&a, r, 0, now); {
		now += clock.Millisecond
	}
	a.Reload(w, 0, clock.Second)
	// Each step may end 20 ms early.
	for at, want := range map[clock.Micros][2]int{1479: {0, 9}, 1480: {2, 7}, 2000: {4, 5}, 2479: {4, 5}, 2500: {5, 4}} {
		if magazine, reserve := a.RoundsAt(w, 0, at*clock.Millisecond); [2]int{magazine, reserve} != want {
			t.Errorf("at %d ms it has %d and %d, want %v", at, magazine, reserve, want)
		}
	}
	fire(&a, r, 0, 1600*clock.Millisecond)
	if magazine, reserve := a.RoundsAt(w, 0, 9*clock.Second); magazine != 1 || reserve != 7 {
		t.Errorf("a shot after the first step left %d and %d", magazine, reserve)
	}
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

func TestAPickupDatedAheadGivesTheOldWeaponNoFreeRounds(t *testing.T) {
	r := rulesWith(t, "loadout=rifle", "weapons.rifle.magazine=3", "weapons.revolver.pickup=true")
	var a Arsenal
	fire(&a, r, 0, 0)
	a.Equip(r.Weapon("revolver"), 0, 10*clock.Second)
	shots := 1
	for now := clock.Second; now < 10*clock.Second; now += clock.Second {
		if fire(&a, r, 0, now) {
			shots++
		}
	}
	if magazine, _ := a.Rounds(r.Weapon("revolver"), 0); shots != 3 || magazine != r.Weapon("revolver").Magazine {
		t.Errorf("%d shots from a magazine of 3, and the new weapon has %d rounds", shots, magazine)
	}
}
