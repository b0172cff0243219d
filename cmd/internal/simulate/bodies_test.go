package simulate

import (
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

func TestFourPlayersAndAHundredEnemiesLoseNothing(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, kill := range []clock.Micros{0, 4 * clock.Second} {
		t.Run(fmt.Sprint("host killed at ", kill.Duration()), func(t *testing.T) {
			m := Match{
				Seed: 1, Duration: 10*clock.Second + 3*kill, Link: lossy, Level: level.Arena(), Rules: bot.Lively(true),
				Enemies: 100, KillHost: kill,
			}
			dir := t.TempDir()
			if err := m.WriteLogs(dir); err != nil {
				t.Fatal(err)
			}
			s, err := summary.Dir(dir, "")
			if err != nil {
				t.Fatal(err)
			}
			if s.SeenHits < 100 || s.Lost != 0 || !s.LedgersAgree || len(s.Broken) > 0 {
				t.Error("a guarantee was broken, or too little happened")
			}
			t.Log("\n" + s.Text())
		})
	}
}
