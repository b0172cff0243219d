package wire

import "github.com/hitclaim/hitclaim/claim"

// SeekSize is the size of a seek and of its answer, so that an answer cannot amplify.
const SeekSize = 1 + keySize

// AppendSeek appends a datagram that asks whether the receiver is the relay with a key.
func AppendSeek(dst []byte, relay claim.Key) []byte {
	return append(append(dst, TypeSeek), relay[:]...)
}

// AnswerSeek turns a seek for a relay's key into the answer, in place. It returns nil for any other datagram.
func AnswerSeek(datagram []byte, relay claim.Key) []byte {
	if !names(datagram, TypeSeek, relay) {
		return nil
	}
	datagram[0] = TypeHere
	return datagram
}

// IsHere reports whether a datagram answers a seek for a relay's key.
func IsHere(datagram []byte, relay claim.Key) bool { return names(datagram, TypeHere, relay) }

func names(datagram []byte, kind byte, relay claim.Key) bool {
	return len(datagram) == SeekSize && datagram[0] == kind && claim.Key(datagram[1:]) == relay
}
