package cheat

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Speeds are multiples of movement.dash.
const (
	hackedSpeed    = 2.0
	toleratedSpeed = 1.1
)

// remembered is how much of its path the speed cheat measures.
const remembered = 2000 * ms

// legs is the speed cheat. The bot is given false rules, so it still keeps out of walls and aims from where it is.
type legs struct {
	real, hacked *claim.Terms
	path         []claim.Pose // of this life, oldest first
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

// note takes a pose, and returns the most metres by which any part of the path that ends there is longer than
// toleratedSpeed covers.
func (l *legs) note(r *rules.Rules, p *claim.Pose) (ahead float64) {
	l.path = append(l.path, *p)
	for p.Time-l.path[0].Time > remembered {
		l.path = l.path[1:]
	}
	var length float64
	for i := len(l.path) - 1; i > 0; i-- {
		from := &l.path[i-1]
		step := l.path[i].Position.Sub(from.Position)
		length += math.Hypot(step.X, step.Z)
		ahead = max(ahead, length-toleratedSpeed*r.Movement.Dash*(p.Time-from.Time).Seconds())
	}
	return ahead / r.UnitsPerMetre
}
