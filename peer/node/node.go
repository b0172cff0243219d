// Package node runs rooms in real time, over libp2p. It is the package that a game written in Go imports, and what
// `hitclaim daemon` runs for games written in anything else.
//
// A Node is one identity and one UDP port. It creates and joins any number of Rooms, and each Room offers the calls of
// peer.Game. Everything is safe for concurrent use.
package node

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"log/slog"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/mesh"
)

// MaxRooms is how many rooms a Node can be in at once.
const MaxRooms = 64

// defaultLogLimit is the limit on a Node's logs if the Config gives none.
const defaultLogLimit = 2 << 30

// Config describes a Node. The zero value listens on a free port of every address, with a new key and no logs.
type Config struct {
	// Key is the node's identity; see LoadKey. If it is nil, a new one is made.
	Key ed25519.PrivateKey
	// Listen holds UDP addresses as "host:port". Port 0 takes any free port, and an empty host means every address.
	Listen []string
	// Relays holds the addresses of up to four relays, as `hitclaim relay` prints them. Members that cannot dial each
	// other meet and play through these, and through any that an invite or another member names.
	Relays []string
	// RelayToken is given to those of Relays that ask for one, and to no other.
	RelayToken string
	// Announce holds up to three addresses that lead to this node from outside, as HOST or HOST:PORT: a router that
	// forwards a port, or a cloud machine's public address. Without Listen, the node listens on the first port given.
	Announce []string
	// PortMapping asks the router to forward the node's port, by UPnP or NAT-PMP.
	PortMapping bool
	// HideAddresses keeps the node's addresses from the members of all its rooms, and has those whom it invites do
	// the same. It plays only through Relays or, if there are none, through the relays of whoever invited it.
	HideAddresses bool
	// Route, if set, is the only route that the node sends on. It is for testing.
	Route claim.Route
	// LogDir is where each room's log is written. If it is empty, none is.
	LogDir string
	// LogLimit bounds the bytes of this key's logs in LogDir. Its oldest finished logs are deleted to make room; when
	// none is left, records are dropped and counted. 0 means 2 GiB.
	LogLimit int64
	// Impair, if set, delays and drops everything that the node sends, libp2p's own packets too. Relays are then
	// reached over UDP only.
	Impair *impair.Line
	// Logger hears of rooms coming and going, and of trouble. It may be nil.
	Logger *slog.Logger
}

// Node is one daemon's presence on the network.
type Node struct {
	config  Config
	mesh    *mesh.Mesh
	logs    *logStore // nil without a LogDir
	levels  level.Library
	started time.Time
	origin  clock.Micros

	mu     sync.Mutex
	rooms  map[claim.RoomID]*Room
	opened uint64
	closed bool
}

// New starts a Node. It contacts nobody but its relays until it joins a room.
func New(config Config) (*Node, error) {
	if config.Key == nil {
		_, config.Key, _ = ed25519.GenerateKey(rand.Reader) // crypto/rand never fails
	}
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	m, err := mesh.New(mesh.Config{
		Key: config.Key, Listen: config.Listen, Impair: config.Impair, Logger: config.Logger,
		Relays: config.Relays, RelayToken: config.RelayToken, Route: config.Route,
		Announce: config.Announce, PortMapping: config.PortMapping, Hidden: config.HideAddresses,
	})
	if err != nil {
		return nil, err
	}
	// The clock starts anywhere in its first month, so that nothing can come to rely on two members' clocks agreeing.
	n := &Node{config: config, mesh: m, started: time.Now(), rooms: map[claim.RoomID]*Room{}}
	n.origin = clock.Second + mathrand.N(clock.Of(30*24*time.Hour))
	if config.LogDir != "" {
		limit := cmp.Or(config.LogLimit, defaultLogLimit)
		n.logs, err = openLogStore(config.LogDir, m.Key(), limit, config.Logger)
		if err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return n, nil
}

// CheckRelay says what is wrong with the address of a relay, if anything.
func CheckRelay(addr string) error { return mesh.CheckRelay(addr) }

// CheckAnnounce says what is wrong with an address for Config.Announce, if anything.
func CheckAnnounce(addr string) error { return mesh.CheckAnnounce(addr) }

func (n *Node) now() clock.Micros { return n.origin + clock.Of(time.Since(n.started)) }

// Contact returns the node's key and the addresses at which it can be reached now.
func (n *Node) Contact() claim.Contact { return n.mesh.Contact() }

// Levels returns the levels that the node holds. Add one before creating or joining a room whose rules pin it.
func (n *Node) Levels() *level.Library { return &n.levels }

// Rooms returns the rooms that the node is in or is joining, oldest first.
func (n *Node) Rooms() []*Room {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.SortedFunc(maps.Values(n.rooms), func(a, b *Room) int { return cmp.Compare(a.order, b.order) })
}

// Stats counts a Node's sealed packets.
type Stats struct {
	PacketsIn  uint64 `json:"packets_in"`
	BytesIn    uint64 `json:"bytes_in"`
	PacketsOut uint64 `json:"packets_out"`
	BytesOut   uint64 `json:"bytes_out"`
	// Dropped counts packets by cause: malformed, unknown_session, forged and replayed on arrival, and no_route and
	// queue_full on the way out.
	Dropped map[string]uint64 `json:"dropped"`
}

// Stats returns the counts so far.
func (n *Node) Stats() Stats {
	s := n.mesh.Stats()
	return Stats{
		PacketsIn: s.PacketsIn, BytesIn: s.BytesIn, PacketsOut: s.PacketsOut, BytesOut: s.BytesOut,
		Dropped: map[string]uint64{
			"malformed": s.Malformed, "unknown_session": s.UnknownSession, "forged": s.Forged, "replayed": s.Replayed,
			"no_route": s.NoRoute, "queue_full": s.QueueFull,
		},
	}
}

// Close leaves every room, which takes up to two seconds, finishes the logs and frees the port.
func (n *Node) Close() error {
	n.mu.Lock()
	already := n.closed
	n.closed = true
	n.mu.Unlock()
	if already {
		return nil
	}
	rooms := n.Rooms()
	for _, r := range rooms {
		r.Leave()
	}
	for _, r := range rooms {
		<-r.Done()
	}
	return n.mesh.Close()
}
