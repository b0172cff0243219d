package relay

import (
	"net/netip"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"

	"github.com/hitclaim/hitclaim/relay/internal/hub"
	"github.com/hitclaim/hitclaim/relay/p2p"
)

const sweepEvery = 10 * time.Second

func (s *Server) serve(stream network.Stream) {
	conn := stream.Conn()
	key, ok := p2p.KeyOf(conn.RemotePeer())
	remote, err := manet.ToIP(conn.RemoteMultiaddr())
	if !ok || err != nil {
		_ = stream.Reset()
		return
	}
	ip, _ := netip.AddrFromSlice(remote)
	err = s.hub.Serve(stream, key, ip.Unmap(), func() {
		s.lobby.Admit(conn)
		s.logger.Debug("member joined", "key", key, "from", conn.RemoteMultiaddr())
		// A connection from before a crash looks alive for up to 30 s, and libp2p would open circuits on it.
		for _, other := range s.host.Network().ConnsToPeer(conn.RemotePeer()) {
			if other != conn {
				_ = other.Close()
			}
		}
	})
	s.logger.Debug("control stream ended", "key", key, "why", err)
}

// sweep closes the connections, and so the reservations and circuits, of those who are not members twice running. The
// wait lets a member replace its control stream and keep its circuits.
func (s *Server) sweep() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	var before map[network.Conn]bool
	for {
		select {
		case <-s.closed:
			return
		case <-ticker.C:
		}
		outsiders := map[network.Conn]bool{}
		for _, conn := range s.host.Network().Conns() {
			if (membersOnly{s.hub}).has(conn.RemotePeer()) {
				continue
			}
			if outsiders[conn] = true; before[conn] {
				_ = conn.Close()
			}
		}
		before = outsiders
	}
}

// membersOnly is the circuit relay's ACL.
type membersOnly struct{ hub *hub.Hub }

func (acl membersOnly) has(id peer.ID) bool {
	key, ok := p2p.KeyOf(id)
	return ok && acl.hub.Has(key)
}

func (acl membersOnly) AllowReserve(id peer.ID, _ multiaddr.Multiaddr) bool { return acl.has(id) }

func (acl membersOnly) AllowConnect(from peer.ID, _ multiaddr.Multiaddr, to peer.ID) bool {
	return acl.has(from) && acl.has(to)
}
