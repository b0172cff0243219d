package wire

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
)

// Strangers share no link. Their messages are sent loose and repeated until they have had their effect.

// MaxContactBytes bounds the total length of a contact's addresses, so that a stranger's message fits one frame.
const MaxContactBytes = 800

// MaxInviteContacts is how many members an invite names.
const MaxInviteContacts = 3

const maxHash = 32 // bytes in the name of a level

// Secret is what an invite proves.
type Secret [16]byte

// Invite is the contents of an invite.
type Invite struct {
	Room     claim.RoomID
	Secret   Secret
	Contacts []claim.Contact
	Hidden   bool // the joiner is to hide its addresses
}

// Join asks to be let in.
type Join struct {
	ID     claim.MemberID
	Secret Secret
	Name   string
	Role   claim.Role
	Addrs  []string
	Level  string // the hash that the host last named, if the joiner holds that level
}

// Reply is the gist of an Answer.
type Reply uint8

// The replies. Any other is a refusal by a later version.
const (
	Admitted Reply = iota // the state follows on the link to Host
	AskHost               // the sender is not the host; Contact is
	WrongSecret
	Full
	Banned
	NeedLevel // ask again, holding Level
)

// Answer answers a Join.
type Answer struct {
	Joiner  claim.MemberID
	Reply   Reply
	Host    claim.MemberID
	Contact claim.Contact
	Level   string
}

// Beacon is sent to a former member. It tells it that it is out, and lets two sides of a partition compare themselves.
type Beacon struct {
	Sender  claim.MemberID
	Dropped claim.MemberID // the receiver's incarnation that the sender's side has removed; 0 if it knows none
	Why     claim.Departure
	Weight  uint8 // members of the sender's side that the receiver knew
	Host    claim.MemberID
	Joined  uint64 // the epoch that admitted Host
	Contact claim.Contact
}

var (
	roles      = []claim.Role{claim.Player, claim.Spectator, claim.Referee}
	departures = []claim.Departure{claim.Silent, claim.Left, claim.Kicked}
)

func (c *Codec) addrs(addrs *[]string) {
	total := 0
	list(c, addrs, claim.MaxAddrs, func(c *Codec, addr *string) {
		c.string(addr, claim.MaxAddrLen)
		total += len(*addr)
	})
	c.require(total <= MaxContactBytes)
}

func (c *Codec) contact(contact *claim.Contact) {
	c.array(contact.Key[:])
	c.addrs(&contact.Addrs)
}

func (c *Codec) invite(i *Invite) {
	c.array(i.Room[:])
	c.array(i.Secret[:])
	list(c, &i.Contacts, MaxInviteContacts, (*Codec).contact)
	if c.reading {
		i.Hidden = false
	}
	if i.Hidden || (c.reading && c.in.Len() > 0) { // left out when false
		c.bool(&i.Hidden)
	}
}

func (c *Codec) join(j *Join) {
	c.id(&j.ID)
	c.require(j.ID != 0 && j.ID.Body() < claim.FirstAdded)
	c.array(j.Secret[:])
	c.string(&j.Name, claim.MaxNameLen)
	enum(c, &j.Role, roles)
	c.addrs(&j.Addrs)
	c.string(&j.Level, maxHash)
}

func (c *Codec) answer(a *Answer) {
	c.id(&a.Joiner)
	unsigned(c, &a.Reply, math.MaxUint8)
	c.id(&a.Host)
	c.contact(&a.Contact)
	c.string(&a.Level, maxHash)
}

func (c *Codec) beacon(b *Beacon) {
	c.id(&b.Sender)
	c.id(&b.Dropped)
	enum(c, &b.Why, departures)
	unsigned(c, &b.Weight, claim.MaxMembers)
	c.id(&b.Host)
	c.count(&b.Joined)
	c.contact(&b.Contact)
}
