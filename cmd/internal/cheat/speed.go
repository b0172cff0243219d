package cheat

import (
	"math"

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
	path         []claim.Pose // the last few seconds, oldest first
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

// note takes a pose, and returns how many of the last eight quarters of a second were far too fast. A quarter that
// spans a turn covers little ground, so it is the fewest that a receiver could count, wherever its quarters start.
func (l *legs) note(r *rules.Rules, p *claim.Pose) float64 {
	l.path = append(l.path, *p)
	for p.Time-l.path[0].Time > 10*quarter {
		l.path = l.path[1:]
	}
	fewest := 8
	for end := len(l.path); end > 0 && p.Time-l.path[end-1].Time <= quarter; end-- {
		fewest = min(fewest, fastQuarters(r, l.path[:end]))
	}
	return float64(fewest)
}

func fastQuarters(r *rules.Rules, path []claim.Pose) (fast int) {
	to := &path[len(path)-1]
	for i, quarters := len(path)-1, 0; i >= 0 && quarters < 8; i-- {
		if span := to.Time - path[i].Time; span >= quarter {
			step := to.Position.Sub(path[i].Position)
			if math.Hypot(step.X, step.Z) > farTooFast*r.Movement.Dash*span.Seconds() {
				fast++
			}
			to, quarters = &path[i], quarters+1
		}
	}
	return fast
}
