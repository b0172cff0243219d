package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
)

func read(encoded []byte) (m Message, err error) {
	_, err = m.Read(bytes.NewReader(encoded), make([]byte, MaxToRelay))
	return m, err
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
		if m, err := read(encoded); err == nil && !m.Kind.Later() && !bytes.HasPrefix(encoded, m.Append(nil)) {
			t.Errorf("%+v encodes differently", m)
		}
	})
}
