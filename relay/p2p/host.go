// Package p2p builds the libp2p host of a daemon or a relay. It is not part of the promised API: it is importable only
// because both relay and peer need it.
package p2p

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

// quietBuffers is the only way to stop quic-go from warning on stderr that it could not have 7 MB socket buffers.
const quietBuffers = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"

// Config is what differs between hosts.
type Config struct {
	Key       ed25519.PrivateKey
	Limits    Limits
	ListenUDP func(network string, addr *net.UDPAddr) (net.PacketConn, error) // gives QUIC each of its sockets
	QUIC      []quicreuse.Option
	Lobby     *Lobby // holds incoming connections until they are admitted; may be nil
	DialOnly  bool   // refuses incoming QUIC connections, before the handshake shows the key
}

// NewHost returns a host that speaks QUIC and TCP, and is not listening yet. It never closes a connection for being
// unused; the caller must.
func NewHost(config Config, options ...libp2p.Option) (host.Host, error) {
	if _, set := os.LookupEnv(quietBuffers); !set {
		if err := os.Setenv(quietBuffers, "true"); err != nil {
			return nil, err
		}
	}
	identity, err := crypto.UnmarshalEd25519PrivateKey(config.Key)
	if err != nil {
		return nil, err
	}
	resources, err := config.Limits.newResourceManager()
	if err != nil {
		return nil, err
	}
	if config.Lobby != nil {
		options = append(options, libp2p.ConnectionGater(doorman{config.Lobby}))
	}
	h, err := libp2p.New(
		libp2p.Identity(identity),
		libp2p.NoListenAddrs,
		libp2p.Transport(libp2pquic.NewTransport, timelessCertificate()),
		libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()), // or two relays could share a port unawares
		libp2p.Security(noise.ID, noise.New),
		libp2p.Muxer(yamux.ID, yamux.DefaultTransport),
		libp2p.QUICReuse(func(reset quic.StatelessResetKey, token quic.TokenGeneratorKey, life fx.Lifecycle,
		) (*quicreuse.ConnManager, error) {
			manager, err := quicreuse.NewConnManager(reset, token, config.quicOptions(resources)...)
			if err != nil {
				return nil, err
			}
			life.Append(fx.StopHook(manager.Close))
			return manager, shrinkHandshakes(manager)
		}),
		libp2p.ResourceManager(resources),
		libp2p.ConnectionManager(connmgr.NullConnMgr{}),
		libp2p.DisableMetrics(),
		libp2p.Ping(false),
		libp2p.ChainOptions(options...),
	)
	if err != nil {
		return nil, errors.Join(err, resources.Close())
	}
	return h, nil
}

// quicOptions hands libp2p the sockets. Doing so replaces its own options, which put a connection under the resource
// manager before any work is spent on it, so this restores them.
func (c Config) quicOptions(resources network.ResourceManager) []quicreuse.Option {
	return append([]quicreuse.Option{
		quicreuse.OverrideListenUDP(c.ListenUDP),
		quicreuse.VerifySourceAddress(resources.VerifySourceAddress),
		quicreuse.ConnContext(func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
			if c.DialOnly {
				return ctx, errors.New("this host takes no connections")
			}
			remote, err := quicreuse.ToQuicMultiaddr(client.RemoteAddr, quic.Version1)
			if err != nil {
				return ctx, err
			}
			scope, err := resources.OpenConnection(network.DirInbound, false, remote)
			if err != nil {
				return ctx, err
			}
			context.AfterFunc(ctx, scope.Done)
			if c.Lobby != nil {
				c.Lobby.enter(scope, remote, scope.Done) // without its scope, the connection is closed after its handshake
				context.AfterFunc(ctx, func() { c.Lobby.leave(scope) })
			}
			return network.WithConnManagementScope(ctx, scope), nil
		}),
	}, c.QUIC...)
}

// KeyOf returns the key inside a peer ID, unless it is of another kind than Ed25519.
func KeyOf(id peer.ID) (claim.Key, bool) {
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
