package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/soak"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

func startSoak(t *testing.T, flags string) *runningMatch {
	t.Helper()
	err := soak.Check()
	if err == nil {
		err = exec.Command("unshare", "-Urnmpf", "--mount-proc", "true").Run()
	}
	testenv.Need(t, "unshare, ip, nft and user namespaces", err)
	return startPlay(t, "soak", flags)
}

// soaked returns the result of a soak that kept every guarantee and left nothing.
func (m *runningMatch) soaked(ended match.Ending) (r soak.Result) {
	m.t.Helper()
	m.result(0)
	if json.Unmarshal(m.stdout.Bytes(), &r) != nil || r.Ended != ended || r.Lost != 0 || !r.LedgersAgree {
		m.t.Fatalf("%s%s", m.stderr, &m.stdout)
	}
	if left := m.processes(); len(left) > 0 {
		m.t.Errorf("the processes %v are left", left)
	}
	return r
}

// processes finds a soak's by their environment, since the IDs that it reports are those of its namespace.
func (m *runningMatch) processes() (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		exe, _ := os.Readlink(path + "/exe")
		if exe != m.cmd.Path {
			continue
		}
		if env, _ := os.ReadFile(path + "/environ"); bytes.Contains(env, []byte("TMPDIR="+m.temp)) {
			pid, _ := strconv.Atoi(filepath.Base(path))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestSoakFindsTheBestRoute(t *testing.T) {
	for flags, route := range map[string]claim.Route{
		"--nat cone": claim.Direct, "--nat symmetric": claim.Relay, "--nat blocked": claim.Circuit,
		"--nat cone --one-nat": claim.Relay,
	} {
		t.Run(flags, func(t *testing.T) {
			m := startSoak(t, "--duration 3s "+flags)
			r := m.soaked(match.Completed)
			idle := func(u soak.Usage) bool { return u.End.RSS == 0 || u.End.Heap == 0 || u.End.Descriptors == 0 }
			if r.Routes[route] != 3 || len(r.Faults) > 0 || len(r.Resources) < 4 ||
				slices.ContainsFunc(r.Resources, idle) {
				t.Errorf("%s", &m.stdout)
			}
		})
	}
}

// Behind a blocked NAT a member uses TCP, which its daemon cannot delay. No verdict can beat the round trip.
func TestSoakDelaysEveryKindOfMember(t *testing.T) {
	for nat, route := range map[string]claim.Route{"cone": claim.Direct, "blocked": claim.Circuit} {
		t.Run(nat, func(t *testing.T) {
			t.Parallel()
			m := startSoak(t, "--duration 3s --map none --ping 80ms --uplink 2mbit --nat "+nat)
			if r := m.soaked(match.Completed); r.Routes[route] != 3 || r.VerdictMs.P50 < 80 {
				t.Errorf("%s", &m.stdout)
			}
		})
	}
}

func TestSoakWithChaos(t *testing.T) {
	m := startSoak(t, "--duration 30s --nat mixed --chaos --seed 5")
	if r := m.soaked(match.Completed); len(r.Faults) < 2 || len(r.RelayFailoverMs) == 0 || r.Matched == 0 {
		t.Errorf("%s%s", m.stderr, &m.stdout)
	}
}

func TestSoakEndsCleanlyOnCtrlC(t *testing.T) {
	m := startSoak(t, "--duration 1h --nat symmetric")
	m.await("playing for")
	m.ctrlC()
	m.soaked(match.Interrupted)
}

func TestNothingOutlivesAKilledSoak(t *testing.T) {
	m := startSoak(t, "--duration 1h --nat symmetric")
	m.await("playing for")
	if pids := m.processes(); len(pids) < 7 {
		t.Fatalf("two soak processes, two relays and three daemons are not %v", pids)
	}
	m.signal(m.cmd.Process.Pid, syscall.SIGKILL)
	for deadline := time.Now().Add(time.Minute); len(m.processes()) > 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	if litter, _ := os.ReadDir(m.temp); len(litter) > 0 || len(m.processes()) > 0 {
		t.Errorf("the files %v and the processes %v are left", litter, m.processes())
	}
}
