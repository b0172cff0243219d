package socket

import (
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/hitclaim/hitclaim/peer/impair"
)

// Set opens the sockets of one libp2p host, and finds them again. The host has one for each address that it listens
// on, and opens another when none of those can reach an address that it dials. It is safe for concurrent use.
type Set struct {
	Line    *impair.Line // may be nil
	Handler Handler

	mu      sync.Mutex
	sockets []*Socket
}

// Listen opens a Socket, which the caller closes.
func (set *Set) Listen(network string, addr *net.UDPAddr) (net.PacketConn, error) {
	s, err := Listen(network, addr, set.Line, set.Handler)
	if err != nil {
		return nil, err
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	set.sockets = append(slices.DeleteFunc(set.sockets, func(old *Socket) bool { return old.outbox.isClosed() }), s)
	return s, nil
}

// PathOf returns the Path of a connection between two addresses, if that connection runs on a socket of the Set.
func (set *Set) PathOf(local, remote netip.AddrPort) (Path, bool) {
	set.mu.Lock()
	defer set.mu.Unlock()
	for _, s := range set.sockets {
		if path, ok := s.PathOf(local, remote); ok {
			return path, true
		}
	}
	return Path{}, false
}

// PathTo returns a Path to an address from the first open socket that can reach it.
func (set *Set) PathTo(remote netip.AddrPort) (Path, bool) {
	set.mu.Lock()
	defer set.mu.Unlock()
	for _, s := range set.sockets {
		own, to := s.local.Addr(), remote.Addr()
		if own.Is4() == to.Is4() && (own.IsUnspecified() || own.IsLoopback() == to.IsLoopback()) && !s.outbox.isClosed() {
			return Path{Socket: s, Remote: remote}, true
		}
	}
	return Path{}, false
}
