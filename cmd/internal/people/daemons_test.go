package people

import (
	"bufio"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// connection is a game on a daemon's local API.
type connection struct {
	net.Conn
	lines        *bufio.Reader
	screen, view uint64
}

type fields map[string]any

type reply struct {
	Error *claim.Error
	View  uint64
	Poses []struct {
		Member   claim.MemberID
		Alive    bool
		Position geom.Vec
	}
}

func (c *connection) call(op string, request fields) (r reply, err error) {
	request["op"] = op
	if err := json.NewEncoder(c).Encode(request); err != nil {
		return r, err
	}
	line, err := c.lines.ReadBytes('\n')
	if err = errors.Join(err, json.Unmarshal(line, &r)); err == nil && r.Error != nil {
		return r, r.Error
	}
	return r, err
}

func (c *connection) do(op string, request fields) error {
	_, err := c.call(op, request)
	return err
}

func posed(p claim.Pose) fields {
	return fields{"position": p.Position, "velocity": p.Velocity, "yaw": p.Yaw, "pitch": p.Pitch}
}

func (c *connection) frame(p claim.Pose) (view claim.View, err error) {
	r, err := c.call("frame", posed(p))
	c.screen, c.view = c.view, r.View
	for _, d := range r.Poses {
		view = append(view, claim.Drawn{Member: d.Member, Pose: claim.Pose{Alive: d.Alive, Body: claim.Body{Position: d.Position}}})
	}
	return view, err
}

func (c *connection) spawn(p claim.Pose) error    { return c.do("spawn", posed(p)) }
func (c *connection) teleport(p claim.Pose) error { return c.do("teleport", posed(p)) }
func (c *connection) die() error                  { return c.do("adjust", fields{"health": -1000, "cause": "recorded"}) }

func (c *connection) fire(slot int, direction geom.Vec) error {
	return c.do("fire", fields{"slot": slot, "direction": direction, "view": c.screen})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, stateDir string) *connection {
	t.Helper()
	var ready client.Ready
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(stateDir, "daemon.json"))), &ready); err != nil {
		t.Fatal(err)
	}
	c := &connection{Conn: must(net.Dial("tcp", ready.API))}
	t.Cleanup(func() { _ = c.Close() })
	c.lines = bufio.NewReader(c)
	if err := c.do("hello", fields{"version": 1, "token": ready.Token}); err != nil {
		t.Fatal(err)
	}
	return c
}

// TestShownDamageLandsThroughDaemons takes 11 minutes, and a machine that is otherwise idle.
func TestShownDamageLandsThroughDaemons(t *testing.T) {
	if !*whole {
		t.Skip("it plays in real time; give -whole")
	}
	binary := filepath.Join(t.TempDir(), "hitclaim")
	if out, err := exec.Command("go", "build", "-o", binary, "../../hitclaim").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, name := range recordings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c := replayLive(t, binary, load(t, name)); 1000*c.landed < 999*c.shown {
				t.Errorf("only %d of %d hits landed as shown", c.landed, c.shown)
			}
		})
	}
}

func replayLive(t *testing.T, binary string, tracks []*track) count {
	t.Helper()
	ctx, logDir, r, members := t.Context(), t.TempDir(), quakeRules(t), map[claim.MemberID]*track{}
	var (
		daemons []*child.Daemon
		players []*player
		room    client.Room
	)
	for i, track := range tracks {
		stateDir := t.TempDir()
		d := must(child.Start(ctx, child.Config{
			Executable: binary, Name: track.name, StateDir: stateDir, LogDir: logDir,
			Flags: []string{"--listen", "127.0.0.1:0", "--ping", "100ms", "--jitter", "15ms", "--loss", "5%"},
		}))
		t.Cleanup(d.Kill)
		if i == 0 {
			room = must(d.Create(ctx, client.As{}, r))
		} else {
			room = must(d.Join(ctx, client.As{}, room.Invite))
		}
		members[room.Self] = track
		daemons = append(daemons, d)
		players = append(players, &player{track: track, game: connect(t, stateDir), rules: r, others: members})
	}
	time.Sleep(5 * time.Second) // for every link to be measured

	var games sync.WaitGroup
	start := time.Now()
	for _, p := range players {
		games.Go(func() {
			frames := time.NewTicker(time.Second / 60)
			defer frames.Stop()
			for ; clock.Of(time.Since(start)) < tracks[0].length(); <-frames.C {
				p.play(clock.Of(time.Since(start)))
			}
		})
	}
	games.Wait()
	must(daemons[0].Set(ctx, "", "damage=false"))
	time.Sleep(8 * time.Second) // for the round to settle
	for _, d := range slices.Backward(daemons) {
		if err := d.Stop(ctx); err != nil {
			t.Error(err)
		}
	}
	return examine(t, logDir, players)
}
