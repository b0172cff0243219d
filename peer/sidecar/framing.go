package sidecar

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"

	"github.com/hitclaim/hitclaim/peer/sidecar/internal/codec"
)

// A framing cuts a connection into messages. One goroutine may read while another writes.
type framing interface {
	// read puts the next message in an empty buffer. After errTooLong it has skipped one, and can go on.
	read(into *bytes.Buffer) (codec.Encoding, error)
	write(e codec.Encoding, message []byte) error
	// finish tells the other end that nothing more will come.
	finish()
}

// detect chooses by the first byte. A length starts with 0, since a hello is far smaller than 16 MiB.
func (s *Server) detect(socket *net.TCPConn) (framing, error) {
	in := bufio.NewReader(socket)
	switch first, err := in.Peek(1); {
	case err != nil:
		return nil, err
	case first[0] == 0:
		return &prefixed{stream{socket: socket, in: in}}, nil
	case first[0] == 'G':
		return s.upgrade(socket, in)
	}
	return &lines{stream{socket: socket, in: in}}, nil
}

type stream struct {
	socket *net.TCPConn
	in     *bufio.Reader
	out    []byte
}

func (s *stream) flush() error {
	_, err := s.socket.Write(s.out)
	return err
}

// finish reads on, because closing with input unread resets the connection, and that can discard the last reply.
func (s *stream) finish() {
	_ = s.socket.CloseWrite()
	_, _ = io.Copy(io.Discard, s.socket)
}

// lines is JSON with a line feed after each message.
type lines struct{ stream }

func (l *lines) read(into *bytes.Buffer) (codec.Encoding, error) {
	for size := 0; ; {
		piece, err := l.in.ReadSlice('\n')
		piece = bytes.TrimSuffix(piece, []byte{'\n'})
		if size = min(size+len(piece), MaxMessage+1); size <= MaxMessage {
			into.Write(piece)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return codec.JSON, err
		case size > MaxMessage:
			return codec.JSON, errTooLong
		case len(bytes.TrimSpace(into.Bytes())) > 0:
			return codec.JSON, nil
		default:
			into.Reset()
			size = 0
		}
	}
}

func (l *lines) write(_ codec.Encoding, message []byte) error {
	l.out = append(append(l.out[:0], message...), '\n')
	return l.flush()
}

// prefixed is msgpack with four bytes of big-endian length before each message.
type prefixed struct{ stream }

func (p *prefixed) read(into *bytes.Buffer) (codec.Encoding, error) {
	var prefix [4]byte
	if _, err := io.ReadFull(p.in, prefix[:]); err != nil {
		return codec.Msgpack, err
	}
	size := int64(binary.BigEndian.Uint32(prefix[:]))
	if size <= MaxMessage {
		_, err := io.CopyN(into, p.in, size)
		return codec.Msgpack, err
	}
	if _, err := io.CopyN(io.Discard, p.in, size); err != nil {
		return codec.Msgpack, err
	}
	return codec.Msgpack, errTooLong
}

func (p *prefixed) write(_ codec.Encoding, message []byte) error {
	p.out = append(binary.BigEndian.AppendUint32(p.out[:0], uint32(len(message))), message...)
	return p.flush()
}
