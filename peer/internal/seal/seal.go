// Package seal encrypts and authenticates datagrams, and lets each one through at most once.
//
// A sealed packet is, with numbers big-endian:
//
//	1 byte    0x01, which no QUIC packet starts with
//	2 bytes   the index that the receiver gave the session
//	2 bytes   the low 16 bits of the sender's 64-bit counter
//	n bytes   the payload, under AES-256-GCM
//	12 bytes  the tag
//
// The first 5 bytes are the associated data. The nonce is four zero bytes and the whole counter. Nothing in a packet
// depends on how it travels. The package does no I/O and reads no clock.
package seal

import (
	"crypto/cipher"
	"encoding/binary"
	"errors"
)

// Sizes in bytes.
const (
	MaxPayload = 1151
	Overhead   = headerSize + tagSize
	MaxPacket  = MaxPayload + Overhead

	headerSize = 5
	tagSize    = 12
	nonceSize  = 12
)

// Marker is the first byte of every sealed packet.
const Marker = 0x01

const counterSpan = 1 << 16 // how many counters the header can tell apart

// Why a packet is dropped.
var (
	ErrMalformed = errors.New("not a sealed packet")
	errForged    = errors.New("packet fails authentication")
	ErrReplayed  = errors.New("packet was already opened, or is too old to tell")
)

// Index names a session to its receiver, which chose it.
type Index uint16

// IndexOf checks the shape of a packet and returns the session that it claims to belong to.
func IndexOf(packet []byte) (Index, error) {
	if len(packet) < Overhead || len(packet) > MaxPacket || packet[0] != Marker {
		return 0, ErrMalformed
	}
	return Index(binary.BigEndian.Uint16(packet[1:])), nil
}

// Sender seals one direction of a session. It is not safe for concurrent use.
type Sender struct {
	aead    cipher.AEAD
	index   Index
	counter uint64          // of the next packet
	nonce   [nonceSize]byte // a field, because a local would escape to the heap
}

// Seal appends a packet to dst. The payload is at most MaxPayload bytes and does not overlap dst.
func (s *Sender) Seal(dst, payload []byte) []byte {
	dst = append(dst, Marker)
	dst = binary.BigEndian.AppendUint16(dst, uint16(s.index))
	dst = binary.BigEndian.AppendUint16(dst, uint16(s.counter))
	binary.BigEndian.PutUint64(s.nonce[4:], s.counter)
	s.counter++
	return s.aead.Seal(dst, s.nonce[:], payload, dst[len(dst)-headerSize:])
}

// Receiver opens one direction of a session. It is not safe for concurrent use.
type Receiver struct {
	aead   cipher.AEAD
	window window
	nonce  [nonceSize]byte
}

// Open decrypts a packet in place, and reports whether it was sealed later than every packet opened so far.
// A packet that fails may be overwritten, but leaves the Receiver as it was.
func (r *Receiver) Open(packet []byte) (payload []byte, newest bool, err error) {
	if _, err := IndexOf(packet); err != nil {
		return nil, false, err
	}
	header, body := packet[:headerSize], packet[headerSize:]
	counter := expand(uint64(binary.BigEndian.Uint16(header[3:])), r.window.next)
	binary.BigEndian.PutUint64(r.nonce[4:], counter)
	payload, err = r.aead.Open(body[:0], r.nonce[:], body, header)
	if err != nil {
		return nil, false, errForged
	}
	newest = counter >= r.window.next
	if !r.window.admit(counter) {
		return nil, false, ErrReplayed
	}
	return payload, newest, nil
}

// expand returns the least counter that has the given low bits and is at most half a span behind the expected one.
func expand(low, expected uint64) uint64 {
	least := expected - min(expected, counterSpan/2)
	return least + (low-least)%counterSpan
}
