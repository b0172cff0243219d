package summary

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func TestAPlayerThatFallsBehindTheTickIsNoticed(t *testing.T) {
	for _, stall := range []clock.Micros{0, 500 * clock.Millisecond} {
		g := start(t, impair.Profile{}, "health=1000000", "pose_rate=30")
		g.Run(2 * clock.Second)
		g.members[2].Pause(stall)
		s := g.finish(3 * clock.Second).summary(t)
		tick, said := s.Tick, strings.Contains(s.Text(), "fell behind")
		if stall == 0 && (tick.RateHz != 30 || tick.SlowestPct != 100 || tick.LatePct != 0 || said) {
			t.Errorf("with no stall: %+v, %v", tick, said)
		}
		if stall > 0 && (tick.SlowestPct < 89 || tick.SlowestPct > 91 || tick.WorstGapMs < 500 || tick.LatePct == 0 || !said) {
			t.Errorf("with a tenth of the time stalled: %+v, %v", tick, said)
		}
	}
}
