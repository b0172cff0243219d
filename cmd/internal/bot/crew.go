package bot

import (
	"math/rand/v2"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// enemyTeam is above the team of any player in a match.
	enemyTeam = 255
	// recruitsPerFrame spreads the work of adding enemies, and their poses, over frames.
	recruitsPerFrame = 2
)

// Orders say what a Crew does.
type Orders struct {
	Enemies int // how many to keep in the room
	// Guest has a member add the bodies although it is not the host. The kinds' owner must be "any".
	Guest bool
	// Censor, if set, takes from the enemies' view whatever they are to leave alone.
	Censor func(claim.View) claim.View
	Inbox  *Inbox // of the member; may be nil
}

// Crew adds and drives the bodies of a member that is the host: the door, if the rules have DoorKind, and enemies of
// EnemyKind. It takes over those that pass to the member from the last host. It is not safe for concurrent use.
type Crew struct {
	game   *peer.Game
	orders Orders
	random *rand.Rand

	status  peer.Status
	counted *claim.Terms // under which it last looked for bodies that have passed to it
	now     clock.Micros

	door    door
	enemies []*enemy
	guide   nav.Guide  // of all the enemies
	view    claim.View // the same
	viewAt  clock.Micros
}

// NewCrew returns a crew whose choices follow from the seed.
func NewCrew(game *peer.Game, seed uint64, orders Orders) *Crew {
	return &Crew{game: game, orders: orders, random: rand.New(rand.NewPCG(seed, ^seed))}
}

// Frame plays one frame. Call it before the frame of the member's own bot, whose pose takes the crew's poses with it.
func (c *Crew) Frame() {
	if c.game.Status(&c.status) != nil {
		return
	}
	terms := c.status.Terms
	if len(terms.Rules.Bodies) == 0 || (terms.Host().ID != c.status.ID && !c.orders.Guest) {
		return
	}
	c.now = c.game.Now()
	if terms != c.counted {
		c.counted = terms
		c.takeOver()
	}
	c.door.frame(c.game, terms, c.now)
	for _, e := range c.enemies {
		e.frame()
	}
	// Between rounds the bodies stay as they are, so that the ledger can settle.
	if terms.Rules.Damage {
		c.enemies = slices.DeleteFunc(c.enemies, c.bury)
		c.recruit()
	}
}

// takeOver finds the member's bodies that nothing drives, and carries on from where they stand.
func (c *Crew) takeOver() {
	bodies, _ := c.game.Bodies() // outside a room there are none
	bodies = slices.DeleteFunc(bodies, func(b claim.BodyScore) bool {
		driven := b.ID == c.door.id || slices.ContainsFunc(c.enemies, func(e *enemy) bool { return e.id == b.ID })
		return driven || b.Owner != c.status.ID
	})
	if len(bodies) == 0 {
		return
	}
	view := c.game.View(nil)
	for _, b := range bodies {
		var at *claim.Drawn
		if i := slices.IndexFunc(view, func(d claim.Drawn) bool { return d.ID == b.ID }); i >= 0 {
			at = &view[i]
		}
		switch b.Kind {
		case DoorKind:
			c.door.takeOver(b.ID, at, c.now)
		case EnemyKind:
			c.enlist(b.ID, at)
		}
	}
}

// bury removes an enemy whose life is over, and reports whether it did.
func (c *Crew) bury(e *enemy) bool {
	if e.over {
		_ = c.game.RemoveBody(e.id) // the room may have removed it already
	}
	return e.over
}

// recruit adds the enemies that are missing.
func (c *Crew) recruit() {
	if c.status.Terms.Rules.Body(EnemyKind) == nil {
		return
	}
	for range min(recruitsPerFrame, c.orders.Enemies-len(c.enemies)) {
		id, err := c.game.AddBody(EnemyKind, enemyTeam)
		if err != nil { // the room is full for now
			return
		}
		c.enlist(id, nil)
	}
}

// look returns this frame's view for every enemy. It leaves the enemies out, which keeps a frame's cost linear in their number.
func (c *Crew) look(through *peer.Game) claim.View {
	if c.viewAt == c.now {
		return c.view
	}
	c.viewAt = c.now
	c.view = slices.DeleteFunc(through.View(c.view[:0]), func(d claim.Drawn) bool { return d.Kind == EnemyKind })
	if c.orders.Censor != nil {
		c.view = c.orders.Censor(c.view)
	}
	return c.view
}
