package mesh

import (
	"context"
	"net/netip"
	"time"

	natpmp "github.com/jackpal/go-nat-pmp"
	"github.com/libp2p/go-libp2p/p2p/net/nat"

	"github.com/hitclaim/hitclaim/relay/p2p"
)

// A router forwards one UDP port to this machine.
type router interface {
	// mapping makes or renews the mapping. It returns the address outside, or the zero value, and when to call again.
	mapping(ctx context.Context) (outside netip.AddrPort, again time.Duration)
	// release gives the mapping back.
	release()
}

// findRouter asks by NAT-PMP, which answers at once, and then by UPnP. It returns nil if nothing answers.
func findRouter(ctx context.Context, port int) router {
	// libp2p speaks NAT-PMP too, but cannot find the gateway on Linux, and ignores which port the router has given.
	if gateway := p2p.Gateway(); gateway != nil {
		client := natpmp.NewClientWithTimeout(gateway, pmpTimeout)
		if _, err := client.GetExternalAddress(); err == nil {
			return &pmpRouter{client: client, inner: port, outer: port}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, nat.DiscoveryTimeout)
	defer cancel()
	found, err := nat.DiscoverNAT(ctx)
	if err != nil {
		return nil
	}
	return upnpRouter{found, port}
}

type pmpRouter struct {
	client       *natpmp.Client
	inner, outer int
}

func (r *pmpRouter) mapping(context.Context) (netip.AddrPort, time.Duration) {
	public, err := r.client.GetExternalAddress()
	if err != nil {
		return netip.AddrPort{}, 0
	}
	given, err := r.client.AddPortMappingWithDuration("udp", r.inner, r.outer, mappingLife)
	if err != nil {
		return netip.AddrPort{}, 0
	}
	r.outer = int(given.MappedExternalPort)
	life := min(time.Duration(given.PortMappingLifetimeInSeconds)*time.Second, mappingLife)
	return netip.AddrPortFrom(netip.AddrFrom4(public.ExternalIPAddress), given.MappedExternalPort), max(life/3, mappingPoll)
}

func (r *pmpRouter) release() { _, _ = r.client.AddPortMapping("udp", r.inner, 0, 0) } // or else it expires

// upnpRouter renews its mapping by itself.
type upnpRouter struct {
	nat  *nat.NAT
	port int
}

func (r upnpRouter) mapping(ctx context.Context) (netip.AddrPort, time.Duration) {
	if err := r.nat.AddMapping(ctx, "udp", r.port); err != nil { // it does nothing the second time
		return netip.AddrPort{}, 0
	}
	outside, _ := r.nat.GetMapping("udp", r.port)
	return netip.AddrPortFrom(outside.Addr().Unmap(), outside.Port()), mappingPoll
}

func (r upnpRouter) release() { _ = r.nat.Close() } // it never fails
