package verify

import (
	"iter"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// An impulse is a push that a game announces: a knock-back, a rocket jump or a jump pad. It adds its speed to what the body may
// have, in any direction that the player then steers, for movement.impulse_time. Together they add at most movement.impulse.

// The keys that an impulse's Trespass can name.
const (
	KeyImpulse         = "movement.impulse"
	KeyImpulseInterval = "movement.impulse_interval"
)

// keptImpulses is how many of a body's latest impulses count.
const keptImpulses = 64

type impulse struct {
	at              clock.Micros
	across, upright float64
}

// CheckImpulse returns the rule, if any, that forbids the body an impulse at a time.
func (s *Shooter) CheckImpulse(r *rules.Rules, velocity geom.Vec, at clock.Micros) (t Trespass, forbidden bool) {
	m, had := &r.Movement, s.gait.impulses
	switch {
	case m.Impulse == 0 || velocity.Len() > m.Impulse*(1+rounding):
		return Trespass{Flag: claim.FlagSpeed, Key: KeyImpulse, Measured: velocity.Len(), Limit: m.Impulse}, true
	case len(had) > 0 && at-had[len(had)-1].at < m.ImpulseInterval:
		since := at - had[len(had)-1].at
		return Trespass{Flag: claim.FlagSpeed, Key: KeyImpulseInterval, Measured: since.Millis(), Limit: m.ImpulseInterval.Millis()}, true
	}
	return t, false
}

// Push takes note of an impulse, unless the rules forbid it.
func (s *Shooter) Push(r *rules.Rules, velocity geom.Vec, at clock.Micros) {
	if _, forbidden := s.CheckImpulse(r, velocity, at); forbidden {
		return
	}
	g := &s.gait
	g.impulses = slices.Delete(g.impulses, 0, max(0, len(g.impulses)+1-keptImpulses))
	g.impulses = append(g.impulses, impulse{at, math.Hypot(velocity.X, velocity.Z), math.Abs(velocity.Y)})
}

// Impulses yields each impulse that may still count at t: its time, and a velocity with its speeds across (X) and upright (Y).
func (s *Shooter) Impulses(r *rules.Rules, t clock.Micros) iter.Seq2[clock.Micros, geom.Vec] {
	return func(yield func(clock.Micros, geom.Vec) bool) {
		for _, i := range s.gait.impulses {
			if t <= i.at+r.Movement.ImpulseLasts()+pathSpan && !yield(i.at, geom.Vec{X: i.across, Y: i.upright}) {
				return
			}
		}
	}
}

// pushed returns the speeds that impulses add at some time between two others. A game may announce one a frame after it acts.
func (s *Shooter) pushed(r *rules.Rules, from, to clock.Micros) (across, upright float64) {
	across, upright = s.announced(r, from, to)
	return min(across, r.Movement.Impulse), min(upright, r.Movement.Impulse)
}

// Stacked reports whether the impulses that count at a time add up to more than the rules allow, so that some speed is unexcused.
func (s *Shooter) Stacked(r *rules.Rules, at clock.Micros) (Trespass, bool) {
	t := Trespass{Flag: claim.FlagSpeed, Key: KeyImpulse, Limit: r.Movement.Impulse}
	across, upright := s.announced(r, at, at)
	t.Measured = max(across, upright)
	return t, t.Measured > t.Limit*(1+rounding)
}

// announced adds up the impulses that count at some time between two others, without the bound of movement.impulse.
func (s *Shooter) announced(r *rules.Rules, from, to clock.Micros) (across, upright float64) {
	for _, i := range s.gait.impulses {
		if to >= i.at-stampWobble && from <= i.at+r.Movement.ImpulseLasts() {
			across, upright = across+i.across, upright+i.upright
		}
	}
	return across, upright
}
