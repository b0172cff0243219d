package verify

import (
	"cmp"
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// A receiver does not fly a projectile again, since games have physics of their own. This file checks that the flight
// leaves as the shot did and ends for a reason. legs.go follows it from bounce to bounce, and clearance.go keeps it out of walls.

const (
	// longestStep is that of the coarsest physics that passes. A game finds a bounce up to a step late, and a fall that is
	// added up step by step is ahead or behind by half of one.
	longestStep = 50 * clock.Millisecond
	// surfaceMargin is the metres by which a leg's ends may be off their walls, beyond the projectile's radius.
	surfaceMargin = 0.1
	// hair is the metres within which a point is on a surface.
	hair = 0.01
)

// PathFault says what is wrong with a leg of a projectile's claim.
type PathFault string

// The faults.
const (
	TurnsInMidAir  PathFault = "turns"   // it starts where there is no wall, or none that could turn it so
	GainsSpeed     PathFault = "speed"   // it is longer than the projectile's speed allows
	TooManyBounces PathFault = "bounces" // or the legs are out of order
)

// offPath: a projectile's impact does not fit its flight. It is not where the flight time puts it, or is past a wall, or
// has not happened yet, or has no cause.
func (q *inquiry) offPath() bool {
	c, figures := &q.Claim, &q.ruling.Figures
	if c.Flight < 0 || c.Flight > q.rules.Lasts(q.Shot.Weapon) || !q.legsInOrder() {
		return true
	}
	q.path = q.attack.Claimed(c)
	strayed := q.leavesAstray()
	q.followLegs()
	if strayed || figures.Walled || figures.LegFault != "" || q.moment() > q.Link.ClockLimit {
		return true
	}
	q.caused = q.struck || q.hasCause()
	figures.Uncaused = !q.caused && !q.attack.Direct(c)
	return figures.Uncaused
}

func (q *inquiry) metres(m float64) float64 { return m * q.rules.UnitsPerMetre }

func (q *inquiry) legsInOrder() bool {
	var last clock.Micros
	for i, turn := range q.Claim.Legs.Turns() {
		if turn.Flight < last || turn.Flight > q.Claim.Flight || q.Shot.Weapon.Bounces == 0 {
			q.ruling.Figures.Leg, q.ruling.Figures.LegFault = i+1, TooManyBounces
			return false
		}
		last = turn.Flight
	}
	return true
}

// leavesAstray measures the end of the first leg against the flight that the shot began, and reports whether it is too far
// along that or to one side. To the side, only a fall may differ.
func (q *inquiry) leavesAstray() bool {
	w, f, launch, end := q.Shot.Weapon, &q.ruling.Figures, q.attack.Launch(), q.path.LegEnd(0)
	expected, velocity := launch.At(end.Flight.Seconds())
	off, along := end.Point.Sub(expected), cmp.Or(velocity.Unit(), q.attack.Direction)
	if fall := w.Gravity * end.Flight.Seconds() * longestStep.Seconds(); fall > 0 {
		// The point is taken to the time at which it is level with the flight, or as near as the tolerance allows.
		shift := off.Dot(along)
		if flat := (geom.Vec{X: along.X, Z: along.Z}); flat.Dot(flat) > 0 {
			shift = max(shift-fall, min(off.Dot(flat)/flat.Dot(flat), shift+fall))
		}
		off.Y -= max(-fall, min(off.Y-shift*along.Y, fall))
	}
	f.Path = math.Abs(off.Dot(along))
	f.Aside = max(0, off.Sub(along.Scale(off.Dot(along))).Len()-w.Radius)
	if q.path.Len() > 1 {
		// A game finds a contact up to a step late, and may by then have slid the projectile along the wall.
		step := velocity.Len() * longestStep.Seconds()
		f.Path = max(0, f.Path-step)
		f.Aside = max(0, f.Aside-step/2)
	}
	rounding := q.metres(hair) + end.Point.Len()*rounding
	return f.Path > q.rules.OriginTolerance+rounding || f.Aside > rounding
}

// hasCause reports whether something other than a body can have set the projectile off: the end of its fuse or range, or a
// wall that it does not bounce off.
func (q *inquiry) hasCause() bool {
	c, w := &q.Claim, q.Shot.Weapon
	ray, limit := q.attack.Ahead(c, q.rules.OriginTolerance)
	early := q.rules.Lasts(w) - c.Flight
	switch {
	case w.Airburst || q.attack.Level == nil:
		return true
	case w.Fuse > 0 && early <= longestStep, w.Fuse == 0 && early.Seconds()*w.Speed <= limit-w.Radius:
		return true
	case w.Bounces > 0 && (w.Fuse > 0 || q.path.Len()-1 < w.Bounces):
		return false
	}
	// A game's sphere can also meet an edge that its centre would pass.
	return q.wallAt(ray, limit, c.Flight) || q.contactAt(claim.Burst{Point: c.Origin, Flight: c.Flight}, q.metres(hair)).touches
}

// wallAt reports whether a ray can have met a wall at some time of the flight. With no level, the game may have walls that the
// room knows nothing of.
func (q *inquiry) wallAt(ray geom.Ray, limit float64, flight clock.Micros) bool {
	if _, met := q.attack.Level.Trace(ray, limit); met || q.attack.Level == nil {
		return true
	}
	return q.meshWas(q.Claim.Flight-flight, func(m claim.Mesh) bool {
		_, met := m.Trace(ray, limit)
		return met
	}) != nil
}

// contact is what a projectile touches at one point of its flight.
type contact struct {
	touches bool
	flat    bool    // it touches nothing but level ground
	carried bool    // it touches a door or a lift
	moving  float64 // the greatest speed of that door or lift, from the contact on
}

// levelGround is the least upward part of the normal of a floor that has no slope.
const levelGround = 0.9999

// contactAt returns what is within the projectile's radius, and a margin, of a point.
func (q *inquiry) contactAt(at claim.Burst, margin float64) (c contact) {
	reach, ago := q.Shot.Weapon.Radius+margin, q.Claim.Flight-at.Flight
	if by := q.meshWas(ago, func(m claim.Mesh) bool { return m.Touches(at.Point, reach) }); by != nil {
		return contact{touches: true, carried: true, moving: q.meshSpeed(by, ago)}
	}
	for normal := range q.attack.Level.Near(at.Point, reach) {
		c = contact{touches: true, flat: math.Abs(normal.Y) >= levelGround}
		if !c.flat {
			break
		}
	}
	c.touches = c.touches || q.attack.Level == nil
	return c
}
