//go:build sabotage

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/simulate/invariant"
)

// Each sabotage replaces some of the product's source, in a build of its own. The checkout is not touched.
var sabotages = []struct {
	name, file, sound, broken string
	breaks                    invariant.Name
}{
	{
		"duplicate check", "verify/admit.go",
		"if c.Claim.Number <= s.lastClaim {", "if false {", invariant.AtMostOnce,
	}, {
		"resend", "peer/internal/link/send.go",
		"q.acked ||", "q.acked || q.copies > 0 ||", invariant.ExactlyOnce,
	}, {
		"covered check", "verify/age.go",
		"return q.ruling.Age > limit && !q.exposedAt(q.Arrival-limit)", "return limit < 0", invariant.Cover,
	}, {
		"check of a claim's shot", "peer/internal/combat/docket/rule.go",
		"d.ledger.Referee(now, c, w.shooter, f.book)",
		"if c.Shot == nil {\nc.Shot = w.shooter.Known(w.shooter.NewestShot())\n}\nd.ledger.Referee(now, c, w.shooter, f.book)",
		invariant.KnownShot,
	}, {
		"allowance for slow frames", "verify/age.go",
		"q.slack() + q.slowness", "q.slack()", invariant.ShownLands,
	}, {
		"fold", "peer/internal/totals/totals.go",
		"credit.Kills = 1", "credit.Kills = 2", invariant.Convergence,
	}, {
		"mesh check", "verify/meshes.go",
		"q.ruling.Figures.Mesh = c.ID\n\t\t\treturn true", "return false", invariant.ShutDoor,
	}, {
		"limit of a kind", "peer/internal/combat/track/census.go",
		"|| alike[b.Kind] >= kind.Max ||", "||", invariant.Limits,
	}, {
		"event of a pass", "peer/internal/combat/track/passing.go",
		"if p.Gone == \"\" {", "if false {", invariant.Census,
	}, {
		"emptying of a queue", "peer/event.go",
		"dst = append(dst, *q...)\n\tclear(*q)\n\t*q = (*q)[:0]",
		"dst = append(dst, *q...)\n\t*q = make([]Event, 0, cap(*q)+8*len(*q))", invariant.Memory,
	}, {
		"rulings of a custodian", "peer/internal/combat/ledger/ledger.go",
		"Alive: target.Totals.Health > 0 &&", "Alive: target.Totals.Health > 0 && (target.Totals.Health > 30 || l.room.Refereeing()) &&",
		invariant.SameHealth,
	}, {
		"accusation", "peer/internal/combat/roster/grievance.go",
		"if keeper == r.Self || keeper.accused ||", "if keeper != nil || keeper.accused ||", invariant.NoLiarOutlives,
	}, {
		"cut before a lie", "peer/internal/combat/ledger/custody.go",
		"for b.liedBy(now, sum.Entries) {", "for b.liedBy(now, 0) {", invariant.NoLiarOutlives,
	}, {
		"end of a hidden life", "verify/shooter.go",
		"l.until = min(l.until, deadline)", "l.until = max(l.until, deadline)", invariant.NoLiarOutlives,
	}, {
		"second shooter", "peer/internal/combat/roster/grievance.go",
		"return shooter == r.Self || shooter == keeper", "return true", invariant.NoBookTaken,
	}, {
		"check of an entry's sender", "peer/internal/combat/ledger/receive.go",
		"tenure > l.Tenure(b.Body) || l.Keeper(b.Body).Member() != from.ID:", "tenure > l.Tenure(b.Body):", invariant.NoBookTaken,
	},
}

func TestCheckerObjectsToSabotage(t *testing.T) {
	root, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sabotages {
		t.Run(s.name, func(t *testing.T) {
			dir, path := t.TempDir(), filepath.Join(root, s.file)
			source, err := os.ReadFile(path)
			if err != nil || strings.Count(string(source), s.sound) != 1 {
				t.Fatalf("%s should hold %q once: %v", s.file, s.sound, err)
			}
			broken, overlay := filepath.Join(dir, "broken.go"), filepath.Join(dir, "overlay.json")
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: broken}}) // strings always can be
			for name, text := range map[string]string{
				broken: strings.Replace(string(source), s.sound, s.broken, 1), overlay: string(replace),
			} {
				if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			program := filepath.Join(dir, "faults")
			if out, err := exec.Command("go", "build", "-overlay", overlay, "-o", program, ".").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			t.Logf("%.200s", firstObjection(t, program, s.breaks))
		})
	}
}

// firstObjection plays rooms until one breaks an invariant. One sabotage can break others too.
func firstObjection(t *testing.T, program string, to invariant.Name) string {
	t.Helper()
	custody := to == invariant.SameHealth || to == invariant.NoLiarOutlives || to == invariant.NoBookTaken
	run := exec.Command(program, "-faults", "20000", "-failures", "20", fmt.Sprint("-custody=", custody))
	out, err := run.StdoutPipe()
	if err == nil {
		err = run.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = run.Process.Kill() // it may have ended
		_ = run.Wait()
	}()
	objection := regexp.MustCompile(`^FAIL seed \d+: ` + string(to))
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if objection.MatchString(lines.Text()) {
			return lines.Text()
		}
	}
	t.Fatalf("no objection under %q", to)
	return ""
}
