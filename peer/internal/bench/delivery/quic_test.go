package delivery

import (
	"context"
	"io"
	"testing"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	libp2pquic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/quic-go/quic-go"
	"go.uber.org/fx"

	"github.com/hitclaim/hitclaim/peer/internal/socket"
	"github.com/hitclaim/hitclaim/relay/udp"
)

const streamProtocol = "/hitclaim/bench/delivery"

// openQUIC keeps one stream open for all claims, which arrive in order as hitclaim's do.
func openQUIC(poses posing) func(testing.TB, setting) pair {
	return func(tb testing.TB, s setting) pair {
		var (
			sockets [2]socket.Set
			hosts   [2]host.Host
		)
		for end, line := range s.lines {
			sockets[end].Line, sockets[end].Handler = line, discard
			hosts[end] = newHost(tb, &sockets[end])
		}
		streams := connect(tb, hosts)
		p := newStreamPair(tb, s, [2]io.ReadWriter{streams[shooter], streams[target]})
		for end, stream := range streams {
			var conn *quic.Conn
			if !stream.Conn().As(&conn) {
				tb.Fatal("the connection is not QUIC")
			}
			path, ok := sockets[end].PathOf(udp.AddrPort(conn.LocalAddr()), udp.AddrPort(conn.RemoteAddr()))
			if !ok {
				tb.Fatal("the connection is not on the impaired socket")
			}
			if p.sendPose[end] = plainUDP(path); poses == inside {
				p.sendPose[end] = datagrams(tb.Context(), conn)
			}
		}
		return p
	}
}

func newHost(tb testing.TB, sockets *socket.Set) host.Host {
	h, err := libp2p.New(
		libp2p.ListenAddrStrings("/ip4/"+loopback+"/udp/0/quic-v1"),
		libp2p.Transport(libp2pquic.NewTransport),
		libp2p.QUICReuse(func(reset quic.StatelessResetKey, token quic.TokenGeneratorKey, life fx.Lifecycle,
		) (*quicreuse.ConnManager, error) {
			manager, err := quicreuse.NewConnManager(reset, token, quicreuse.OverrideListenUDP(sockets.Listen))
			if err == nil {
				life.Append(fx.StopHook(manager.Close))
			}
			return manager, err
		}),
		libp2p.ResourceManager(&network.NullResourceManager{}),
		libp2p.DisableRelay(),
		libp2p.DisableMetrics(),
	)
	must(tb, err)
	tb.Cleanup(func() { must(tb, h.Close()) })
	return h
}

// connect returns the two ends of one stream.
func connect(tb testing.TB, hosts [2]host.Host) (streams [2]network.Stream) {
	ctx, cancel := context.WithTimeout(tb.Context(), setUpLimit)
	defer cancel()
	accepted := make(chan network.Stream, 1)
	hosts[target].SetStreamHandler(streamProtocol, func(s network.Stream) { accepted <- s })
	must(tb, hosts[shooter].Connect(ctx, peer.AddrInfo{ID: hosts[target].ID(), Addrs: hosts[target].Addrs()}))
	opened, err := hosts[shooter].NewStream(ctx, hosts[target].ID(), streamProtocol)
	must(tb, err)
	_, err = opened.Write(nil) // libp2p names the protocol with the first write
	must(tb, err)
	select {
	case streams[target] = <-accepted:
	case <-ctx.Done():
		tb.Fatal("the target never got the stream")
	}
	streams[shooter] = opened
	return streams
}

// datagrams sends poses in the connection. Those that congestion control has no room for are dropped, as a game would.
func datagrams(ctx context.Context, conn *quic.Conn) func([]byte) error {
	poses := make(chan []byte, 1)
	go func() {
		for {
			select {
			case pose := <-poses:
				_ = conn.SendDatagram(pose) // it fails only with the connection, whose claims then never arrive
			case <-ctx.Done():
				return
			}
		}
	}()
	go func() {
		for {
			if _, err := conn.ReceiveDatagram(ctx); err != nil {
				return
			}
		}
	}()
	return func(pose []byte) error {
		select {
		case poses <- pose:
		default:
		}
		return nil
	}
}
