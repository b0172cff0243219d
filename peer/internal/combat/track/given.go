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

// complete checks a game's pose, and adds what is counted for it.
func (o *Own) complete(now clock.Micros, p claim.Pose) (claim.Pose, error) {
	q := p.Orientation
	switch {
	case o.room.Role(o.Owner) != claim.Player:
		return p, errNoBody
	case !InRange(p.Position):
		return p, OutOfRange("position")
	case !InRange(p.Velocity):
		return p, OutOfRange("velocity")
	case !claim.InRange(q.X, q.Y, q.Z, q.W):
		return p, OutOfRange("orientation")
	case !claim.InRange(p.Yaw):
		return p, OutOfRange("yaw")
	case !claim.InRange(p.Pitch):
		return p, OutOfRange("pitch")
	case int(p.Stance) >= len(o.room.Terms.Rules.Stances):
		return p, claim.Errorf(claim.ErrInvalid, "stance", "the rules have no stance number %d", p.Stance)
	}
	if q == (geom.Quat{}) {
		q = geom.Yaw(p.Yaw)
	}
	p.Orientation = q.Unit()
	p.Held = false
	p.Life = o.Latest.Life
	p.Breaks = o.Latest.Breaks
	p.Alive = o.Latest.Alive
	var err error
	p.Time, err = o.Stamp(now, p.Time)
	return p.Rounded(), err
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

// Weapon returns what the body has in a slot, if it is alive.
func (o *Own) Weapon(slot uint8) (*rules.Weapon, error) {
	terms := o.room.Terms
	switch w := terms.Weapon(o.ID.Field(), slot); {
	case o.room.Role(o.Owner) != claim.Player:
		return nil, errNoBody
	case !o.Latest.Alive:
		return nil, errDead
	case w != nil:
		return w, nil
	}
	return nil, claim.Errorf(claim.ErrInvalid, "slot",
		"there is no slot %d: the loadout has slots 0 to %d", slot, len(terms.Loadout(o.ID.Field()))-1)
}

// InRange reports whether a vector can be sent.
func InRange(v geom.Vec) bool { return claim.InRange(v.X, v.Y, v.Z) }

// OutOfRange returns the error for a field that cannot be sent.
func OutOfRange(field string) error {
	return claim.Errorf(claim.ErrInvalid, field, "%s must be finite and within ±%g", field, claim.MaxCoordinate)
}
