package verify

import (
	"iter"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A claim does not say where its shooter drew the doors and lifts. So a mesh that a body carries refuses a claim only if it
// was in the way for the whole time that the shooter could have been drawing, which is max_rewind.

// betweenPoses is how many places between two poses of a moving mesh are tried.
const betweenPoses = 3

// Carrier is a body that carries a mesh or a rider, as a receiver has it at some instant.
type Carrier struct {
	ID      claim.BodyID
	History *claim.History
	Now     clock.Micros // that instant, on the clock of the body's owner
	// Behind is how much older than Now the newest pose may be, while no other member can have drawn a newer one.
	Behind clock.Micros
}

// unknownFor returns for how long the body may have been seen to move without this receiver's knowing.
func (c *Carrier) unknownFor() clock.Micros { return max(0, c.Now-c.Behind-c.History.Newest().Time) }

// stay is a time for which a mesh was in one place.
type stay struct {
	claim.Mesh
	there    bool // a dead body's mesh is nowhere
	from, to clock.Micros
}

// stays yields each place at which a view can have had the carrier's mesh, newest first, as far back as a time.
func (q *inquiry) stays(c *Carrier, since clock.Micros) iter.Seq[stay] {
	return func(yield func(stay) bool) {
		at := func(p *claim.Pose) stay {
			mesh, there := claim.MeshOf(q.attack.Level, c.ID, p)
			return stay{mesh, there, p.Time, p.Time}
		}
		later := c.History.Newest()
		interval, present := q.rules.Of(later.Kind).PoseInterval(), at(later)
		present.to += c.Behind
		for later.Time > since {
			p := c.History.Previous(later.Number)
			if p == nil {
				break
			}
			if next := at(p); next.Mesh == present.Mesh && next.there == present.there && p.Velocity == (geom.Vec{}) {
				present.from, later = p.Time, p
				continue
			}
			if !yield(present) {
				return
			}
			for i := clock.Micros(betweenPoses); i > 0 && p.Breaks == later.Breaks; i-- {
				if between := claim.Blend(p, later, p.Time+(later.Time-p.Time)*i/(betweenPoses+1)); !yield(at(&between)) {
					return
				}
			}
			// A view that lacks the later pose carries this one on.
			if carried := claim.Blend(p, p, p.Time+interval); !yield(at(&carried)) {
				return
			}
			present, later = at(p), p
		}
		yield(present)
	}
}

// meshed: a mesh that some body carries was in the way throughout.
func (q *inquiry) meshed() bool {
	for i := range q.Carriers {
		c := &q.Carriers[i]
		if q.hides(c) || (q.Shot.Weapon.Kind == rules.Projectile && q.crosses(c)) {
			q.ruling.Figures.Mesh = c.ID
			return true
		}
	}
	return false
}

// hides reports whether a mesh lay between the shooter's chest and its muzzle or hand, or between that or the burst and
// the hit.
func (q *inquiry) hides(c *Carrier) bool {
	if c.ID == q.Claim.Target.Body() || c.unknownFor() > 0 {
		return false
	}
	defer func() { q.attack.Meshes = nil }()
	since, reached, muzzle := c.Now-q.rules.MaxRewind, clock.Never, q.Shot.Origin
	if q.Shot.Weapon.Kind == rules.Melee {
		muzzle = q.Claim.Origin
	}
	for s := range q.stays(c, since) {
		q.mesh[0] = s.Mesh
		q.attack.Meshes = q.mesh[:]
		poked := s.there && q.Shot.Weapon.Kind != rules.Projectile && s.Blocked(q.placement.chest, muzzle)
		if !s.there || (!poked && q.attack.Sighted(&q.Claim)) {
			return false
		}
		reached = s.from
	}
	return reached <= since
}

// crosses reports whether a mesh lay across a projectile's path, for max_rewind up to when the projectile got there.
func (q *inquiry) crosses(c *Carrier) bool {
	k, launched := q.Shot, c.Now-q.Claim.Flight
	path, length := geom.Ray{Origin: k.Origin, Direction: q.attack.Direction}, k.Origin.Dist(q.attack.Source(&q.Claim))
	var until, soonest, latest clock.Micros // of a run of stays across the path
	running := false
	for s := range q.stays(c, launched-q.rules.MaxRewind) {
		var distance float64
		across := s.there && s.Blocked(q.placement.chest, k.Origin)
		if s.there && !across {
			impact, met := s.Trace(path, length)
			across, distance = met, impact.Distance
		}
		passing := launched + clock.Micros(distance/k.Weapon.Speed*float64(clock.Second))
		if !running {
			until, soonest, latest = s.to, passing, passing
		}
		running = across
		soonest, latest = min(soonest, passing), max(latest, passing)
		if running && until >= latest && s.from <= soonest-q.rules.MaxRewind {
			return true
		}
	}
	return false
}

// burstOnMesh reports whether a mesh can have been drawn just ahead of a projectile's impact.
func (q *inquiry) burstOnMesh() bool {
	for i := range q.Carriers {
		c := &q.Carriers[i]
		if c.unknownFor() > 0 {
			return true
		}
		for s := range q.stays(c, c.Now-q.rules.MaxRewind) {
			q.mesh[0] = s.Mesh
			if s.there && q.attack.Stopped(&q.Claim, claim.Walls{Meshes: q.mesh[:]}, q.rules.OriginTolerance) {
				return true
			}
		}
	}
	return false
}
