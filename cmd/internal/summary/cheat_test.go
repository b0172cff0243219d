package summary_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

func TestTextSaysThatForgedHitsDidNothing(t *testing.T) {
	dir, match := t.TempDir(), simulate.Match{Seed: 1, Duration: 20 * clock.Second, Level: level.Arena(), Cheat: cheat.Wallshot}
	if err := match.WriteLogs(dir); err != nil {
		t.Fatal(err)
	}
	s, err := summary.Dir(dir, "bot1")
	if err != nil {
		t.Fatal(err)
	}
	forged := s.Reasons[claim.ReasonLineOfSight]
	for _, want := range []string{
		fmt.Sprintf("Of the %d mismatched and lost hits, %[1]d were its own or on it.", forged),
		fmt.Sprintf("did no damage: line_of_sight %d.", forged),
	} {
		if forged == 0 || !strings.Contains(s.Text(), want) {
			t.Errorf("no %q in:\n%s", want, s.Text())
		}
	}
}

func TestTextCountsNothingForACheatThatSpoiledNoHit(t *testing.T) {
	got := (&summary.Summary{Cheat: "bot1"}).Text()
	if want := "bot1 was a modified client. None of its claims was refused.\n"; !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}
