package peer

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Equip puts a weapon that may be picked up in a slot, which may be the first free one, until the body's next spawn. It comes
// fully loaded; if the slot has it already, only the reserve is filled.
func (g *Game) Equip(slot uint8, weapon string) error {
	return g.forBody(func(_ *Engine, now clock.Micros, own *track.Own) error { return own.Equip(now, slot, weapon) })
}

// AnySlot has Cancel act on every slot.
const AnySlot = wire.AnySlot

// Cancel ends the reload and the swing of a slot, or of AnySlot. Rounds that were loaded one by one stay in the magazine. With
// neither under way it does nothing.
func (g *Game) Cancel(slot uint8) error {
	return g.forBody(func(e *Engine, now clock.Micros, own *track.Own) error { return e.combat.Cancel(now, own, slot) })
}

// Impulse announces that the game has added a velocity to the body, as by a knock-back or a jump pad. The body may then move
// that much faster than its rules for a time. It moves nothing by itself.
func (g *Game) Impulse(velocity geom.Vec) error {
	return g.forBody(func(_ *Engine, now clock.Micros, own *track.Own) error { return own.Impulse(now, velocity) })
}

// Death is the end of a life that a game has decided on.
type Death struct {
	Killer claim.MemberID // a body that has damaged this one in this life, and gets the kill; 0: nobody
	Shot   uint64         // a shot of the killer's that damaged it; 0: any
	Cause  string         // at most MaxCause bytes
}

// Die ends the body's life. It is how a game that keeps its own health has its deaths and kills counted.
func (g *Game) Die(d Death) error {
	return g.forBody(func(e *Engine, now clock.Micros, own *track.Own) error {
		return e.combat.Die(now, own, d.Killer, d.Shot, d.Cause)
	})
}

// Trajectory returns the flight of a projectile that any body has lately fired, were it to meet no body. Every member gets the
// same, but for the meshes that bodies carry, which count as they are drawn now. A shooter of 0 is the body that the Game acts for.
func (g *Game) Trajectory(shooter claim.MemberID, shot uint64) (path claim.Trajectory, err error) {
	err = g.inRoom(func(e *Engine, now clock.Micros) error {
		id := cmp.Or(shooter.Body(), g.body, e.room.Self().Body())
		by := e.combat.Track.Body(id)
		if by == nil {
			return track.NoBody("shooter", id)
		}
		known := by.Known(shot)
		switch {
		case known == nil || known.Weapon == nil:
			return claim.Errorf(claim.ErrInvalid, "shot", "shot %d is not among the last 256 that have come from body %d", shot, id)
		case known.Weapon.Kind != rules.Projectile:
			return claim.Errorf(claim.ErrInvalid, "shot", "shot %d is of a %s, which fires no projectile", shot, known.Weapon.Name)
		}
		attack := known.Terms.Attack(&known.Shot, nil)
		attack.Meshes = e.combat.Track.Meshes(now, nil, by)
		path = attack.Predict()
		return nil
	})
	return path, err
}
