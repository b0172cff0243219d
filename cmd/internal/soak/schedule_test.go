package soak

import (
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

func chaos(seed uint64, peers int, duration time.Duration) *Config {
	return &Config{Config: match.Config{Seed: seed, Peers: peers, Duration: duration, Rules: rules.Default()}, Chaos: true}
}

func TestScheduleFollowsFromTheSeed(t *testing.T) {
	first := schedule(chaos(1, 8, time.Hour))
	if !slices.Equal(first, schedule(chaos(1, 8, time.Hour))) || slices.Equal(first, schedule(chaos(2, 8, time.Hour))) {
		t.Error("the seed does not decide the schedule")
	}
	if short := schedule(chaos(1, 8, 5*time.Minute)); !slices.Equal(short, first[:len(short)]) {
		t.Error("a shorter soak does not repeat the start of a longer")
	}
}

func TestScheduleKeepsItsBounds(t *testing.T) {
	for duration, least := range map[time.Duration]int{time.Second: 0, 20 * time.Second: 2, 30 * time.Minute: 180} {
		for seed := range uint64(50) {
			peers := 2 + int(seed%7)
			faults, free, kinds := schedule(chaos(seed, peers, duration)), 0.0, map[Kind]int{}
			for _, f := range faults {
				bounds := lengths[f.Kind]
				if f.At <= free || f.For < bounds[0] || f.For > bounds[1] || f.index >= peers {
					t.Fatalf("seed %d: %+v, after a fault until %g", seed, f, free)
				}
				if f.Kind == KillMember && (f.index == peers-1 || kinds[KillMember] == 0 && f.index != 0) {
					t.Errorf("seed %d kills %s", seed, f.Target)
				}
				free = f.At + f.For
				kinds[f.Kind]++
			}
			if len(faults) < least || len(kinds) != min(7, len(faults)) || free > calmFrom(duration) {
				t.Errorf("seed %d, %v: %v, until %g", seed, duration, kinds, free)
			}
		}
	}
}

func TestScheduleSparesAnOnlyRelay(t *testing.T) {
	config := chaos(1, 4, time.Hour)
	config.OneNAT = true
	if slices.ContainsFunc(schedule(config), func(f Fault) bool { return f.Kind == KillRelay }) {
		t.Error("the only relay is killed")
	}
}

func TestSettingsAreValid(t *testing.T) {
	for _, units := range []float64{100, 1} {
		r := rules.Default()
		r.UnitsPerMetre = units
		if changed, err := r.With(settings(r)...); err != nil || changed.Tolerance != 0.4*units {
			t.Errorf("with %g units a metre: %v, %v", units, settings(r), err)
		}
	}
}
