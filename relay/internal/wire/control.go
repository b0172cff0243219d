package wire

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/netip"

	"github.com/hitclaim/hitclaim/claim"
)

// Limits on the lists in control messages.
const (
	MaxAllowed = 1024
	MaxTopics  = 64
	MaxFound   = 8
)

// Sizes of buffers for Read, in bytes.
const (
	HelloSize    = 1 + sha256.Size
	MaxToRelay   = 1 + MaxAllowed*keySize
	MaxFromRelay = 1 + idSize + MaxFound*(keySize+idSize)
)

const (
	keySize  = len(claim.Key{})
	idSize   = 16 // a topic or a proof
	peerSize = keySize + 2 + addrSize
	addrSize = 16 + 2
)

// ErrMalformed means that the other end does not keep to the protocol.
var ErrMalformed = errors.New("malformed control message")

// Kind is the first byte of a control message.
type Kind byte

// The kinds, each with the fields of Message that it uses.
const (
	Hello       Kind = 1 + iota // to the relay: Token
	Welcome                     // from it: Ticket, Secret
	Refusal                     // from it: Reason
	Heartbeat                   // to it, and echoed
	Allow                       // to it: Keys
	List                        // to it: Topics
	Find                        // to it: Topic
	Found                       // from it: Topic, Listings
	PeerUp                      // from it: Key, Peer
	PeerDown                    // from it: Key
	AllowHidden                 // to it: Keys
	Announce                    // from it: Addr
)

// Later reports whether a kind is one of a later version. Such a message is read without its fields, to be passed over.
func (k Kind) Later() bool { return k > Announce }

// Reason says why a relay refuses a member.
type Reason byte

// The reasons.
const (
	WrongToken Reason = 1 + iota
	Full
	AddressFull
)

// Listed is a topic with the proof that a member shows under it.
type Listed struct{ Topic, Proof [idSize]byte }

// Listing is a member with the proof that it shows under a topic.
type Listing struct {
	Key   claim.Key
	Proof [idSize]byte
}

// Peer is how to reach a member: through the relay by its slot, or straight at its proved address.
type Peer struct {
	Slot uint16
	Addr netip.AddrPort // HiddenAddr if either member hides from the other
}

// HiddenAddr stands for an address that is withheld.
var HiddenAddr = netip.AddrPortFrom(netip.IPv6Unspecified(), 0)

// Message is any control message.
type Message struct {
	Kind     Kind
	Token    [sha256.Size]byte // see HashToken
	Ticket   Ticket
	Secret   Secret
	Reason   Reason
	Keys     []claim.Key
	Topics   []Listed
	Topic    [idSize]byte
	Listings []Listing
	Key      claim.Key
	Peer     Peer
	Addr     netip.AddrPort
}

// HashToken gives tokens one length, so that a hello has a fixed size and is compared in constant time.
func HashToken(token string) [sha256.Size]byte { return sha256.Sum256([]byte(token)) }

// Append appends the message behind its length. Its lists must be within the limits.
func (m *Message) Append(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, 0, 0, byte(m.Kind))
	switch m.Kind {
	case Hello:
		dst = append(dst, m.Token[:]...)
	case Welcome:
		dst = append(append(dst, m.Ticket[:]...), m.Secret[:]...)
	case Refusal:
		dst = append(dst, byte(m.Reason))
	case Allow, AllowHidden:
		for _, key := range m.Keys {
			dst = append(dst, key[:]...)
		}
	case List:
		for _, listed := range m.Topics {
			dst = append(append(dst, listed.Topic[:]...), listed.Proof[:]...)
		}
	case Find:
		dst = append(dst, m.Topic[:]...)
	case Found:
		dst = append(dst, m.Topic[:]...)
		for _, listing := range m.Listings {
			dst = append(append(dst, listing.Key[:]...), listing.Proof[:]...)
		}
	case PeerUp:
		dst = binary.BigEndian.AppendUint16(append(dst, m.Key[:]...), m.Peer.Slot)
		dst = appendAddr(dst, m.Peer.Addr)
	case Announce:
		dst = appendAddr(dst, m.Addr)
	case PeerDown:
		dst = append(dst, m.Key[:]...)
	}
	binary.BigEndian.PutUint16(dst[start:], uint16(len(dst)-start-2))
	return dst
}

// Read replaces the message with the next one, reusing its lists, and returns its size. A message that is longer than
// the buffer is malformed.
func (m *Message) Read(r io.Reader, buffer []byte) (int, error) {
	if _, err := io.ReadFull(r, buffer[:2]); err != nil {
		return 0, err
	}
	size := int(binary.BigEndian.Uint16(buffer))
	if size == 0 || size > len(buffer) {
		return 0, fmt.Errorf("%w: %d bytes", ErrMalformed, size)
	}
	if _, err := io.ReadFull(r, buffer[:size]); err != nil {
		return 0, err
	}
	*m = Message{Kind: Kind(buffer[0]), Keys: m.Keys[:0], Topics: m.Topics[:0], Listings: m.Listings[:0]}
	if !m.decode(buffer[1:size]) {
		return 0, fmt.Errorf("%w: kind %d in %d bytes", ErrMalformed, m.Kind, size)
	}
	return size, nil
}

func (m *Message) decode(body []byte) bool {
	size := len(body)
	isList := func(size, item, most int) bool { return size >= 0 && size%item == 0 && size <= item*most }
	switch {
	case m.Kind == Hello && size == len(m.Token):
		copy(m.Token[:], body)
	case m.Kind == Welcome && size == len(m.Ticket)+len(m.Secret):
		m.Ticket, m.Secret = Ticket(body), Secret(body[len(m.Ticket):])
	case m.Kind == Refusal && size == 1:
		m.Reason = Reason(body[0])
	case m.Kind == Heartbeat && size == 0:
	case (m.Kind == Allow || m.Kind == AllowHidden) && isList(size, keySize, MaxAllowed):
		for ; len(body) > 0; body = body[keySize:] {
			m.Keys = append(m.Keys, claim.Key(body))
		}
	case m.Kind == List && isList(size, 2*idSize, MaxTopics):
		for ; len(body) > 0; body = body[2*idSize:] {
			m.Topics = append(m.Topics, Listed{[idSize]byte(body), [idSize]byte(body[idSize:])})
		}
	case m.Kind == Find && size == idSize:
		m.Topic = [idSize]byte(body)
	case m.Kind == Found && isList(size-idSize, keySize+idSize, MaxFound):
		m.Topic = [idSize]byte(body)
		for body = body[idSize:]; len(body) > 0; body = body[keySize+idSize:] {
			m.Listings = append(m.Listings, Listing{claim.Key(body), [idSize]byte(body[keySize:])})
		}
	case m.Kind == PeerUp && size == peerSize:
		m.Key, body = claim.Key(body), body[keySize:]
		m.Peer = Peer{binary.BigEndian.Uint16(body), decodeAddr(body[2:])}
	case m.Kind == Announce && size == addrSize:
		m.Addr = decodeAddr(body)
	case m.Kind == PeerDown && size == keySize:
		m.Key = claim.Key(body)
	default:
		return m.Kind.Later()
	}
	return true
}

func appendAddr(dst []byte, addr netip.AddrPort) []byte {
	ip := addr.Addr().As16()
	return binary.BigEndian.AppendUint16(append(dst, ip[:]...), addr.Port())
}

func decodeAddr(body []byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom16([16]byte(body)).Unmap(), binary.BigEndian.Uint16(body[16:]))
}
