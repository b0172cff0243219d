package main

import (
	"errors"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate/invariant"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	runSpeed  = 650
	swordSlot = 4
	reach     = 230

	// limbedGirth is the radius that holds a body with limbs, however wave moves them.
	limbedGirth = 70
)

var limbs = []string{
	"stances.stand.parts.arm={from=[25,150,0], to=[55,150,0], radius=6, reach=45}",
	"stances.stand.parts.pack={from=[-30,100,0], to=[-30,130,0], size=[20,40,20], reach=20}",
}

// wave returns the hurtboxes of a standing body that has raised its arm by an angle, and tilted its pack.
func wave(angle float64) claim.Hurtboxes {
	shoulder, hip := geom.Vec{X: 25, Y: 150}, geom.Vec{X: -30, Y: 100}
	return claim.NewHurtboxes([]claim.Hurtbox{
		{{Y: 185}, {Y: 185}}, {{Y: 115}, {Y: 150}}, {{Y: 30}, {Y: 115}},
		{shoulder, shoulder.Add(geom.Vec{X: 30 * math.Cos(angle), Y: 30 * math.Sin(angle)})},
		{hip, hip.Add(geom.Vec{X: -30 * math.Sin(angle/3), Y: 30 * math.Cos(angle/3)})},
	})
}

// fighter is a body that runs between random spots, and shoots whatever its game draws with every weapon.
type fighter struct {
	game  *peer.Game // acts for the body
	owner *player

	spot, goal  geom.Vec
	stance      uint8
	slot        uint8
	fireAt      clock.Micros
	pushedUntil clock.Micros
}

// run moves the body on by so many seconds, and returns its pose.
func (f *fighter) run(seconds float64) claim.Pose {
	if f.owner.room.Now() < f.pushedUntil {
		return f.pose(f.walk(runSpeed+pushSpeed, seconds))
	}
	return f.pose(f.walk(runSpeed, seconds))
}

func (f *fighter) pose(velocity geom.Vec) claim.Pose {
	pose := claim.Pose{Body: claim.Body{Position: f.spot, Stance: f.stance}, Velocity: velocity}
	if r := f.owner.room; r.limbed && f.stance == 0 {
		pose.Hurtboxes = wave(1.4 * math.Sin(7*r.Now().Seconds()))
	}
	return pose
}

// walk moves the body on, and returns its velocity. It turns away from a wall.
func (f *fighter) walk(speed, seconds float64) geom.Vec {
	r, step := f.owner.room, speed*seconds
	if f.spot.Dist(f.goal) < step {
		f.goal, f.stance = r.anywhere(), pick[uint8](r, 0, 0, 1)
	}
	heading := f.goal.Sub(f.spot).Unit()
	next := f.spot.Add(heading.Scale(min(step, f.spot.Dist(f.goal))))
	if f.owner.bars(f.spot, next) {
		f.goal = f.spot
		return geom.Vec{}
	}
	f.spot = next
	return heading.Scale(speed)
}

// bars reports whether a wall lies across a step, or the door as the game has it. The mesh of a kind that has been dropped is
// part of the level again.
func (p *player) bars(from, to geom.Vec) bool {
	r := p.room
	if slices.ContainsFunc(r.walls, func(w invariant.Wall) bool { return w.Bars(from, to) }) {
		return true
	}
	return r.bodied && r.doorway.Bars(from, to) && (p.terms.Rules.Body(door) == nil ||
		slices.ContainsFunc(p.view, func(d claim.Drawn) bool { return d.Kind == door && d.Position.Y > -doorHeight }))
}

// fight attacks something on the owner's screen, if a gap has passed since the last time.
func (f *fighter) fight(gap clock.Micros) {
	r, screen := f.owner.room, f.owner.screen
	if r.ceasefire || len(screen) == 0 || r.Now() < f.fireAt {
		return
	}
	f.fireAt = r.Now() + gap
	target := &screen[r.random.IntN(len(screen))]
	for i := 0; i < len(screen) && (target.Kind == door || target.Kind == ferry); i++ {
		target = &screen[r.random.IntN(len(screen))]
	}
	f.attack(target)
}

func (f *fighter) attack(target *claim.Drawn) {
	r := f.owner.room
	if r.armed {
		f.flourish()
	}
	switch {
	case r.chance(0.005):
		_ = f.game.Adjust(peer.Adjustment{Health: pick(r, -30.0, 25), Slot: f.slot, Rounds: 30, Cause: "pickup"})
	case r.chance(0.002):
		if spot := r.anywhere(); f.game.Teleport(claim.Pose{Body: claim.Body{Position: spot}}) == nil {
			f.spot = spot
		}
		return
	case r.chance(0.15):
		f.slot = uint8(r.random.IntN(len(f.owner.terms.Rules.Loadout)))
	case f.spot.Dist(target.Position) < reach && r.chance(0.3):
		f.slot = swordSlot
	}
	aim := target.Position.Add(geom.Vec{Y: 100})
	if terms := f.owner.terms; r.limbed && r.chance(0.4) {
		if parts := len(target.StanceIn(terms.Rules).Parts); parts > 0 {
			part := target.Solid(terms.Rules, r.random.IntN(parts))
			aim = part.Centre()
		}
	}
	fire := peer.Fire{Slot: f.slot, At: &aim}
	if r.armed {
		f.vary(&fire)
	}
	err := f.owner.fire(f.game, fire)
	if errors.Is(err, claim.ErrForbidden) {
		fire.Power, fire.Cone = nil, nil
		err = f.owner.fire(f.game, fire)
	}
	if errors.Is(err, claim.ErrNoAmmo) {
		_ = f.game.Reload(f.slot)
	}
}
