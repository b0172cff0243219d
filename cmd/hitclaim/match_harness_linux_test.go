package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/cmd/internal/match"
)

// runningMatch is a match or a soak in a process group of its own, as a shell would start it.
type runningMatch struct {
	t        *testing.T
	cmd      *exec.Cmd
	temp     string // its home and its temporary directory
	stdout   bytes.Buffer
	progress *bufio.Scanner
	stderr   string // as far as it has been read
}

// startMatch runs the match command, as the last arguments of a wrapper if there is one.
func startMatch(t *testing.T, flags string, wrapper ...string) *runningMatch {
	t.Helper()
	return startPlay(t, "match", flags, wrapper...)
}

func startPlay(t *testing.T, command, flags string, wrapper ...string) *runningMatch {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	line := slices.Concat(wrapper, []string{self, command, "--json", "--peers", "3"}, strings.Fields(flags))
	m := &runningMatch{t: t, cmd: exec.CommandContext(ctx, line[0], line[1:]...), temp: t.TempDir()}
	// A daemon that heeded either HITCLAIM variable would not start.
	m.cmd.Env = append(os.Environ(), "TMPDIR="+m.temp, "HOME="+m.temp, "XDG_CONFIG_HOME="+m.temp,
		"HITCLAIM_CONFIG=absent.toml", "HITCLAIM_LOG_LIMIT=none")
	m.cmd.Stdout, m.cmd.SysProcAttr = &m.stdout, &syscall.SysProcAttr{Setpgid: true}
	stderr, err := m.cmd.StderrPipe()
	if err == nil {
		err = m.cmd.Start()
	}
	t.Cleanup(func() {
		cancel()
		_ = m.cmd.Wait() // it fails if the test has waited already
	})
	if err != nil {
		t.Fatal(err)
	}
	m.progress = bufio.NewScanner(stderr)
	return m
}

func (m *runningMatch) nextLine() bool {
	more := m.progress.Scan()
	m.stderr += m.progress.Text() + "\n"
	return more
}

func (m *runningMatch) await(progress string) {
	m.t.Helper()
	for !strings.Contains(m.stderr, progress) {
		if !m.nextLine() {
			m.t.Fatalf("the match ended without %q:\n%s", progress, m.stderr)
		}
	}
}

// daemons waits for play to begin, and returns the process IDs of the match's children by their players' names.
func (m *runningMatch) daemons() map[string]int {
	m.t.Helper()
	m.await("playing for")
	pids := map[string]int{}
	paths, _ := filepath.Glob(filepath.Join(m.temp, "hitclaim-match-*", "logs", "*.jsonl"))
	for _, path := range paths {
		var first struct {
			Header struct {
				Name string
				PID  int
			}
		}
		for tries := 0; first.Header.PID == 0 && tries < 600; tries++ { // the header may still be queued
			time.Sleep(50 * time.Millisecond)
			text, _ := os.ReadFile(path)
			_ = json.NewDecoder(bytes.NewReader(text)).Decode(&first)
		}
		pids[first.Header.Name] = first.Header.PID
	}
	if len(pids) != 3 || pids[""] != 0 || pids["bot1"] == 0 {
		m.t.Fatalf("the logs name the processes %v", pids)
	}
	return pids
}

func (m *runningMatch) signal(pid int, signal syscall.Signal) {
	m.t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		m.t.Fatal(err)
	}
}

func (m *runningMatch) ctrlC() { m.signal(-m.cmd.Process.Pid, syscall.SIGINT) }

// result waits for the end, and checks that the match printed one object and left no file.
func (m *runningMatch) result(wantStatus int) (result match.Result) {
	m.t.Helper()
	for m.nextLine() {
	}
	_ = m.cmd.Wait() // the status is checked next
	err := json.Unmarshal(m.stdout.Bytes(), &result)
	if status := m.cmd.ProcessState.ExitCode(); err != nil || status != wantStatus || result.OK != (status == 0) {
		m.t.Fatalf("status %d, %v\n%s%s", status, err, m.stderr, &m.stdout)
	}
	if litter, _ := os.ReadDir(m.temp); len(litter) > 0 {
		m.t.Errorf("the match left %v", litter)
	}
	return result
}

// settled returns the result of a match that kept every guarantee and left no process.
func (m *runningMatch) settled(wantStatus int, ended match.Ending) match.Result {
	m.t.Helper()
	r := m.result(wantStatus)
	if r.Summary == nil || r.Ended != ended || len(r.Players) != 3 || !r.LedgersAgree || len(r.Broken) > 0 {
		m.t.Fatalf("%s%s", m.stderr, &m.stdout)
	}
	for _, p := range r.Players {
		if p.PID == 0 || running(p.PID) {
			m.t.Errorf("%s has the process %d", p.Name, p.PID)
		}
	}
	return r
}

// running is false for a process that has ended and that nobody has reaped.
func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !bytes.Contains(stat, []byte(") Z "))
}
