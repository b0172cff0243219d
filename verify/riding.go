package verify

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A rider follows its carrier as it draws it: late by some unknown time, and with that view's stalls and leaps. So a step
// may go with a velocity that the carrier has lately had, while the rider stays near it. The rest of the step is the rider's
// own movement. Over its whole path it may also make up for one stall.

const (
	// aboard is the metres beyond a carrier's parts and mesh within which a body can ride it, or have jumped from it.
	aboard = 3
	// carrierMargin is how much faster than its rules one step of a carrier may seem, since stamps wobble.
	carrierMargin = 2
	// riderMargin is how much faster than its carrier a rider may follow, since a view speeds up and slows down.
	riderMargin = 1.25
)

// ride is the carrier's velocity at the step to one pose.
type ride struct {
	pose     uint64
	velocity geom.Vec
	leap     float64 // how far it may go at once, after a stall
}

// Ride works out how much of the step to a pose in the history is due to the body that it is on. It comes before Move.
func (s *Shooter) Ride(terms *claim.Terms, p *claim.Pose, on *Carrier) {
	from := s.stepTo(p)
	carrier := on.History.Newest()
	if from == nil || carrier == nil || (carrier.Kind == "" && carrier.On != 0) { // two players cannot carry each other
		return
	}
	if s.rides == nil {
		s.rides = new([claim.HistorySize]ride)
	}
	r := ride{pose: p.Number, velocity: carriage(terms.Rules, terms.Level, from, p, on)}
	if carrier.Kind != "" { // every room has players to ride, so their trails must not be places to leap about in
		r.leap = r.velocity.Len() * terms.Rules.MaxRewind.Seconds()
	}
	s.rides[p.Number%claim.HistorySize] = r
}

// carriage returns the recent velocity of a carrier that best explains a rider's step.
func carriage(r *rules.Rules, scene *level.Scene, from, to *claim.Pose, on *Carrier) (best geom.Vec) {
	newest := on.History.Newest()
	fastest := topSpeed(r, newest)
	near := newest.Bound(r) + aboard*r.UnitsPerMetre
	if mesh := scene.Carried(newest.Kind); mesh != nil {
		near += mesh.Bound()
	}
	way, free := to.Position.Sub(from.Position), freeFor(from, to)
	if unknown := on.unknownFor(); unknown > 0 && newest.Alive {
		if to.Position.Dist(newest.Position) <= near+fastest*(unknown+r.MaxRewind).Seconds() {
			return way.Unit().Scale(min(way.Len(), fastest*(to.Time-from.Time).Seconds()) / free)
		}
	}
	least, boarded, stayed := math.Inf(1), false, false
	for later, p := newest, on.History.Previous(newest.Number); p != nil; later, p = p, on.History.Previous(p.Number) {
		took := (later.Time - p.Time).Seconds()
		speed := later.Position.Dist(p.Position) / took
		if !p.Alive || p.Breaks != later.Breaks || speed > carrierMargin*fastest || later.Time < newest.Time-2*r.MaxRewind {
			break
		}
		within := near
		if later == newest { // the rider may have newer poses
			within += speed * r.MaxRewind.Seconds()
		}
		boarded = boarded || from.Position.Dist(later.Position) <= within
		if to.Position.Dist(later.Position) > within {
			continue
		}
		stayed = true
		seat := p.Orientation.Inverse().Rotate(from.Position.Sub(p.Position))
		velocity := later.Place(seat).Sub(from.Position).Scale(1 / took)
		if newest.On == 0 && math.Hypot(velocity.X, velocity.Z) > carrierMargin*r.Of(newest.Kind).Movement.Ground() &&
			later.Orientation == p.Orientation {
			continue // its kind may be that fast only up and down
		}
		if own := ownWay(way, velocity, free).Len(); own < least {
			best, least = velocity.Unit().Scale(min(velocity.Len(), carrierMargin*fastest)), own
		}
	}
	if !boarded || !stayed {
		return geom.Vec{}
	}
	return best
}

// freeFor returns the seconds of its carrier's movement that one step may hold.
func freeFor(from, to *claim.Pose) float64 { return riderMargin * (to.Time - from.Time).Seconds() }

// ownWay returns what is left of a way when up to so many seconds at a velocity are taken from it.
func ownWay(way, velocity geom.Vec, seconds float64) geom.Vec {
	if square := velocity.Dot(velocity); square > 0 {
		return way.Sub(velocity.Scale(max(0, min(way.Dot(velocity)/square, seconds))))
	}
	return way
}

// carried returns what the body had from its carrier at a pose.
func (s *Shooter) carried(p *claim.Pose) ride {
	if s.rides == nil || s.rides[p.Number%claim.HistorySize].pose != p.Number {
		return ride{}
	}
	return s.rides[p.Number%claim.HistorySize]
}

// topSpeed returns the greatest speed of a body along one axis.
func topSpeed(r *rules.Rules, p *claim.Pose) float64 {
	if p.On != 0 {
		return r.Fastest()
	}
	m := &r.Of(p.Kind).Movement
	return max(m.Ground(), m.Fall) + m.Impulse
}

// stray returns how far a body may have gone, by a time, from where a receiver's poses of it end.
func stray(r *rules.Rules, last *claim.Pose, t clock.Micros) float64 {
	return (t - last.Time).Seconds() * topSpeed(r, last)
}
