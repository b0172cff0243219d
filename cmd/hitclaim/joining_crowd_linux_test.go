package main

import (
	"net"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	libp2ptls "github.com/libp2p/go-libp2p/p2p/security/tls"
	"github.com/quic-go/quic-go"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// The relay has room for 272 connections. The joiner's own home opens more than that of each kind, and keeps them open.
func joinThroughACrowdedRelay(t *testing.T, world *internet) {
	const crowd = 280
	server, home := world.server(), world.home()
	relay := server.relay("--token", "word", "--max-members", "4")
	flags := []string{"--relay", relay.Addr, "--relay-token", "word"}
	host, joiner := world.home().pc().daemon(flags...), home.pc()
	invite := host.create()
	host.await("the relay", func(room client.Room) bool { return room.Relays[0].Trouble == "" })

	to := &net.UDPAddr{IP: net.ParseIP(server.ip), Port: 7401}
	var transport quic.Transport
	check(t, joiner.Enter(func() (err error) {
		transport.Conn, err = net.ListenUDP("udp4", nil)
		return err
	}))
	t.Cleanup(func() { _, _ = transport.Close(), transport.Conn.Close() })
	for range crowd {
		key, _, err := crypto.GenerateEd25519Key(nil)
		check(t, err)
		identity, err := libp2ptls.NewIdentity(key)
		check(t, err)
		config, _ := identity.ConfigForPeer("")
		_, err = transport.Dial(t.Context(), to, config, &quic.Config{HandshakeIdleTimeout: daemonPatience, KeepAlivePeriod: 10 * time.Second})
		check(t, err) // a relay with no room left refuses

		check(t, joiner.Enter(func() error {
			conn, err := net.Dial("tcp4", to.String())
			if err == nil {
				t.Cleanup(func() { _ = conn.Close() })
			}
			return err
		}))
	}
	joiner.daemon(flags...).join(invite)
}
