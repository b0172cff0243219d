package mesh

import (
	"net/netip"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multiaddr"
	"github.com/quic-go/quic-go"

	"github.com/hitclaim/hitclaim/peer/internal/seal"
	"github.com/hitclaim/hitclaim/peer/internal/socket"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// socketPath returns the socket and addresses that a QUIC connection runs on. Sealed packets start out the same way.
func (m *Mesh) socketPath(conn network.Conn) (socket.Path, bool) {
	// libp2p reports a wildcard socket's address; QUIC knows which address was dialled.
	var q *quic.Conn
	if !conn.As(&q) {
		return socket.Path{}, false
	}
	return m.sockets.PathOf(udp.AddrPort(q.LocalAddr()), udp.AddrPort(q.RemoteAddr()))
}

// receiveDatagram takes each datagram that is not QUIC's.
func (m *Mesh) receiveDatagram(from socket.Path, datagram []byte) {
	if len(datagram) > 0 && datagram[0] != seal.Marker {
		if r := m.relayAt(from.Remote); r != nil {
			if packet := r.client.Receive(datagram); packet != nil {
				m.receive(packet, rankRelay, func(*link, bool) {})
			}
			return
		}
	}
	m.receive(datagram, rankDirect, func(l *link, latest bool) {
		if latest || l.direct.Socket == nil {
			l.direct = from
		}
	})
}

// receive opens a sealed packet from any route. If it is authentic, arrived is called under the group's lock.
func (m *Mesh) receive(packet []byte, by rank, arrived func(l *link, latest bool)) {
	s := m.sessionOf(packet)
	if s == nil {
		return
	}
	l, g := s.link, s.link.group
	if g.hidden && by == rankDirect { // an echo would tell a member that it had guessed our address
		m.counters.unknownSession.Add(1)
		return
	}
	g.mu.Lock()
	payload, latest, ok := l.open(time.Now(), s, packet)
	if ok {
		arrived(l, latest)
	}
	g.mu.Unlock()
	if len(payload) > 0 {
		g.handle(l.key, payload)
	}
}

// punch sends an empty sealed packet to each address that the other side may have: those at which relays see it, and
// in turn one of its own. It does the same, so each side's packet opens its NAT for the other's. Whichever gets through
// gives its receiver a direct path. A session needs no connection, so nothing has to be dialled or timed, and a hole
// that closes is punched again in the same way.
func (l *link) punch(now time.Time) {
	g := l.group
	if len(g.relays) == 0 || !g.allows(rankDirect) {
		return
	}
	var last netip.AddrPort
	try := func(addr netip.AddrPort) {
		if to, ok := g.mesh.sockets.PathTo(addr); ok && addr != last {
			g.count(to.Send(l.seal(now, noPath, nil)), nil)
			last = addr
		}
	}
	for _, r := range g.relays {
		if addr, ok := r.client.Addr(l.key); ok {
			try(addr)
		}
	}
	if own := l.addrs; len(own) > 0 {
		if addr, ok := udpAddr(own[l.probes%len(own)]); ok {
			try(addr)
		}
	}
}

// directAddrs returns those of a contact's addresses that can be dialled with QUIC.
func directAddrs(texts []string) (addrs []multiaddr.Multiaddr) {
	for _, addr := range parseAddrs(texts) {
		if isQUIC(addr) {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}

func isQUIC(addr multiaddr.Multiaddr) bool {
	return len(addr) == 3 && addr[2].Code() == multiaddr.P_QUIC_V1
}
