package socket

import (
	"encoding/binary"
	"net"
	"net/netip"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hitclaim/hitclaim/peer/impair"
)

func TestWildcardSocketAnswersFromTheAddressDialled(t *testing.T) {
	for wildcard, ips := range map[string][2]string{"0.0.0.0": {"127.0.0.1", "127.0.0.9"}, "::": {"::1", "::1"}} {
		t.Run(wildcard, func(t *testing.T) {
			a, b := newEnd(t, ips[0], nil, readBatch), newEnd(t, wildcard, nil, readBatch)
			dialled := netip.AddrPortFrom(netip.MustParseAddr(ips[1]), b.local.Port())
			Path{Socket: a.Socket, Remote: dialled}.Send([]byte("\x01ask"))
			back := expect(t, b.diverted, "\x01ask").from
			if path, ok := b.PathOf(dialled, a.local); !ok || path != back {
				t.Errorf("PathOf gives %+v, but the packet came by %+v", path, back)
			}
			back.Send([]byte("\x01answer"))
			if got := expect(t, a.diverted, "\x01answer").from.Remote; got != dialled {
				t.Errorf("answered from %v, want %v", got, dialled)
			}
		})
	}
}

func TestEachDatagramOfABatchMeetsItsOwnFate(t *testing.T) {
	profile := impair.Profile{Loss: 0.5}
	a, b := newEnd(t, "127.0.0.1", impair.New(profile, 3), readBatch), newEnd(t, "127.0.0.1", nil, readBatch)
	control, err := binary.Append(nil, binary.NativeEndian,
		unix.Cmsghdr{Len: unix.SizeofCmsghdr + 2, Level: unix.IPPROTO_UDP, Type: unix.UDP_SEGMENT})
	if err != nil {
		t.Fatal(err)
	}
	control = binary.NativeEndian.AppendUint16(control, 2)
	const batch = "aabbccddeeffgghhi"
	if _, _, err := a.WriteMsgUDP([]byte(batch), control, net.UDPAddrFromAddrPort(b.local)); err != nil {
		t.Fatal(err)
	}
	twin := impair.New(profile, 3)
	for _, want := range []string{"aa", "bb", "cc", "dd", "ee", "ff", "gg", "hh", "i"} {
		if _, lost := twin.Pass(0); !lost {
			expect(t, b.quic, want)
		}
	}
}

func TestRoundTripAllocatesNothing(t *testing.T) {
	answered := make(chan struct{}, 1)
	line := impair.New(impair.Profile{Delay: 100 * time.Microsecond}, 1)
	a := listen(t, "127.0.0.1", nil, func(Path, []byte) { answered <- struct{}{} })
	b := listen(t, "0.0.0.0", line, func(from Path, packet []byte) { from.Send(packet) })
	for _, s := range []*Socket{a, b} {
		go func() { _, _ = readBatch(s) }()
	}
	path, packet := Path{Socket: a, Remote: netip.AddrPortFrom(a.local.Addr(), b.local.Port())}, make([]byte, 100)
	allocs := testing.AllocsPerRun(200, func() {
		path.Send(packet)
		<-answered
	})
	if allocs != 0 {
		t.Errorf("%v allocations a round trip", allocs)
	}
}
