package bot

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

func TestNoStrideFoldsTheLimbs(t *testing.T) {
	const steps = 48
	r := Lively(false)
	for stance := range r.Stances {
		for i := range steps * steps {
			phase, heading := 2*math.Pi*float64(i/steps)/steps, 2*math.Pi*float64(i%steps)/steps
			g := gait{phase: phase, swing: geom.Direction(heading, 0)}
			body := claim.Body{Stance: uint8(stance), Hurtboxes: g.hurtboxes(&r.Stances[stance])}
			if fold := body.Fold(r); fold.Folded() {
				t.Fatalf("%s is folded with the gait %+v: %+v", r.Stances[stance].Name, g, fold)
			}
		}
	}
}
