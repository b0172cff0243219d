package lab

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// These rows are short, so their bounds are wider than those of a comparison with the study.
func TestRows(t *testing.T) {
	for name, c := range map[string]struct {
		setup       Setup
		set         []string
		shots       int
		least, most float64 // mismatch
		timeError   float64 // within a quarter
	}{
		"victim, strafe": {Setup{Mode: rules.Victim, Ping: 150 * ms, Movement: Strafe}, nil, 700, 14, 24, 41},
		"victim, zigzag": {Setup{Mode: rules.Victim, Ping: 150 * ms, Movement: Zigzag}, nil, 700, 50, 63, 41},
		"shooter":        {Setup{Mode: rules.Shooter, Ping: 150 * ms, Movement: Zigzag}, nil, 150, 0, 0, 0},
		"shooter, the study's view, in metres": {
			Setup{Mode: rules.Shooter, View: Study, Movement: Jump}, []string{"units_per_metre=1"}, 100, 0, 0, 0},
		"past the cap": {Setup{Mode: rules.Shooter, Ping: 320 * ms, Movement: Zigzag}, nil, 400, 45, 70, 41},
		"past the cap, exposed": {
			Setup{Mode: rules.Shooter, Ping: 320 * ms, Movement: Zigzag}, []string{"past_cap=exposed"}, 150, 0, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := c.setup
			row := must(Sweep(t.Context(), &Plan{
				Modes: []rules.Mode{s.Mode}, Views: []View{s.View}, Movements: []Movement{s.Movement},
				Pings: []clock.Micros{s.Ping}, Jitters: []clock.Micros{15 * ms},
				Shots: c.shots, Rules: must(Rules(c.set...)),
			}, nil)).Rows[0]
			if row.Shots != c.shots || row.SeenPct < 40 || row.MismatchPct < c.least || row.MismatchPct > c.most ||
				math.Abs(row.TimeErrorP95MS-c.timeError) > c.timeError/4 {
				t.Errorf("%+v", row)
			}
		})
	}
}

func TestLossCostsOnlyTheModesThatSendOnce(t *testing.T) {
	t.Parallel()
	rows := must(Sweep(t.Context(), &Plan{
		Modes: []rules.Mode{rules.Victim, rules.Shooter}, Movements: []Movement{Still}, Losses: []float64{0.2},
		Shots: 200,
	}, nil)).Rows
	if v := rows[0]; v.LostPct < 10 || v.LostPct > 30 || v.VanishedPct != v.MismatchPct || v.LostPct-v.VanishedPct > 1 {
		t.Errorf("%+v", v)
	}
	if s := rows[1]; s.LostPct != 0 || s.MismatchPct != 0 {
		t.Errorf("%+v", s)
	}
}

func smallPlan(pings ...clock.Micros) *Plan {
	return &Plan{
		Modes: []rules.Mode{rules.Victim}, Movements: []Movement{Zigzag}, Pings: pings,
		Jitters: []clock.Micros{20 * ms}, Shots: 50, Seed: 3,
	}
}

func TestARowDependsOnNeitherCoresNorOtherRows(t *testing.T) {
	t.Parallel()
	alone := must((&sweep{workers: 1, runShots: 30}).playAll(t.Context(), smallPlan(80*ms)))
	among := must((&sweep{workers: 4, runShots: 30}).playAll(t.Context(), smallPlan(20*ms, 80*ms, 20*ms)))
	if len(among.Rows) != 2 || among.Shots != 100 || !reflect.DeepEqual(alone.Rows[0], among.Rows[1]) {
		t.Errorf("alone %+v, among others %+v", alone, among)
	}
}

func TestAStoppedSweepKeepsItsFinishedRows(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	s := sweep{workers: 1, runShots: 30, progress: func(done, _ int64) {
		if done > 50 {
			stop()
		}
	}}
	result, err := s.playAll(ctx, smallPlan(10*ms, 20*ms, 30*ms))
	if stop(); !errors.Is(err, context.Canceled) || !result.Stopped || len(result.Rows) != 1 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestTally(t *testing.T) {
	var counts tally
	for i := range clock.Micros(100) {
		s := Shot{Seen: []int{0, Miss}, Applied: []int{Miss, 0}, Timed: true, Judged: Moment{Time: -(i + 1) * ms}}
		if i < 10 {
			s.Applied[1] = Miss
		}
		s.conclude()
		counts.add(&s)
	}
	row := counts.row(&Setup{})
	if row.MismatchPct != 10 || row.VanishedPct != 10 || row.PelletMismatchPct != 100 || row.TimeErrorP95MS != 95 {
		t.Errorf("%+v", row)
	}
}
