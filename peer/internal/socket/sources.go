package socket

import (
	"net/netip"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

const maxSources = 64

// sources caches the control messages that make a wildcard socket send from a given address.
type sources map[netip.Addr][]byte

func (s sources) control(local netip.Addr) []byte {
	control, ok := s[local]
	if ok {
		return control
	}
	if local.Is4() {
		control = (&ipv4.ControlMessage{Src: local.AsSlice()}).Marshal()
	} else {
		control = (&ipv6.ControlMessage{Src: local.AsSlice()}).Marshal()
	}
	if len(s) >= maxSources {
		clear(s)
	}
	s[local] = control
	return control
}
