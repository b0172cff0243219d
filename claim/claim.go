package claim

import (
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Claim is one thing that a shot hit. It carries no damage: receivers work that out from the rules. A shot may have
// several claims, and they may be sent after it.
type Claim struct {
	Number uint64       `json:"number"` // counts the shooter's claims, from 1
	Shot   uint64       `json:"shot"`
	Frame  uint16       `json:"frame,omitempty"`     // melee only: of the swing, counted from the shot
	Flight clock.Micros `json:"flight_us,omitempty"` // projectile only: from the shot to the impact
	Origin geom.Vec     `json:"origin,omitzero"`     // the hand in that frame, or the point of impact; zero for hitscan
	Legs   Legs         `json:"legs,omitzero"`       // projectile only: where it bounced on the way

	Target MemberID     `json:"target"`
	Life   uint32       `json:"life"`
	Time   clock.Micros `json:"time_us"` // the cited time, on the target's clock
	From   uint64       `json:"from"`    // the target's poses that the cited one was drawn from
	To     uint64       `json:"to"`
	Body                // the cited pose; its kind and hurtboxes are not sent, since receivers have them
	Parts  Parts        `json:"parts"`
}

// Cite returns a claim that these parts of a drawn body were hit.
func Cite(d *Drawn, parts Parts) Claim {
	return Claim{Target: d.Target(), Life: d.Life, Time: d.Time, From: d.From, To: d.To, Body: d.Body, Parts: parts}
}

// Rounded returns the claim as a receiver will decode it.
func (c Claim) Rounded() Claim {
	c.Origin, c.Body = roundVec(c.Origin), c.Body.Rounded()
	return c
}

// Given is a claim as a game makes it. It says whether Origin and Flight were given, since either can be zero.
type Given struct {
	Claim
	HasOrigin, HasFlight bool
}

// Hit is a claim as the shooter's screen shows it.
type Hit struct {
	Claim
	Damage float64 `json:"damage"`          // before armour
	Heals  bool    `json:"heals,omitempty"` // the damage is health given
}

// Digest identifies the contents of a claim and its shot. Two receivers with the same digest judged the same thing.
type Digest [12]byte

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error { return unmarshalHex(d[:], text) }

// Parts says which part each pellet of a shot hit. Element i is 0 if pellet i missed, and otherwise 1 more than the
// index of the part in the body's stance. In JSON it is a list of those indexes, with -1 for a miss, up to the last hit.
type Parts [rules.MaxPellets]uint8

// Set records that a pellet hit the part with that index.
func (p *Parts) Set(pellet, part int) { p[pellet] = uint8(part + 1) }

// Part returns the index of the part that a pellet hit, if it hit one.
func (p *Parts) Part(pellet int) (part int, hit bool) { return int(p[pellet]) - 1, p[pellet] != 0 }

// Len returns the number of pellets up to and including the last that hit.
func (p *Parts) Len() int {
	n := len(p)
	for n > 0 && p[n-1] == 0 {
		n--
	}
	return n
}

// MarshalJSON implements json.Marshaler.
func (p Parts) MarshalJSON() ([]byte, error) {
	list := make([]int, p.Len())
	for i := range list {
		list[i], _ = p.Part(i)
	}
	return json.Marshal(list)
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Parts) UnmarshalJSON(data []byte) error {
	var list []int16
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	if len(list) > len(p) {
		return fmt.Errorf("a shot has at most %d pellets, not %d", len(p), len(list))
	}
	*p = Parts{}
	for i, part := range list {
		p.Set(i, max(int(part), -1))
	}
	return nil
}
