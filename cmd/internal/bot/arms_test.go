package bot

import (
	"math"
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
	for setting, want := range map[string]int{"friendly_fire=true": 0, "weapons.rifle.heals=true": 2} {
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
