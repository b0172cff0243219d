package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/peer/impair"
)

const delay = 40 * time.Millisecond

func played(t *testing.T, mode rules.Mode) (dir string) {
	t.Helper()
	r := rules.Default()
	r.Mode, dir = mode, t.TempDir()
	if mode == rules.Server {
		r.Referee = strings.Repeat("ab", 32) // until the real one has joined
	}
	m := simulate.Match{Seed: 1, Peers: 3, Duration: 8 * clock.Second, Rules: r, Referee: mode == rules.Server}
	m.Link = impair.Profile{Delay: delay, Jitter: 3 * time.Millisecond}
	if err := m.WriteLogs(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func mustRead(t *testing.T, path string, l limits) *Match {
	t.Helper()
	m, err := read(path, l)
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Claims) == 0 {
		t.Fatal("no claims")
	}
	return m
}

// A shot and the pose that it cites are stamped on different clocks, a delay and a view delay apart.
func TestClocksAreAligned(t *testing.T) {
	m := mustRead(t, played(t, rules.Shooter), standard)
	want := clock.Of(delay) + rules.Default().ViewDelay
	for _, c := range m.Claims {
		if c.Cited.Flight != 0 || c.Cited.Frame != 0 {
			continue
		}
		behind := c.At - (c.Cited.Time + c.target.owner.shift)
		if max(behind-want, want-behind) > 30*clock.Millisecond {
			t.Errorf("shot %d cites a pose %v old; want about %v", c.Shot, behind, want)
		}
		if logged := c.target.bodyAt(c.Cited.Time); logged == nil || logged.Position.Dist(c.Cited.Position) > 30 {
			t.Errorf("shot %d cites %v, but the log has %v", c.Shot, c.Cited.Position, logged)
		}
	}
}

func TestEveryModeAnswersItsClaims(t *testing.T) {
	for _, mode := range []rules.Mode{rules.Lead, rules.Victim, rules.Shadow, rules.Shooter, rules.Server} {
		m := mustRead(t, played(t, mode), standard)
		for _, c := range m.Claims {
			if c.Outcome == Unanswered || c.Fired == nil || c.Epoch == nil || c.Applied > 0 && c.Judged() == nil {
				t.Errorf("%s: %+v", mode, c)
			}
		}
		if len(m.Warnings) > 0 {
			t.Errorf("%s: %q", mode, m.Warnings)
		}
	}
}

func TestALiarsLogIsNotBelieved(t *testing.T) {
	for _, kind := range []cheat.Kind{cheat.Deny, cheat.Silent, cheat.Phantom, cheat.Replay, cheat.RapidFire} {
		dir, match := t.TempDir(), simulate.Match{Seed: 1, Peers: 3, Duration: 8 * clock.Second, Cheat: kind}
		match.Link = impair.Profile{Delay: delay}
		if err := match.WriteLogs(dir); err != nil {
			t.Fatal(err)
		}
		// The claims are as the other members' logs alone have them.
		verdicts := func() (all []string) {
			for _, c := range mustRead(t, dir, standard).Claims {
				all = append(all, fmt.Sprintln(c.Shooter, c.Shot, c.Number, c.Target, c.Outcome, c.Reason, c.Applied))
				if c.Shown != nil && c.Outcome == claim.Accepted && *c.Shown != c.Applied {
					t.Errorf("%s: claim %d showed %v and did %v", kind, c.Number, *c.Shown, c.Applied)
				}
			}
			slices.Sort(all)
			return all
		}
		with := verdicts()
		if err := os.Remove(filepath.Join(dir, "bot1.jsonl")); err != nil {
			t.Fatal(err)
		}
		if without := verdicts(); !slices.Equal(with, without) {
			t.Errorf("%s: with the liar's log:\n%v\nwithout:\n%v", kind, with, without)
		}
	}
}

func TestACustodiansVerdictTakesThePlaceOfALie(t *testing.T) {
	s := script.New()
	s.Hit(1)
	s.Enter(script.Entry(1, script.B, 0), script.A, script.B, script.C)
	s.TakeCustody(0)
	again := script.Entry(1, script.A, 14)
	again.Tenure = 2
	s.Enter(again, script.A, script.B, script.C)
	if c := mustRead(t, s.Write(t), standard).Claims[0]; c.Outcome != claim.Accepted || c.Applied != 14 {
		t.Errorf("%+v", c)
	}
}

func TestAVoidEntryIsNoVerdict(t *testing.T) {
	s := script.New()
	s.Hit(1)
	s.Enter(script.Entry(1, script.B, 14), script.B)
	s.Remove(script.B, 0)
	if c := mustRead(t, s.Write(t), standard).Claims[0]; c.Outcome != Unanswered || c.Applied != 0 {
		t.Errorf("%+v", c)
	}
}

func TestAMissingLogLeavesItsVerdicts(t *testing.T) {
	dir := played(t, rules.Shooter)
	whole := mustRead(t, dir, standard)
	if err := os.Remove(filepath.Join(dir, "bot1.jsonl")); err != nil {
		t.Fatal(err)
	}
	part := mustRead(t, dir, standard)
	outcomes := func(m *Match) map[claim.Outcome]int {
		counts := map[claim.Outcome]int{}
		for _, c := range m.Claims {
			counts[c.Outcome]++
		}
		return counts
	}
	if got, want := fmt.Sprint(outcomes(part)), fmt.Sprint(outcomes(whole)); got != want {
		t.Errorf("outcomes %s; want %s", got, want)
	}
	if !strings.Contains(fmt.Sprint(part.Warnings), `no log of "bot1"`) {
		t.Errorf("warnings %q", part.Warnings)
	}
}

func TestLimitsThinPosesAndLoseNoPlayer(t *testing.T) {
	small := standard
	small.poses, small.Shots = 300, 10
	m := mustRead(t, played(t, rules.Shooter), small)
	total := 0
	for _, member := range m.Members {
		poses := member.Poses(0, m.Duration)
		if total += len(poses); len(poses) < 20 || poses[len(poses)-1].At < m.Duration/2 {
			t.Errorf("%s is left with %d poses", member.Name, len(poses))
		}
	}
	if total > small.poses || len(m.Claims) > small.Shots ||
		!strings.Contains(fmt.Sprint(m.Warnings), "first 10 shots") {
		t.Errorf("%d poses, %d claims, warnings %q", total, len(m.Claims), m.Warnings)
	}
}
