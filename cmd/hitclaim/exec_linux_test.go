package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/match"
	"github.com/hitclaim/hitclaim/cmd/internal/soak"
)

// script is a game for --exec. Its shell has the example game in $RING, hitclaim in $HITCLAIM, and a directory of the
// test's in $NOTES.
type script struct{ notes string }

func newScript(t *testing.T, text string) script {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	python := ""
	if strings.Contains(text, "$RING") {
		python = findPython(t)
	}
	s := script{t.TempDir()}
	header := "#!/bin/sh\nunset HITCLAIM_CONFIG\nexport NOTES='" + s.notes + "'\nHITCLAIM='" + self + "'\n" +
		"RING='" + python + " ../../docs/examples/python/ring.py'\n"
	if err := os.WriteFile(filepath.Join(s.notes, "game"), []byte(header+text+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if left := s.processes(); len(left) > 0 {
			t.Errorf("the game's processes %v are left", left)
		}
	})
	return s
}

// findPython sees through a launcher, such as pyenv's, that would not work in the home directory of a test's match.
func findPython(t *testing.T) string {
	t.Helper()
	path, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("python3 is not installed")
	}
	return strings.TrimSpace(string(path))
}

func (s script) flag() string { return "--exec " + filepath.Join(s.notes, "game") }

// processes finds those that the script started, by their environment.
func (s script) processes() (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		if env, _ := os.ReadFile(path + "/environ"); bytes.Contains(env, []byte("NOTES="+s.notes)) {
			pid, _ := strconv.Atoi(filepath.Base(path))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s script) note(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.notes, name))
	return string(text)
}

func TestAMatchPlaysAUsersGame(t *testing.T) {
	t.Parallel()
	game := newScript(t, `
		[ $HITCLAIM_PLAYER = 3 ] && sleep 1
		$HITCLAIM room show --json > $NOTES/room$HITCLAIM_PLAYER
		trap 'echo asked > $NOTES/end$HITCLAIM_PLAYER' TERM
		$RING`)
	r := startMatch(t, "--duration 3s --ping 40ms --outage 100ms/1s --uplink 1mbit "+game.flag()).settled(0, match.Completed)
	for i, p := range r.Players {
		number := strconv.Itoa(i + 1)
		var room struct {
			Self, Host claim.MemberID
			Level      struct{ Hash string }
			Members    []claim.Member
		}
		err := json.Unmarshal([]byte(game.note("room"+number)), &room)
		if err != nil || len(room.Members) != 3 || (room.Self == room.Host) != (i == 0) || room.Level.Hash != "" {
			t.Errorf("player %s began in %+v, %v", number, room, err)
		}
		if p.Name != "player"+number || p.DamageDealt == 0 || len(p.Flags) > 0 || game.note("end"+number) != "asked\n" {
			t.Errorf("player %s is %+v, and noted %q at its end", number, p, game.note("end"+number))
		}
	}
	if len(r.Warnings) > 0 {
		t.Error(r.Warnings)
	}
}

func TestAGameThatFailsIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ deed, flags, want string }{
		"exits":  {`printf '\033[31mno map\033[0m\n' >&2; exit 3`, "", "exit status 3, after writing:\nno map"},
		"floods": {"yes | head -c 1000000; echo last; exit", "", "exit status 0, after writing:"},
		"never connects": {
			"echo loading; setsid sleep 60 &", "--exec-wait 3s", "raise --exec-wait. It wrote:\nloading",
		},
		"backgrounds":  {"sleep 60 & exit", "", "must stay in the foreground"},
		"leaves":       {"$HITCLAIM room leave", "", "left the room before the match was over"},
		"makes a room": {"$HITCLAIM room create", "", "entered another room"},
	} {
		t.Run(name, func(t *testing.T) {
			game := newScript(t, "if [ $HITCLAIM_PLAYER = 2 ]; then\n"+c.deed+"\nelse $HITCLAIM room show; fi; sleep 60")
			got := startMatch(t, "--peers 2 "+c.flags+" "+game.flag()).result(exitFailed).Error
			if !strings.HasPrefix(got, "the game of player 2 ") || !strings.Contains(got, c.want) || len(got) > 5000 {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAMatchSettlesAfterItsHostsGameEnds(t *testing.T) {
	t.Parallel()
	for ending, want := range map[string]string{"exit 4": "exit status 4", "$HITCLAIM room leave; sleep 60": "left the room"} {
		game := newScript(t, "[ $HITCLAIM_PLAYER = 1 ] || exec $RING\n$RING &\n"+
			"until [ -e $NOTES/go ]; do sleep 0.1; done; kill $!; "+ending)
		m := startMatch(t, "--duration 1h "+game.flag())
		m.await("playing for")
		if err := os.WriteFile(filepath.Join(game.notes, "go"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		got := m.settled(exitFailed, match.Failed).Error
		if !strings.HasPrefix(got, "the game of player 1 ") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMatchWithNoShotWarns(t *testing.T) {
	t.Parallel()
	game := newScript(t, "$HITCLAIM room show; sleep 60")
	m := startMatch(t, "--duration 300ms "+game.flag())
	m.await("have not spawned: player1, player2, player3")
	r := m.settled(0, match.Completed)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "no game fired a shot") {
		t.Errorf("%d shots, and the warnings %q", r.Shots, r.Warnings)
	}
}

func TestNoGameOutlivesAKilledMatch(t *testing.T) {
	t.Parallel()
	game := newScript(t, "trap '' TERM HUP; (setsid sleep 60 &); $RING; sleep 60")
	m := startMatch(t, "--peers 2 --duration 1h "+game.flag())
	m.await("playing for")
	if pids := game.processes(); len(pids) < 4 {
		t.Fatalf("two games and their two strays are not %v", pids)
	}
	m.signal(m.cmd.Process.Pid, syscall.SIGKILL)
	awaitState(t, "every process has ended", func() bool { return len(game.processes())+len(m.processes()) == 0 })
}

func awaitState(t *testing.T, state string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !reached(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", state)
		}
	}
}

func TestAPauseReachesEveryProcessOfAGame(t *testing.T) {
	t.Parallel()
	s := newScript(t, "(setsid sleep 60 &); echo yes > $NOTES/started; exec sleep 60")
	self, _ := os.Executable()
	game, err := child.StartGame(t.Context(), child.GameConfig{Executable: self, Command: filepath.Join(s.notes, "game")})
	if err != nil {
		t.Fatal(err)
	}
	defer game.Kill()
	stopped := func() (n int) {
		for _, pid := range s.processes() {
			if stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); bytes.Contains(stat, []byte(") T ")) {
				n++
			}
		}
		return n
	}
	awaitState(t, "both run", func() bool { return s.note("started") != "" && len(s.processes()) == 2 })
	game.Pause()
	awaitState(t, "both are stopped", func() bool { return stopped() == 2 })
	game.Resume()
	awaitState(t, "neither is stopped", func() bool { return stopped() == 0 })
}

func TestASoakPausesAndRestartsAGame(t *testing.T) {
	t.Parallel()
	game := newScript(t, `
		echo $HITCLAIM_PLAYER $TMPDIR $PWD $(readlink /proc/self/ns/net) >> $NOTES/starts
		trap 'echo $HITCLAIM_PLAYER >> $NOTES/resumed' CONT
		$RING &
		while wait $!; [ $? -gt 128 ]; do :; done`)
	m := startSoak(t, "--duration 12s --nat mixed --ping 80ms --chaos --seed 102 "+game.flag())
	m.await("pausing")
	m.await("killing player1")
	if game.note("resumed") == "" {
		t.Error("no game was paused and resumed")
	}
	r := m.soaked(match.Completed)
	if r.Matched == 0 || !slices.ContainsFunc(r.Faults, func(f soak.Fault) bool { return f.Kind == soak.KillMember }) {
		t.Errorf("%s", &m.stdout)
	}
	here, _ := os.Getwd()
	starts := slices.Sorted(strings.Lines(game.note("starts")))
	networks := map[string]bool{}
	for i, start := range starts {
		network, ok := strings.CutPrefix(start, strconv.Itoa(max(1, i))+" "+m.temp+" "+here+" ")
		networks[network] = true
		if !ok {
			t.Errorf("a game began with %q", start)
		}
	}
	if len(starts) != 4 || len(networks) != 3 {
		t.Errorf("three games in three networks, and one again, are not %q", starts)
	}
}
