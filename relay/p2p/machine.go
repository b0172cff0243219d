package p2p

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/libp2p/go-netroute"
	manet "github.com/multiformats/go-multiaddr/net"
)

// ipv6PerDevice bounds the IPv6 addresses taken from one device. Temporary addresses pile up, and all lead the same way.
const ipv6PerDevice = 2

// virtualNames start the names of the devices that lead only to containers and virtual machines.
var virtualNames = []string{
	"docker", "br-", "veth", "virbr", "vmnet", "vmware", "vboxnet", "virtualbox", "lxc", "lxd", "podman", "cni", "bridge",
}

// device is a network interface that is up.
type device struct {
	name     string
	running  bool // it has a carrier
	outward  bool // a default route leaves by it
	prefixes []netip.Prefix
}

// MachineAddrs returns this machine's addresses as they are now, each with the length of its network. Those at which
// another machine is likeliest to reach it come first, and loopback last. It sends nothing.
func MachineAddrs() ([]netip.Prefix, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	outward := defaultRoutes()
	var devices []device
	for _, in := range interfaces {
		if in.Flags&net.FlagUp == 0 {
			continue
		}
		d := device{name: in.Name, running: in.Flags&net.FlagRunning != 0, outward: slices.Contains(outward, in.Index)}
		addrs, _ := in.Addrs() // a device that has just gone has none
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				d.prefixes = append(d.prefixes, prefix)
			}
		}
		devices = append(devices, d)
	}
	return rankAddrs(devices), nil
}

// Addresses that are kept for documentation, so that only a default route leads to them. Nothing is sent to them.
var (
	farIPv4 = net.ParseIP("203.0.113.1")
	farIPv6 = net.ParseIP("2001:db8:ffff::1")
)

// route looks an address up in the system's routing table. It returns nil for what the system does not say.
func route(to net.IP) (by *net.Interface, gateway net.IP) {
	routes, err := netroute.New()
	if err == nil {
		by, gateway, _, err = routes.Route(to)
	}
	if err != nil {
		return nil, nil
	}
	return by, gateway
}

// Gateway returns the router of the default IPv4 route, or nil.
func Gateway() net.IP {
	_, gateway := route(farIPv4)
	return gateway
}

// defaultRoutes returns the indexes of the devices that default routes leave by.
func defaultRoutes() (indexes []int) {
	for _, far := range []net.IP{farIPv4, farIPv6} {
		if by, _ := route(far); by != nil {
			indexes = append(indexes, by.Index)
		}
	}
	return indexes
}

// How likely an address is to work, best first.
const (
	public = iota
	onDefaultRoute
	onOtherNetwork // such as a VPN
	spare          // its device has a better address of the same family
	doubtful       // its device is virtual, or has no carrier
	loopback
)

func rankAddrs(devices []device) []netip.Prefix {
	var ranked [loopback + 1][]netip.Prefix
	for _, d := range devices {
		if d.virtual() && !d.running {
			continue // an idle bridge
		}
		prefixes := slices.SortedStableFunc(slices.Values(d.prefixes), func(a, b netip.Prefix) int {
			return cmp.Compare(d.rank(a.Addr(), 0), d.rank(b.Addr(), 0))
		})
		taken := map[int]int{} // by the family's length in bits
		for _, prefix := range prefixes {
			ip := prefix.Addr()
			before := taken[ip.BitLen()]
			if (!ip.IsGlobalUnicast() && !ip.IsLoopback()) || (ip.Is6() && before == ipv6PerDevice) {
				continue
			}
			taken[ip.BitLen()]++
			rank := d.rank(ip, before)
			ranked[rank] = append(ranked[rank], prefix)
		}
	}
	return slices.Concat(ranked[:]...)
}

// rank places an address, given how many of its family the device has before it.
func (d device) rank(ip netip.Addr, before int) int {
	switch {
	case ip.IsLoopback():
		return loopback
	case d.virtual(), !d.running && !d.outward:
		return doubtful
	case before > 0:
		return spare
	case isPublic(ip):
		return public
	case d.outward:
		return onDefaultRoute
	}
	return onOtherNetwork
}

func (d device) virtual() bool {
	name := strings.ToLower(d.name)
	return !d.outward && slices.ContainsFunc(virtualNames, func(start string) bool { return strings.HasPrefix(name, start) })
}

// isPublic reports whether the internet routes to an address. It does not to those of carrier NAT and Tailscale.
func isPublic(ip netip.Addr) bool {
	addr, err := manet.FromIP(ip.AsSlice())
	return err == nil && manet.IsPublicAddr(addr)
}
