package main

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"
)

func TestVersion(t *testing.T) {
	for _, line := range []string{"--version --json", "--json --version", "version --json"} {
		status, stdout, _ := runLine(t, line)
		var got build
		err := json.Unmarshal([]byte(stdout), &got)
		if err != nil || status != 0 || got.Version == "" || got.OS != runtime.GOOS ||
			got.Formats != (formats{1, 1, 1}) {
			t.Errorf("%q: status %d, stdout %q, %v", line, status, stdout, err)
		}
	}
	if status, stdout, _ := runLine(t, "--version"); status != 0 || !strings.Contains(stdout, runtime.Version()) {
		t.Errorf("status %d, stdout %q", status, stdout)
	}
	for _, line := range []string{"--version rules", "rules --version"} {
		if status, stdout, _ := runLine(t, line); status != exitUsage {
			t.Errorf("%q: status %d, stdout %q", line, status, stdout)
		}
	}
}
