package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
)

const (
	turnRate = 12.0 // radians a second
	// The hand wanders round the point that it means, by this standard deviation in radians and over this many seconds.
	tremor     = 0.018
	tremorTime = 0.15
	// followTime is the seconds that it takes to catch up with a change of direction. The aim overshoots meanwhile.
	followTime = 0.1
	// onTarget is how near, in radians, the aim must be to where it is turning for the bot to fire.
	onTarget = 0.03
	// vaultAhead is the metres in front of its feet at which a bot fires for a rocket jump.
	vaultAhead = 0.4
)

type eyes struct {
	yaw, pitch       float64
	yawOff, pitchOff float64 // the tremor
	aimed            bool

	target   claim.MemberID
	life     uint32
	expected geom.Vec     // the target's velocity as the bot believes it, in the room's units
	reactAt  clock.Micros // when it has noticed a new target
	chooseAt clock.Micros
	seeUntil clock.Micros // it has the target in sight, or had a moment ago
	seenAt   clock.Micros // when the target was last in plain sight
	distance float64      // to the target, in the room's units
}

// look turns the aim towards a target and returns it, or nil if no enemy is alive. The target may be out of sight.
func (b *Bot) look(elapsed float64) *claim.Drawn {
	e, target := &b.eyes, b.chooseTarget()
	if e.aimed = false; target == nil {
		e.seeUntil = 0
		return nil
	}
	// The aim is from where this frame's step will put the muzzle.
	next := b.pose()
	next.Position = next.Position.Add(next.Velocity.Scale(elapsed))
	muzzle := next.Muzzle(b.rules())
	point := b.watch(target)
	if b.now < e.reactAt {
		return target
	}
	follow := 1 - math.Exp(-elapsed/followTime)
	e.expected = e.expected.Lerp(target.Velocity, follow)
	overshoot := e.expected.Sub(target.Velocity).Scale(followTime)
	// The view is a frame old.
	point = point.Add(target.Velocity.Scale(elapsed)).Add(overshoot)
	point = point.Add(e.expected.Scale(b.lead(target.Member).Seconds()))
	if w := b.weapon(); w != nil && w.Kind == rules.Projectile {
		point = b.intercept(w, target, muzzle, point)
		if falls(w) {
			point = lob(w, muzzle, point)
		}
	}
	if b.now < b.hands.vaultUntil {
		point = next.Position.Add(geom.Direction(e.yaw, 0).Scale(vaultAhead * b.rules().UnitsPerMetre))
	}

	keep := math.Exp(-elapsed / tremorTime)
	shake := tremor * math.Sqrt(1-keep*keep)
	e.yawOff = e.yawOff*keep + b.random.NormFloat64()*shake
	e.pitchOff = e.pitchOff*keep + b.random.NormFloat64()*shake

	yaw, pitch := geom.Angles(point.Sub(muzzle))
	turn, tilt := math.Remainder(yaw+e.yawOff-e.yaw, 2*math.Pi), pitch+e.pitchOff-e.pitch
	angle := math.Hypot(turn, tilt)
	share := 1.0
	if most := turnRate * elapsed; angle > most {
		share = most / angle
	}
	e.yaw, e.pitch = math.Remainder(e.yaw+turn*share, 2*math.Pi), e.pitch+tilt*share
	e.aimed = angle*(1-share) < onTarget && b.sees()
	return target
}

// intercept returns where to send a projectile: ahead of the target, and at its feet if a near miss would burst there.
func (b *Bot) intercept(w *rules.Weapon, target *claim.Drawn, muzzle, point geom.Vec) geom.Vec {
	// Targets turn often, so the whole lead is too much.
	const trust = 0.7
	ahead := nav.Flat(b.eyes.expected).Scale(trust * min(1, b.eyes.distance/w.Speed))
	if feet := target.Position.Add(ahead); b.guide.Map != nil && w.Splash > 0 && b.hands.low && feet.Y < muzzle.Y {
		if !b.walls(target.ID).Blocked(muzzle, feet.Lerp(point, 0.1)) {
			return feet
		}
	}
	return point.Add(ahead)
}

// centreOf returns the mean of a body's parts as they are drawn or, if that is in none of them, the middle of the nearest.
func (b *Bot) centreOf(d *claim.Drawn) geom.Vec {
	var sum, nearest geom.Vec
	r := b.roomRules()
	parts := d.StanceIn(r).Parts
	for i := range parts {
		ends := d.Hurtbox(r, i)
		sum = sum.Add(ends[0]).Add(ends[1])
	}
	mean, least := d.Place(sum.Scale(0.5/float64(len(parts)))), math.Inf(1)
	for i := range parts {
		solid := d.Solid(r, i)
		switch gap := solid.Gap(mean, 0); {
		case gap == 0:
			return mean
		case gap < least:
			nearest, least = solid.Centre(), gap
		}
	}
	return nearest
}

// lead returns how far ahead of the drawn pose to aim. Only in lead mode is a shot tested against where the target will
// be when it arrives.
func (b *Bot) lead(owner claim.MemberID) clock.Micros {
	if b.rules().Mode != rules.Lead {
		return 0
	}
	b.links = b.game.Links(b.links[:0])
	for _, link := range b.links {
		if link.Member == owner {
			return link.RoundTrip + b.rules().ViewDelay
		}
	}
	return 0
}
