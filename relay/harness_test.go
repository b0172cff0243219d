package relay

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/connmgr"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	"github.com/multiformats/go-multiaddr"

	"github.com/hitclaim/hitclaim/claim"
)

const patience = 20 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (c *Client) isLive() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live()
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return key
}

func startServer(t testing.TB, config Config) *Server {
	config.Key = newKey()
	if config.Listen == "" {
		config.Listen = "127.0.0.1:0"
	}
	s := must(NewServer(config))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// A testMember is a Client with a libp2p host, and a UDP socket that can be swapped as a NAT would swap it.
type testMember struct {
	*Client
	key      claim.Key
	host     host.Host
	relay    peer.AddrInfo
	relayUDP netip.AddrPort
	socket   atomic.Pointer[net.UDPConn]
	received atomic.Int64
	last     atomic.Pointer[string]
	ctx      context.Context
}

type memberOptions struct {
	key   ed25519.PrivateKey
	token string
	tcp   bool
}

func newMember(t testing.TB, addr string, o memberOptions) *testMember {
	if o.key == nil {
		o.key = newKey()
	}
	parts := strings.Split(addr, "/")
	if o.tcp {
		addr = fmt.Sprintf("/%s/%s/tcp/%s/p2p/%s", parts[1], parts[2], parts[4], parts[7])
	}
	m := &testMember{
		key: claim.Key(o.key.Public().(ed25519.PublicKey)), relay: *must(peer.AddrInfoFromString(addr)),
		relayUDP: netip.MustParseAddrPort(net.JoinHostPort(parts[2], parts[4])), ctx: t.Context(),
		host: must(libp2p.New(libp2p.Identity(must(crypto.UnmarshalEd25519PrivateKey(o.key))),
			libp2p.NoListenAddrs, libp2p.EnableRelay(), libp2p.DisableMetrics(),
			libp2p.ResourceManager(&network.NullResourceManager{}), libp2p.ConnectionManager(connmgr.NullConnMgr{}))),
	}
	m.Client = NewClient(o.token, m.sendUDP)
	m.rebind()
	t.Cleanup(func() {
		_ = m.host.Close()
		_ = m.socket.Load().Close()
	})
	return m
}

func (m *testMember) sendUDP(datagram []byte) {
	_, _ = m.socket.Load().WriteToUDPAddrPort(datagram, m.relayUDP)
}

func (m *testMember) rebind() netip.AddrPort {
	local := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	if m.relayUDP.Addr().Is6() {
		local = netip.IPv6Loopback()
	}
	socket := must(net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(local, 0))))
	if old := m.socket.Swap(socket); old != nil {
		_ = old.Close()
	}
	go func() {
		buffer := make([]byte, 1500)
		for {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			if from != m.relayUDP {
				continue
			}
			if sealed := m.Receive(buffer[:n]); sealed != nil {
				m.last.Store(new(string(sealed)))
				m.received.Add(1)
			}
		}
	}()
	return socket.LocalAddr().(*net.UDPAddr).AddrPort()
}

// run returns once the relay has answered, with the refusal or with a function that ends the control stream.
func (m *testMember) run(t testing.TB) (stop func(), err error) {
	if err := m.host.Connect(m.ctx, m.relay); err != nil {
		return nil, err
	}
	stream := must(m.host.NewStream(m.ctx, m.relay.ID, Protocol))
	ctx, cancel := context.WithCancel(m.ctx)
	accepted, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- m.Run(ctx, stream, func() { close(accepted) }) }()
	select {
	case err := <-ended:
		cancel()
		return nil, err
	case <-accepted:
	}
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err == nil {
			t.Error("Run returned no error")
		}
	})
	t.Cleanup(stop)
	return stop, nil
}

func join(t testing.TB, addr string, o memberOptions) *testMember {
	t.Helper()
	m := newMember(t, addr, o)
	if _, err := m.run(t); err != nil {
		t.Fatal(err)
	}
	return m
}

func allowAll(t testing.TB, members ...*testMember) {
	t.Helper()
	var keys []claim.Key
	for _, m := range members {
		keys = append(keys, m.key)
	}
	for _, m := range members {
		m.Allow(keys)
	}
	for _, from := range members {
		for _, to := range members {
			eventually(t, "consent", func() bool {
				_, ok := from.Wrap(nil, to.key, []byte{1})
				return ok || from == to
			})
		}
	}
}

func (m *testMember) deliver(t testing.TB, to *testMember, text string) {
	t.Helper()
	eventually(t, "a packet", func() bool {
		if datagram, ok := m.Wrap(nil, to.key, []byte(text)); ok {
			m.sendUDP(datagram)
		}
		last := to.last.Load()
		return last != nil && *last == text
	})
}

const testProtocol = "/hitclaim/test"

func (m *testMember) reserve() (*client.Reservation, error) {
	return client.Reserve(m.ctx, m.host, m.relay)
}

func (m *testMember) openCircuit(to *testMember) (network.Stream, error) {
	via := multiaddr.StringCast(fmt.Sprintf("%s/p2p/%s/p2p-circuit", m.relay.Addrs[0], m.relay.ID))
	if err := m.host.Connect(m.ctx, peer.AddrInfo{ID: to.host.ID(), Addrs: []multiaddr.Multiaddr{via}}); err != nil {
		return nil, err
	}
	return m.host.NewStream(m.ctx, to.host.ID(), testProtocol)
}
