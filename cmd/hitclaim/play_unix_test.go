//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

func TestPlayStopsCleanlyOnAHangUp(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("under nohup, play would ignore it too")
	}
	t.Parallel()
	self, errSelf := os.Executable()
	ctx, cancel := context.WithTimeout(t.Context(), daemonPatience)
	defer cancel()
	process := exec.CommandContext(ctx, self, "play", "--bots=1", "--map=none", "--hold-fire", "--out", t.TempDir())
	var stderr strings.Builder
	process.Stderr = &stderr
	stdout, errOut := process.StdoutPipe()
	if err := errors.Join(errSelf, errOut, process.Start()); err != nil {
		t.Fatal(err)
	}
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	setup := httpGet(t, strings.Replace(strings.TrimSpace(address), "/?", "/api/setup?", 1))
	if !strings.Contains(setup, `"hold_fire":true`) {
		t.Error("--hold-fire did not reach the page")
	}
	err = errors.Join(process.Process.Signal(syscall.SIGHUP), process.Wait())
	if err != nil || !strings.Contains(stderr.String(), "The logs are in") {
		t.Errorf("play ended with %v: %s", err, &stderr)
	}
}
