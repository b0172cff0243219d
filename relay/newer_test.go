package relay

import (
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay/internal/hub"
	"github.com/hitclaim/hitclaim/relay/internal/wire"
)

// laterMessage is of kind 200, with two bytes of fields.
var laterMessage = []byte{0, 3, 200, 1, 2}

// runAgainst returns why a Client's stream ended, when a relay has said all this.
func runAgainst(t *testing.T, said []byte) error {
	near, far := net.Pipe()
	go func() { _, _ = io.Copy(io.Discard, far) }()
	go func() { _, _ = far.Write(said) }()
	return NewClient("", func([]byte) {}).Run(t.Context(), near, nil)
}

func TestANewerRelaysRefusalSaysToUpgrade(t *testing.T) {
	err := runAgainst(t, (&wire.Message{Kind: wire.Refusal, Reason: 200}).Append(nil))
	if !strings.Contains(err.Error(), "reason 200, which this version does not know; upgrade hitclaim") {
		t.Error(err)
	}
}

func TestANewerRelaysMessageIsPassedOver(t *testing.T) {
	said := append((&wire.Message{Kind: wire.Welcome}).Append(nil), laterMessage...)
	// No relay may send a find, so the error shows that the Client read on to it.
	err := runAgainst(t, (&wire.Message{Kind: wire.Find}).Append(said))
	if !strings.Contains(err.Error(), "kind 7 from a relay") {
		t.Error(err)
	}
}

func TestANewerMembersMessageIsPassedOver(t *testing.T) {
	near, far := net.Pipe()
	defer func() { _ = near.Close() }()
	h := hub.New(hub.Config{Members: 1, MembersPerIP: 1})
	go func() { _ = h.Serve(resettable{far}, claim.Key{1}, netip.IPv6Loopback(), func() {}) }()
	said := append((&wire.Message{Kind: wire.Hello}).Append(nil), laterMessage...)
	go func() { _, _ = near.Write((&wire.Message{Kind: wire.Heartbeat}).Append(said)) }()
	for _, want := range []wire.Kind{wire.Welcome, wire.Heartbeat} {
		var m wire.Message
		if _, err := m.Read(near, make([]byte, wire.MaxFromRelay)); err != nil || m.Kind != want {
			t.Fatalf("got kind %d, %v; want %d", m.Kind, err, want)
		}
	}
}
