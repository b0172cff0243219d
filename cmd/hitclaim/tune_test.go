package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/tune"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// shadowLogs returns a directory of logs, of which bot2's is cut in mid-line.
func shadowLogs(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	m := simulate.Match{
		Peers: 2, Duration: 8 * clock.Second, Rules: rules.Default(),
		Link: impair.Profile{Delay: 50 * time.Millisecond, Loss: 0.2},
	}
	m.Rules.Mode = rules.Shadow
	if err := m.WriteLogs(dir); err != nil {
		t.Fatal(err)
	}
	cut := filepath.Join(dir, "bot2.jsonl")
	info, err := os.Stat(cut)
	if err == nil {
		err = os.Truncate(cut, info.Size()-5)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTune(t *testing.T) {
	dir := shadowLogs(t)
	status, stdout, stderr := runLine(t, "tune "+dir+" --json")
	var result tune.Result
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || status != 0 || len(result.Warnings) != 1 {
		t.Fatalf("status %d, %v: %s%s", status, err, stdout, stderr)
	}
	if _, err := rules.Default().With(result.Settings...); err != nil || result.KeepPct != 99.9 {
		t.Errorf("%v: %s", err, stdout)
	}
	_, stdout, _ = runLine(t, "tune --keep 90 "+filepath.Join(dir, "bot1.jsonl"))
	if !strings.Contains(stdout, "\nhitclaim room set tolerance=") {
		t.Error(stdout)
	}
	_, stdout, _ = runLine(t, "tune --json "+filepath.Join(dir, "bot1.jsonl")+" "+dir)
	var again tune.Result
	if err := json.Unmarshal([]byte(stdout), &again); err != nil || again.Logs != 2 || again.Command != result.Command {
		t.Errorf("a log and its directory: %v: %s", err, stdout)
	}
	for line, want := range map[string]string{
		"":                      "give directories",
		dir + "/absent":         "cannot read the logs",
		t.TempDir():             "holds no logs",
		dir + " --keep 100%":    "below 100%",
		dir + " --keep 0.999":   "ambiguous",
		dir + " --exclude eve":  `cannot exclude "eve"`,
		dir + " --exclude bot1": "no honest claim",
	} {
		if status, _, stderr := runLine(t, "tune "+line); status != exitUsage || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stderr %q; want %q", line, status, stderr, want)
		}
	}
}
