// Package peer is one member of one room, as a state machine.
//
// An Engine does no I/O, starts no goroutine and reads no clock. A driver gives it the time and the packets that arrive,
// and sends the packets that it returns: package node does so in real time over libp2p, and package sim in virtual time.
// A game uses the Engine through a Game. Most programs want package node, and never make an Engine themselves.
package peer

import (
	"crypto/ed25519"
	"crypto/sha256"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/contract"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/room"
	"github.com/hitclaim/hitclaim/peer/internal/uplink"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Config describes a member.
type Config struct {
	Key   ed25519.PrivateKey
	Name  string     // 1 to claim.MaxNameLen bytes
	Role  claim.Role // empty: a player
	Addrs []string   // where the others can reach it
	// HideAddresses marks its invites, so that those who join by them hide their addresses. Hiding is the driver's job.
	HideAddresses bool
	// Seed is the source of the member's ID and of a new room's ID and secret. Outside a simulation it must be random.
	Seed [32]byte
	// Levels holds the levels that the member can play on. If it is nil, that is only the built-in arena.
	Levels *level.Library
	// Log makes Advance return records.
	Log bool
}

// Engine is one member of one room. It is not safe for concurrent use, and the times given to it must never decrease.
// It only routes between its links, the room and combat.
type Engine struct {
	config Config
	hooks  tamper.Hooks
	codec  *wire.Codec
	room   *room.Room
	combat *combat.Combat // nil while joining
	terms  *claim.Terms   // in force for combat

	remotes []*remote
	turn    int // which of them is flushed first
	budget  uplink.Budget

	now      clock.Micros // of the call in progress
	lastTick clock.Micros
	nextTick clock.Micros
	posed    bool         // the game has just given a pose, which starts a tick
	hurried  bool         // some link has something that should not wait for one
	flushAt  clock.Micros // when one next will
	leaveBy  clock.Micros // while leaving
	leftFor  error
	closed   bool
	contacts uint64 // the version last returned

	events eventQueue
	outbox outbox.Outbox // it holds the Engine's own records too
	warned []BeyondRules
	told   []Packet // to strangers
	stats  Stats

	recorder *contract.Recorder
	match    string // the room's ID, for the recorder

	// Scratch space.
	pacing    pacing
	packet    wire.Packet
	in, out   wire.Message
	encoded   []byte
	outgoing  tamper.Outgoing
	filtered  wire.Message
	rewritten []byte
}

// Create returns the host of a new room.
func Create(now clock.Micros, config Config, r *rules.Rules) (*Engine, error) {
	return newEngine(now, config, func(e *Engine) error { return e.room.Create(now, r) })
}

// Join returns a member that is asking to enter a room. Its first event is EventTerms if it gets in, and otherwise
// EventClosed, within 20 seconds.
func Join(now clock.Micros, config Config, invite Invite) (*Engine, error) {
	return newEngine(now, config, func(e *Engine) error {
		e.room.Join(now, invite.invite)
		return nil
	})
}

func newEngine(now clock.Micros, config Config, enter func(*Engine) error) (*Engine, error) {
	if config.Role == "" {
		config.Role = claim.Player
	}
	switch {
	case len(config.Key) != ed25519.PrivateKeySize:
		return nil, claim.Errorf(claim.ErrInvalid, "key", "the key is not an Ed25519 private key")
	case config.Name == "" || len(config.Name) > claim.MaxNameLen || !utf8.ValidString(config.Name):
		return nil, claim.Errorf(claim.ErrInvalid, "name", "a name is 1 to %d bytes of text", claim.MaxNameLen)
	case config.Role != claim.Player && config.Role != claim.Spectator && config.Role != claim.Referee:
		return nil, claim.Errorf(claim.ErrInvalid, "role", "the role is %q, %q or %q, not %q",
			claim.Player, claim.Spectator, claim.Referee, config.Role)
	}
	e := &Engine{
		config: config, codec: wire.NewCodec(), now: now, lastTick: now, nextTick: now, leaveBy: clock.Never,
		outbox: outbox.Outbox{Logging: config.Log}, budget: uplink.New(now),
	}
	e.room = room.New(roomEnv{e}, e.codec, room.Config{
		Key: config.Key, Name: config.Name, Role: config.Role, Levels: config.Levels,
		Hidden: config.HideAddresses, Random: rand.NewChaCha8(config.Seed),
	})
	e.SetAddrs(config.Addrs)
	if err := enter(e); err != nil {
		return nil, err
	}
	return e, nil
}

// Room returns the room's ID.
func (e *Engine) Room() claim.RoomID { return e.room.ID() }

// Present returns nil if the member is in the room, and otherwise why not.
func (e *Engine) Present() error { return e.room.Present() }

// Rendezvous returns a secret that only the holders of the room's invite can work out. A driver can use it to find the
// room's members when those that the invite names have gone.
func (e *Engine) Rendezvous() [32]byte {
	id, secret := e.room.ID(), e.room.Secret()
	var space [128]byte // a driver may ask often, and on the way from a packet to its verdict
	return sha256.Sum256(append(append(append(space[:0], "hitclaim rendezvous 1"...), id[:]...), secret[:]...))
}

// Suggest names a member that the driver has found, for an Engine that is still joining to ask.
func (e *Engine) Suggest(member claim.Contact) { e.room.Suggest(member) }

// SetAddrs replaces Config.Addrs. The member's invites have them at once, and the room soon after.
func (e *Engine) SetAddrs(addrs []string) { e.room.Addrs.Set(addrs) }

func (e *Engine) log(r record.Record) { e.outbox.Log(&r) }
