package peer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/room"
)

// The calls that only the host can make. A change of level starts a round, as Reset does; a member that does not hold
// the new level leaves with claim.ErrWrongLevel.

// Set changes rules, each given as KEY=VALUE, in one new epoch. Host only.
func (g *Game) Set(settings ...string) error {
	return g.withSettings(settings, (*room.Room).SetRules)
}

func (g *Game) withSettings(settings []string, publish func(*room.Room, clock.Micros, *rules.Rules) error) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error {
		r, err := e.room.Terms().Rules.With(settings...)
		if err != nil {
			return claim.Errorf(claim.ErrInvalid, "set", "%v", err)
		}
		return publish(e.room, now, r)
	})
}

// SetRules replaces all the rules. Host only.
func (g *Game) SetRules(r *rules.Rules) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error { return e.room.SetRules(now, r) })
}

// SetMember sets a member's team (0 for none) and loadout (empty for that of the rules). Host only.
func (g *Game) SetMember(id claim.MemberID, team uint8, loadout []string) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error { return e.room.SetMember(now, id, team, loadout) })
}

// Reset starts a round. It voids older shots and ends every life, without a death; everyone may spawn at once. Scores
// carry on. Any settings, such as "damage=true", apply in the same epoch. Host only.
func (g *Game) Reset(settings ...string) error { return g.withSettings(settings, (*room.Room).Reset) }

// Kick removes a member and keeps its key out for the life of the room. With newInvite every invite so far stops
// working too, so that it cannot come back under a new key. Host only.
func (g *Game) Kick(id claim.MemberID, newInvite bool) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error { return e.room.Kick(now, id, newInvite) })
}
