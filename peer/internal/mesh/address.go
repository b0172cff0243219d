package mesh

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"

	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/multiformats/go-multiaddr"
	"github.com/quic-go/quic-go"

	"github.com/hitclaim/hitclaim/claim"
)

// windowsAddrInUse is WSAEADDRINUSE, which Go does not equate with EADDRINUSE.
const windowsAddrInUse = syscall.Errno(10048)

// listen takes the addresses one by one, because libp2p is content if any one of a list works.
func (m *Mesh) listen(addrs []string) error {
	for _, text := range addrs {
		addr, err := parseListen(text)
		if err != nil {
			return fmt.Errorf("cannot listen on %q: write host:port or /ip4/ADDRESS/udp/PORT/quic-v1: %w", text, err)
		}
		if addr.IP == nil {
			addr.IP = net.IPv4zero
			if err := m.listenUDP(&net.UDPAddr{IP: net.IPv6zero, Port: addr.Port}); err != nil {
				m.log.Debug("not listening on IPv6", "err", err)
			}
		}
		switch err := m.listenUDP(addr); {
		case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, windowsAddrInUse):
			return fmt.Errorf("cannot listen on %s: UDP port %d is taken; choose another, or 0 for any: %w",
				text, addr.Port, syscall.EADDRINUSE)
		case err != nil:
			return fmt.Errorf("cannot listen on %s: %w", text, err)
		}
	}
	return nil
}

func parseListen(text string) (*net.UDPAddr, error) {
	if !strings.HasPrefix(text, "/") {
		return net.ResolveUDPAddr("udp", text)
	}
	addr, err := multiaddr.NewMultiaddr(text)
	if err != nil {
		return nil, err
	}
	if _, last := multiaddr.SplitLast(addr); len(addr) < 3 || last.Code() != multiaddr.P_QUIC_V1 {
		return nil, errors.New("not a QUIC address")
	}
	udp, _, err := quicreuse.FromQuicMultiaddr(addr)
	return udp, err
}

func (m *Mesh) listenUDP(udp *net.UDPAddr) error {
	addr, err := quicreuse.ToQuicMultiaddr(udp, quic.Version1)
	if err != nil {
		return err
	}
	return m.swarm().AddListenAddr(addr)
}

// parseAddrs returns those of a contact's addresses that are well formed.
func parseAddrs(texts []string) []multiaddr.Multiaddr {
	var addrs []multiaddr.Multiaddr
	for _, text := range texts {
		if len(text) > claim.MaxAddrLen {
			continue
		}
		if addr, err := multiaddr.NewMultiaddr(text); err == nil {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}
