package track

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// What a game gives for its body is checked here, so that nothing is announced which a receiver could not read.

// maxStampError is how far from the present a game's own timestamp may be. Further, and it is on some other clock.
const maxStampError = clock.Second

var (
	errDead   = claim.Errorf(claim.ErrDead, "", "not alive: give a pose, or spawn, first")
	errNoBody = claim.Errorf(claim.ErrNoBody, "", "only a player has a body")
)

// Check returns what is wrong with a game's pose.
func (o *Own) Check(now clock.Micros, p *claim.Pose) error {
	q, r := p.Orientation, o.Rules()
	switch {
	case !o.Added() && o.room.Role(o.Owner) != claim.Player:
		return errNoBody
	case !InRange(p.Position):
		return OutOfRange("position")
	case !InRange(p.Velocity):
		return OutOfRange("velocity")
	case !claim.InRange(q.X, q.Y, q.Z, q.W):
		return OutOfRange("orientation")
	case !claim.InRange(p.Yaw):
		return OutOfRange("yaw")
	case !claim.InRange(p.Pitch):
		return OutOfRange("pitch")
	case int(p.Stance) >= len(r.Stances):
		return claim.Errorf(claim.ErrInvalid, "stance", "the rules have no stance number %d", p.Stance)
	case p.On == o.ID:
		return claim.Errorf(claim.ErrInvalid, "on", "a body cannot ride on itself")
	case p.On != 0 && !o.track.Knows(p.On.Field()):
		return NoBody("on", p.On)
	}
	if _, err := o.Stamp(now, p.Time); err != nil {
		return err
	}
	return checkLimbs(r.Stance(p.Stance), p.Hurtboxes)
}

// take checks a game's pose, adds what is counted for it, and rounds it as it will be sent.
func (o *Own) take(now clock.Micros, given *claim.Pose) (claim.Pose, error) {
	p := *given
	if err := o.Check(now, &p); err != nil {
		return p, err
	}
	p.Orientation = cmp.Or(p.Orientation, geom.Yaw(p.Yaw)).Unit()
	p.Kind = o.Kind
	p.Hurtboxes = o.fitLimbs(now, &p)
	p.Held = false
	p.Life = o.Latest.Life
	p.Breaks = o.Latest.Breaks
	p.Alive = o.Latest.Alive
	p.Time, _ = o.Stamp(now, p.Time) // Check has tried it
	o.Aim = geom.Direction(p.Yaw, p.Pitch)
	p = o.track.grain.Quantise(p)
	o.unfold(now, &p)
	return p, nil
}

// NoBody returns the error for a field that names no body in the room.
func NoBody(field string, id claim.BodyID) error {
	return claim.Errorf(claim.ErrInvalid, field, "the room has no body %d", id)
}

// Stamp turns a game's timestamp into one that is neither in the future nor before anything already announced.
func (o *Own) Stamp(now, given clock.Micros) (clock.Micros, error) {
	given = cmp.Or(given, now)
	if given < now-maxStampError || given > now+maxStampError {
		return 0, claim.Errorf(claim.ErrInvalid, "time_us",
			"the time is %v from the present; give one from the room's clock, or none", given-now)
	}
	if o.stamped {
		return max(min(given, now), o.stamp), nil
	}
	return min(given, now), nil
}

// CheckAlive returns why the body cannot act, if it cannot.
func (o *Own) CheckAlive() error {
	switch {
	case !o.Added() && o.room.Role(o.Owner) != claim.Player:
		return errNoBody
	case !o.Latest.Alive && !o.track.Undead:
		return errDead
	}
	return nil
}

// Weapon returns what the body has in a slot, if it is alive.
func (o *Own) Weapon(slot uint8) (*rules.Weapon, error) {
	terms := o.room.Terms
	if err := o.CheckAlive(); err != nil {
		return nil, err
	}
	switch w := o.WeaponIn(terms, slot); {
	case w != nil:
		return w, nil
	case o.Slots(terms) == 0:
		return nil, claim.Errorf(claim.ErrInvalid, "slot", "a %s has no weapons; set bodies.%[1]s.loadout", o.Kind)
	}
	return nil, claim.Errorf(claim.ErrInvalid, "slot",
		"there is no slot %d: the loadout has slots 0 to %d", slot, o.Slots(terms)-1)
}

// InRange reports whether a vector can be sent.
func InRange(v geom.Vec) bool { return claim.InRange(v.X, v.Y, v.Z) }

// OutOfRange returns the error for a field that cannot be sent.
func OutOfRange(field string) error {
	return claim.Errorf(claim.ErrInvalid, field, "%s must be finite and within ±%g", field, claim.MaxCoordinate)
}
