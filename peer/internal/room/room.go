// Package room keeps one member's idea of who is in a room, and under which rules.
//
// The host, who is the longest-standing member, publishes the whole state of the room as a signed, numbered epoch.
// Others adopt it, and pass it on to whoever falls behind (epochs.go). Joiners ask with an invite (join.go). The host
// removes those who leave or fall silent, and the next in line takes over from a host that does (watch.go). After a
// partition, the lighter side joins the heavier (heal.go).
package room

import (
	"cmp"
	"crypto/ed25519"
	"math"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/ledger"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Env is what a room needs from the Engine.
type Env interface {
	// Tell sends a message, once, to a daemon that need not be a member.
	Tell(to claim.Key, m *wire.Message)
	// Open makes a link to a member, unless there is one.
	Open(id claim.MemberID, key claim.Key)
	// Post sends a message reliably over a link.
	Post(to claim.MemberID, m *wire.Message)
	// Silence returns how long a link has had no packet.
	Silence(claim.MemberID) clock.Micros
	// Close returns the host's last word on a member's book; see combat.Combat.Close.
	Close(id claim.MemberID, limit int) (book ledger.Book, cut uint64, entries []claim.Entry)
	// Books returns every book as this member has it, for a change of authority.
	Books() []wire.Cut
	// Adopted reports an epoch that has come into force.
	Adopted(*wire.State, *claim.Terms)
	// Restarting reports that this incarnation is about to be given up for a new one.
	Restarting()
	// Excluded reports that the member cannot play by the new terms, and so must leave.
	Excluded(why error)
	// Closed reports that the member is out for good.
	Closed(error)
}

// Config describes the member.
type Config struct {
	Key    ed25519.PrivateKey
	Name   string
	Role   claim.Role
	Addrs  []string
	Levels *level.Library
	Random *rand.ChaCha8
}

// Room is one member's side of a room.
type Room struct {
	env    Env
	codec  *wire.Codec
	config Config
	key    claim.Key
	id     claim.RoomID
	self   claim.MemberID // 0 until it is admitted
	out    error          // why it is no longer a member

	level   *level.Level // the last that it played on
	state   *wire.State  // nil until the first epoch has arrived
	epochs  []epoch      // the one in force last
	pending []offer
	watched map[claim.MemberID]*watch
	lost    map[claim.MemberID]*lost
	joining joining

	strangerAt clock.Micros // when a stranger's beacon may next be answered
	takeOverAt clock.Micros // see catchUp
	contacts   uint64       // counts changes to what Contacts returns
}

// New returns a room that is not yet entered: Create or Join comes next.
func New(env Env, codec *wire.Codec, config Config) *Room {
	r := &Room{env: env, codec: codec, config: config, strangerAt: -clock.Never, contacts: 1}
	copy(r.key[:], config.Key.Public().(ed25519.PublicKey))
	r.config.Addrs = fit(config.Addrs)
	r.forget()
	return r
}

// forget drops all that belongs to one incarnation.
func (r *Room) forget() {
	r.state, r.epochs, r.pending = nil, nil, nil
	r.watched, r.lost = map[claim.MemberID]*watch{}, map[claim.MemberID]*lost{}
}

// Create makes this member the host of a new room.
func (r *Room) Create(now clock.Micros, first *rules.Rules) error {
	r.self = r.newID()
	s := &wire.State{Epoch: claim.Epoch{Number: 1, Host: r.self}, Round: 1}
	r.random(r.id[:])
	r.random(s.Secret[:])
	s.Room = r.id
	s.Members = []wire.Seat{{Member: claim.Member{
		ID: r.self, Contact: claim.Contact{Key: r.key, Addrs: r.config.Addrs},
		Name: r.config.Name, Role: r.config.Role, Joined: 1,
	}}}
	return r.publishWith(now, s, first)
}

// ID returns the room's ID.
func (r *Room) ID() claim.RoomID { return r.id }

// Self returns this incarnation's ID.
func (r *Room) Self() claim.MemberID { return r.self }

// Knows reports whether a member is in the room, or has lately left it.
func (r *Room) Knows(id claim.MemberID) bool { return r.seat(id) != nil || r.former(id) != nil }

// State returns the state in force.
func (r *Room) State() *wire.State { return r.state }

// Terms returns the terms in force.
func (r *Room) Terms() *claim.Terms { return r.epochs[len(r.epochs)-1].terms }

var (
	errJoining = claim.Errorf(claim.ErrNotInRoom, "", "still joining the room")
	errGaveUp  = claim.Errorf(claim.ErrNotInRoom, "", "the join was given up")
	errLeft    = claim.Errorf(claim.ErrNotInRoom, "", "this member has left the room")
)

// Present returns nil if this member is in the room, and otherwise why not.
func (r *Room) Present() error {
	if r.out == nil && r.state == nil {
		return errJoining
	}
	return r.out
}

// over reports whether this member has left, or been put out.
func (r *Room) over() bool { return r.out != nil }

// Leave tells the others that this member is going, and takes it out. why is nil if that is its own choice.
func (r *Room) Leave(why error) {
	switch {
	case r.over():
	case r.state == nil:
		r.out = cmp.Or(why, errGaveUp)
	default:
		for id := range r.others {
			r.env.Post(id, &wire.Message{Kind: wire.KindLeave})
		}
		r.out = cmp.Or(why, errLeft)
	}
}

// Advance does what time alone makes due.
func (r *Room) Advance(now clock.Micros) {
	if r.out == nil {
		r.ask(now)
	}
	if r.Present() == nil {
		r.reconsider(now)
	}
	if r.Present() == nil {
		r.expire(now)
		r.removeGone(now)
		r.endWarmUp(now)
		r.callLost(now)
	}
}

// others yields the other members, longest-standing first.
func (r *Room) others(yield func(claim.MemberID) bool) {
	for i := range r.state.Members {
		if id := r.state.Members[i].ID; id != r.self && !yield(id) {
			return
		}
	}
}

func (r *Room) seat(id claim.MemberID) *wire.Seat {
	return find(r.state.Members, func(s *wire.Seat) bool { return s.ID == id })
}

func (r *Room) seatOf(key claim.Key) *wire.Seat {
	return find(r.state.Members, func(s *wire.Seat) bool { return s.Key == key })
}

func (r *Room) former(id claim.MemberID) *wire.Former {
	return find(r.state.Former, func(f *wire.Former) bool { return f.ID == id })
}

// find returns the last item that matches, or nil.
func find[T any](items []T, matches func(*T) bool) *T {
	for i := len(items) - 1; i >= 0; i-- {
		if matches(&items[i]) {
			return &items[i]
		}
	}
	return nil
}

func (r *Room) close(err error) {
	r.out = err
	r.env.Closed(err)
}

func (r *Room) newID() claim.MemberID {
	return claim.MemberID(r.config.Random.Uint64()%math.MaxInt32) + 1
}

func (r *Room) random(into []byte) { _, _ = r.config.Random.Read(into) } // ChaCha8 never fails
