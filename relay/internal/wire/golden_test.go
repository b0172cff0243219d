package wire

import (
	"bytes"
	"net/netip"
	"reflect"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/docs/golden"
)

// samples says what each entry of control.hex stands for.
var samples = map[string]Message{
	"hello":           {Kind: Hello, Token: HashToken("token")},
	"welcome":         {Kind: Welcome, Ticket: Ticket{1}, Secret: Secret{2}},
	"wrong token":     {Kind: Refusal, Reason: WrongToken},
	"full":            {Kind: Refusal, Reason: Full},
	"address full":    {Kind: Refusal, Reason: AddressFull},
	"heartbeat":       {Kind: Heartbeat},
	"allow":           {Kind: Allow, Keys: []claim.Key{{1}, {2}}},
	"list":            {Kind: List, Topics: []Listed{{[16]byte{1}, [16]byte{2}}}},
	"find":            {Kind: Find, Topic: [16]byte{1}},
	"found":           {Kind: Found, Topic: [16]byte{1}, Listings: []Listing{{claim.Key{2}, [16]byte{3}}}},
	"peer up":         {Kind: PeerUp, Key: claim.Key{1}, Peer: Peer{7, netip.MustParseAddrPort("192.0.2.1:9")}},
	"peer up at IPv6": {Kind: PeerUp, Key: claim.Key{1}, Peer: Peer{7, netip.MustParseAddrPort("[2001:db8::1]:9")}},
	"allow hidden":    {Kind: AllowHidden, Keys: []claim.Key{{1}, {2}}},
	"announce":        {Kind: Announce, Addr: netip.MustParseAddrPort("192.0.2.1:9")},
	"peer down":       {Kind: PeerDown, Key: claim.Key{1}},
}

func TestGoldenControlMessages(t *testing.T) {
	pinned := golden.Bytes(t, "control.hex")
	for name, want := range samples {
		if got := want.Append(nil); !bytes.Equal(got, pinned[name]) {
			t.Errorf("%s:\n got %x\nwant %x", name, got, pinned[name])
		}
		if got, err := read(pinned[name]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestGoldenDatagrams(t *testing.T) {
	pinned, secret := golden.Bytes(t, "datagrams.hex"), &Secret{2}
	ping, pong := Ping{Ticket{1}, 9, Cookie{3}}, Pong{true, 9, Cookie{3}}
	for name, got := range map[string][]byte{
		"forward": AppendForward(nil, Ticket{1}, 7, []byte("hit")),
		"deliver": ToDeliver(bytes.Clone(pinned["forward"])),
		"seek":    AppendSeek(nil, claim.Key{1}),
		"here":    AnswerSeek(bytes.Clone(pinned["seek"]), claim.Key{1}),
		"ping":    ping.Append(nil, secret),
		"pong":    pong.Append(nil, secret),
	} {
		if !bytes.Equal(got, pinned[name]) {
			t.Errorf("%s:\n got %x\nwant %x", name, got, pinned[name])
		}
	}
	from, to, _ := ParseForward(pinned["forward"])
	gotPing, _ := ParsePing(pinned["ping"])
	gotPong, _ := ParsePong(pinned["pong"])
	sealed := ParseDeliver(pinned["deliver"])
	if from != (Ticket{1}) || to != 7 || gotPing != ping || gotPong != pong || string(sealed) != "hit" {
		t.Errorf("read %v to %d, %v, %v and %q", from, to, gotPing, gotPong, sealed)
	}
}
