package cheat

import (
	"math"
	"math/bits"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Speeds are multiples of movement.dash.
const (
	hackedSpeed = 2.0
	farTooFast  = 1.25
	quarter     = 250 * ms
)

// legs is the speed cheat. The bot is given false rules, so it still keeps out of walls and aims from where it is.
type legs struct {
	real, hacked *claim.Terms
	anchor       claim.Pose
	tooFast      uint8 // a bit for each of the last quarters of a second
}

func (l *legs) hasten(terms *claim.Terms) *claim.Terms {
	if terms != l.real {
		hacked, r := *terms, *terms.Rules
		r.Movement.Dash *= hackedSpeed
		r.Movement.Run, hacked.Rules = r.Movement.Dash, &r
		l.real, l.hacked = terms, &hacked
	}
	return l.hacked
}

// note takes a pose, and returns how many of the last eight quarters of a second were far too fast.
func (l *legs) note(r *rules.Rules, p *claim.Pose) float64 {
	if span := p.Time - l.anchor.Time; span >= quarter {
		step := p.Position.Sub(l.anchor.Position)
		if l.tooFast <<= 1; math.Hypot(step.X, step.Z) > farTooFast*r.Movement.Dash*span.Seconds() {
			l.tooFast |= 1
		}
		l.anchor = *p
	}
	return float64(bits.OnesCount8(l.tooFast))
}
