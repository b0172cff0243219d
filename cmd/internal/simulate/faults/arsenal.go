package main

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

// The weapons of a room that has more than the default ones, and what its games do with them.

const (
	// pushSpeed is that of an impulse. Running and pushed, a body is faster than its rules alone allow.
	pushSpeed = 1500
	pushLasts = 400 * clock.Millisecond
	// wallThickness is that of a wall with two faces, in centimetres.
	wallThickness = 0.5
	gameHealth    = 100
)

var arsenal = []string{
	`loadout=["shotgun", "staff", "revolver", "rifle", "sword", "rocket", "grenade"]`,
	`movement.impulse=2000`, `movement.impulse_interval="300ms"`,
	`weapons.shotgun={magazine=3, reload="200ms", reload_rounds=1, falloff=[[200,1],[900,0.3]]}`,
	`weapons.staff={heals=true, affects=["enemies", "team"], damage=10, interval="200ms"}`,
	`weapons.revolver={volley=3, volley_interval="60ms", interval="600ms", wall_depth=20}`,
	`weapons.rifle={cone=0.002, max_cone=0.05, max_power=1.5, falloff=[[300,1],[1200,0.5]]}`,
	`weapons.rocket={affects=["enemies", "self"], min_power=0.25, charge="400ms"}`,
	`weapons.grenade={kind="projectile", damage=40, interval="700ms", speed=900, gravity=1000, bounces=3, fuse="1.5s", splash=400}`,
	`weapons.railgun={damage=50, interval="500ms", pickup=true}`,
	`weapons.needler={damage=4, interval="50ms", pickup=true}`,
}

// hasArsenal reports whether a seed's room has those weapons.
func hasArsenal(seed uint64) bool { return seed%5 < 2 }

// flourish now and then picks a weapon up, breaks a reload off, or is pushed. Each may fail, as in any game.
func (f *fighter) flourish() {
	switch r := f.owner.room; {
	case r.chance(0.04):
		if slot := pick[uint8](r, 0, 2, 7); f.game.Equip(slot, pick(r, "railgun", "needler")) == nil {
			r.examined["weapons picked up"]++
			f.slot = slot
		}
	case r.chance(0.02):
		_ = f.game.Cancel(peer.AnySlot)
	case r.chance(0.04):
		_ = f.game.Reload(f.slot)
	case f == &f.owner.fighter && r.chance(0.05):
		if f.game.Impulse(geom.Vec{X: pushSpeed}) == nil {
			r.examined["impulses"]++
			f.pushedUntil = r.Now() + pushLasts
		}
	}
}

// vary gives a shot a power and a cone, which its weapon may not have.
func (f *fighter) vary(fire *peer.Fire) {
	r := f.owner.room
	if r.chance(0.5) {
		fire.Power = new(min(r.between(0.25, 2), 1.5))
	}
	if r.chance(0.3) {
		fire.Cone = new(r.between(0.002, 0.05))
	}
}

// suffer keeps the player's health, in a room that leaves that to the games.
func (p *player) suffer(e *claim.Entry) {
	v := &e.Verdict
	if !p.room.gameHealth || e.Target != p.playingAs {
		return
	}
	if v.Heals {
		p.wounds = max(0, p.wounds-v.Damage)
		return
	}
	if p.wounds += v.Damage; p.wounds >= gameHealth {
		p.wounds = 0
		if p.Die(peer.Death{Killer: v.Shooter, Shot: v.Shot, Cause: "wounds"}) == nil {
			p.room.examined["deaths that a game declared"]++
		}
	}
}
