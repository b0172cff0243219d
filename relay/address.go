package relay

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hitclaim/hitclaim/relay/p2p"
)

const lookupTimeout = 5 * time.Second

func parseListen(text string) (netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(cmp.Or(text, ":0"))
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen at %q; write HOST:PORT, such as :7401", text)
	}
	ip, err := resolve(cmp.Or(host, "0.0.0.0"), "ip")
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen at %q: %w", text, err)
	}
	return netip.AddrPortFrom(ip, uint16(port)), nil
}

// resolve looks a name up once, and prefers IPv4.
func resolve(host, network string) (netip.Addr, error) {
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.Unmap().WithZone(""), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	ips, err := net.DefaultResolver.LookupNetIP(ctx, network, host)
	if err != nil {
		return netip.Addr{}, err
	}
	return ips[max(0, slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }))].Unmap(), nil
}

// reachableAt returns the IP addresses to give out for a listening one, best first.
func reachableAt(listen netip.Addr, announce string) ([]netip.Addr, error) {
	ips := []netip.Addr{listen}
	if listen.IsUnspecified() {
		var err error
		if ips, err = interfaceIPs(listen.Is4()); err != nil {
			return nil, fmt.Errorf("cannot list this machine's addresses: %w", err)
		}
	}
	if announce != "" {
		if _, _, err := net.SplitHostPort(announce); err == nil {
			return nil, fmt.Errorf("cannot announce %q; give a host without a port", announce)
		}
		public, err := resolve(announce, family(listen))
		if err != nil {
			return nil, fmt.Errorf("cannot announce %q: %w", announce, err)
		}
		if public.IsUnspecified() || public.Is4() != listen.Is4() {
			return nil, fmt.Errorf("cannot announce %q: it does not lead to a socket at %s", announce, listen)
		}
		ips = slices.Insert(slices.DeleteFunc(ips, func(ip netip.Addr) bool { return ip == public }), 0, public)
	}
	if len(ips) == 0 {
		return nil, fmt.Errorf("this machine has no %s address; bring an interface up", family(listen))
	}
	return ips, nil
}

func interfaceIPs(is4 bool) (ips []netip.Addr, err error) {
	prefixes, err := p2p.MachineAddrs()
	for _, prefix := range prefixes {
		if ip := prefix.Addr(); ip.Is4() == is4 {
			ips = append(ips, ip)
		}
	}
	return ips, err
}

func family(ip netip.Addr) string {
	if ip.Is4() {
		return "ip4"
	}
	return "ip6"
}

func quicAddr(ip netip.Addr, port uint16) string {
	return fmt.Sprintf("/%s/%s/udp/%d/quic-v1", family(ip), ip, port)
}

func tcpAddr(ip netip.Addr, port uint16) string {
	return fmt.Sprintf("/%s/%s/tcp/%d", family(ip), ip, port)
}
