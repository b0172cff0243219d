package p2p

import (
	"net/netip"
	"slices"
	"sync"

	"github.com/libp2p/go-libp2p/core/control"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// A Lobby holds a host's incoming connections from their first packet until they are admitted. When it is full, the
// oldest connection of the most crowded subnet is closed. So connections that are never admitted use up neither the
// host's limits nor a newcomer's chance. It is safe for concurrent use.
type Lobby struct {
	size, perSubnet int

	mu      sync.Mutex
	guests  map[any]*guest            // by guestID
	subnets map[netip.Prefix][]*guest // oldest first
	arrived uint64
}

type guest struct {
	id     any
	subnet netip.Prefix
	order  uint64
	evict  func()
}

// NewLobby returns a Lobby for so many connections in all, and from one subnet.
func NewLobby(size, perSubnet int) *Lobby {
	return &Lobby{size: size, perSubnet: perSubnet, guests: map[any]*guest{}, subnets: map[netip.Prefix][]*guest{}}
}

// guestID tells a connection from the others, before and after its handshake. Many QUIC connections can share a remote
// address, but each has its own scope. A TCP connection has no scope at first.
func guestID(conn network.ConnMultiaddrs) any {
	_, err := conn.RemoteMultiaddr().ValueForProtocol(multiaddr.P_QUIC_V1)
	if scoped, ok := conn.(network.ConnScoper); ok && err == nil {
		return scoped.Scope()
	}
	return conn.RemoteMultiaddr().String()
}

// Admit takes a connection out of the Lobby, so that it is not closed to make room.
func (l *Lobby) Admit(conn network.Conn) { l.leave(guestID(conn)) }

func (l *Lobby) leave(id any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if g := l.guests[id]; g != nil {
		l.remove(g)
	}
}

// enter adds a connection, or moves it to the back. A TCP connection that has ended stays until it is the oldest.
func (l *Lobby) enter(id any, remote multiaddr.Multiaddr, evict func()) {
	subnet := subnetOf(remote)
	l.mu.Lock()
	defer l.mu.Unlock()
	if g := l.guests[id]; g != nil {
		l.remove(g)
	}
	if out := l.surplus(subnet); out != nil {
		l.remove(out)
		go out.evict() // closing may wait for the goroutine that is accepting
	}
	l.arrived++
	g := &guest{id: id, subnet: subnet, order: l.arrived, evict: evict}
	l.guests[id] = g
	l.subnets[subnet] = append(l.subnets[subnet], g)
}

// surplus returns the guest that must make way for a newcomer from a subnet, if any must.
func (l *Lobby) surplus(subnet netip.Prefix) *guest {
	crowd := l.subnets[subnet]
	if len(crowd) >= l.perSubnet {
		return crowd[0]
	}
	if len(l.guests) < l.size {
		return nil
	}
	for _, other := range l.subnets {
		if len(other) > len(crowd) || (len(other) == len(crowd) && other[0].order < crowd[0].order) {
			crowd = other
		}
	}
	return crowd[0]
}

func (l *Lobby) remove(g *guest) {
	delete(l.guests, g.id)
	l.subnets[g.subnet] = slices.DeleteFunc(l.subnets[g.subnet], func(other *guest) bool { return other == g })
	if len(l.subnets[g.subnet]) == 0 {
		delete(l.subnets, g.subnet)
	}
}

func subnetOf(remote multiaddr.Multiaddr) netip.Prefix {
	raw, _ := manet.ToIP(remote) // any address that is not IP counts as one subnet
	ip, _ := netip.AddrFromSlice(raw)
	if ip = ip.Unmap(); ip.Is4() {
		return netip.PrefixFrom(ip, ipv4SubnetBits)
	}
	return netip.PrefixFrom(ip, ipv6SubnetBits).Masked()
}

// doorman is a connmgr.ConnectionGater that refuses nothing. It is the only hook that libp2p gives a TCP connection to
// before the handshake. It gets a QUIC connection after the handshake.
type doorman struct{ lobby *Lobby }

func (d doorman) InterceptAccept(conn network.ConnMultiaddrs) bool {
	if closer, ok := conn.(interface{ Close() error }); ok {
		d.lobby.enter(guestID(conn), conn.RemoteMultiaddr(), func() { _ = closer.Close() })
	}
	return true
}

func (doorman) InterceptPeerDial(peer.ID) bool                      { return true }
func (doorman) InterceptAddrDial(peer.ID, multiaddr.Multiaddr) bool { return true }

func (doorman) InterceptSecured(network.Direction, peer.ID, network.ConnMultiaddrs) bool { return true }

func (doorman) InterceptUpgraded(network.Conn) (bool, control.DisconnectReason) { return true, 0 }
