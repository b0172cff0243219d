package socket

import (
	"net/netip"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

const maxSources = 64

// sources caches the control messages that make a wildcard socket send from a given address. A machine's addresses
// come and go, so the least recently used makes way. It is not safe for concurrent use.
type sources struct {
	cache *simplelru.LRU[netip.Addr, []byte]
}

func newSources() sources {
	cache, _ := simplelru.NewLRU[netip.Addr, []byte](maxSources, nil) // fails only for a size below 1
	return sources{cache}
}

func (s sources) control(local netip.Addr) []byte {
	control, ok := s.cache.Get(local)
	if ok {
		return control
	}
	if local.Is4() {
		control = (&ipv4.ControlMessage{Src: local.AsSlice()}).Marshal()
	} else {
		control = (&ipv6.ControlMessage{Src: local.AsSlice()}).Marshal()
	}
	s.cache.Add(local, control)
	return control
}
