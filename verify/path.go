package verify

import (
	"cmp"
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// A receiver does not fly a projectile again, since games have physics of their own. It checks each leg that a claim names:
// the first leaves as the shot did, each later one starts at a wall and with no more speed than the last ended with, and none
// passes through a wall.

const (
	// longestStep is that of the coarsest physics that passes. A game finds a bounce up to a step late, and a fall that is
	// added up step by step is ahead or behind by half of one.
	longestStep = 50 * clock.Millisecond
	// surfaceMargin is the metres by which a leg's ends may be off their walls, beyond the projectile's radius and a step.
	surfaceMargin = 0.1
	// hair is the metres within which a point is on a surface.
	hair = 0.01
)

// PathFault says what is wrong with a leg of a projectile's claim.
type PathFault string

// The faults.
const (
	TurnsInMidAir  PathFault = "turns"   // it starts where there is no wall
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
	_, walled := q.path.Trace(0, claim.Walls{Level: q.attack.Level}, q.metres(hair))
	figures.Walled = figures.Walled || walled
	bounces := q.followLegs()
	if strayed || figures.Walled || figures.LegFault != "" || q.moment() > q.Link.ClockLimit {
		return true
	}
	q.caused = q.struck || q.hasCause(bounces)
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
	rounding := q.metres(hair) + end.Point.Len()*rounding
	return f.Path > q.rules.OriginTolerance+rounding || f.Aside > rounding
}

// followLegs checks each leg after the first, notes the first fault, and returns how many were bounces. A leg that runs along a
// floor, or lies still, is none.
func (q *inquiry) followLegs() (bounces int) {
	w, f, launch := q.Shot.Weapon, &q.ruling.Figures, q.attack.Launch()
	_, arriving := launch.At(q.path.LegEnd(0).Flight.Seconds())
	speed, most := arriving.Len(), w.Bounces
	if w.Fuse > 0 {
		most++ // it may drop from the last wall
	}
	for i := 1; i < q.path.Len() && f.LegFault == "" && !f.Walled; i++ {
		leg, end := q.path.Leg(i), q.path.LegEnd(i)
		took := (end.Flight - leg.Flight).Seconds()
		// How far a game's steps can put this leg's end from where its speed would.
		spare := (speed+w.Gravity*took)*longestStep.Seconds() + w.Radius + q.metres(hair)
		f.Leg = i
		if !q.touches(leg, arriving, speed) {
			f.LegFault = TurnsInMidAir
		}
		rolls, thrown := q.rolls(leg, end, speed, spare), leg.Velocity.Len()
		tooFast := thrown*took > speed*took+spare || (took == 0 && leg.Origin.Dist(end.Point) > spare)
		_, walled := q.path.Trace(i, claim.Walls{Level: q.attack.Level}, q.metres(hair))
		if !rolls {
			bounces++
		}
		switch {
		case rolls && (tooFast || walled || leg.Origin.Dist(end.Point) <= q.metres(hair)):
			leg.Velocity, leg.Gravity = end.Point.Sub(leg.Origin).Scale(1/max(took, 1e-6)), 0
			walled = false
		case bounces > most:
			f.LegFault = cmp.Or(f.LegFault, TooManyBounces)
		case tooFast:
			f.LegFault = cmp.Or(f.LegFault, GainsSpeed)
		}
		f.Walled = walled || q.slipsThrough(i)

		// The next leg has what this one left with, and what it has gained by falling.
		if took > 0 {
			speed = min(speed, thrown+spare/took)
			_, arriving = leg.At(end.Flight.Seconds())
		}
		speed = math.Sqrt(max(0, speed*speed+2*w.Gravity*(leg.Origin.Y-end.Point.Y)))
	}
	if f.LegFault == "" && !f.Walled {
		f.Leg = 0
	}
	return bounces
}

// slipsThrough reports whether a leg starts on the other side of a wall from where the last one ended. Both are traced only to
// within a hair of that point, which may lie right on the wall.
func (q *inquiry) slipsThrough(i int) bool {
	leg := q.path.Leg(i)
	if q.path.LegEnd(i).Point == leg.Origin && leg.Gravity == 0 {
		return false // it lies still
	}
	last := i - 1
	for last > 0 && q.path.Leg(last).Velocity == (geom.Vec{}) && q.path.Leg(last).Gravity == 0 {
		last--
	}
	_, arriving := q.path.Leg(last).At(q.path.LegEnd(last).Flight.Seconds())
	before := leg.Origin.Sub(arriving.Unit().Scale(q.metres(hair)))
	return q.attack.Level.Blocked(before, leg.Origin.Add(leg.Velocity.Unit().Scale(q.metres(hair))))
}

// touches reports whether a leg starts at a wall: ahead of the projectile, under it, or where it was pushed from.
func (q *inquiry) touches(leg *claim.Leg, arriving geom.Vec, speed float64) bool {
	near := q.Shot.Weapon.Radius + q.metres(surfaceMargin)
	for _, towards := range [...]geom.Vec{arriving.Sub(leg.Velocity).Unit(), {Y: -1}, arriving.Unit()} {
		ray, limit := geom.Ray{Origin: leg.Origin.Sub(towards.Scale(q.metres(hair))), Direction: towards}, near
		if towards == arriving.Unit() {
			limit += min(speed*longestStep.Seconds(), q.rules.OriginTolerance)
		}
		if q.wallAt(ray, limit, leg.Flight) {
			return true
		}
	}
	return false
}

// rolls reports whether a leg lies still, or runs over a floor no faster than the projectile can.
func (q *inquiry) rolls(leg *claim.Leg, end claim.Burst, speed, spare float64) bool {
	const samples = 4
	w, length := q.Shot.Weapon, leg.Origin.Dist(end.Point)
	if length <= q.metres(hair) {
		return w.Fuse > 0
	}
	fastest := math.Sqrt(speed*speed + 2*w.Gravity*max(0, leg.Origin.Y-end.Point.Y))
	if w.Gravity == 0 || length > fastest*(end.Flight-leg.Flight).Seconds()+spare {
		return false
	}
	for i := range samples + 1 {
		share := float64(i) / samples
		above := leg.Origin.Lerp(end.Point, share).Add(geom.Vec{Y: q.metres(hair)})
		at := leg.Flight + clock.Micros(share*float64(end.Flight-leg.Flight))
		if !q.wallAt(geom.Ray{Origin: above, Direction: geom.Vec{Y: -1}}, w.Radius+q.metres(surfaceMargin), at) {
			return false
		}
	}
	return !q.attack.Level.Blocked(leg.Origin.Add(geom.Vec{Y: q.metres(hair)}), end.Point.Add(geom.Vec{Y: q.metres(hair)}))
}

// wallAt reports whether a ray can have met a wall at some time of the flight. With no level, the game may have walls that the
// room knows nothing of.
func (q *inquiry) wallAt(ray geom.Ray, limit float64, flight clock.Micros) bool {
	_, met := q.attack.Level.Trace(ray, limit)
	return met || q.attack.Level == nil || q.meshAt(ray, limit, q.Claim.Flight-flight)
}

// hasCause reports whether something other than a body can have set the projectile off: the end of its fuse or range, or a
// wall that it does not bounce off.
func (q *inquiry) hasCause(bounces int) bool {
	c, w := &q.Claim, q.Shot.Weapon
	ray, limit := q.attack.Ahead(c, q.rules.OriginTolerance)
	early := q.rules.Lasts(w) - c.Flight
	switch {
	case w.Airburst || q.attack.Level == nil:
		return true
	case w.Fuse > 0 && early <= longestStep, w.Fuse == 0 && early.Seconds()*w.Speed <= limit-w.Radius:
		return true
	}
	spent := w.Bounces == 0 || (w.Fuse == 0 && max(bounces, q.path.Len()-1) >= w.Bounces)
	return spent && q.wallAt(ray, limit, c.Flight)
}
