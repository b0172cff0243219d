package peer

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
)

// AddBody adds a body of a kind that the rules describe, on a team (0 for none). This member owns it: see As. It has no
// place and no life until its first pose.
func (g *Game) AddBody(kind string, team uint8) (id claim.BodyID, err error) {
	err = g.inRoom(func(e *Engine, now clock.Micros) (err error) {
		id, err = e.combat.AddBody(now, kind, team)
		return err
	})
	return id, err
}

// RemoveBody ends a body that this member owns. Its projectiles fly on.
func (g *Game) RemoveBody(id claim.BodyID) error {
	return g.As(id).forBody(func(e *Engine, now clock.Micros, own *track.Own) error { return e.combat.RemoveBody(now, own) })
}

// As returns a Game that acts for one of this member's bodies, or with 0 for its own. Pose, Spawn, Teleport, View, Fire,
// Claim, Reload, Equip, Cancel, Impulse, Adjust, Die, Report and Status are then that body's. The other calls are the member's still.
func (g *Game) As(id claim.BodyID) *Game { return &Game{engine: g.engine, driver: g.driver, body: id} }

// forBody runs a call for the body that the Game acts for.
func (g *Game) forBody(call func(e *Engine, now clock.Micros, own *track.Own) error) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error {
		own, err := e.combat.Own(g.body)
		switch {
		case err != nil:
			return err
		case own.Gone != "":
			return claim.Errorf(claim.ErrInvalid, "body", "body %d has been removed", g.body)
		}
		return call(e, now, own)
	})
}

// BodyPose is a pose of one of a member's bodies.
type BodyPose struct {
	ID   claim.BodyID // 0: the member's own
	Pose claim.Pose
}

// Poses is Pose for several bodies, which then leave together. If one pose is invalid none is taken, and the error's field
// starts with its index, as in "[2].position". The pose of a body that has lately been removed is passed over.
func (g *Game) Poses(poses []BodyPose) error {
	return g.inRoom(func(e *Engine, now clock.Micros) error {
		for i := range poses {
			own, err := e.combat.Own(poses[i].ID)
			if err == nil && own.Gone == "" {
				err = own.Check(now, &poses[i].Pose)
			}
			if refusal, ok := errors.AsType[*claim.Error](err); ok {
				return claim.Errorf(refusal.Code, fmt.Sprintf("[%d].%s", i, cmp.Or(refusal.Field, "body")), "%s", refusal.Message)
			}
		}
		// The member's own pose comes last, since it sends the beat.
		for _, added := range [...]bool{true, false} {
			for i := range poses {
				if own, _ := e.combat.Own(poses[i].ID); own.Gone == "" && own.Added() == added {
					_ = e.combat.Pose(now, own, poses[i].Pose) // it has been checked
				}
			}
		}
		return nil
	})
}

// Bodies returns the added bodies that exist, by ID, with their lines of the ledger.
func (g *Game) Bodies() (scores []claim.BodyScore, err error) {
	err = g.inRoom(func(e *Engine, _ clock.Micros) error {
		scores = e.bodyScores()
		return nil
	})
	return scores, err
}

// Identify returns what a body is, if it is in the room or has lately been removed.
func (g *Game) Identify(id claim.BodyID) (who claim.Identity, known bool) {
	_ = g.inRoom(func(e *Engine, _ clock.Micros) error { // outside a room there are none
		if b := e.combat.Track.Body(id); b != nil {
			who, known = b.Identity(), true
		}
		return nil
	})
	return who, known
}
