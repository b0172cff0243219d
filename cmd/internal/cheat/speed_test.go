package cheat_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

func TestNoClaimLandsWhileItsShooterIsClearlyTooFast(t *testing.T) {
	testenv.SkipUnderRace(t)
	speed := setup{kind: cheat.Speed}
	each(t, []setup{speed}, func(t *testing.T, _ int, referee bool) {
		var (
			tooFast, landed int
			furthest        float64
		)
		for _, f := range speed.play(t, referee, *matches, 60*clock.Second).forged {
			if f.Damage > 0 {
				furthest = max(furthest, f.By)
			}
			if !inABurst(&f) {
				tooFast++
				if f.Damage > 0 {
					landed++
				}
			}
		}
		t.Logf("%d of %d claims landed from %g m ahead or more; the furthest that did was %.2f m ahead",
			landed, tooFast, clearlyTooFast, furthest)
		if landed > 0 || tooFast < 5**matches {
			t.Error("want none to land, and at least five a match")
		}
	})
}
