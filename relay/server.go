package relay

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/proto"
	circuit "github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"
	"github.com/multiformats/go-multiaddr"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay/internal/hub"
	"github.com/hitclaim/hitclaim/relay/p2p"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// portAttempts is how often a Server looks for a port that is free for both UDP and TCP.
const portAttempts = 8

// Config is a Server's settings. Only Key is required.
type Config struct {
	Key      ed25519.PrivateKey
	Listen   string // host:port, for both UDP and TCP; no host: every IPv4 address; port 0: a free one
	Announce string // the host that members reach the relay at, if that is not one of its own addresses
	Token    string // empty: anyone may join
	Limits   Limits
	Logger   *slog.Logger
}

// Server is a running relay.
type Server struct {
	key      claim.Key
	hub      *hub.Hub
	lobby    *p2p.Lobby
	socket   *udp.Conn
	host     host.Host
	circuits *circuit.Relay
	addrs    []string
	logger   *slog.Logger

	closing  sync.Once
	closed   chan struct{}
	sweeping sync.WaitGroup
}

// NewServer starts a relay.
func NewServer(config Config) (*Server, error) {
	if len(config.Key) != ed25519.PrivateKeySize {
		return nil, errors.New("a relay needs an Ed25519 key")
	}
	if err := config.Limits.Validate(); err != nil {
		return nil, err
	}
	listen, err := parseListen(config.Listen)
	if err != nil {
		return nil, err
	}
	ips, err := reachableAt(listen.Addr(), config.Announce)
	if err != nil {
		return nil, err
	}
	limits := config.Limits.orDefaults()
	s := &Server{
		key: claim.Key(config.Key[ed25519.SeedSize:]), lobby: limits.newLobby(),
		logger: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), closed: make(chan struct{}),
		hub: hub.New(hub.Config{
			Token: config.Token, Members: limits.Members, MembersPerIP: limits.MembersPerIP,
			MemberPackets: limits.MemberPackets, MemberBytes: limits.MemberBytes,
			Packets: limits.Packets, Bytes: limits.Bytes,
		}),
	}
	err = s.listen(config.Key, listen, limits)
	for attempt := 1; err != nil && listen.Port() == 0 && attempt < portAttempts; attempt++ {
		err = s.listen(config.Key, listen, limits)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen at %s: %w", listen, err)
	}
	for _, ip := range ips {
		s.addrs = append(s.addrs, quicAddr(ip, s.socket.Port())+"/p2p/"+s.host.ID().String())
	}
	if config.Announce != "" {
		s.hub.Announce(netip.AddrPortFrom(ips[0], s.socket.Port()))
	}
	s.sweeping.Go(s.sweep)
	return s, nil
}

// listen sets its handlers before it accepts anything, since members of a restarted relay are already knocking.
func (s *Server) listen(key ed25519.PrivateKey, addr netip.AddrPort, limits Limits) (err error) {
	network := "udp6"
	if addr.Addr().Is4() {
		network = "udp4"
	}
	if s.socket, err = udp.Listen(network, net.UDPAddrFromAddrPort(addr), s.handle); err != nil {
		return err
	}
	shareSocket := func(string, *net.UDPAddr) (net.PacketConn, error) { return s.socket, nil }
	s.host, err = p2p.NewHost(p2p.Config{Key: key, Limits: limits.forHost(), ListenUDP: shareSocket, Lobby: s.lobby},
		libp2p.DisableRelay(), // as a client of other relays
		libp2p.UserAgent("hitclaim-relay"))
	if err != nil {
		return errors.Join(err, s.socket.Close())
	}
	s.circuits, err = circuit.New(s.host,
		circuit.WithResources(limits.circuitResources()),
		circuit.WithInfiniteLimits(), // after the resources, which have limits of their own
		circuit.WithACL(membersOnly{s.hub}))
	if err != nil {
		return errors.Join(err, s.host.Close(), s.socket.Close())
	}
	s.host.SetStreamHandler(Protocol, s.serve)
	for _, text := range []string{tcpAddr(addr.Addr(), s.socket.Port()), quicAddr(addr.Addr(), s.socket.Port())} {
		if err := s.host.Network().Listen(multiaddr.StringCast(text)); err != nil {
			return errors.Join(err, s.release())
		}
	}
	return nil
}

func (s *Server) release() error {
	err := errors.Join(s.circuits.Close(), s.host.Close())
	_ = s.socket.Close() // libp2p has closed it, if it came to use it
	return err
}

// Addrs returns the addresses to give to daemons, best first. Each names QUIC, and implies TCP on the same port.
func (s *Server) Addrs() []string { return slices.Clone(s.addrs) }

// Close disconnects every member and frees the port.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		close(s.closed)
		s.sweeping.Wait()
		err = s.release()
	})
	return err
}

// Stats is a Server's present size, and its counts since it started.
type Stats struct {
	Members     int
	Proved      int // members with a proved UDP address
	Topics      int
	Connections int
	Circuits    int
	Packets     uint64            // sealed packets forwarded over UDP
	Bytes       uint64            // in those packets
	Dropped     map[string]uint64 // datagrams, by cause
	Refused     map[string]uint64 // control streams, by reason
}

// Stats names every cause and reason, also those that have not occurred.
func (s *Server) Stats() Stats {
	h, conns := s.hub.Stats(), s.host.Network().Conns()
	h.Dropped["send_failed"] = s.socket.Unsent()
	stats := Stats{
		Members: h.Members, Proved: h.Proved, Topics: h.Topics, Connections: len(conns),
		Packets: h.Packets, Bytes: h.Bytes, Dropped: h.Dropped, Refused: h.Refused,
	}
	for _, conn := range conns {
		for _, stream := range conn.GetStreams() {
			if stream.Protocol() == proto.ProtoIDv2Stop {
				stats.Circuits++
			}
		}
	}
	return stats
}
