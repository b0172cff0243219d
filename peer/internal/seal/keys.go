package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// OfferSize is the length of an encoded Offer, in bytes.
const OfferSize = 2 + secretSize

const (
	secretSize = 32
	keySize    = 32
	keyLabel   = "hitclaim seal 1"
)

// Offer is what one side brings to a session. It must travel encrypted and authenticated, and be used only once.
type Offer struct {
	Index  Index // what packets to this side must carry
	Secret [secretSize]byte
}

// NewOffer returns an Offer with a fresh secret.
func NewOffer(index Index) Offer {
	o := Offer{Index: index}
	_, _ = rand.Read(o.Secret[:]) // documented never to fail
	return o
}

// Append appends the encoded Offer to dst.
func (o Offer) Append(dst []byte) []byte {
	return append(binary.BigEndian.AppendUint16(dst, uint16(o.Index)), o.Secret[:]...)
}

// DecodeOffer is the inverse of Append.
func DecodeOffer(b [OfferSize]byte) Offer {
	return Offer{Index: Index(binary.BigEndian.Uint16(b[:])), Secret: [secretSize]byte(b[2:])}
}

// Agree derives one side's two directions. Each key depends on both secrets, so it is fresh if either secret is.
func Agree(ours, theirs Offer) (*Sender, *Receiver, error) {
	// An echoed secret would give both directions one key, and so repeat nonces.
	if ours.Secret == theirs.Secret {
		return nil, nil, fmt.Errorf("the other side echoed our secret: %w", errForged)
	}
	out, err := direction(ours, theirs)
	if err != nil {
		return nil, nil, err
	}
	in, err := direction(theirs, ours)
	if err != nil {
		return nil, nil, err
	}
	return &Sender{aead: out, index: theirs.Index}, &Receiver{aead: in}, nil
}

func direction(from, to Offer) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, slices.Concat(from.Secret[:], to.Secret[:]), nil, keyLabel, keySize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithTagSize(block, tagSize)
}
