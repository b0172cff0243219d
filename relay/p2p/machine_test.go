package p2p

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestAddressesAreRankedByHowLikelyTheyAreToWork(t *testing.T) {
	has := func(texts string) (prefixes []netip.Prefix) {
		for text := range strings.FieldsSeq(texts) {
			prefixes = append(prefixes, netip.MustParsePrefix(text))
		}
		return prefixes
	}
	got := fmt.Sprint(rankAddrs([]device{
		{name: "lo", running: true, prefixes: has("127.0.0.1/8")},
		{name: "docker0", prefixes: has("172.17.0.1/16")},
		{name: "br-5f2a", running: true, prefixes: has("172.18.0.1/16")},
		{name: "tailscale0", running: true, prefixes: has("100.64.0.7/32")},
		{name: "br-lan", running: true, outward: true,
			prefixes: has("fe80::1/64 fd00::1/64 2a00::1/64 2a00::2/64 2a00::3/64 192.168.1.5/24 169.254.0.1/16")},
	}))
	if want := "[2a00::1/64 192.168.1.5/24 100.64.0.7/32 2a00::2/64 172.18.0.1/16 127.0.0.1/8]"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
