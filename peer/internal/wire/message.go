package wire

import (
	"crypto/ed25519"
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
)

// Kind says what a message is, and so which of its fields are used.
type Kind uint8

// Messages of combat.
const (
	KindBeat      Kind = iota + 1 // Data (see BeatWriter)
	KindStatus                    // Stamps, Epoch
	KindBreak                     // Body, Epoch, Pose, Grain
	KindShot                      // Body, Shot
	KindClaim                     // Body, Claim
	KindEntry                     // Entry
	KindReload                    // Body, Epoch, Time, Slot
	KindSupply                    // Body, Epoch, Time, Slot, Rounds, Change, Cause
	KindBook                      // Member, Tenure, Book, Spoils
	KindFence                     // Epoch, Final
	KindQuestion                  // Member (the shooter), and the Target and Number of Claim
	KindDisown                    // the same
	KindSuspicion                 // Suspicion
	KindPose                      // Body, Pose, Grain
	KindBodies                    // Epoch, Bodies, Final (these are all that the sender owns)
)

// Messages between members about the room.
const (
	KindState Kind = iota + 16 // Data (an encoded State), Signature
	KindLeave
	KindData       // Data
	KindAccusation // Accusation
)

// More messages of combat.
const (
	KindEquip   Kind = iota + 20 // Body, Epoch, Time, Slot, Weapon
	KindCancel                   // Body, Epoch, Time, Slot (AnySlot for all)
	KindImpulse                  // Body, Epoch, Time, Velocity
	KindDie                      // Body, Epoch, and the Life, Cause and Verdict's Shooter and Shot of Entry
)

// AnySlot stands for every slot.
const AnySlot = rules.MaxSlots

// OfCombat reports whether a kind is one of combat's.
func (k Kind) OfCombat() bool { return k < KindState || (k >= KindEquip && k <= KindDie) }

// Messages between strangers, and the invite, which is pasted rather than sent.
const (
	KindJoin   Kind = iota + 32 // Join
	KindAnswer                  // Answer
	KindBeacon                  // Beacon
	KindInvite                  // Invite
)

// Limits on a game's own bytes.
const (
	MaxData  = 4096
	MaxCause = 32
)

// Message is any message. It is one flat value so that it can be reused without allocating.
type Message struct {
	Kind     Kind
	Body     claim.BodyID // the sender's that the message is about; 0: its own
	Epoch    claim.Epoch
	Pose     claim.Pose
	Grain    Grain
	Stamps   Stamps
	Shot     claim.Shot // Shooter, Owner and Kind are not sent: they follow from Body
	Claim    claim.Claim
	Entry    claim.Entry
	Time     clock.Micros
	Slot     uint8
	Weapon   string
	Velocity geom.Vec
	Rounds   int
	Change   claim.Vitals
	Cause    string
	Member   claim.MemberID
	Tenure   uint64
	Book     totals.Sum
	Spoils   totals.Spoils
	Final    bool
	Bodies   []Added

	Suspicion  claim.Suspicion // By is not sent: it is the sender
	Accusation Accusation

	Data      []byte // points into the bytes that were decoded
	Signature [ed25519.SignatureSize]byte

	Join   Join
	Answer Answer
	Beacon Beacon
	Invite Invite
}

// Stamps measures a link.
type Stamps struct {
	Sent   clock.Micros // on the sender's clock
	Echoes bool         // the sender has lately received some
	Echo   clock.Micros // the Sent of the last that it received, plus how long ago that arrived
}

// Encode appends a message.
func (c *Codec) Encode(dst []byte, m *Message) []byte {
	c.write(dst)
	c.message(m)
	return c.out
}

// Decode overwrites m. A kind that this version does not know is no error, and has no fields.
func (c *Codec) Decode(data []byte, m *Message) error {
	*m = Message{}
	c.read(data)
	c.message(m)
	return c.result()
}

func (c *Codec) message(m *Message) {
	unsigned(c, &m.Kind, math.MaxUint8)
	switch m.Kind {
	case KindBeat:
		c.rest(&m.Data)
	case KindPose:
		c.bodyID(&m.Body)
		c.pose(&m.Pose, &m.Grain)
	case KindBodies:
		c.epoch(&m.Epoch)
		list(c, &m.Bodies, MaxBodies, (*Codec).added)
		c.bool(&m.Final)
	case KindStatus:
		c.epoch(&m.Epoch)
		c.time(&m.Stamps.Sent)
		c.bool(&m.Stamps.Echoes)
		c.time(&m.Stamps.Echo)
	case KindBreak:
		c.bodyID(&m.Body)
		c.epoch(&m.Epoch)
		c.pose(&m.Pose, &m.Grain)
	case KindShot:
		c.bodyID(&m.Body)
		c.shot(&m.Shot)
	case KindClaim:
		c.bodyID(&m.Body)
		c.claim(&m.Claim)
	case KindEntry:
		c.entry(&m.Entry)
	case KindReload, KindSupply:
		c.bodyID(&m.Body)
		c.epoch(&m.Epoch)
		c.time(&m.Time)
		unsigned(c, &m.Slot, rules.MaxSlots-1)
		if m.Kind == KindSupply {
			signed(c, &m.Rounds, math.MaxInt32)
			c.floats(&m.Change.Health, &m.Change.Armour)
			c.string(&m.Cause, MaxCause)
		}
	case KindEquip, KindCancel, KindImpulse, KindDie:
		c.deed(m)
	case KindBook:
		c.id(&m.Member)
		c.count(&m.Tenure)
		c.book(&m.Book)
		c.spoils(&m.Spoils)
	case KindFence:
		c.epoch(&m.Epoch)
		c.bool(&m.Final)
	case KindQuestion, KindDisown:
		c.id(&m.Member)
		c.id(&m.Claim.Target)
		c.count(&m.Claim.Number)
	case KindSuspicion:
		c.id(&m.Suspicion.Member)
		openEnum(c, &m.Suspicion.Flag, flags, "")
		c.count(&m.Suspicion.Bad)
		c.count(&m.Suspicion.Of)
		if c.reading && m.Suspicion.Flag == "" {
			*m = Message{} // a flag of a later version is passed over, as its kinds are
		}
	case KindState:
		c.bytes(&m.Data, MaxMessage)
		c.array(m.Signature[:])
	case KindLeave:
	case KindAccusation:
		c.accusation(&m.Accusation)
	case KindData:
		c.bytes(&m.Data, MaxData)
	case KindJoin:
		c.join(&m.Join)
	case KindAnswer:
		c.answer(&m.Answer)
	case KindBeacon:
		c.beacon(&m.Beacon)
	case KindInvite:
		c.invite(&m.Invite)
	}
}
