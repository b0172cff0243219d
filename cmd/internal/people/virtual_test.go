package people

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

var (
	whole = flag.Bool("whole", false, "replay each recording to its end, and not just a part of it")
	seed  = flag.Uint64("seed", 1, "of the network and the hitches, in virtual time")
)

// engine is a game on an Engine in virtual time.
type engine struct {
	*sim.Member
	screen, view claim.View
	fired        peer.Fired
}

func (e *engine) frame(p claim.Pose) (claim.View, error) {
	err := e.Pose(p)
	e.screen, e.view = e.view, e.View(e.screen[:0])
	return e.view, err
}

func (e *engine) spawn(p claim.Pose) error    { return e.Spawn(p) }
func (e *engine) teleport(p claim.Pose) error { return e.Teleport(p) }
func (e *engine) die() error                  { return e.Adjust(peer.Adjustment{Health: -1000, Cause: "recorded"}) }

func (e *engine) fire(slot int, direction geom.Vec) error {
	return e.Fire(peer.Fire{Slot: uint8(slot), Direction: direction, View: e.screen}, &e.fired)
}

func TestShownDamageLandsAtAnyFrameRate(t *testing.T) {
	testenv.SkipUnderRace(t)
	for _, rate := range []clock.Micros{15, 30, 60, 240} {
		t.Run(fmt.Sprintf("%dfps", rate), func(t *testing.T) {
			t.Parallel()
			var total count
			for _, name := range recordings {
				c := replay(t, load(t, name), pace.Pace{
					Frame: clock.Second / rate, Hitch: pace.Spell{Length: 300 * clock.Millisecond, Every: 10 * clock.Second},
				})
				total.shown += c.shown
				total.landed += c.landed
			}
			if 1000*total.landed < 999*total.shown {
				t.Errorf("only %d of %d hits landed as shown", total.landed, total.shown)
			}
		})
	}
}

func replay(t *testing.T, tracks []*track, frames pace.Pace) count {
	t.Helper()
	r, members := quakeRules(t), map[claim.MemberID]*track{}
	var players []*player
	match := simulate.Match{
		Seed: *seed, Peers: len(tracks), Duration: 60 * clock.Second, Rules: r,
		Link:  impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05},
		Paces: slices.Repeat([]pace.Pace{frames}, len(tracks)),
		Player: func(seat int, m *sim.Member) func(clock.Micros) {
			var status peer.Status
			if err := m.Status(&status); err != nil {
				t.Fatal(err)
			}
			members[status.ID] = tracks[seat]
			p := &player{track: tracks[seat], game: &engine{Member: m}, rules: r, others: members}
			players = append(players, p)
			return p.play
		},
	}
	if *whole {
		match.Duration = tracks[0].length()
	}
	dir := t.TempDir()
	if err := match.WriteLogs(dir); err != nil {
		t.Fatal(err)
	}
	return examine(t, dir, players)
}
