package bot

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// turretTime is how long a turret stands before its owner takes it down, to put it up nearer the fight.
	turretTime = 20 * clock.Second
	// rebuildTime is the least time from the end of one turret to the next.
	rebuildTime = 5 * clock.Second
)

// turret is the one body that a player's bot adds, with a Bot of its own, and the Game that this bot sees.
type turret struct {
	*peer.Game
	owner   *Bot
	id      claim.BodyID // 0 while there is none
	bot     *Bot
	over    bool
	dueAt   clock.Micros // when to put it up, or to take it down
	checked *claim.Terms // under which it last looked for turrets that have passed to the member
}

// turretKind returns the first kind of body that any member may add and that has weapons, or nothing. A Crew's kinds do
// not count.
func turretKind(r *rules.Rules) string {
	for i := range r.Bodies {
		kind := &r.Bodies[i]
		if kind.Owner == rules.Any && kind.Name != EnemyKind && kind.Name != DoorKind && len(r.Of(kind.Name).Loadout) > 0 {
			return kind.Name
		}
	}
	return ""
}

// frame follows the owner's, whose view it uses.
func (t *turret) frame(owner *Bot) {
	t.owner = owner
	r := owner.roomRules()
	kind := turretKind(r)
	if kind != "" && owner.status.Terms != t.checked {
		t.checked = owner.status.Terms
		t.removeOrphans(kind)
	}
	if t.id != 0 {
		t.bot.Frame()
	}
	switch {
	case !r.Damage: // between rounds the bodies stay as they are, so that the ledger can settle
	case t.id != 0 && (t.over || owner.now >= t.dueAt):
		_ = owner.game.RemoveBody(t.id) // the room may have removed it already
		t.id = 0
		t.dueAt = owner.now + rebuildTime
	case t.id == 0 && kind != "" && owner.now >= t.dueAt && owner.status.Alive && owner.legs.Grounded && owner.sees():
		t.putUp(kind)
	}
}

// putUp adds the turret where its owner stands, on the owner's team.
func (t *turret) putUp(kind string) {
	owner := t.owner
	id, err := owner.game.AddBody(kind, owner.status.Terms.Member(owner.status.ID).Team)
	if err != nil { // the room is full for now
		t.dueAt = owner.now + rebuildTime
		return
	}
	t.id = id
	t.Game = owner.game.As(id)
	t.over = false
	t.dueAt = owner.now + turretTime
	b := New(t, owner.random.Uint64())
	t.bot = b
	b.Inbox = owner.Inbox
	b.now = owner.now
	b.rooted = owner.roomRules().Of(kind).Movement.Ground() == 0
	b.begin(nav.Body{Position: owner.legs.Position})
	t.over = t.Status(&b.status) != nil || t.Spawn(b.animated()) != nil
}

// removeOrphans removes the turret that a host has left behind.
func (t *turret) removeOrphans(kind string) {
	bodies, _ := t.owner.game.Bodies() // outside a room there are none
	for _, b := range bodies {
		if b.Kind == kind && b.Owner == t.owner.status.ID && b.ID != t.id {
			_ = t.owner.game.RemoveBody(b.ID) // the room may have removed it already
		}
	}
}

// Status fails once the body has died or gone, so that the bot does not spawn it again.
func (t *turret) Status(s *peer.Status) error {
	t.over = t.over || t.Game.Status(s) != nil || (s.Life > 0 && !s.Alive)
	if t.over {
		return errOver
	}
	return nil
}

// View appends the owner's view. That leaves the owner out, so a turret with no team spares it too.
func (t *turret) View(dst claim.View) claim.View {
	return slices.DeleteFunc(append(dst, t.owner.view...), func(d claim.Drawn) bool { return d.ID == t.id })
}
