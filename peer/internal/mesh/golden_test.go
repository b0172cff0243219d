package mesh

import (
	"fmt"
	"io"
	"testing"

	"github.com/libp2p/go-libp2p/core/peer"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/docs/golden"
	"github.com/hitclaim/hitclaim/relay"
)

func TestGoldenNames(t *testing.T) {
	golden.Hold(t, "names.txt", []string{
		"session " + protocolID, "circuit " + circuitProtocol, "relay " + relay.Protocol,
		fmt.Sprintf("statuses: accepted %d, not in room %d, busy %d", accepted, notInRoom, busy),
		fmt.Sprintf("topic of secret 01 00..: %x", Secret{1}.topic()),
		fmt.Sprintf("proof of key 02 00.. under it: %x", Secret{1}.proof(claim.Key{2})),
	})
}

func TestGoldenHelloIsAccepted(t *testing.T) {
	a, b := start(t, "a"), start(t, "b")
	b.join(red)
	if err := a.host.Connect(t.Context(), peer.AddrInfo{ID: b.host.ID(), Addrs: directAddrs(b.Contact().Addrs)}); err != nil {
		t.Fatal(err)
	}
	stream, err := a.host.NewStream(t.Context(), b.host.ID(), protocolID)
	if err == nil {
		_, err = stream.Write(golden.Bytes(t, "hello.hex")["hello"])
	}
	if err != nil {
		t.Fatal(err)
	}
	if reply, err := io.ReadAll(stream); err != nil || len(reply) < 1+2+32 || reply[0] != 0 {
		t.Errorf("the reply is %x, %v", reply, err)
	}
}
