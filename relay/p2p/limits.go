package p2p

import (
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	rcmgr "github.com/libp2p/go-libp2p/p2p/host/resource-manager"
	"github.com/libp2p/go-libp2p/x/rate"
)

// A subnet is what one subscriber is taken to hold: an IPv4 address or an IPv6 /56.
const (
	ipv4SubnetBits       = 32
	ipv6SubnetBits       = 56
	subnetConnsPerSecond = 200
)

// Limits replaces libp2p's defaults, which allow 8 connections from one IP address, though a whole room may be behind
// one.
type Limits struct {
	Scopes         rcmgr.PartialLimitConfig // a scope that is left out is bounded only by System
	ConnsPerSubnet int
	ConnsPerSecond float64 // from all subnets together
}

// NewRateLimiter returns a limiter at the rates for new connections. Its bursts are as many as may be open at once.
func (l Limits) NewRateLimiter() *rate.Limiter {
	perSubnet := rate.Limit{RPS: subnetConnsPerSecond, Burst: l.ConnsPerSubnet}
	return &rate.Limiter{
		GlobalLimit: rate.Limit{RPS: l.ConnsPerSecond, Burst: int(l.Scopes.System.Conns)},
		SubnetRateLimiter: rate.SubnetLimiter{
			IPv4SubnetLimits: []rate.SubnetLimit{{PrefixLength: ipv4SubnetBits, Limit: perSubnet}},
			IPv6SubnetLimits: []rate.SubnetLimit{{PrefixLength: ipv6SubnetBits, Limit: perSubnet}},
			GracePeriod:      time.Minute,
		},
	}
}

func (l Limits) newResourceManager() (network.ResourceManager, error) {
	return rcmgr.NewResourceManager(rcmgr.NewFixedLimiter(l.Scopes.Build(rcmgr.InfiniteLimits)),
		rcmgr.WithLimitPerSubnet(
			[]rcmgr.ConnLimitPerSubnet{{PrefixLength: ipv4SubnetBits, ConnCount: l.ConnsPerSubnet}},
			[]rcmgr.ConnLimitPerSubnet{{PrefixLength: ipv6SubnetBits, ConnCount: l.ConnsPerSubnet}}),
		rcmgr.WithConnRateLimiters(l.NewRateLimiter()),
		rcmgr.WithMetricsDisabled())
}
