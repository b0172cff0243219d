package claim

import "github.com/hitclaim/hitclaim/claim/geom"

// Flight is how a projectile's claim fits the flight that its shot began.
type Flight struct {
	Along   float64 // from the impact to where the flight time puts it, along the path
	Aside   float64 // from the impact to the path, less the projectile's radius
	Walled  bool    // a wall lies on the way there
	Stopped bool    // a wall or the end of the range is just ahead
}

// Flown measures a projectile's claim. margin is how far ahead of the impact whatever stopped it may be.
func (a *Attack) Flown(c *Claim, margin float64) Flight {
	w, source, gone := a.Weapon, projectile{}.source(a, c), c.Origin.Sub(a.Origin)
	flown, reached := min(w.Speed*c.Flight.Seconds(), w.Range), gone.Dot(a.Direction)
	return Flight{
		Along: max(reached-flown, flown-reached), Aside: max(0, gone.Dist(a.Direction.Scale(reached))-w.Radius),
		Walled:  a.Level.Blocked(a.Origin, source),
		Stopped: a.Stopped(c, Walls{Level: a.Level}, margin) || reached+a.widen(margin) >= w.Range,
	}
}

// Stopped reports whether one of some walls is within a margin ahead of a projectile's impact.
func (a *Attack) Stopped(c *Claim, walls Walls, margin float64) bool {
	_, met := walls.Trace(geom.Ray{Origin: a.Source(c), Direction: a.Direction}, a.Weapon.Radius+a.widen(margin))
	return met
}

func (a *Attack) widen(margin float64) float64 { return margin + 2*standOff*a.Rules.UnitsPerMetre }

// Direct reports whether a projectile's claim has it touch the cited pose.
func (a *Attack) Direct(c *Claim) bool {
	var h hurtboxes
	h.placeCited(a, c)
	for i := range h.all {
		if (projectile{}).beyond(a, c, &h.shapes[i], h.slack(i)) == 0 && h.faces(a.line(), i) {
			return true
		}
	}
	return false
}
