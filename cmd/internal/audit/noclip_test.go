package audit

import (
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestNoBotSeemsToPassThroughTheLevel(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, name := range []string{"arena", "dungeon.obj"} {
		for seed := *firstSeed; seed < *firstSeed+*cheatSeeds; seed++ {
			t.Run(fmt.Sprintf("%s/%d", name, seed), func(t *testing.T) {
				t.Parallel()
				m := honestMatch(t, seed)
				if name != "arena" {
					var err error
					if m.Level, err = level.Load(testenv.Data(t, "maps/"+name)); err != nil {
						t.Fatal(err)
					}
				}
				m.Heard = func(member int, e *peer.Event) {
					if e.Kind == peer.EventBeyondRules && e.Beyond.Key == verify.KeyThroughWalls {
						t.Errorf("bot%d was told %+v", member+1, e.Beyond)
					}
				}
				err := m.Play(func(member int, r *record.Record) {
					if r.Type == record.TypeDoubt && r.Doubt.Flag == claim.FlagNoclip {
						t.Errorf("member %d logged %+v", member, r.Doubt)
					}
				})
				if err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}
