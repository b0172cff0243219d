package claim

import (
	"encoding/hex"
	"fmt"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Key is the Ed25519 public key that identifies a daemon, in every room and across restarts. Its text is hexadecimal.
type Key [32]byte

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText implements encoding.TextMarshaler.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *Key) UnmarshalText(text []byte) error { return unmarshalHex(k[:], text) }

// RoomID names a room. It is random, and only those who were given an invite know it. Its text is hexadecimal.
type RoomID [8]byte

// String returns the ID in hexadecimal.
func (r RoomID) String() string { return hex.EncodeToString(r[:]) }

// MarshalText implements encoding.TextMarshaler.
func (r RoomID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, r[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *RoomID) UnmarshalText(text []byte) error { return unmarshalHex(r[:], text) }

func unmarshalHex(into, text []byte) error {
	if len(text) != 2*len(into) {
		return fmt.Errorf("want %d hexadecimal digits, got %d", 2*len(into), len(text))
	}
	_, err := hex.Decode(into, text)
	return err
}

// MemberID names one incarnation of a member. Whoever restarts or joins again keeps its Key and gets a new MemberID,
// so nothing of the old incarnation can be taken for the new. It is never 0, and fits a signed 32-bit integer.
type MemberID uint32

// Limits on a room and its members.
const (
	MaxMembers = 32 // spectators included
	MaxNameLen = 64 // bytes of UTF-8
	MaxAddrs   = 8
	MaxAddrLen = 256
)

// Contact is what it takes to reach a daemon.
type Contact struct {
	Key   Key      `json:"key"`
	Addrs []string `json:"addrs,omitempty"` // multiaddresses
}

// Route says how packets reach a member. It is empty while nothing does.
type Route string

// The routes, best first.
const (
	Direct  Route = "direct"  // UDP from one member's socket to the other's
	Relay   Route = "relay"   // UDP that a relay forwards, and cannot read
	Circuit Route = "circuit" // a libp2p stream through a circuit relay; it works where UDP is blocked
)

// Role says what a member does in a room.
type Role string

// The roles.
const (
	Player    Role = "player"
	Spectator Role = "spectator" // has no body and cannot fire; a witness like any other
)

// Member is one incarnation of a daemon in a room.
type Member struct {
	ID MemberID `json:"id"`
	Contact
	Name    string   `json:"name"`
	Role    Role     `json:"role"`
	Team    uint8    `json:"team"`              // 0: on no team, and an enemy of everyone
	Loadout []string `json:"loadout,omitempty"` // empty: the loadout of the rules
	Joined  uint64   `json:"joined"`            // number of the epoch that admitted it
}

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
	Rules   *rules.Rules `json:"rules"`
	Members []Member     `json:"members"` // longest-standing first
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
func (t *Terms) Weapon(id MemberID, slot uint8) *rules.Weapon {
	if loadout := t.Loadout(id); int(slot) < len(loadout) {
		return t.Rules.Weapon(loadout[slot])
	}
	return nil
}

// RewindCap returns the cap for claims made with a weapon.
func (t *Terms) RewindCap(w *rules.Weapon) clock.Micros {
	if w.RewindCap > 0 {
		return w.RewindCap
	}
	return t.Rules.RewindCap
}

// MayDamage reports whether the shooter's hits on the target do damage.
func (t *Terms) MayDamage(shooter, target MemberID) bool {
	a, b := t.Member(shooter), t.Member(target)
	if !t.Rules.Damage || a == nil || b == nil || a == b || b.Role != Player {
		return false
	}
	return t.Rules.FriendlyFire || a.Team == 0 || a.Team != b.Team
}

// Departure says why a member is one no longer.
type Departure string

// The ways to go.
const (
	Left   Departure = "left"
	Silent Departure = "silent" // crashed, or cut off
	Kicked Departure = "kicked"
)
