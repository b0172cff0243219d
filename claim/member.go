package claim

import (
	"encoding/hex"
	"fmt"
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

// BodyID names something that can be hit. Bodies and members share one range of numbers, and a member's own body has the
// member's. So the fields of shots, claims and entries that name a body have the type MemberID.
type BodyID uint32

// Body returns the body with the same number.
func (id MemberID) Body() BodyID { return BodyID(id) }

// Field returns the body's number as the fields of shots, claims and entries hold it.
func (id BodyID) Field() MemberID { return MemberID(id) }

// FirstAdded is the least ID of a body that a member has added. Members' IDs are below it, except in logs of the first
// release, so a reader of logs goes by their body records instead.
const FirstAdded BodyID = 1 << 30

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
	Referee   Role = "referee"   // a spectator that is the authority for every target, if the rules name its key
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

// Departure says why a member, or an added body, has gone.
type Departure string

// The ways to go.
const (
	Left   Departure = "left"
	Silent Departure = "silent" // crashed, or cut off
	Kicked Departure = "kicked"

	// An added body goes for one of these, or with its owner.
	Removed   Departure = "removed"    // by its owner
	OverLimit Departure = "over_limit" // the rules leave no room for it
)
