package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"net/netip"
	"reflect"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
)

var samples = []Message{
	{Kind: Hello, Token: HashToken("token")},
	{Kind: Welcome, Ticket: Ticket{1}, Secret: Secret{2}},
	{Kind: Refusal, Reason: Full},
	{Kind: Heartbeat},
	{Kind: Allow, Keys: []claim.Key{{1}, {2}}},
	{Kind: List, Topics: []Listed{{[16]byte{1}, [16]byte{2}}}},
	{Kind: Find, Topic: [16]byte{1}},
	{Kind: Found, Topic: [16]byte{1}, Listings: []Listing{{claim.Key{2}, [16]byte{3}}}},
	{Kind: PeerUp, Key: claim.Key{1}, Peer: Peer{7, netip.MustParseAddrPort("192.0.2.1:9")}},
	{Kind: PeerUp, Key: claim.Key{1}, Peer: Peer{7, netip.MustParseAddrPort("[2001:db8::1]:9")}},
	{Kind: PeerDown, Key: claim.Key{1}},
}

func read(encoded []byte) (m Message, err error) {
	_, err = m.Read(bytes.NewReader(encoded), make([]byte, MaxToRelay))
	return m, err
}

func TestRoundTrip(t *testing.T) {
	for _, want := range samples {
		if got, err := read(want.Append(nil)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("kind %d: got %+v, %v", want.Kind, got, err)
		}
	}
}

func TestListsAreBounded(t *testing.T) {
	for extra := range 2 {
		for _, m := range []Message{
			{Kind: Allow, Keys: make([]claim.Key, MaxAllowed+extra)},
			{Kind: List, Topics: make([]Listed, MaxTopics+extra)},
			{Kind: Found, Listings: make([]Listing, MaxFound+extra)},
		} {
			if _, err := read(m.Append(nil)); errors.Is(err, ErrMalformed) != (extra > 0) {
				t.Errorf("kind %d, %d over the limit: %v", m.Kind, extra, err)
			}
		}
	}
}

func TestTagIsHMAC(t *testing.T) {
	secret := Secret(HashToken("secret"))
	for size := range maxSigned + 1 {
		message, mac := bytes.Repeat([]byte{byte(size)}, size), hmac.New(sha256.New, secret[:])
		mac.Write(message)
		if tag := secret.Tag(message); !bytes.HasPrefix(mac.Sum(nil), tag[:]) {
			t.Errorf("differs at %d bytes", size)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, m := range samples {
		f.Add(m.Append(nil))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if m, err := read(encoded); err == nil && !bytes.HasPrefix(encoded, m.Append(nil)) {
			t.Errorf("%+v encodes differently", m)
		}
	})
}
