package udp

import (
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
)

func listen(t *testing.T, ip string, handler Handler) (*Conn, netip.AddrPort) {
	t.Helper()
	network := "udp4"
	if netip.MustParseAddr(ip).Is6() {
		network = "udp6"
	}
	c, err := Listen(network, &net.UDPAddr{IP: net.ParseIP(ip)}, handler)
	if err != nil && network == "udp6" {
		t.Skipf("no IPv6: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	_ = c.SetDeadline(time.Now().Add(10 * time.Second))
	return c, AddrPort(c.LocalAddr())
}

// readQUIC reads count packets for QUIC, three at a time.
func readQUIC(t *testing.T, c *Conn, count int) (packets []string) {
	t.Helper()
	messages := make([]ipv4.Message, 3)
	for i := range messages {
		messages[i].Buffers = [][]byte{make([]byte, maxDatagram)}
	}
	for len(packets) < count {
		n, err := c.ReadBatch(messages, 0)
		if err != nil {
			t.Fatalf("after %q: %v", packets, err)
		}
		for _, m := range messages[:n] {
			packets = append(packets, string(m.Buffers[0][:m.N]))
		}
	}
	return packets
}

func TestBacklogOfSeveralBatchesIsSplitInOrder(t *testing.T) {
	var handled, wantHandled, wantQUIC []string
	c, addr := listen(t, "127.0.0.1", func(_ Path, datagram []byte) ([]byte, Path) {
		handled = append(handled, string(datagram))
		return nil, Path{}
	})
	for i := range byte(MaxBatch + 5) {
		wantHandled = append(wantHandled, string([]byte{1, i}))
		wantQUIC = append(wantQUIC, string([]byte{firstQUICByte, i}))
		_, _ = c.WriteToUDPAddrPort([]byte{1, i}, addr)
		_, _ = c.WriteToUDPAddrPort([]byte{firstQUICByte, i}, addr)
	}
	if got := readQUIC(t, c, len(wantQUIC)); !slices.Equal(got, wantQUIC) || !slices.Equal(handled, wantHandled) {
		t.Errorf("QUIC read %q, and the handler %q", got, handled)
	}
}

func TestRefusedAnswerIsCountedAndHoldsNoOtherUp(t *testing.T) {
	c, addr := listen(t, "127.0.0.1", func(from Path, datagram []byte) ([]byte, Path) {
		if datagram[1] == 'x' {
			from.Remote = netip.AddrPortFrom(from.Remote.Addr(), 0) // nothing can be sent to port 0
		}
		return datagram[1:], from
	})
	for _, text := range []string{"\x01a", "\x01x", "\x01b"} {
		_, _ = c.WriteToUDPAddrPort([]byte(text), addr)
	}
	if got := readQUIC(t, c, 2); !slices.Equal(got, []string{"a", "b"}) || c.Unsent() != 1 {
		t.Errorf("the answers were %q, and %d unsent", got, c.Unsent())
	}
}

func TestAddressWithAZoneFallsBackInItsTurn(t *testing.T) {
	c, addr := listen(t, "::1", nil)
	zoned := netip.AddrPortFrom(addr.Addr().WithZone("lo"), addr.Port())
	send := c.NewSender(func(d Datagram) { _, _ = c.WriteToUDPAddrPort(append(d.Data, '!'), d.To.Remote) })
	send([]Datagram{
		{To: Path{Remote: addr}, Data: []byte("a")},
		{To: Path{Remote: zoned}, Data: []byte("b")},
		{To: Path{Remote: addr}, Data: []byte("c")},
	})
	if got := readQUIC(t, c, 3); !slices.Equal(got, []string{"a", "b!", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnsweringAllocatesNothing(t *testing.T) {
	c, bound := listen(t, "0.0.0.0", func(from Path, datagram []byte) ([]byte, Path) { return datagram, from })
	go func() { _, _ = c.ReadBatch(nil, 0) }()
	caller, _ := listen(t, "127.0.0.1", nil)
	dialled := netip.AddrPortFrom(netip.MustParseAddr("127.0.0.9"), bound.Port())
	packet := []byte{1}
	allocs := testing.AllocsPerRun(200, func() {
		_, _ = caller.WriteToUDPAddrPort(packet, dialled)
		if _, from, err := caller.ReadFromUDPAddrPort(packet); err != nil || from != dialled {
			t.Fatalf("answered from %v: %v", from, err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations an answer", allocs)
	}
}
