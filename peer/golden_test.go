package peer_test

import (
	"crypto/ed25519"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/peer"
)

func TestGoldenInvite(t *testing.T) {
	text := strings.TrimSpace(string(golden.Read(t, "invite.txt")))
	invite, err := peer.ParseInvite(text)
	must(t, err)
	equal(t, "room", invite.Room().String(), "0102030405060708")
	equal(t, "contacts", invite.Contacts(),
		[]claim.Contact{{Key: claim.Key{1}, Addrs: []string{"/ip4/192.0.2.7/udp/7400/quic-v1"}}})
	equal(t, "text", invite.String(), text)

	engine, err := peer.Join(0, peer.Config{Key: ed25519.NewKeyFromSeed(make([]byte, 32)), Name: "a"}, invite)
	must(t, err)
	secret := engine.Rendezvous()
	equal(t, "rendezvous", secret[:], golden.Bytes(t, "rendezvous.hex")["secret"])
}
