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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/summary"
)

// These tests run real processes in real time, so they assert only what holds however the machine stalls. The figures
// are tested in virtual time, in package summary.

// runningMatch is a match in a process group of its own, as a shell would start it.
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
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	line := slices.Concat(wrapper, []string{self, "match", "--json", "--peers", "3"}, strings.Fields(flags))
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

func TestMatchOverALossyLink(t *testing.T) {
	out := filepath.Join(t.TempDir(), "logs")
	m := startMatch(t, "--duration 5s --ping 100 --jitter 15ms --loss 10 --mode victim --swap 2s=shooter --teams 2 "+
		"--set health=1000 --out "+out)
	r := m.settled(0, match.Completed)
	if r.Matched == 0 || r.Modes[rules.Victim] == 0 || r.Modes[rules.Shooter] == 0 || r.Routes[claim.Direct] != 3 ||
		r.VerdictMs.P50 < 50 || r.Players[0].Team != 1 || r.Players[1].Team != 2 || r.LogDir != out {
		t.Errorf("%s", &m.stdout)
	}
	if again, err := summary.Dir(out); err != nil || again.Text() != r.Text() {
		t.Errorf("the kept logs give %+v, %v", again, err)
	}
	var object map[string]json.RawMessage
	_ = json.Unmarshal(m.stdout.Bytes(), &object) // it has been read once already
	for key := range strings.FieldsSeq(`shots seen_hits moot lost matched mismatched applied_twice outcomes reasons
		modes routes ledgers_agree verdict_ms players wrong_epoch`) {
		if value := string(object[key]); value == "" || value == "null" {
			t.Errorf("%s is %q", key, value)
		}
	}
}

func TestMatchEndsCleanlyOnCtrlC(t *testing.T) {
	m := startMatch(t, "--duration 1h --ping 100ms")
	m.await("playing for")
	time.Sleep(2 * time.Second)
	m.ctrlC()
	if r := m.settled(0, match.Interrupted); r.Players[0].Left || r.Players[1].Left || r.Players[2].Left {
		t.Errorf("the signal reached a daemon: %+v", r.Players)
	}
}

func TestMatchSurvivesItsHost(t *testing.T) {
	m := startMatch(t, "--duration 1h --ping 100ms")
	host := m.daemons()["bot1"]
	time.Sleep(2 * time.Second)
	m.signal(host, syscall.SIGKILL)
	r := m.settled(exitFailed, match.Failed)
	if !strings.HasPrefix(r.Error, fmt.Sprintf("bot1 (pid %d) ended with signal: killed", host)) ||
		!r.Players[0].Left || r.Players[1].Left || r.Players[2].Left {
		t.Errorf("%s", &m.stdout)
	}
}

func TestMatchEndsAtOnceOnASecondCtrlC(t *testing.T) {
	m := startMatch(t, "--duration 1h")
	daemons := m.daemons()
	m.signal(daemons["bot2"], syscall.SIGSTOP) // so that the match cannot settle
	m.ctrlC()
	m.await("interrupt again")
	time.Sleep(200 * time.Millisecond)
	m.ctrlC()
	if r := m.result(exitFailed); !strings.Contains(r.Error, "interrupted twice") {
		t.Errorf("%s", &m.stdout)
	}
	for name, pid := range daemons {
		if running(pid) {
			t.Errorf("%s still runs", name)
		}
	}
}

func TestDaemonsDoNotOutliveAKilledMatch(t *testing.T) {
	m := startMatch(t, "--duration 1h")
	daemons := m.daemons()
	m.signal(m.cmd.Process.Pid, syscall.SIGKILL)
	deadline := time.Now().Add(time.Minute)
	for name, pid := range daemons {
		for running(pid) && time.Now().Before(deadline) {
			time.Sleep(50 * time.Millisecond)
		}
		if running(pid) {
			t.Errorf("%s still runs", name)
			m.signal(pid, syscall.SIGKILL)
		}
	}
}

func TestMatchWhenTheKernelDropsPackets(t *testing.T) {
	const setUp = `ip link set lo up
nft 'add table inet lossy
add chain inet lossy in { type filter hook input priority 0; }
add rule inet lossy in meta l4proto udp counter
add rule inet lossy in meta l4proto udp numgen random mod 100 < 20 counter drop'
`
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin:/sbin")
	inNamespace := []string{"unshare", "-Urn", "sh", "-ec"}
	if out, err := exec.Command(inNamespace[0], append(inNamespace[1:], setUp)...).CombinedOutput(); err != nil {
		lack := t.Skipf
		if os.Getenv("CI") == "true" {
			lack = t.Fatalf
		}
		lack("this test needs unshare, ip, nft and user namespaces: %v: %s", err, out)
	}
	m := startMatch(t, "--duration 4s", append(inNamespace, setUp+`"$@"; nft list table inet lossy >&2`, "sh")...)
	r := m.settled(0, match.Completed)

	counters := regexp.MustCompile(`counter packets (\d+)`).FindAllStringSubmatch(m.stderr, -1)
	if len(counters) != 2 {
		t.Fatalf("no counters in:\n%s", m.stderr)
	}
	sent, _ := strconv.Atoi(counters[0][1])
	dropped, _ := strconv.Atoi(counters[1][1])
	if sent < 300 || dropped < sent/10 || dropped > sent*3/10 || r.Lost != 0 || r.Matched == 0 {
		t.Errorf("the kernel dropped %d of %d packets:\n%s", dropped, sent, &m.stdout)
	}
}
