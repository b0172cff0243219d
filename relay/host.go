package relay

import (
	"context"
	"crypto/ed25519"
	"errors"
	"net"
	"os"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/connmgr"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/muxer/yamux"
	"github.com/libp2p/go-libp2p/p2p/security/noise"
	libp2pquic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/quic-go/quic-go"
	"go.uber.org/fx"

	"github.com/hitclaim/hitclaim/claim"
)

// quietBuffers is the only way to stop quic-go from writing to stderr that it could not have 7 MB socket buffers.
const quietBuffers = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"

// newHost returns a host that is not listening yet, and that runs QUIC on the given socket. It never dials.
func newHost(key ed25519.PrivateKey, socket net.PacketConn, limits Limits) (host.Host, error) {
	if _, set := os.LookupEnv(quietBuffers); !set {
		if err := os.Setenv(quietBuffers, "true"); err != nil {
			return nil, err
		}
	}
	identity, err := crypto.UnmarshalEd25519PrivateKey(key)
	if err != nil {
		return nil, err
	}
	resources, err := limits.newResourceManager()
	if err != nil {
		return nil, err
	}
	h, err := libp2p.New(
		libp2p.Identity(identity),
		libp2p.NoListenAddrs,
		libp2p.Transport(libp2pquic.NewTransport),
		libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()), // or two relays could share a port unawares
		libp2p.Security(noise.ID, noise.New),
		libp2p.Muxer(yamux.ID, yamux.DefaultTransport),
		libp2p.QUICReuse(func(reset quic.StatelessResetKey, token quic.TokenGeneratorKey, life fx.Lifecycle,
		) (*quicreuse.ConnManager, error) {
			manager, err := quicreuse.NewConnManager(reset, token, quicOptions(socket, resources)...)
			if err == nil {
				life.Append(fx.StopHook(manager.Close))
			}
			return manager, err
		}),
		libp2p.ResourceManager(resources),
		libp2p.ConnectionManager(connmgr.NullConnMgr{}), // see Server.sweep
		libp2p.DisableRelay(),                           // as a client of other relays
		libp2p.DisableMetrics(),
		libp2p.Ping(false),
		libp2p.UserAgent("hitclaim-relay"),
	)
	if err != nil {
		return nil, errors.Join(err, resources.Close())
	}
	return h, nil
}

// quicOptions hands libp2p the socket, and restores the options of its own that doing so replaces.
func quicOptions(socket net.PacketConn, resources network.ResourceManager) []quicreuse.Option {
	return []quicreuse.Option{
		quicreuse.OverrideListenUDP(func(string, *net.UDPAddr) (net.PacketConn, error) { return socket, nil }),
		quicreuse.VerifySourceAddress(resources.VerifySourceAddress),
		quicreuse.ConnContext(func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
			remote, err := quicreuse.ToQuicMultiaddr(client.RemoteAddr, quic.Version1)
			if err != nil {
				return ctx, err
			}
			scope, err := resources.OpenConnection(network.DirInbound, false, remote)
			if err != nil {
				return ctx, err
			}
			context.AfterFunc(ctx, scope.Done)
			return network.WithConnManagementScope(ctx, scope), nil
		}),
	}
}

// keyOf returns the key inside a peer ID, unless it is of another kind than Ed25519.
func keyOf(id peer.ID) (claim.Key, bool) {
	public, err := id.ExtractPublicKey()
	if err != nil || public.Type() != crypto.Ed25519 {
		return claim.Key{}, false
	}
	raw, err := public.Raw()
	if err != nil {
		return claim.Key{}, false
	}
	return claim.Key(raw), true
}
