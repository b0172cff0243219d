package socket

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/net/ipv4"

	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/relay/udp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// end is a Socket with a reader in the place of QUIC.
type end struct {
	*Socket
	diverted, quic chan arrival
}

type arrival struct {
	from   Path
	packet string
	at     time.Time
}

// reader reads one QUIC packet in one of the two ways that quic-go does.
type reader func(*Socket) (string, error)

func readBatch(s *Socket) (string, error) {
	m := []ipv4.Message{{Buffers: [][]byte{make([]byte, 1452)}, OOB: make([]byte, 128)}}
	_, err := s.ReadBatch(m, 0)
	return string(m[0].Buffers[0][:m[0].N]), err
}

func readFrom(s *Socket) (string, error) {
	buffer := make([]byte, 1452)
	n, _, err := s.ReadFrom(buffer)
	return string(buffer[:n]), err
}

func listen(t testing.TB, ip string, line *impair.Line, handler Handler) *Socket {
	t.Helper()
	addr, network := netip.MustParseAddr(ip), "udp4"
	if addr.Is6() {
		network = "udp6"
	}
	s, err := Listen(network, &net.UDPAddr{IP: addr.AsSlice()}, line, handler)
	if err != nil && addr.Is6() {
		t.Skipf("no IPv6: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func newEnd(t *testing.T, ip string, line *impair.Line, read reader) *end {
	t.Helper()
	e := &end{diverted: make(chan arrival, 256), quic: make(chan arrival, 256)}
	e.Socket = listen(t, ip, line, func(from Path, packet []byte) {
		e.diverted <- arrival{from, string(packet), time.Now()}
	})
	go func() {
		for packet, err := read(e.Socket); err == nil; packet, err = read(e.Socket) {
			e.quic <- arrival{packet: packet, at: time.Now()}
		}
	}()
	return e
}

func (e *end) to(other *end) Path { return Path{Socket: e.Socket, Remote: other.local} }

func expect(t *testing.T, arrivals chan arrival, want string) arrival {
	t.Helper()
	select {
	case got := <-arrivals:
		if got.packet != want {
			t.Fatalf("got %q, want %q", got.packet, want)
		}
		return got
	case <-time.After(10 * time.Second):
		t.Fatalf("%q never arrived", want)
		return arrival{}
	}
}

func TestFirstByteDecidesWhoReads(t *testing.T) {
	for name, read := range map[string]reader{"ReadBatch": readBatch, "ReadFrom": readFrom} {
		for _, ip := range []string{"127.0.0.1", "::1"} {
			t.Run(name+" "+ip, func(t *testing.T) {
				a, b := newEnd(t, ip, nil, read), newEnd(t, ip, nil, read)
				for _, packet := range []string{"\x3fours", "\x40short", "\x01ours", "\xc0long"} {
					a.to(b).Send([]byte(packet))
				}
				expect(t, b.quic, "\x40short")
				expect(t, b.quic, "\xc0long")
				expect(t, b.diverted, "\x3fours")
				expect(t, b.diverted, "\x01ours").from.Send([]byte("\x01answer"))
				expect(t, a.diverted, "\x01answer")
			})
		}
	}
}

func TestLineDelaysAndLosesEveryKindOfWrite(t *testing.T) {
	const delay = 40 * time.Millisecond
	line := impair.New(impair.Profile{Loss: 1}, 1)
	a, b := newEnd(t, "127.0.0.1", line, readFrom), newEnd(t, "127.0.0.1", nil, readFrom)
	writeThree := func(text string) {
		a.to(b).Send([]byte(text + "1"))
		_, _ = a.WriteTo([]byte(text+"2"), b.LocalAddr())
		_, _, _ = a.WriteMsgUDP([]byte(text+"3"), nil, net.UDPAddrFromAddrPort(b.local))
	}
	writeThree("lost")
	line.Set(impair.Profile{Delay: delay})
	var took []time.Duration
	for range 5 {
		start := time.Now()
		writeThree("late")
		for _, want := range []string{"late1", "late2", "late3"} {
			took = append(took, expect(t, b.quic, want).at.Sub(start))
		}
	}
	// A busy machine can only add to the delay, so the least one shows how exact the timer is.
	if least := slices.Min(took); least < delay-time.Microsecond || least > delay+10*time.Millisecond {
		t.Errorf("packets took %v, want %v", took, delay)
	}
}

func TestPacketsOvertakeAndCloseSendsTheRest(t *testing.T) {
	line := impair.New(impair.Profile{Delay: 300 * time.Millisecond}, 1)
	a, b := newEnd(t, "127.0.0.1", line, readFrom), newEnd(t, "127.0.0.1", nil, readFrom)
	a.to(b).Send([]byte("slow"))
	line.Set(impair.Profile{})
	a.to(b).Send([]byte("fast"))
	if err := a.Close(); err != nil {
		t.Fatal(err)
	}
	expect(t, b.quic, "fast")
	expect(t, b.quic, "slow")
}

func TestQueueAndLingerAreBounded(t *testing.T) {
	s := listen(t, "127.0.0.1", impair.New(impair.Profile{Delay: impair.MaxDelay}, 1), nil)
	queued := 0
	for range maxQueued + 10 {
		if (Path{Socket: s, Remote: s.local}).Send([]byte{1}) {
			queued++
		}
	}
	start := time.Now()
	if err := s.Close(); err != nil || queued != maxQueued || time.Since(start) > impair.MaxDelay/2 {
		t.Errorf("queued %d of at most %d; Close took %v: %v", queued, maxQueued, time.Since(start), err)
	}
}

func TestSetFindsTheSocketOfAConnection(t *testing.T) {
	var set Set
	remote := netip.MustParseAddrPort("127.0.0.1:1")
	for range 3 {
		conn, err := set.Listen("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		if path, ok := set.PathOf(udp.AddrPort(conn.LocalAddr()), remote); !ok || path.Socket != conn {
			t.Errorf("path from %v is %+v", conn.LocalAddr(), path)
		}
	}
	if path, ok := set.PathOf(remote, remote); ok {
		t.Errorf("path from an address that is not ours is %+v", path)
	}
}

// BenchmarkRoundTrip sends packets to a wildcard socket that echoes them, one at a time and a full room's at once.
func BenchmarkRoundTrip(b *testing.B) {
	for _, burst := range []int{1, 31} {
		b.Run(strconv.Itoa(burst), func(b *testing.B) {
			answered := make(chan struct{}, burst)
			near := listen(b, "127.0.0.1", nil, func(Path, []byte) { answered <- struct{}{} })
			far := listen(b, "0.0.0.0", nil, func(from Path, packet []byte) { from.Send(packet) })
			for _, s := range []*Socket{near, far} {
				messages := make([]ipv4.Message, 8) // as many as quic-go offers
				for i := range messages {
					messages[i] = ipv4.Message{Buffers: [][]byte{make([]byte, 1452)}, OOB: make([]byte, 128)}
				}
				go func() { _, _ = s.ReadBatch(messages, 0) }()
			}
			path := Path{Socket: near, Remote: netip.AddrPortFrom(near.local.Addr(), far.local.Port())}
			packet := make([]byte, 150)
			b.ReportAllocs()
			for b.Loop() {
				for range burst {
					path.Send(packet)
				}
				for range burst {
					<-answered
				}
			}
		})
	}
}

func TestSourcesAreBoundedAndKeepTheOneInUse(t *testing.T) {
	s := newSources()
	inUse := netip.MustParseAddr("127.0.0.1")
	for i := range byte(2 * maxSources) {
		s.control(inUse)
		s.control(netip.AddrFrom4([4]byte{127, 0, 1, i}))
		if !s.cache.Contains(inUse) || s.cache.Len() > maxSources {
			t.Fatalf("after %d other addresses, the cache holds %v", i+1, s.cache.Keys())
		}
	}
}
