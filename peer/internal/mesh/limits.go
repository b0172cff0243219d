package mesh

import (
	"time"

	rcmgr "github.com/libp2p/go-libp2p/p2p/host/resource-manager"

	"github.com/hitclaim/hitclaim/peer/internal/seal"
	"github.com/hitclaim/hitclaim/relay/p2p"
)

// Limits that a caller can meet.
const (
	MaxPayload   = seal.MaxPayload - 1 // bytes; the other says which paths work
	maxRooms     = 256                 // open in one Mesh
	maxWanted    = 256                 // keys in one Group
	maxStrangers = 64                  // keys in one Group that have a link but are not wanted
	maxRelays    = 4                   // in the Config
	maxAnnounced = 3
	maxHostName  = 200 // bytes; its address must fit claim.MaxAddrLen
)

const (
	overhead = seal.Overhead + 1

	maxGroupRelays  = 6 // the daemon's own, and those that a room's members name
	maxMeshRelays   = 32
	maxRelayAddrs   = 4  // that members give for one relay
	maxRelayedAddrs = 5  // that a daemon gives out, which leaves room for direct ones
	circuitQueue    = 32 // packets; half a second of ticks

	// A stock relay that ends circuits sooner than this is not used. A link opens a new one when that happens.
	leastCircuitBytes = 16 << 20
	leastCircuitTime  = 10 * time.Minute
)

// maxSessions bounds one link: the session in use, the one before, and handshakes from each side by each way.
const maxSessions = 8

const maxMeshSessions = 1 << 15

const (
	tick           = 50 * time.Millisecond  // the grain of the times below
	keepaliveAfter = 250 * time.Millisecond // of sending nothing
	quietAfter     = time.Second            // of hearing nothing: shake hands again
	lostAfter      = 2 * time.Second        // of hearing nothing: report no route
	busyPatience   = 3 * time.Second        // before looking for a new way to one daemon, while others are heard
	forgetAfter    = 30 * time.Second       // of disuse: drop a session, a stranger or a connection
	rekeyAfter     = time.Hour              // keeps a key far below the 2^28 packets that AES-GCM allows at this size

	pathQuiet       = 400 * time.Millisecond // of hearing nothing on a path: it has failed
	eagerProbeEvery = 100 * time.Millisecond
	eagerProbes     = 50
	probeEvery      = time.Second

	circuitTimeout   = 6 * time.Second // to open one, or to reserve
	connectTimeout   = 3 * time.Second // for the relay's part of that
	circuitRetry     = time.Second
	circuitKeepalive = time.Second
	circuitSilence   = 8 * time.Second
	circuitLinger    = 5 * time.Second // after a better route began to work

	relayRetry        = 500 * time.Millisecond // in the first relayPatience of an outage; then relayRetryRefused
	relayPatience     = time.Minute
	relayRetryRefused = 10 * time.Second
	renewEvery        = 5 * time.Minute // a reservation, unless it expires sooner
	tcpDelay          = time.Second
	headStart         = 100 * time.Millisecond // of a direct dial over a circuit

	seekAfter        = 1500 * time.Millisecond // of dialling a relay in vain, TCP included: look for it nearby
	announcementWait = time.Second             // from the start, for a nearby relay to give its public address

	mappingWait  = 12 * time.Second // from the start, for a router to be found and to map the port
	pmpTimeout   = 2 * time.Second
	mappingLife  = time.Minute
	mappingPoll  = time.Second
	mappingRetry = 30 * time.Second
	unmapWait    = time.Second

	dialTimeout     = 10 * time.Second // QUIC gives up sooner, after 5 s, if nothing answers at all
	exchangeTimeout = 4 * time.Second  // for the reply to a hello; after that the connection is taken for dead
	minBackoff      = 100 * time.Millisecond
	maxBackoff      = 2 * time.Second // from the start of one attempt to the start of the next
)

// Limits on the libp2p host.
const (
	maxConns          = maxRooms * 32
	maxConnsPerSubnet = 1024 // one IPv4 address, or one IPv6 /56
	maxConnsPending   = 2048 // not yet authenticated
	maxConnsPerKey    = 64   // each crash of a daemon leaves a dead one behind for 30 s
	maxStreams        = 2 * maxConns
	maxStreamsPerKey  = 4 * maxRooms
	maxMemoryBytes    = 1 << 30
)

// hostLimits' rates apply to new connections, and separately to handshakes.
var hostLimits = p2p.Limits{
	Scopes: rcmgr.PartialLimitConfig{
		System:      rcmgr.ResourceLimits{Conns: maxConns, Streams: maxStreams, Memory: maxMemoryBytes},
		Transient:   rcmgr.ResourceLimits{Conns: maxConnsPending},
		PeerDefault: rcmgr.ResourceLimits{Conns: maxConnsPerKey, Streams: maxStreamsPerKey},
	},
	ConnsPerSubnet: maxConnsPerSubnet,
	ConnsPerSecond: 2000,
}
