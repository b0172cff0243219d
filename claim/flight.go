package claim

import (
	"cmp"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A projectile flies a fixed frame at a time, along the chord of its arc. It touches a wall when its centre is its radius
// short of it, along its way. While it has bounces left it is then mirrored, and slowed. After that it bursts, unless it both
// bounces and has a fuse: then it drops, and lies where it lands.

// standOff is how far, in metres, a burst is taken back along its flight before anything is sighted from it, and how far a
// bounce stays off its wall. Either could otherwise be rounded to the far side.
const standOff = 0.01

// steepestFloor is the least upward part of the normal of a surface that a projectile can lie on.
const steepestFloor = 0.5

// Predict returns a projectile's whole flight, were it to meet no body and the meshes to stay where they are.
func (a *Attack) Predict() Trajectory {
	flight := *a
	flight.frame, flight.over, flight.Watcher = 0, false, nil
	flight.fly(clock.Never, nil)
	return flight.path
}

// fly moves the projectile on to a time, or until it bursts.
func (a *Attack) fly(elapsed clock.Micros, view View) {
	if a.frame == 0 {
		a.frame, a.path = 1, Trajectory{first: a.Launch()}
	}
	ends := a.Weapon.Range / a.Weapon.Speed
	if a.Weapon.Fuse > 0 {
		ends = a.Weapon.Fuse.Seconds()
	}
	for !a.over && a.Rules.FrameTime(a.frame) <= elapsed {
		from, until := a.Rules.FrameTime(a.frame-1).Seconds(), min(a.Rules.FrameTime(a.frame).Seconds(), ends)
		for bounced := true; bounced; {
			from, bounced = a.sweep(from, until, view)
		}
		if !a.over && until == ends {
			position, _ := a.path.Leg(a.path.Len() - 1).At(ends)
			a.end(position, ends)
		}
		if !a.over {
			a.frame++
		}
	}
}

// sweep moves the projectile between two times of one frame, or until it touches something. If that is a bounce, it returns
// when.
func (a *Attack) sweep(from, until float64, view View) (at float64, bounced bool) {
	w, leg := a.Weapon, a.path.Leg(a.path.Len()-1)
	start, _ := leg.At(from)
	finish, _ := leg.At(until)
	ray, step := geom.Ray{Origin: start, Direction: cmp.Or(finish.Sub(start).Unit(), geom.Vec{Y: -1})}, start.Dist(finish)
	if w.Straight() {
		ray.Direction = a.Direction
	}
	stop, girth := math.Inf(1), w.Radius
	if w.Bounces > 0 {
		girth = max(girth, 2*standOff*a.Rules.UnitsPerMetre)
	}
	wall, met := a.walls(0).Trace(ray, step+girth)
	if met = met && step > 0; met {
		stop = max(0, wall.Distance-girth)
	}
	if touch := a.firstBody(ray, min(stop, step+w.Radius), view); touch < stop {
		stop, met = touch, false
	}
	a.watch(Probe{Frame: a.frame, Origin: start, Direction: ray.Direction, Length: min(stop, step)})
	if stop > step {
		return until, false
	}
	at = from
	if step > 0 {
		at += (until - from) * stop / step
	}
	if met && a.bounce(ray.At(stop), at, wall.Normal) {
		return a.path.Leg(a.path.Len() - 1).Flight.Seconds(), true
	}
	a.end(ray.At(stop), at)
	return at, false
}

// firstBody returns how far along a ray the projectile first touches a body, if that is short of a limit, and otherwise +Inf.
func (a *Attack) firstBody(ray geom.Ray, limit float64, view View) float64 {
	nearest, line := math.Inf(1), a.line()
	if a.Weapon.Passes {
		return nearest
	}
	var h hurtboxes
	for d := range a.near(view, ray.Origin, ray.At(limit), a.Weapon.Radius) {
		if d.Target() == a.Shooter {
			continue
		}
		h.placeDrawn(a, d)
		part, distance := h.struck(line, ray, a.Weapon.Radius)
		if !a.Weapon.Straight() && a.frame > 1 { // it has left the line, and any body that it started inside
			part, distance = h.first(ray, a.Weapon.Radius)
		}
		// A wide projectile must not be stopped by a body on the other side of a wall.
		if distance < min(limit, nearest) && h.seen(ray.At(distance-min(distance, standOff*a.Rules.UnitsPerMetre)), part) {
			nearest = distance
		}
	}
	return nearest
}

// bounce starts a leg where the projectile has touched a wall, and reports whether it goes on.
func (a *Attack) bounce(point geom.Vec, seconds float64, normal geom.Vec) bool {
	w, made := a.Weapon, a.path.Len()-1
	_, velocity := a.path.Leg(made).At(seconds)
	next := Leg{Flight: max(inMicros(seconds), a.path.Leg(made).Flight), Origin: roundVec(point), Gravity: w.Gravity}
	switch {
	case made < w.Bounces:
		next.Velocity = velocity.Sub(normal.Scale(2 * min(0, velocity.Dot(normal)))).Scale(w.Rebound())
	case w.Bounces == 0 || w.Fuse == 0:
		return false
	case made > w.Bounces || normal.Y >= steepestFloor:
		next.Gravity = 0
	}
	a.path.later = append(slices.Clip(a.path.later), next)
	return true
}

func (a *Attack) end(point geom.Vec, seconds float64) {
	a.over = true
	a.path.End = Burst{Point: roundVec(point), Flight: max(inMicros(seconds), a.path.Leg(a.path.Len()-1).Flight)}
}

// inMicros converts seconds and rounds down. A time that floating point has left just short of a whole microsecond keeps it.
func inMicros(seconds float64) clock.Micros {
	return clock.Micros(seconds*float64(clock.Second) + 1e-3)
}

// Burst is the end of a projectile's flight.
type Burst struct {
	Point  geom.Vec
	Flight clock.Micros
}

// Burst returns where Judge ended a projectile's flight, if it has.
func (a *Attack) Burst() (Burst, bool) {
	return a.path.End, a.over && a.Weapon.Kind == rules.Projectile
}

// Path returns a projectile's trajectory as far as Judge has flown it.
func (a *Attack) Path() Trajectory { return a.path }

// Ahead returns the ray on which whatever stopped a claim's projectile lies, and how far along it that may be, given a
// margin beyond the impact.
func (a *Attack) Ahead(c *Claim, margin float64) (r geom.Ray, limit float64) {
	return geom.Ray{Origin: a.Source(c), Direction: a.heading(c)}, a.Weapon.Radius + margin + 2*standOff*a.Rules.UnitsPerMetre
}

// Direct reports whether a projectile's claim has it burst by touching the cited pose.
func (a *Attack) Direct(c *Claim) bool {
	if a.Weapon.Passes || (c.Target == a.Shooter && a.Shooter != 0) {
		return false
	}
	var h hurtboxes
	h.placeCited(a, c)
	for i := range h.all {
		if (projectile{}).beyond(a, c, &h.shapes[i], h.slack(i)) == 0 && (!a.Weapon.Straight() || h.faces(a.line(), i)) {
			return true
		}
	}
	return false
}
