package summary

import (
	"maps"
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
)

func TestPickupsHealingSelfDamageAndDeclaredDeathsAddUp(t *testing.T) {
	for _, mode := range []string{"shooter", "lead", "victim", "shadow"} {
		t.Run(mode, func(t *testing.T) {
			s, err := Dir(script.Write(t, script.Skirmish(t, "mode="+mode).Finish()), "")
			if err != nil {
				t.Fatal(err)
			}
			keepsGuarantees(t, s)
			weapons := map[string]int{"rifle": 1, "mender": 1, "rail": 1, "rocket": 2, "kit": 1}
			if !maps.Equal(s.Weapons, weapons) || s.Matched != 6 || s.UnseenHits != 0 || len(s.Warnings) > 0 {
				t.Errorf("%+v", s)
			}
			// 45 with the rifle, 30 with the rail and 45 with the grenade.
			if a, b := s.Players[0], s.Players[1]; a.DamageShown != 120 || a.DamageDealt != 120 || a.Kills != 1 || b.Deaths != 1 {
				t.Errorf("%+v", s.Players)
			}
		})
	}
}
