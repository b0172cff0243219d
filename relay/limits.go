package relay

import (
	"cmp"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/protocol"
	rcmgr "github.com/libp2p/go-libp2p/p2p/host/resource-manager"
	circuit "github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"

	"github.com/hitclaim/hitclaim/relay/internal/wire"
	"github.com/hitclaim/hitclaim/relay/p2p"
)

// Limits bounds what a Server takes on. A zero field has its default. Rates are per second, allow a burst of one
// second's worth, and count forwarded sealed packets; traffic in circuits has no rate limit.
type Limits struct {
	Members        int // at most 65,536
	MembersPerIP   int // from one IPv4 address or IPv6 /56
	MemberCircuits int
	MemberPackets  int // sent by one member
	MemberBytes    int
	Packets        int // sent by all members
	Bytes          int
}

// DefaultLimits leaves a member four times the packets that it sends in a room of 32 at 60 Hz.
func DefaultLimits() Limits {
	return Limits{
		Members: 1024, MembersPerIP: 256, MemberCircuits: 256,
		MemberPackets: 10_000, MemberBytes: 4 << 20, Packets: 400_000, Bytes: 128 << 20,
	}
}

const (
	maxMembers  = 1 << 16 // a slot is two bytes
	maxCircuits = 4 * wire.MaxAllowed
)

func (l Limits) orDefaults() Limits {
	d := DefaultLimits()
	return Limits{
		Members: cmp.Or(l.Members, d.Members), MembersPerIP: cmp.Or(l.MembersPerIP, d.MembersPerIP),
		MemberCircuits: cmp.Or(l.MemberCircuits, d.MemberCircuits),
		MemberPackets:  cmp.Or(l.MemberPackets, d.MemberPackets), MemberBytes: cmp.Or(l.MemberBytes, d.MemberBytes),
		Packets: cmp.Or(l.Packets, d.Packets), Bytes: cmp.Or(l.Bytes, d.Bytes),
	}
}

// Validate reports a limit that a Server cannot work with.
func (l Limits) Validate() error {
	switch l = l.orDefaults(); {
	case min(l.Members, l.MembersPerIP, l.MemberCircuits, l.MemberPackets, l.Packets) < 0:
		return fmt.Errorf("a limit cannot be negative: %+v", l)
	case max(l.Members, l.MembersPerIP) > maxMembers:
		return fmt.Errorf("a relay holds at most %d members; run several", maxMembers)
	case l.MemberCircuits > maxCircuits:
		return fmt.Errorf("a member can have at most %d circuits", maxCircuits)
	case min(l.MemberBytes, l.Bytes) < wire.MaxSealed:
		return fmt.Errorf("a limit on bytes must be at least %d, the size of the largest packet", wire.MaxSealed)
	}
	return nil
}

// circuitResources leaves the counting of members to the ACL. A reservation can outlast its member by two sweeps.
func (l Limits) circuitResources() circuit.Resources {
	r := circuit.DefaultResources()
	r.MaxReservations, r.MaxReservationsPerIP, r.MaxReservationsPerASN = l.conns(), l.conns(), l.conns()
	r.MaxCircuits = l.MemberCircuits
	// A reservation ends with its connection. A short life would only shut out daemons whose wall clocks are ahead.
	r.ReservationTTL = 365 * 24 * time.Hour
	return r
}

const (
	connsPerMember  = 4   // QUIC and TCP, while it starts and from before it crashed
	spareConns      = 256 // so that a full relay can still say so
	connsPerKey     = 32
	controlsPerKey  = 16
	spareStreams    = 64
	memoryPerMember = 16 << 20 // yamux reserves 256 KiB for each stream, whether or not it is used
	spareMemory     = 256 << 20
)

func (l Limits) conns() int { return connsPerMember*l.Members + spareConns }

// newLobby gives half of the connections to those who are not members yet.
func (l Limits) newLobby() *p2p.Lobby { return p2p.NewLobby(l.conns()/2, l.connsPerSubnet()/2) }

func (l Limits) connsPerSubnet() int { return connsPerMember*l.MembersPerIP + connsPerKey }

func (l Limits) forHost() p2p.Limits {
	scopes := rcmgr.PartialLimitConfig{
		System: rcmgr.ResourceLimits{
			Conns: rcmgr.LimitVal(l.conns()), Streams: rcmgr.LimitVal(l.conns() * spareStreams),
			Memory: rcmgr.LimitVal64(l.Members)*memoryPerMember + spareMemory,
		},
		PeerDefault: rcmgr.ResourceLimits{
			Conns: connsPerKey, Streams: rcmgr.LimitVal(l.MemberCircuits + spareStreams),
		},
		ProtocolPeer: map[protocol.ID]rcmgr.ResourceLimits{Protocol: {Streams: controlsPerKey}},
	}
	return p2p.Limits{Scopes: scopes, ConnsPerSubnet: l.connsPerSubnet(), ConnsPerSecond: 1000}
}
