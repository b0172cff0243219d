package bot

import (
	"errors"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

var errOver = errors.New("the body's life is over")

// enemy is an added body with a Bot of its own, and the Game that the bot sees. It has one life.
type enemy struct {
	*peer.Game
	crew  *Crew
	id    claim.BodyID
	bot   *Bot
	dueAt clock.Micros // its next frame
	over  bool
}

// enlist gives a body a bot. at is where the body stands, or nil if it has yet to spawn.
func (c *Crew) enlist(id claim.BodyID, at *claim.Drawn) {
	r := c.status.Terms.Rules
	e := &enemy{Game: c.game.As(id), crew: c, id: id}
	e.dueAt = c.now + clock.Micros(c.random.Int64N(int64(r.Of(EnemyKind).PoseInterval())))
	e.bot = New(e, c.random.Uint64())
	e.bot.guide = &c.guide
	e.bot.Inbox = c.orders.Inbox
	if at != nil {
		e.bot.now = c.now
		e.bot.begin(nav.Body{Position: at.Position.Scale(1 / r.UnitsPerMetre)})
		e.bot.eyes.yaw = at.Yaw
	}
	c.enemies = append(c.enemies, e)
}

// frame plays one of the bot's frames, if one is due at the pose rate of its kind.
func (e *enemy) frame() {
	now, interval := e.crew.now, e.crew.status.Terms.Rules.Of(EnemyKind).PoseInterval()
	if e.over || now < e.dueAt {
		return
	}
	e.dueAt += ((now-e.dueAt)/interval + 1) * interval
	e.bot.Frame()
}

// Status fails once the body has died or gone, so that the bot does not spawn it again.
func (e *enemy) Status(s *peer.Status) error {
	e.over = e.Game.Status(s) != nil || (s.Life > 0 && !s.Alive)
	if e.over {
		return errOver
	}
	return nil
}

// View appends the view that the crew's enemies share.
func (e *enemy) View(dst claim.View) claim.View { return append(dst, e.crew.look(e.Game)...) }
