package claim

import (
	"encoding/hex"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Epoch names one version of a room's terms. The host is part of the name because the two sides of a partition count
// on separately.
type Epoch struct {
	Number uint64   `json:"number"`
	Host   MemberID `json:"host"`
}

// Terms is everything that a shot is judged under: the rules, and who is on which team with which weapons. Any change
// to them is a new epoch. Terms are shared and must not be changed.
type Terms struct {
	Room    RoomID       `json:"room"`
	Epoch   Epoch        `json:"epoch"`
	Round   uint64       `json:"round"`
	Tenure  uint64       `json:"tenure,omitempty"`  // number of the epoch in which every book was last cut
	Warming bool         `json:"warming,omitempty"` // the referee has only just joined, and is still a witness
	Rules   *rules.Rules `json:"rules"`
	Members []Member     `json:"members"` // longest-standing first
	Custody []Custody    `json:"custody,omitempty"`
	// Level is the one that the rules pin, placed as they say. It is nil if they pin none, and in terms read from a log.
	Level *level.Scene `json:"-"`
}

// Host returns the member that orders joins and changes: the longest-standing one.
func (t *Terms) Host() *Member { return &t.Members[0] }

// Member returns the member with that ID, or nil.
func (t *Terms) Member(id MemberID) *Member {
	for i := range t.Members {
		if t.Members[i].ID == id {
			return &t.Members[i]
		}
	}
	return nil
}

// Referee returns the referee that the rules name, or 0 if they name none or it is not in authority.
func (t *Terms) Referee() MemberID {
	for i := range t.Members {
		if m := &t.Members[i]; m.Role == Referee && t.Rules.Referee != "" && !t.Warming {
			var text [2 * len(Key{})]byte
			if hex.Encode(text[:], m.Key[:]); string(text[:]) == t.Rules.Referee {
				return m.ID
			}
		}
	}
	return 0
}

// Mode returns the mode in force. It is that of the rules, except that without its referee a room in server mode plays
// in shooter mode.
func (t *Terms) Mode() rules.Mode {
	if t.Rules.Mode == rules.Server && t.Referee() == 0 {
		return rules.Shooter
	}
	return t.Rules.Mode
}

// Loadout returns the names of the weapons in a member's slots. Only players have any.
func (t *Terms) Loadout(id MemberID) []string {
	switch m := t.Member(id); {
	case m == nil || m.Role != Player:
		return nil
	case len(m.Loadout) > 0:
		return m.Loadout
	}
	return t.Rules.Loadout
}

// Weapon returns the weapon in a member's slot, or nil.
func (t *Terms) Weapon(id MemberID, slot uint8) *rules.Weapon { return t.WeaponOf(id.Identity(), slot) }

// RewindCap returns the cap for claims made with a weapon.
func (t *Terms) RewindCap(w *rules.Weapon) clock.Micros {
	if w.RewindCap > 0 {
		return w.RewindCap
	}
	return t.Rules.RewindCap
}

// MayDamage is Hurts for two members' own bodies.
func (t *Terms) MayDamage(shooter, target MemberID) bool {
	return t.Hurts(shooter.Identity(), target.Identity())
}
