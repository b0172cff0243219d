package rules

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	ms = clock.Millisecond

	centimetres = 100 // the units a metre that this file is written in
	everyLayer  = 1<<32 - 1
)

// Default returns a new copy of the built-in rules. Their lengths are centimetres.
func Default() *Rules {
	return &Rules{
		Mode:          Shooter,
		UnitsPerMetre: centimetres,
		PoseRate:      60,
		FrameRate:     60,
		ViewDelay:     50 * ms,

		RewindCap:       250 * ms,
		MaxRewind:       500 * ms,
		PastCap:         Auto,
		Tolerance:       30,
		MaxTolerance:    60,
		OriginTolerance: 80,
		ExactView:       true,
		BacktrackSlack:  60 * ms,

		Damage:   true,
		Health:   100,
		Armour:   100,
		Respawn:  3 * clock.Second,
		SwapTime: 150 * ms,
		Loadout:  []string{"shotgun", "shotgun", "revolver", "rifle", "sword", "rocket"},

		Level: Level{Scale: centimetres, Up: YUp},
		Movement: Movement{
			Run: 700, Dash: 1400, Fall: 3000, Gravity: 4000, TeleportRange: 10000, TeleportInterval: clock.Second,
		},
		Adjust:  Adjust{Health: 50, Armour: 50, Rounds: 60, Interval: clock.Second},
		Weapons: defaultWeapons(),
		Stances: defaultStances(),
	}
}

func defaultWeapons() []Weapon {
	weapons := []Weapon{{
		Name: "shotgun", Kind: Hitscan, Damage: 6, Pellets: 12, Cone: 0.085, Range: 4000,
		Interval: 1000 * ms, Magazine: 5, Reserve: 40, Reload: 1500 * ms, Pierce: 0.2, HeadPierce: 0.2,
	}, {
		Name: "revolver", Kind: Hitscan, Damage: 20, Pellets: 1, Range: 8000,
		Interval: 350 * ms, Magazine: 6, Reserve: 48, Reload: 1500 * ms, Pierce: 0.7, HeadPierce: 0.9,
	}, {
		Name: "rifle", Kind: Hitscan, Damage: 14, Pellets: 1, Range: 10000,
		Interval: 100 * ms, Magazine: 30, Reserve: 240, Reload: 2000 * ms, Pierce: 0.4, HeadPierce: 0.8,
	}, {
		Name: "sword", Kind: Melee, Damage: 20, Pellets: 1, Range: 250,
		Interval: 350 * ms, Pierce: 0.6, HeadPierce: 0.65,
		FirstFrame: 4, LastFrame: 10, Arc: 2, Points: 4, Shape: Sphere, Radius: 20,
	}, {
		Name: "rocket", Kind: Projectile, Damage: 45, Pellets: 1, Range: 8100,
		Interval: 1000 * ms, Magazine: 4, Reserve: 16, Reload: 2000 * ms, Pierce: 0.4, HeadPierce: 0.4,
		Speed: 2700, Radius: 10, Splash: 350, SplashEdge: 0.3, Launch: FireTime,
	}}
	for i := range weapons {
		weapons[i].Mask = everyLayer
	}
	return weapons
}

func defaultStances() []Stance {
	upright := func(name string, radius, from, to float64) Part {
		p := newPart(name)
		p.Shape = geom.Capsule{A: geom.Vec{Y: from}, B: geom.Vec{Y: to}, Radius: radius}
		p.Head = name == "head"
		return p
	}
	standing := func() []Part {
		return []Part{upright("head", 15, 185, 185), upright("torso", 30, 115, 150), upright("legs", 30, 30, 115)}
	}
	// It stands out in front of the head and the torso, and is a little wider than they are.
	guard := upright("guard", 35, 130, 170)
	guard.Shape.A.Z, guard.Shape.B.Z, guard.Multiplier = -30, -30, Multiplier{}
	return []Stance{{
		Name: "stand", Muzzle: geom.Vec{Y: 170}, Parts: standing(),
	}, {
		Name: "crouch", Muzzle: geom.Vec{Y: 110},
		Parts: []Part{upright("head", 15, 125, 125), upright("torso", 30, 65, 90), upright("legs", 30, 30, 65)},
	}, {
		Name: "guard", Muzzle: geom.Vec{Y: 170}, Parts: append(standing(), guard),
	}}
}

// newWeapon returns what a weapon that a user defines has for the keys that it leaves out.
func newWeapon(name string, kind Kind, unitsPerMetre float64) Weapon {
	w := Weapon{
		Name: name, Kind: kind, Pellets: 1, Range: 10000, Reload: 1500 * ms, Pierce: 0.5, HeadPierce: 0.5, Mask: everyLayer,
	}
	switch kind {
	case Melee:
		w.Range, w.FirstFrame, w.LastFrame, w.Arc, w.Points, w.Shape, w.Radius = 250, 4, 10, 2, 4, Sphere, 20
	case Projectile:
		w.Speed, w.Radius, w.SplashEdge, w.Launch = 2700, 10, 0.3, FireTime
	case Hitscan:
	}
	scale(w.keys(), centimetres, unitsPerMetre)
	return w
}

// newPart returns what a part has for the keys that it leaves out.
func newPart(name string) Part {
	return Part{Name: name, Slack: 1, Damageable: true, Multiplier: Multiplier{Hitscan: 1, Melee: 1, Projectile: 1}}
}
