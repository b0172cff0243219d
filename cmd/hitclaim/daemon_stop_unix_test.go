//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestNohupProtectsAndASecondSignalKills(t *testing.T) {
	t.Parallel()
	self, errSelf := os.Executable()
	d := &realDaemon{t: t, dir: t.TempDir()}
	ctx, cancel := context.WithTimeout(t.Context(), daemonPatience)
	defer cancel()
	process := exec.CommandContext(ctx, "nohup", self, "daemon", "--listen", "127.0.0.1:0", "--state-dir", d.dir)
	stdout, errOut := process.StdoutPipe()
	if err := errors.Join(errSelf, errOut, process.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	_ = process.Process.Signal(syscall.SIGHUP)
	time.Sleep(200 * time.Millisecond)

	// A connection that says nothing holds up an orderly stop for a second.
	game, err := net.Dial("tcp", d.ready().API)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = game.Close() }()
	d.command(0, "list")
	go func() {
		for process.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	if err := process.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("the daemon ended with %v", err)
	}
}

func TestAParentThatEndedBeforeTheDaemonStarted(t *testing.T) {
	parent := exec.Command("true")
	if err := parent.Run(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), daemonPatience)
	defer cancel()
	var log strings.Builder
	status := run(ctx, []string{
		"daemon", "--listen", "127.0.0.1:0", "--state-dir", t.TempDir(),
		"--parent-pid", strconv.Itoa(parent.Process.Pid),
	}, io.Discard, &log)
	if status != 0 || !strings.Contains(log.String(), "the parent process has gone") {
		t.Errorf("status %d:\n%s", status, &log)
	}
}
