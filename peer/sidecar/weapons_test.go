package sidecar

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

// The slots of the arsenal.
const (
	bow = iota
	kit
	frag
	rifle
	freeSlot
)

var arsenal = []string{
	"loadout=bow,kit,frag,rifle", "movement.impulse=900", "movement.impulse_interval=1000s", "adjust.interval=1000s",
	"weapons.bow={damage=40, interval='1ms', min_power=0, max_power=2, max_cone=0.1, falloff=[[1000,1],[3000,0.5]]}",
	"weapons.kit={damage=15, interval='1ms', heals=true, affects=['self']}",
	"weapons.frag={kind='projectile', damage=50, interval='1ms', speed=1000, gravity=1000, bounces=2, fuse='400ms', " +
		"passes=true, radius=10, splash=900, splash_edge=1}",
	"weapons.rifle.cone=0.01", "weapons.revolver.pickup=true", "weapons.revolver.reload=1000s",
}

var (
	atTorso = []int{0, 80, -500}
	skyward = []int{0, 1, 0}
)

// inArmedDuels runs a test on the arena, with the arsenal and any further settings.
func inArmedDuels(t *testing.T, test func(t *testing.T, d *duel), settings ...string) {
	inBothEncodings(t, func(t *testing.T, framing string) {
		d := newDuel(t, framing)
		terms := d.shooter.ok("set", object{"set": slices.Concat(arsenal, settings), "map": "arena"})
		d.target.await(object{"event": "terms", "epoch": terms["epoch"]})
		eventually(t, "a target", func() bool { return d.frame().has(object{"poses.0.damageable": true}) })
		test(t, d)
	})
}

func near(t *testing.T, got object, path string, want, within float64) {
	t.Helper()
	if value, ok := got.at(path).(float64); !ok || math.Abs(value-want) > within {
		t.Errorf("%s is %v, want %v", path, got.at(path), want)
	}
}

func TestAShotHasAPowerAndACone(t *testing.T) {
	inArmedDuels(t, func(t *testing.T, d *duel) {
		for n, c := range []struct{ given, want object }{
			{object{}, object{"power": 1, "cone": 0, "damage": 40}},
			{object{"power": 0.3, "cone": 0.001}, object{"power": 0.3, "cone": 0.001, "damage": 12}},
			{object{"power": 0, "cone": 0}, object{"power": 0, "cone": 0, "damage": 0}},
			{object{"power": nil, "cone": nil}, object{"power": 1, "cone": 0, "damage": 40}},
		} {
			eventually(t, "the bow", func() bool { return d.frame().has(object{"status.slots.0.ready": true}) })
			c.given["at"] = atTorso
			fired, shot := d.shooter.ok("fire", c.given), object{"power": c.want["power"], "cone": c.want["cone"]}
			expect(t, fired, shot)
			expect(t, fired, object{"hits.0.damage": c.want["damage"], "hits.0.heals": false})
			shot["pellets"] = fired["pellets"]
			expect(t, d.target.await(object{"event": "shot", "shot": n + 1}), shot)
			expect(t, d.target.await(object{"event": "verdict", "shot": n + 1}),
				object{"outcome": "accepted", "damage": c.want["damage"], "heals": false, "origin": []int{0, 170, 0}})
		}
		d.frame()
		d.shooter.refused("fire", object{"slot": rifle, "power": 0}, "forbidden", "power")
		d.shooter.refused("fire", object{"slot": rifle, "power": -1}, "forbidden", "power")
		d.shooter.refused("fire", object{"slot": rifle, "power": "full"}, "invalid", "power")
		d.shooter.refused("fire", object{"slot": rifle, "cone": 0}, "forbidden", "cone")
		d.shooter.refused("fire", object{"slot": rifle, "cone": 0.02}, "forbidden", "cone")
		expect(t, d.shooter.ok("fire", object{"slot": rifle, "direction": skyward}), object{"cone": 0.01})

		d.shooter.ok("set", object{"set": []string{"weapons.bow.charge=1000s"}})
		d.shooter.refused("fire", object{"slot": bow, "power": 2}, "too_soon", "power")
	})
}

func TestAKitHealsItsUser(t *testing.T) {
	inArmedDuels(t, func(t *testing.T, d *duel) {
		d.shooter.ok("adjust", object{"health": -40, "cause": "fall"})
		expect(t, d.shooter.ok("fire", object{"slot": kit}),
			object{"hits.0.target": d.shooterID, "hits.0.heals": true, "hits.0.damage": 15})
		expect(t, d.target.await(object{"event": "verdict"}), object{"heals": true, "damage": 15, "health": 75})
	})
}

func TestAWeaponIsPickedUpAndItsReloadCancelled(t *testing.T) {
	inArmedDuels(t, func(t *testing.T, d *duel) {
		g := d.shooter
		g.refused("equip", object{"weapon": "revolver"}, "invalid", "slot")
		g.refused("equip", object{"slot": 0}, "invalid", "weapon")
		g.refused("equip", object{"slot": 0, "weapon": "spoon"}, "invalid", "weapon")
		g.refused("equip", object{"slot": 0, "weapon": "rocket"}, "forbidden", "weapon")
		g.refused("equip", object{"slot": freeSlot + 1, "weapon": "revolver"}, "invalid", "slot")
		g.ok("equip", object{"slot": freeSlot, "weapon": "revolver"})
		g.refused("equip", object{"slot": freeSlot, "weapon": "revolver"}, "too_soon", "slot")
		g.refused("equip", object{"slot": 0, "weapon": "revolver"}, "forbidden", "slot")

		g.ok("fire", object{"slot": freeSlot, "direction": skyward})
		expect(t, d.target.await(object{"event": "shot"}), object{"slot": freeSlot, "weapon": "revolver"})
		for _, cancel := range []object{{"slot": freeSlot}, nil} {
			g.ok("reload", object{"slot": freeSlot})
			g.ok("cancel", object{"slot": 0})
			expect(t, g.ok("status", nil), object{"status.slots.4.reloading": true})
			g.ok("cancel", cancel)
			expect(t, g.ok("status", nil), object{"status.slots.4.reloading": false, "status.slots.4.magazine": 5})
		}
		for _, slot := range []int{-1, 7, 8, 9} {
			g.refused("cancel", object{"slot": slot}, "invalid", "slot")
		}
	})
}

func TestAnImpulseIsHeldToTheRules(t *testing.T) {
	inArmedDuels(t, func(_ *testing.T, d *duel) {
		g := d.shooter
		g.refused("impulse", nil, "invalid", "velocity")
		g.refused("impulse", object{"velocity": []int{0, 901, 0}}, "forbidden", "velocity")
		g.await(object{"event": "beyond_rules", "key": "movement.impulse", "seen": 901, "limit": 900})
		g.refused("impulse", object{"velocity": skyward, "body": d.targetID}, "forbidden", "body")
		g.ok("impulse", object{"velocity": []int{540, 720, 0}})
		g.refused("impulse", object{"velocity": skyward}, "too_soon", "")
	})
}

func TestAGameThatKeepsItsOwnHealthNamesItsKiller(t *testing.T) {
	inArmedDuels(t, func(t *testing.T, d *duel) {
		g := d.target
		g.refused("die", object{"killer": d.shooterID}, "invalid", "killer")
		d.shooter.ok("fire", object{"at": atTorso, "power": 2})
		expect(t, g.await(object{"event": "verdict"}), object{"damage": 80, "health": 100, "died": false})
		g.refused("die", object{"shot": 1}, "invalid", "killer")
		g.refused("die", object{"killer": d.shooterID, "shot": 2}, "invalid", "shot")
		g.refused("die", object{"cause": "a cause that runs to more than 32 bytes"}, "invalid", "cause")
		g.ok("die", object{"killer": d.shooterID, "shot": 1, "cause": "bled"})
		g.refused("die", nil, "dead", "")
		expect(t, d.shooter.await(object{"event": "death"}),
			object{"body": d.targetID, "killer": d.shooterID, "shot": 1, "cause": "bled"})
		expect(t, d.shooter.ok("ledger", nil), object{"ledger.0.kills": 1, "ledger.1.deaths": 1})
	}, "game_health=true")
}

// The grenade is thrown straight down at 1000 a second, and touches the floor 160 below after (√132 − 10) / 10 s.
func TestAGrenadeIsDrawnAlikeAndClaimedWithItsLegs(t *testing.T) {
	inArmedDuels(t, func(t *testing.T, d *duel) {
		g := d.shooter
		g.ok("fire", object{"slot": frag, "direction": []int{0, -1, 0}, "judge": "game"})
		thrown := time.Now()
		path := g.ok("trajectory", object{"shot": 1, "flight_us": 100_000})
		expect(t, path, object{
			"position": []int{0, 65, 0}, "velocity": []int{0, -1100, 0}, "over": false, "end.flight_us": 400_000,
			"legs.0.origin": []int{0, 170, 0}, "legs.0.gravity": 1000, "legs.1.origin": []int{0, 10, 0}, "legs.2": nil,
		})
		near(t, path, "legs.1.flight_us", 148_913, 50)
		near(t, path, "legs.1.velocity.1", 574.46, 0.1)
		near(t, path, "end.origin.1", 122.72, 0.1)
		d.target.await(object{"event": "shot"})
		expect(t, d.target.ok("trajectory", object{"shooter": d.shooterID, "shot": 1, "flight_us": 900_000}),
			object{"legs": path["legs"], "end": path["end"], "position": path.at("end.origin"), "over": true})

		eventually(t, "the fuse", func() bool { return d.frame() != nil && time.Since(thrown) > 400*time.Millisecond })
		claimWith := func(legs ...object) object {
			return object{"shot": 1, "claims": []object{{
				"target": d.targetID, "parts": []string{"torso"}, "origin": path.at("end.origin"), "flight_us": 400_000, "legs": legs,
			}}}
		}
		bounce := object{"origin": path.at("legs.1.origin"), "flight_us": path.at("legs.1.flight_us")}
		g.refused("claim", claimWith(object{"origin": origin}), "invalid", "claims[0].legs[0].flight_us")
		g.refused("claim", claimWith(bounce, object{"origin": origin, "flight_us": 5}), "invalid", "claims[0].legs[1].flight_us")
		g.refused("claim", claimWith(slices.Repeat([]object{bounce}, claim.MaxLegs+1)...), "invalid", "claims[0].legs")
		expect(t, g.ok("claim", claimWith(bounce)), object{"hits.0.damage": 50})
		verdict := d.target.await(object{"event": "verdict"})
		expect(t, verdict, object{"outcome": "accepted", "damage": 50})
		near(t, verdict, "origin.1", 122.72, 1.1)

		g.ok("fire", object{"slot": bow, "direction": skyward})
		g.refused("trajectory", nil, "invalid", "shot")
		g.refused("trajectory", object{"shot": 2}, "invalid", "shot")
		g.refused("trajectory", object{"shot": 3}, "invalid", "shot")
		g.refused("trajectory", object{"shooter": 1, "shot": 1}, "invalid", "shooter")
	})
}

func TestTheRulesGiveEachWeaponInFull(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, framing string) {
		g := connect(t, newServer(t), framing)
		room := g.ok("create", object{"set": slices.Concat(arsenal, []string{"friendly_fire=true", "weapons.rocket={bounces=1, bounciness=0}"})})
		expect(t, room, object{"rules.movement.impulse": 900, "rules.movement.impulse_time_us": 2e6})
		weapons := object{}
		for _, w := range room.at("rules.weapons").([]any) {
			weapons[w.(map[string]any)["name"].(string)] = w
		}
		expect(t, weapons, object{
			"bow.min_power": 0, "bow.max_power": 2, "bow.falloff": [][]float64{{1000, 1}, {3000, 0.5}}, "bow.max_cone": 0.1,
			"rifle.min_power": 1, "rifle.max_power": 1, "rifle.falloff": []any{}, "rifle.max_cone": 0.01, "rifle.bounciness": 0,
			"rifle.affects": []string{"enemies", "team"}, "kit.affects": []string{"self"}, "kit.heals": true,
			"frag.bounciness": 0.5, "frag.fuse_us": 400_000, "rocket.bounciness": 0,
		})
		// Describing them leaves the room's own as they were.
		g.ok("set", object{"set": []string{"friendly_fire=false"}})
		expect(t, g.ok("rules", nil), object{"rules.weapons.0.affects": []string{"enemies"}})
	})
}
