package summary

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Tick says how well the players kept to the rules' pose rate while they were alive and damage was on. On a machine
// that is too busy they fall behind, and the rest of the summary then says as much of the machine as of the network.
type Tick struct {
	RateHz     int     `json:"rate_hz"`      // of the rules, at the last pose
	SlowestPct float64 `json:"slowest_pct"`  // of its due poses, what the slowest player sent
	LatePct    float64 `json:"late_pct"`     // of all poses, those more than two intervals after the last
	WorstGapMs float64 `json:"worst_gap_ms"` // between two poses
}

// behindPct is the share of its poses below which a player has not held the tick.
const behindPct = 95

// pace follows one log's poses.
type pace struct {
	last        claim.Pose
	rate        int
	poses, late int
	due         float64 // poses
	worst       clock.Micros
}

func (p *pace) add(pose *claim.Pose, terms *claim.Terms) {
	follows := pose.Breaks == p.last.Breaks && pose.Number == p.last.Number+1
	if terms != nil && terms.Rules.Damage && pose.Alive && follows {
		gap, interval := pose.Time-p.last.Time, terms.Rules.PoseInterval()
		p.rate, p.poses, p.worst = terms.Rules.PoseRate, p.poses+1, max(p.worst, gap)
		if p.due += gap.Seconds() / interval.Seconds(); gap > 2*interval {
			p.late++
		}
	}
	p.last = *pose
}

func (m match) tick() Tick {
	percent := func(part int, whole float64) float64 { return math.Round(1000*float64(part)/whole) / 10 }
	t, poses, late := Tick{SlowestPct: 100}, 0, 0
	for _, p := range m.paces {
		if p.due > 0 {
			t.RateHz, t.WorstGapMs = p.rate, max(t.WorstGapMs, p.worst.Millis())
			t.SlowestPct, poses, late = min(t.SlowestPct, percent(p.poses, p.due)), poses+p.poses, late+p.late
		}
	}
	t.LatePct = percent(late, float64(max(1, poses)))
	return t
}
