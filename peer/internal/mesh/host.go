package mesh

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
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/libp2p/go-libp2p/p2p/security/noise"
	libp2pquic "github.com/libp2p/go-libp2p/p2p/transport/quic"
	"github.com/libp2p/go-libp2p/p2p/transport/quicreuse"
	"github.com/libp2p/go-libp2p/p2p/transport/tcp"
	"github.com/quic-go/quic-go"
	"go.uber.org/fx"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/socket"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// quietBuffers is the only way to stop quic-go from warning on stderr that it could not have 7 MB socket buffers.
// They matter for bulk transfer, which hitclaim does not do.
const quietBuffers = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"

// newHost returns a host that is not listening yet, and whose UDP sockets all come from the set. It uses TCP only to dial
// relays.
func newHost(key ed25519.PrivateKey, sockets *socket.Set) (host.Host, error) {
	if _, set := os.LookupEnv(quietBuffers); !set {
		if err := os.Setenv(quietBuffers, "true"); err != nil {
			return nil, err
		}
	}
	identity, err := crypto.UnmarshalEd25519PrivateKey(key)
	if err != nil {
		return nil, err
	}
	resources, err := newResourceManager()
	if err != nil {
		return nil, err
	}
	h, err := libp2p.New(
		libp2p.Identity(identity),
		libp2p.NoListenAddrs,
		libp2p.Transport(libp2pquic.NewTransport),
		libp2p.Transport(tcp.NewTCPTransport, tcp.DisableReuseport()),
		libp2p.Security(noise.ID, noise.New),
		libp2p.QUICReuse(func(reset quic.StatelessResetKey, token quic.TokenGeneratorKey, life fx.Lifecycle,
		) (*quicreuse.ConnManager, error) {
			manager, err := quicreuse.NewConnManager(reset, token, quicOptions(sockets, resources)...)
			if err == nil {
				life.Append(fx.StopHook(manager.Close))
			}
			return manager, err
		}),
		libp2p.ResourceManager(resources),
		libp2p.ConnectionManager(connmgr.NullConnMgr{}), // see hangUpUnused
		libp2p.SwarmOpts(
			swarm.WithDialTimeout(dialTimeout), swarm.WithDialTimeoutLocal(dialTimeout), swarm.WithDialRanker(rankDials)),
		// Dialling members that have gone would convince these that UDP is blocked, and they would stop all dials.
		libp2p.UDPBlackHoleSuccessCounter(nil),
		libp2p.IPv6BlackHoleSuccessCounter(nil),
		libp2p.EnableRelay(),
		libp2p.DisableMetrics(),
		libp2p.Ping(false),
		libp2p.UserAgent("hitclaim"),
	)
	if err != nil {
		return nil, errors.Join(err, resources.Close())
	}
	return h, nil
}

// quicOptions hands libp2p our sockets. Doing so replaces its own options, which put a connection under the resource
// manager before any work is spent on it, so this restores them.
func quicOptions(sockets *socket.Set, resources network.ResourceManager) []quicreuse.Option {
	return []quicreuse.Option{
		quicreuse.OverrideListenUDP(sockets.Listen),
		quicreuse.OverrideSourceIPSelector(func() (quicreuse.SourceIPSelector, error) { return systemRoutes{}, nil }),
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

// systemRoutes picks the listening socket to dial from by asking the system, where libp2p would work from a copy of
// the routing table that it took at the start. Connecting a UDP socket sends nothing.
type systemRoutes struct{}

func (systemRoutes) PreferredSourceIPForDestination(remote *net.UDPAddr) (net.IP, error) {
	conn, err := net.DialUDP("udp", nil, remote)
	if err != nil {
		return nil, err
	}
	return udp.AddrPort(conn.LocalAddr()).Addr().AsSlice(), conn.Close()
}

func (m *Mesh) swarm() *swarm.Swarm { return m.host.Network().(*swarm.Swarm) }

func peerID(key claim.Key) (peer.ID, error) {
	public, err := crypto.UnmarshalEd25519PublicKey(key[:])
	if err != nil {
		return "", err
	}
	return peer.IDFromPublicKey(public)
}

// remoteKey returns the key that the other end of a connection proved, unless it is of another kind than Ed25519.
func remoteKey(conn network.Conn) (claim.Key, bool) {
	public, ok := conn.RemotePublicKey().(*crypto.Ed25519PublicKey)
	if !ok {
		return claim.Key{}, false
	}
	raw, err := public.Raw()
	if err != nil {
		return claim.Key{}, false
	}
	return claim.Key(raw), true
}
