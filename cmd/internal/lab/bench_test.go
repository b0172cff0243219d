package lab

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// BenchmarkSweep plays a slice of the whole sweep, warm-ups included. To fire the study's 2,943,000 shots in five
// minutes takes 9,810 shots/s.
func BenchmarkSweep(b *testing.B) {
	plan := Plan{
		Modes: []rules.Mode{rules.Victim, rules.Shooter}, Movements: Movements(), Views: views(),
		Pings: []clock.Micros{50 * ms, 300 * ms}, Jitters: []clock.Micros{20 * ms}, Shots: 341,
	}
	var shots int64
	for b.Loop() {
		result, err := Sweep(b.Context(), &plan, nil)
		if err != nil {
			b.Fatal(err)
		}
		shots += result.Shots
	}
	b.ReportMetric(float64(shots)/b.Elapsed().Seconds(), "shots/s")
}
