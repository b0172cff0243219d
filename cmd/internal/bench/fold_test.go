package bench

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

func TestNoClipOfACharacterIsFolded(t *testing.T) {
	r := loadRogue(t).rules
	for i := range r.Stances[0].Parts {
		r.Stances[0].Parts[i].Reach = 1000 // so that no clip is clamped
	}
	s, bones := loadSkeleton(t, testenv.Data(t, "models/Rogue.glb")), rogueBones()
	var worst claim.Fold
	frames := 0
	for i := range s.Animations {
		c := &s.Animations[i]
		for frame := range int(s.seconds(c)*rogueRate) + 1 {
			body := claim.Body{Hurtboxes: claim.NewHurtboxes(hurtboxesOf(bones, s.joints(c, float64(frame)/rogueRate)))}
			fold := body.Fold(r)
			if fold.Folded() {
				t.Fatalf("frame %d of %s is folded: %+v", frame, c.Name, fold)
			}
			if fold.Buried >= worst.Buried {
				worst = fold
			}
			frames++
		}
	}
	t.Logf("%d frames of %d clips; the worst has %+v", frames, len(s.Animations), worst)
}

func BenchmarkFold(b *testing.B) {
	g := loadRogue(b)
	for i := 0; b.Loop(); i++ {
		body := claim.Body{Hurtboxes: g.frames[i%len(g.frames)]}
		body.Fold(g.rules)
	}
}
