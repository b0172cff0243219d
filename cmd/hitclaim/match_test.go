package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

func TestMatchChecksItsUsageFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old.jsonl", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"now":                             `unexpected argument "now"`,
		"--peers 1":                       "--peers cannot be 1; give 2 to 32",
		"--peers 33":                      "--peers cannot be 33",
		"--duration 60":                   "give a time with its unit",
		"--duration 0s":                   `--duration cannot be "0s"`,
		"--teams 1":                       "--teams cannot be 1; give 2 to 4",
		"--teams 5":                       "--teams cannot be 5",
		"--route pigeon":                  `--route cannot be "pigeon"`,
		"--trace absent.csv":              "--trace: ",
		"--trace old.jsonl --ping 5":      "cannot go with --ping",
		"--mode fair":                     `mode cannot be "fair"`,
		"--set damage=false":              "no bot would fire",
		"--ping fast":                     `--ping: "fast" is not a time`,
		"--loss 0.05":                     "is ambiguous",
		"--loss 100%":                     "nobody could join",
		"--swap victim":                   "write TIME=MODE",
		"--swap -1s=victim":               "write TIME=MODE",
		"--swap 1s=fair":                  `mode cannot be "fair"`,
		"--duration 5s --swap 5s=lead":    "not before the end",
		"--swap 1s=lead --swap 1s=victim": "given twice for 1s",
		"--out .":                         "already holds logs",
		"--out old.jsonl":                 `--out cannot be "old.jsonl"`,
	} {
		status, stdout, stderr := runLine(t, "match --out new "+flags)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", flags, status, stdout, stderr, want)
		}
	}
	if made, _ := filepath.Glob("*"); len(made) != 1 {
		t.Errorf("bad usage left %q", made)
	}
}

func TestSwapsAreTakenInOrderOfTime(t *testing.T) {
	got, err := matchSwaps([]string{"1m=lead", "1500ms=shadow"}, time.Hour, rules.Default())
	want := []match.Swap{{At: 1500 * time.Millisecond, Mode: rules.Shadow}, {At: time.Minute, Mode: rules.Lead}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
