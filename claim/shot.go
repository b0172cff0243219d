package claim

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Shot is the announcement of an attack, hit or miss.
type Shot struct {
	Shooter   MemberID     `json:"shooter"`
	Number    uint64       `json:"number"`  // counts the shooter's shots, from 1
	Time      clock.Micros `json:"time_us"` // on the shooter's clock
	Epoch     Epoch        `json:"epoch"`
	Life      uint32       `json:"life"` // the shooter's
	Slot      uint8        `json:"slot"`
	Origin    geom.Vec     `json:"origin"`
	Direction geom.Vec     `json:"direction"`
	Tag       uint32       `json:"tag,omitempty"` // the game's own

	// These are set only if Shooter is an added body.
	Owner MemberID `json:"owner,omitempty"`
	Kind  string   `json:"kind,omitempty"`
}

// Rounded returns the shot as a receiver will decode it.
func (s Shot) Rounded() Shot {
	s.Origin, s.Direction = roundVec(s.Origin), roundVec(s.Direction)
	return s
}

// Attack returns a shot that was fired under these terms ready for testing, with its pellets appended to the given
// buffer. The shot's slot must hold a weapon.
func (t *Terms) Attack(s *Shot, pellets []geom.Vec) Attack {
	w := t.WeaponOf(s.By(), s.Slot)
	return Attack{
		Rules: t.Rules, Weapon: w, Level: t.Level,
		Origin: s.Origin, Direction: s.Direction.Unit(), Pellets: AppendPellets(pellets, t.Room, s, w),
	}
}

// AppendPellets appends the unit direction of each of a shot's pellets. They follow from the room, the shooter and the
// shot's number alone, so a shooter cannot choose its spread. docs/protocol.md gives the recipe.
func AppendPellets(dst []geom.Vec, room RoomID, s *Shot, w *rules.Weapon) []geom.Vec {
	aim := s.Direction.Unit()
	right, up := geom.Across(aim)
	spread := newSpread(room, s.Shooter, s.Number)
	radius := tangent(w.Cone)
	for range w.Pellets {
		x, y := spread.inDisc()
		dst = append(dst, aim.Add(right.Scale(x*radius)).Add(up.Scale(y*radius)).Unit())
	}
	return dst
}
