package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestSoakChecksItsUsageFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"now":                          `unexpected argument "now"`,
		"--nat open":                   `--nat cannot be "open"`,
		"--peers 1":                    "--peers cannot be 1",
		"--duration 30":                "give a time with its unit",
		"--duration 5s --swap 5s=lead": "not before the end",
		"--route relay":                "see hitclaim soak --help",
		"--loss 100%":                  "nobody could join",
	} {
		status, stdout, stderr := runLine(t, "soak --out new "+flags)
		if status != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q; want %q", flags, status, stdout, stderr, want)
		}
	}
	if made, _ := os.ReadDir("."); len(made) > 0 {
		t.Errorf("bad usage left %v", made)
	}
}

func TestSoakStaysOutOfTheCallersNamespaces(t *testing.T) {
	want := "only hitclaim soak"
	if runtime.GOOS != "linux" {
		want = "match --route"
	}
	if status, _, stderr := runLine(t, "soak-inside"); status != exitFailed || !strings.Contains(stderr, want) {
		t.Errorf("status %d: %s", status, stderr)
	}
}
