package play

import (
	"sync/atomic"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
)

type stillGame struct {
	bot.Game
	now    clock.Micros
	player claim.Drawn
}

func (g *stillGame) Now() clock.Micros { return g.now }

func (g *stillGame) View(dst claim.View) claim.View {
	return append(dst, g.player, claim.Drawn{Member: 2})
}

func TestBotsSeeOnlyAPlayerAtTheControls(t *testing.T) {
	game := &stillGame{now: spawnGrace, player: claim.Drawn{Member: 1}}
	c := &courteous{Game: game, player: 1, holdFire: new(atomic.Bool)}
	for _, step := range []struct {
		name  string
		pose  uint64
		extra string
		seen  int
	}{
		{"paused", 1, "", 1},
		{"playing", 2, "\x01", 2},
		{"a moment without a pose", 2, "\x01", 2},
		{"the page has gone", 2, "\x01", 1},
		{"it is back", 3, "\x01", 2},
	} {
		game.now, game.player.To, game.player.Extra = game.now+awayAfter*2/3, step.pose, claim.Extra{}
		if err := game.player.Extra.Set([]byte(step.extra)); err != nil {
			t.Fatal(err)
		}
		if view := c.View(nil); len(view) != step.seen || view[len(view)-1].Member != 2 {
			t.Errorf("%s: the bot sees %+v", step.name, view)
		}
	}
}

func TestBotsSpareANewLifeAndTargetPractice(t *testing.T) {
	game := &stillGame{player: claim.Drawn{Member: 1}}
	if err := game.player.Extra.Set([]byte{1}); err != nil {
		t.Fatal(err)
	}
	c := &courteous{Game: game, player: 1, holdFire: new(atomic.Bool)}
	for _, step := range []struct {
		name              string
		spawn, hold, seen bool
	}{
		{name: "just spawned", spawn: true},
		{name: "still new"},
		{name: "fair game", seen: true},
		{name: "target practice", hold: true},
		{name: "practice is over", seen: true},
		{name: "the next life", spawn: true},
	} {
		game.now += spawnGrace * 2 / 3
		game.player.To++
		if step.spawn {
			game.player.Life++
		}
		c.holdFire.Store(step.hold)
		if view := c.View(nil); (len(view) == 2) != step.seen {
			t.Errorf("%s: the bot sees %+v", step.name, view)
		}
	}
}
