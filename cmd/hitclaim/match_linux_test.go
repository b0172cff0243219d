package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

func TestMatchOverALossyLink(t *testing.T) {
	out := filepath.Join(t.TempDir(), "logs")
	m := startMatch(t, "--duration 5s --ping 100 --jitter 15ms --loss 10 --mode victim --swap 2s=shooter --teams 2 "+
		"--set health=1000 --out "+out)
	r := m.settled(0, match.Completed)
	if r.Matched == 0 || r.Modes[rules.Victim] == 0 || r.Modes[rules.Shooter] == 0 || r.Routes[claim.Direct] != 3 ||
		r.VerdictMs.P50 < 50 || r.Players[0].Team != 1 || r.Players[1].Team != 2 || r.LogDir != out {
		t.Errorf("%s", &m.stdout)
	}
	if again, err := summary.Dir(out, ""); err != nil || again.Text() != r.Text() {
		t.Errorf("the kept logs give %+v, %v", again, err)
	}
	var object map[string]json.RawMessage
	_ = json.Unmarshal(m.stdout.Bytes(), &object) // it has been read once already
	for key := range strings.FieldsSeq(`shots seen_hits moot lost matched mismatched applied_twice outcomes reasons
		modes routes ledgers_agree verdict_ms players wrong_epoch past_cap`) {
		if value := string(object[key]); value == "" || value == "null" {
			t.Errorf("%s is %q", key, value)
		}
	}
}

func TestMatchPlaysOnWithItsEnemiesWhenItKillsTheHost(t *testing.T) {
	m := startMatch(t, "--duration 15s --kill-host 2s --enemies 10 --ping 100ms")
	if r := m.settled(0, match.Completed); !r.Players[0].Left || r.Weapons["dart"] == 0 {
		t.Errorf("%s", &m.stdout)
	}
}

func TestMatchThroughARelay(t *testing.T) {
	for _, route := range []claim.Route{claim.Relay, claim.Circuit} {
		m := startMatch(t, "--duration 2s --route "+string(route))
		if r := m.settled(0, match.Completed); r.Routes[route] != 3 {
			t.Errorf("%s", &m.stdout)
		}
	}
}

func TestMatchReplaysATrace(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "slow.csv")
	if err := os.WriteFile(trace, []byte("time_s,rtt_ms\n0,300\n1,300\n2,300\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	m := startMatch(t, "--duration 4s --trace "+trace)
	if r := m.settled(0, match.Completed); r.PastCap == 0 || r.PastCap > r.SeenHits || r.VerdictMs.P50 < 250 {
		t.Errorf("%s", &m.stdout)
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

func TestMatchWithARefereeAndACheat(t *testing.T) {
	m := startMatch(t, "--duration 4s --mode server --swap 1s=shooter --cheat phantom --map none")
	r := m.settled(0, match.Completed)
	if r.Reasons[claim.ReasonUnknownShot] == 0 || r.Cheat != "bot1" || len(r.Players[1].Flags)+len(r.Players[2].Flags) > 0 {
		t.Errorf("%s", &m.stdout)
	}
}
