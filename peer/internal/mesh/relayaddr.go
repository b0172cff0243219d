package mesh

import (
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
)

// relayAddr is where a relay is.
type relayAddr struct {
	id   peer.ID
	addr multiaddr.Multiaddr // without the ID
}

var circuitSuffix = multiaddr.StringCast("/p2p-circuit")

func parseRelay(addr multiaddr.Multiaddr) (r relayAddr, ok bool) {
	r.addr, r.id = peer.SplitAddr(addr)
	return r, r.id != "" && (isQUIC(r.addr) || (len(r.addr) == 2 && r.addr[1].Code() == multiaddr.P_TCP))
}

// relayOf returns the relay in the address of a connection through one.
func relayOf(addr multiaddr.Multiaddr) peer.ID {
	_, id := peer.SplitAddr(addr.Decapsulate(circuitSuffix))
	return id
}

func (r relayAddr) String() string { return r.addr.String() + "/p2p/" + r.id.String() }

// through returns the address by which others can reach us through the relay.
func (r relayAddr) through() string { return r.String() + circuitSuffix.String() }

// ways returns the addresses to dial: the one given and, for QUIC, perhaps TCP on the same port.
func (r relayAddr) ways(tcp bool) []multiaddr.Multiaddr {
	if !tcp || !isQUIC(r.addr) {
		return []multiaddr.Multiaddr{r.addr}
	}
	return []multiaddr.Multiaddr{r.addr, r.addr[:1:1].Encapsulate(multiaddr.StringCast("/tcp/" + r.addr[1].Value()))}
}
