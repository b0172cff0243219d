package script

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
)

// The slots of an armoury's players.
const (
	Rifle   = iota // 40 damage, which falls to half between 470 and 1,470; it blooms, and takes up to twice the power
	Mender         // heals anyone else by 10
	Grenade        // 45 damage to all in sight, its thrower too, after two bounces and 2 s
	Kit            // heals its user by 25
	Spare          // free, for a rail: 30 damage, through 60 of wall
)

// Armoury returns a room on the arena whose games keep their own health. b is 1,000 ahead of a, and c is 500 behind a,
// on the far side of the screen. Muzzles are 130 up, level with the torso. No packet is lost, so every mode judges every shot.
func Armoury(t testing.TB, settings ...string) (s *Scene, a, b, c *Player) {
	t.Helper()
	s = newScene(t, 0, nil, append([]string{
		"level.hash=" + level.Arena().Hash(), "game_health=true", "movement.impulse=1000",
		"stances.stand.muzzle=[0,130,0]", `loadout=["rifle","mender","rocket","kit"]`,
		"weapons.rifle.damage=40", "weapons.rifle.falloff=[[470,1],[1470,0.5]]", "weapons.rifle.max_power=2",
		"weapons.rifle.cone=0", "weapons.rifle.max_cone=0.05",
		`weapons.mender={damage=10, interval="100ms", heals=true, affects=["enemies"], magazine=250, reserve=9, reload="1s"}`,
		`weapons.kit={damage=25, interval="100ms", heals=true, affects=["self"]}`,
		`weapons.rail={damage=30, interval="100ms", pickup=true, wall_depth=60}`,
		`weapons.rocket={speed=1000, gravity=1000, bounces=2, bounciness=0.5, fuse="2s", radius=0, splash=1200, ` +
			`splash_edge=1, magazine=0, affects=["enemies","self"]}`,
	}, settings...)...)
	a, b, c = s.Join("a", geom.Vec{Z: 700}), s.Join("b", geom.Vec{Z: -300}), s.Join("c", geom.Vec{Z: 1200})
	s.Run(3 * clock.Second)
	return s, a, b, c
}

// Use fires level at another player's torso, and returns the shot's number.
func (p *Player) Use(at *Player, f peer.Fire) uint64 {
	p.scene.t.Helper()
	f.At = new(at.Now.Position.Add(geom.Vec{Y: 130}))
	f.View = p.view
	var fired peer.Fired
	p.scene.Must(p.Fire(f, &fired))
	return fired.Shot.Number
}

// Skirmish has a fire five shots in an Armoury, and returns the room.
//
//  1. The rifle at b, with a power of 1.5: 45 damage.
//  2. The mender at b.
//  3. A rail that it has picked up, at c through the screen, just after a cancel and an impulse.
//  4. A grenade, which hits a and b. The game of b then declares that this shot has killed it.
//  5. The kit.
func Skirmish(t testing.TB, settings ...string) *Scene {
	t.Helper()
	s, a, b, c := Armoury(t, settings...)
	a.Use(b, peer.Fire{Slot: Rifle, Power: new(1.5), Cone: new(0.0001)})
	s.Run(2 * clock.Second)
	a.Use(b, peer.Fire{Slot: Mender})
	s.Must(a.Equip(Spare, "rail"))
	s.Run(2 * clock.Second)
	s.Must(a.Reload(Mender))
	s.Run(clock.Second / 10)
	s.Must(a.Cancel(peer.AnySlot))
	s.Run(clock.Second / 10)
	s.Must(a.Impulse(geom.Vec{Y: 500}))
	s.Run(clock.Second / 10)
	a.Use(c, peer.Fire{Slot: Spare})
	s.Run(2 * clock.Second)
	thrown := a.Use(b, peer.Fire{Slot: Grenade})
	s.Run(3 * clock.Second)
	s.Must(b.Die(peer.Death{Killer: a.ID.Field(), Shot: thrown, Cause: "shrapnel"}))
	a.Use(b, peer.Fire{Slot: Kit})
	s.Run(2 * clock.Second)
	return s
}
