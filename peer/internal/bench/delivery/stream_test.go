package delivery

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"testing"

	"github.com/hitclaim/hitclaim/peer/internal/socket"
)

// posing says whether a peer's poses travel in its connection, or beside it on the same socket.
type posing bool

const (
	inside  posing = true
	outside posing = false
)

// The first byte of a message on a stream is its kind, which gives its size. A claim's number follows. A pose is all
// zeros, so that a socket diverts one that travels outside.
const (
	kindPose = iota
	kindClaim
	kindVerdict
)

// maxBacklog is how many messages wait for a stream that is not taking them: more than a run of ten minutes sends.
const maxBacklog = 1 << 16

// streamPair carries the duel's traffic over a reliable stream: claims one way and verdicts the other.
type streamPair struct {
	sizes    sizes
	outgoing [2]chan []byte
	sendPose [2]func(pose []byte) error
}

// newStreamPair leaves sendPose to its caller. A stream that breaks is not reported: its claims never arrive.
func newStreamPair(tb testing.TB, s setting, streams [2]io.ReadWriter) *streamPair {
	p := &streamPair{sizes: s.sizes}
	for end, stream := range streams {
		p.outgoing[end] = make(chan []byte, maxBacklog)
		go p.read(end, stream, s.arrived)
		go func() {
			for {
				select {
				case message := <-p.outgoing[end]:
					_, _ = stream.Write(message)
				case <-tb.Context().Done():
					return
				}
			}
		}()
	}
	return p
}

func (p *streamPair) pose(end int) error { return p.sendPose[end](p.message(kindPose)) }

func (p *streamPair) fire(number uint64) error {
	message := p.message(kindClaim)
	binary.BigEndian.PutUint64(message[1:], number)
	return p.write(shooter, message)
}

func (p *streamPair) message(kind byte) []byte {
	message := make([]byte, [...]int{p.sizes.pose, p.sizes.claim, p.sizes.verdict}[kind])
	message[0] = kind
	return message
}

func (p *streamPair) write(end int, message []byte) error {
	select {
	case p.outgoing[end] <- message:
		return nil
	default:
		return errors.New("the stream's backlog is full")
	}
}

func (p *streamPair) read(end int, stream io.Reader, arrived func(number uint64)) {
	for r := bufio.NewReader(stream); ; {
		kind, err := r.ReadByte()
		if err != nil {
			return
		}
		message := p.message(kind)
		if _, err := io.ReadFull(r, message[1:]); err != nil {
			return
		}
		if kind == kindClaim {
			arrived(binary.BigEndian.Uint64(message[1:]))
			_ = p.write(end, p.message(kindVerdict)) // nothing waits for a verdict
		}
	}
}

// plainUDP sends poses past the connection.
func plainUDP(path socket.Path) func([]byte) error {
	return func(pose []byte) error {
		if !path.Send(pose) {
			return errors.New("the socket's queue is full")
		}
		return nil
	}
}

// discard is the handler of poses that travel outside.
func discard(socket.Path, []byte) {}
