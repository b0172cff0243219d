package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
)

// Movement is in metres and seconds, whatever the room's units. The speeds come from the rules.
const (
	gravity      = 25.0
	jumpSpeed    = 9.0
	climbSpeed   = 12.0  // up or down a stair
	acceleration = 100.0 // from a full run one way to a full run the other in 0.14 s
	stancePace   = 0.5   // of a run, while crouching or guarding
	dashTime     = 250 * ms
	guardRange   = 5.0
	// margin keeps a bot inside the rules' speeds after its poses are rounded.
	margin = 0.99
)

// The stances that a bot takes, if the rules have them.
const (
	crouch = "crouch"
	guard  = "guard"
)

type legs struct {
	nav.Body
	velocity    geom.Vec // that it tries for
	moved       geom.Vec // the velocity that the level left it
	side        float64  // 1 strafes right and -1 left
	decideAt    clock.Micros
	dashUntil   clock.Micros
	stance      string
	stanceUntil clock.Micros
	pushed      geom.Vec // level velocity from an impulse, on top of its own
	pushedUntil clock.Micros
}

func (b *Bot) holds(stance string) bool { return b.now < b.legs.stanceUntil && b.legs.stance == stance }

func (b *Bot) move(elapsed float64, target *claim.Drawn) {
	l, r := &b.legs, b.rules()
	if b.now >= l.decideAt {
		b.decideMove()
	}
	heading, speed := b.heading(target), r.Movement.Run
	switch {
	case b.now < l.dashUntil:
		speed = r.Movement.Dash
	case b.now < l.stanceUntil:
		speed *= stancePace
	}
	across := nav.Flat(l.velocity)
	change := heading.Scale(speed / r.UnitsPerMetre).Sub(across)
	across = across.Add(change.Unit().Scale(min(change.Len(), acceleration*elapsed)))
	across = across.Unit().Scale(min(across.Len(), margin*r.Movement.Dash/r.UnitsPerMetre))
	fall := margin * r.Movement.Fall / r.UnitsPerMetre
	l.velocity = across.Add(geom.Vec{Y: min(max(l.velocity.Y-gravity*elapsed, -fall), fall)})

	from, step := l.Position, l.velocity.Add(l.slide(b.now, elapsed)).Scale(elapsed)
	if b.guide.Map != nil {
		l.Move(b.guide, step, min(climbSpeed, fall)*elapsed)
	} else {
		l.Position = from.Add(step)
		l.Position.Y, l.Grounded = max(0, l.Position.Y), l.Position.Y <= 0
	}
	l.moved = l.Position.Sub(from).Scale(1 / elapsed)
	if bumped := l.velocity.Y > 0 && l.moved.Y <= 0; bumped || l.Grounded {
		l.velocity.Y = 0
	}
}

// decideMove mostly reverses, and sometimes adds a dash, a jump, a crouch or a guard.
func (b *Bot) decideMove() {
	l := &b.legs
	l.decideAt = b.after(350*ms, 1200*ms)
	if l.side == 0 {
		l.side = math.Copysign(1, b.random.NormFloat64())
	} else if b.random.Float64() < 0.75 {
		l.side = -l.side
	}
	w := b.weapon()
	_, canGuard := b.rules().StanceIndex(guard)
	near := b.sees() && b.eyes.distance < guardRange*b.rules().UnitsPerMetre
	charging := w != nil && w.Kind == rules.Melee && b.sees() && b.eyes.distance > w.Range
	switch chance := b.random.Float64(); {
	case b.hiding():
	case chance < 0.2 || (charging && chance < 0.8):
		l.dashUntil = b.now + dashTime
	case !l.Grounded || (b.guide.Map != nil && !b.sees()):
	case chance < 0.4:
		l.velocity.Y = jumpSpeed
	case chance < 0.55:
		l.stance, l.stanceUntil = crouch, l.decideAt
	case chance > 0.8 && near && canGuard:
		l.stance, l.stanceUntil = guard, min(l.decideAt, b.now+600*ms)
	}
}

// heading returns the level direction to move in. Its length is 1, or 0 to stand still.
func (b *Bot) heading(target *claim.Drawn) geom.Vec {
	if b.guide.Map != nil {
		if heading, ok := b.navigate(target); ok {
			return heading
		}
	} else if here := nav.Flat(b.legs.Position); here.Len() > discRadius(len(b.status.Terms.Members)) {
		return here.Unit().Scale(-1)
	}
	heading := geom.Direction(b.eyes.yaw-math.Pi/2, 0).Scale(b.legs.side)
	if target != nil {
		forward := geom.Direction(b.eyes.yaw, 0)
		near, far := b.ranges()
		switch distance := b.eyes.distance / b.rules().UnitsPerMetre; {
		case distance > far && far < guardRange: // a short weapon is no use until the gap is closed
			heading = heading.Add(forward.Scale(3))
		case distance > far:
			heading = heading.Add(forward)
		case distance < near:
			heading = heading.Sub(forward)
		}
	}
	return heading.Unit()
}
