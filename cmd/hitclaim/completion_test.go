package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestCompletionCandidates(t *testing.T) {
	for line, want := range map[string]string{
		":ma":                         "match map",
		":soak":                       "soak",
		":--v":                        "--version",
		"help room :l":                "list load loadout leave",
		"room --state-dir list :j":    "join",
		"room kick ben :--n":          "--new-invite",
		"soak :--ex":                  "--exec --exec-wait",
		"daemon --uplink :5":          "500kbit",
		"match --route :":             "circuit direct relay",
		"match :--mode=s":             "--mode=server --mode=shadow --mode=shooter",
		"match --swap :10s=v":         "10s=victim",
		"play --set :mode=l":          "mode=lead",
		"daemon --cheat :wall":        "wallshot",
		"lab --movement :still,z":     "still,zigzag",
		"completion :":                "bash zsh fish powershell",
		"completion bash :":           "",
		"match --out :":               "",
		"match --out --mode :":        "",
		"audit -- :-":                 "",
		"rules --json --help --set :": "",
		"":                            "",
	} {
		status, stdout, stderr := runLine(t, completeRequest+" "+line)
		if got := strings.Join(strings.Fields(stdout), " "); status != 0 || got != want || stderr != "" {
			t.Errorf("%q: status %d, got %q and %q, want %q", line, status, got, stderr, want)
		}
	}
}

func TestEachShellHasAScript(t *testing.T) {
	for _, shell := range shells {
		status, script, _ := runLine(t, "completion "+shell)
		if status != 0 || !strings.Contains(script, completeRequest) {
			t.Errorf("%s: status %d, script %q", shell, status, script)
		}
	}
	status, _, stderr := runLine(t, "completion csh")
	if status != exitUsage || !strings.Contains(stderr, "bash, zsh") {
		t.Errorf("status %d, stderr %q", status, stderr)
	}
}

func TestCompletionInBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs bash on Unix")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := runLine(t, "completion bash")
	const press = `COMP_LINE=$2 COMP_POINT=${#2}; _hitclaim "$1" "$3"; echo "${COMPREPLY[*]}"`
	dir := t.TempDir()
	for _, c := range []struct{ line, word, want string }{
		{"hitclaim ro", "ro", "room"},
		{"hitclaim match --route ", "", "circuit direct relay"},
		{"hitclaim match --mode=v", "v", "victim"},
		{"hitclaim lab --shots 1 --csv rows --seed $(>made) `>made` ", "", ""},
	} {
		bash := exec.CommandContext(t.Context(), "bash", "-c", script+press, "bash", self, c.line, c.word)
		bash.Dir = dir
		if out, err := bash.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.line, out, err, c.want)
		}
	}
	if made, _ := filepath.Glob(filepath.Join(dir, "*")); len(made) > 0 {
		t.Errorf("completion ran a command, which made %v", made)
	}
}
