package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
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
}

// look turns the aim towards a target and returns it, or nil if no enemy is in sight.
func (b *Bot) look(elapsed float64) *claim.Drawn {
	e, target := &b.eyes, b.chooseTarget()
	if e.aimed = false; target == nil || b.now < e.reactAt {
		return target
	}
	follow := 1 - math.Exp(-elapsed/followTime)
	e.expected = e.expected.Lerp(target.Velocity, follow)
	overshoot := e.expected.Sub(target.Velocity).Scale(followTime)
	point := b.centreOf(target).Add(overshoot).Add(e.expected.Scale(b.lead(target.Member).Seconds()))

	keep := math.Exp(-elapsed / tremorTime)
	shake := tremor * math.Sqrt(1-keep*keep)
	e.yawOff = e.yawOff*keep + b.random.NormFloat64()*shake
	e.pitchOff = e.pitchOff*keep + b.random.NormFloat64()*shake

	// The aim is from where this frame's step will put the muzzle.
	next := b.pose()
	next.Position, next.Orientation = next.Position.Add(next.Velocity.Scale(elapsed)), geom.Yaw(e.yaw)
	yaw, pitch := geom.Angles(point.Sub(next.Muzzle(b.rules())))
	turn, tilt := math.Remainder(yaw+e.yawOff-e.yaw, 2*math.Pi), pitch+e.pitchOff-e.pitch
	angle := math.Hypot(turn, tilt)
	share := 1.0
	if most := turnRate * elapsed; angle > most {
		share = most / angle
	}
	e.yaw, e.pitch = math.Remainder(e.yaw+turn*share, 2*math.Pi), e.pitch+tilt*share
	e.aimed = angle*(1-share) < onTarget
	return target
}

// chooseTarget stays with one enemy for a few seconds, and then takes another, most likely a near one.
func (b *Bot) chooseTarget() *claim.Drawn {
	e, here := &b.eyes, b.legs.position.Scale(b.rules().UnitsPerMetre)
	var chosen *claim.Drawn
	least := math.Inf(1)
	for i := range b.view {
		d := &b.view[i]
		if !d.Alive || !b.isEnemy(d.Member) {
			continue
		}
		if d.Member == e.target && d.Life == e.life && b.now < e.chooseAt {
			return d
		}
		if score := d.Position.Dist(here) * (0.5 + b.random.Float64()); score < least {
			chosen, least = d, score
		}
	}
	if chosen == nil {
		return nil
	}
	if chosen.Member != e.target || chosen.Life != e.life {
		e.target, e.life, e.expected, e.reactAt = chosen.Member, chosen.Life, geom.Vec{}, b.after(180*ms, 320*ms)
	}
	e.chooseAt = b.after(2*clock.Second, 5*clock.Second)
	return chosen
}

// isEnemy spares team-mates even under friendly_fire.
func (b *Bot) isEnemy(id claim.MemberID) bool {
	self, other := b.status.Terms.Member(b.status.ID), b.status.Terms.Member(id)
	return other != nil && (self.Team == 0 || self.Team != other.Team)
}

// centreOf returns the mean of a body's parts, which suits any stance that the rules define.
func (b *Bot) centreOf(d *claim.Drawn) geom.Vec {
	var sum geom.Vec
	parts := b.rules().Stance(d.Stance).Parts
	for i := range parts {
		sum = sum.Add(parts[i].Shape.A).Add(parts[i].Shape.B)
	}
	return d.Place(sum.Scale(0.5 / float64(len(parts))))
}

// lead returns how far ahead of the drawn pose to aim. Only in lead mode is a shot tested against where the target will
// be when it arrives.
func (b *Bot) lead(target claim.MemberID) clock.Micros {
	if b.rules().Mode != rules.Lead {
		return 0
	}
	b.links = b.game.Links(b.links[:0])
	for _, link := range b.links {
		if link.Member == target {
			return link.RoundTrip + b.rules().ViewDelay
		}
	}
	return 0
}
