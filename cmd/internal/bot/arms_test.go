package bot

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

func TestALobMeetsItsPoint(t *testing.T) {
	w := &rules.Weapon{Kind: rules.Projectile, Speed: 1400, Gravity: 980}
	muzzle := geom.Vec{Y: 150}
	for _, point := range []geom.Vec{{X: 300}, {X: 600, Y: 400, Z: 800}, {Y: 150, Z: -1900}} {
		leg := claim.Leg{Origin: muzzle, Velocity: lob(w, muzzle, point).Sub(muzzle).Unit().Scale(w.Speed), Gravity: w.Gravity}
		at, _ := leg.At(math.Hypot(point.X, point.Z) / math.Hypot(leg.Velocity.X, leg.Velocity.Z))
		if at.Dist(point) > 0.01 {
			t.Errorf("a lob at %v passes %v", point, at)
		}
	}
}

func TestOnlyAWeaponForTeamMatesNeedsTeams(t *testing.T) {
	for setting, want := range map[string]int{
		"friendly_fire=true": 0, "weapons.rifle.heals=true": 2, `weapons.rifle={heals=true, affects=["team","enemies"]}`: 2,
	} {
		r, err := rules.Default().With(setting)
		if err != nil {
			t.Fatal(err)
		}
		if got := Teams(r); got != want {
			t.Errorf("%s: %d teams, want %d", setting, got, want)
		}
	}
}

// reloader counts the reloads that a bot breaks off.
type reloader struct {
	*peer.Game
	byFiring, byCancelling int
}

func (r *reloader) reloading(slot uint8) bool {
	var s peer.Status
	return r.Status(&s) == nil && s.Slots[slot].Reloading
}

func (r *reloader) Fire(f peer.Fire, result *peer.Fired) error {
	reloading, err := r.reloading(f.Slot), r.Game.Fire(f, result)
	if reloading && err == nil {
		r.byFiring++
	}
	return err
}

func (r *reloader) Cancel(slot uint8) error {
	reloading, err := r.reloading(slot), r.Game.Cancel(slot)
	if reloading && !r.reloading(slot) {
		r.byCancelling++
	}
	return err
}

func TestBotsBreakOffAReloadThatGoesShellByShell(t *testing.T) {
	a := newArena(t, "loadout=shotgun,rifle", "health=10000",
		"weapons.shotgun.magazine=6", "weapons.shotgun.reload=600ms", "weapons.shotgun.reload_rounds=1")
	game := &reloader{Game: a.members[0].Game}
	a.members[0].Every(a.rules.PoseInterval(), New(game, 1).Frame)
	a.members[1].Every(a.rules.PoseInterval(), New(a.members[1].Game, 2).Frame)
	a.world.Run(40 * clock.Second)
	if game.byFiring == 0 || game.byCancelling == 0 {
		t.Errorf("%d reloads ended with a shot, and %d with a cancel", game.byFiring, game.byCancelling)
	}
}

func TestBotsUseEveryWeaponOfALargeLoadout(t *testing.T) {
	arsenal := []string{
		"loadout=shotgun,rocket,sniper,bow,knife,mender", "health=125", "armour=0", "swap_time=500ms", "weapons.rocket.damage=90",
		`weapons.sniper={damage=50, interval="1.5s", max_power=3, charge="3.3s"}`,
		`weapons.bow={kind="projectile", damage=120, interval="2s", speed=5000, gravity=400, min_power=0.4, charge="1s"}`,
		`weapons.knife={kind="melee", damage=40, interval="800ms", range=90, first_frame=0, last_frame=2}`,
		`weapons.mender={heals=true, damage=2.4, interval="100ms", range=850}`,
	}
	var pickups []string
	for i := range 8 {
		pickups = append(pickups, fmt.Sprintf(`weapons.found%d={damage=5, interval="200ms", pickup=true}`, i))
	}
	for name, settings := range map[string][]string{"alone": arsenal, "among pickups": slices.Concat(arsenal, pickups)} {
		a := newArena(t, settings...)
		for i, m := range a.members {
			if err := a.members[0].SetMember(a.ids[i], uint8(1+i%Teams(a.rules)), nil); err != nil {
				t.Fatal(err)
			}
			b := New(m.Game, uint64(i))
			b.Inbox = new(Inbox)
			m.Every(a.rules.PoseInterval(), func() {
				for _, e := range m.Events(nil) {
					b.Inbox.Post(&e)
				}
				b.Frame()
			})
		}
		a.world.Run(90 * clock.Second)
		var shots [rules.MaxSlots]int
		for _, s := range a.shots {
			shots[s.Shot.Slot]++
		}
		t.Logf("%s: shots by slot %v", name, shots)
		if slices.Min(shots[:len(a.rules.Loadout)]) < 5 {
			t.Errorf("%s: a weapon is hardly used", name)
		}
	}
}
