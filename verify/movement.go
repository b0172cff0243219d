package verify

import (
	"math"
	"math/bits"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const (
	// Speed is measured over a stretch, since a game's stamps are too rough to measure it between two frames.
	stretch      = 250 * clock.Millisecond
	speedMargin  = 1.1
	stampWobble  = 100 * clock.Millisecond // allowed between two poses before a step counts as a teleport
	speedingOver = 4                       // of the last 8 stretches, from which the member's shots are refused
)

// Trespass is movement that the rules do not allow.
type Trespass struct {
	Flag            claim.Flag // FlagSpeed or FlagTeleport
	Measured, Limit float64    // units a second; for a teleport, units
	Stretch         uint64     // counts the member's stretches of a quarter of a second
}

// gait follows a member's announced movement.
type gait struct {
	last, anchor claim.Pose // the newest, and the start of this stretch
	stretches    uint64
	tooFast      uint8 // a bit for each of the last stretches
}

// Move checks a pose that has just entered the history against the one before it. Speeds are by the member's own
// stamps; if its clock runs fast, fireRate refuses its shots.
func (s *Shooter) Move(r *rules.Rules, p *claim.Pose) (t Trespass, found bool) {
	g := &s.gait
	last := g.last
	if p.Number <= last.Number {
		return t, false
	}
	g.last = *p
	t = Trespass{Flag: claim.FlagTeleport, Stretch: g.stretches}
	if !last.Alive || !p.Alive || p.Life != last.Life {
		g.anchor = *p
		return t, false
	}
	t.Measured, t.Limit = excess(r, &last, p, p.Time-last.Time+stampWobble)
	switch teleported := p.Breaks != last.Breaks; {
	case teleported:
		g.anchor, t.Limit = *p, 0
		return t, !r.Movement.Teleport
	case t.Measured > t.Limit:
		found = true
	}
	if span := p.Time - g.anchor.Time; span >= stretch {
		moved, limit := excess(r, &g.anchor, p, span)
		g.anchor, g.stretches, g.tooFast = *p, g.stretches+1, g.tooFast<<1
		if moved > limit {
			g.tooFast |= 1
			if !found {
				return Trespass{claim.FlagSpeed, moved / span.Seconds(), limit / span.Seconds(), g.stretches}, true
			}
		}
	}
	return t, found
}

// excess returns how far a body went and how far it may go in a span, across or up and down, whichever is nearer its
// limit.
func excess(r *rules.Rules, from, to *claim.Pose, span clock.Micros) (moved, limit float64) {
	allowed := func(speed float64) float64 { return speed*speedMargin*span.Seconds() + r.Tolerance }
	step := to.Position.Sub(from.Position)
	moved, limit = math.Hypot(step.X, step.Z), allowed(max(r.Movement.Run, r.Movement.Dash))
	if up, fall := math.Abs(step.Y), allowed(r.Movement.Fall); up-fall > moved-limit {
		return up, fall
	}
	return moved, limit
}

// movement: the shooter has been too fast for half of the last two seconds. One blast or one lurch is not enough.
func (s *Shooter) movement() bool { return bits.OnesCount8(s.gait.tooFast) >= speedingOver }
