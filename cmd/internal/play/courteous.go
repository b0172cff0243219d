package play

import (
	"slices"
	"sync/atomic"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
)

// awayAfter is how long without a new pose shows that the page was closed or hidden.
const awayAfter = 500 * clock.Millisecond

// spawnGrace is how long a player has to find their bearings in each life.
const spawnGrace = 4000 * clock.Millisecond

// courteous is a bot's game, less a player who has just spawned, is at target practice or is not at the controls. The
// page marks each pose that is played with a byte of its own.
type courteous struct {
	bot.Game
	player   claim.MemberID
	holdFire *atomic.Bool

	newest    uint64 // number of the player's pose
	heardAt   clock.Micros
	life      uint32
	spawnedAt clock.Micros
}

func (c *courteous) View(dst claim.View) claim.View { return c.censor(c.Game.View(dst)) }

func (c *courteous) censor(view claim.View) claim.View {
	i := slices.IndexFunc(view, func(d claim.Drawn) bool { return d.Target() == c.player })
	if i < 0 {
		return view
	}
	now := c.Now()
	if view[i].To != c.newest {
		c.newest, c.heardAt = view[i].To, now
	}
	if life := view[i].Life; life != c.life {
		c.life, c.spawnedAt = life, now
	}
	away := view[i].Extra == (claim.Extra{}) || now-c.heardAt > awayAfter
	if away || now-c.spawnedAt < spawnGrace || c.holdFire.Load() {
		return slices.Delete(view, i, i+1)
	}
	return view
}
