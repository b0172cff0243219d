package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Movement is in metres and seconds, whatever the room's units. The speeds come from the rules.
const (
	gravity      = 25.0
	jumpSpeed    = 9.0
	acceleration = 100.0 // from a full run one way to a full run the other in 0.14 s
	crouchPace   = 0.5   // of a run
	dashTime     = 250 * ms

	// A bot closes in on a target beyond farRange, and backs off from one inside nearRange.
	nearRange = 6.0
	farRange  = 12.0
)

type legs struct {
	position, velocity geom.Vec
	side               float64 // 1 strafes right and -1 left
	decideAt           clock.Micros
	dashUntil          clock.Micros
	crouchUntil        clock.Micros
}

// arenaRadius is that of the flat, open disc around the origin that bots stay in. It grows with the room.
func arenaRadius(members int) float64 { return 6 * math.Sqrt(float64(max(4, members))) }

func (b *Bot) spawnPoint() geom.Vec {
	radius := arenaRadius(len(b.status.Terms.Members)) * (0.5 + 0.4*b.random.Float64())
	return geom.Direction(2*math.Pi*b.random.Float64(), 0).Scale(radius)
}

func (b *Bot) move(elapsed float64, target *claim.Drawn) {
	l, r := &b.legs, b.rules()
	if b.now >= l.decideAt {
		b.decideMove()
	}
	speed := r.Movement.Run
	switch {
	case b.now < l.dashUntil:
		speed = r.Movement.Dash
	case b.now < l.crouchUntil:
		speed *= crouchPace
	}
	climb := l.velocity.Y
	l.velocity.Y = 0
	change := b.heading(target).Scale(speed / r.UnitsPerMetre).Sub(l.velocity)
	l.velocity = l.velocity.Add(change.Unit().Scale(min(change.Len(), acceleration*elapsed)))

	fall := r.Movement.Fall / r.UnitsPerMetre
	l.velocity.Y = min(max(climb-gravity*elapsed, -fall), fall)
	if l.position = l.position.Add(l.velocity.Scale(elapsed)); l.position.Y <= 0 {
		l.position.Y, l.velocity.Y = 0, 0
	}
}

// decideMove mostly reverses, and sometimes adds a dash, a jump or a crouch.
func (b *Bot) decideMove() {
	l := &b.legs
	l.decideAt = b.after(350*ms, 1200*ms)
	if l.side == 0 {
		l.side = math.Copysign(1, b.random.NormFloat64())
	} else if b.random.Float64() < 0.75 {
		l.side = -l.side
	}
	switch chance := b.random.Float64(); {
	case chance < 0.2:
		l.dashUntil = b.now + dashTime
	case l.position.Y > 0:
	case chance < 0.4:
		l.velocity.Y = jumpSpeed
	case chance < 0.55:
		l.crouchUntil = l.decideAt
	}
}

// heading returns the level, unit direction to move in.
func (b *Bot) heading(target *claim.Drawn) geom.Vec {
	here := geom.Vec{X: b.legs.position.X, Z: b.legs.position.Z}
	if here.Len() > arenaRadius(len(b.status.Terms.Members)) {
		return here.Unit().Scale(-1)
	}
	heading := geom.Direction(b.eyes.yaw-math.Pi/2, 0).Scale(b.legs.side)
	if target != nil {
		forward := geom.Direction(b.eyes.yaw, 0)
		switch distance := target.Position.Scale(1 / b.rules().UnitsPerMetre).Dist(here); {
		case distance > farRange:
			heading = heading.Add(forward)
		case distance < nearRange:
			heading = heading.Sub(forward)
		}
	}
	return heading.Unit()
}
