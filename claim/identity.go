package claim

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// MaxView is the most bodies in a view: every member's, and twice rules.MaxBodies. A room is over that limit for a moment
// if members add bodies at the same time.
const MaxView = MaxMembers + 2*rules.MaxBodies

// Identity says what a body is, and whose.
type Identity struct {
	ID    BodyID   `json:"body"`
	Owner MemberID `json:"owner"`
	Kind  string   `json:"kind"` // one of the rules' bodies; empty for a member's own
	Team  uint8    `json:"team"` // of an added body; a member's own is on the member's
}

// Identity returns that of the member's own body.
func (id MemberID) Identity() Identity { return Identity{ID: id.Body(), Owner: id} }

// Added reports whether the body is one that a member added, and not its own.
func (who *Identity) Added() bool { return who.Kind != "" }

// By returns the body that made the shot. Its team is not known.
func (s *Shot) By() Identity {
	return Identity{ID: s.Shooter.Body(), Owner: cmp.Or(s.Owner, s.Shooter), Kind: s.Kind}
}

// LoadoutOf returns the names of the weapons in a body's slots.
func (t *Terms) LoadoutOf(who Identity) []string {
	switch {
	case !who.Added():
		return t.Loadout(who.Owner)
	case t.Rules.Body(who.Kind) == nil:
		return nil
	}
	return t.Rules.Of(who.Kind).Loadout
}

// WeaponOf returns the weapon in a body's slot, or nil.
func (t *Terms) WeaponOf(who Identity, slot uint8) *rules.Weapon {
	if loadout := t.LoadoutOf(who); int(slot) < len(loadout) {
		return t.Rules.Weapon(loadout[slot])
	}
	return nil
}

// Hurts reports whether one body's hits on another do damage, with a weapon that affects enemies.
func (t *Terms) Hurts(shooter, target Identity) bool { return t.Affects(&plainWeapon, shooter, target) }

var plainWeapon rules.Weapon

// Affects reports whether one body's hits on another, with a weapon, have any effect.
func (t *Terms) Affects(w *rules.Weapon, shooter, target Identity) bool {
	ours, armed := t.teamOf(&shooter)
	theirs, there := t.teamOf(&target)
	side := rules.Enemies
	switch {
	case !t.Rules.Damage || !armed || !there || t.Rules.Body(target.Kind).Scenery():
		return false
	case shooter.ID == target.ID:
		side = rules.Self
	case ours != 0 && ours == theirs:
		side = rules.Team
	}
	return t.Rules.Reaches(w, side)
}

func (t *Terms) teamOf(who *Identity) (team uint8, inPlay bool) {
	if who.Added() {
		return who.Team, true
	}
	m := t.Member(who.Owner)
	if m == nil {
		return 0, false
	}
	return m.Team, m.Role == Player
}
