package mesh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/multiformats/go-multistream"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/seal"
)

// A handshake is one round trip on a stream of its own:
//
//	hello   room ID (8 bytes), offer (36)
//	reply   status (1), and if that is accepted, offer (36)
//
// libp2p has already encrypted the stream and proved both keys.
const (
	version        = 1
	protocolFamily = "/hitclaim/session/"
	protocolID     = protocolFamily + "1"

	roomSize = len(claim.RoomID{})
)

// The statuses.
const (
	accepted byte = iota
	notInRoom
	busy
)

// greet opens a session from our side. It closes a connection that fails it, so that the next attempt dials afresh.
func (m *Mesh) greet(ctx context.Context, l *link, conn network.Conn) error {
	s := m.reserve(l)
	ours := seal.NewOffer(s.index)
	theirs, err := m.exchange(ctx, conn, ours.Append(slices.Clone(l.group.room[:])))
	if err == nil {
		err = m.adopt(ctx, s, conn, ours, theirs)
	}
	if err != nil {
		m.release(s)
	}
	if errors.Is(err, ErrUnreachable) && ctx.Err() == nil {
		_ = conn.Close()
	}
	return err
}

// exchange returns the other side's offer, or why there is none in words for a user.
func (m *Mesh) exchange(ctx context.Context, conn network.Conn, hello []byte) (seal.Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	status, theirs, err := roundTrip(ctx, conn, hello)
	refused := &network.StreamError{ErrorCode: network.StreamProtocolNegotiationFailed, Remote: true}
	switch {
	case errors.Is(err, multistream.ErrNotSupported[protocol.ID]{}), errors.Is(err, refused):
		err = m.explainVersion(ctx, conn)
	case err != nil:
		m.log.Debug("no reply to a hello", "addr", conn.RemoteMultiaddr(), "err", err)
		err = fmt.Errorf("%w: it stopped answering at %v", ErrUnreachable, conn.RemoteMultiaddr())
	case status == notInRoom:
		err = ErrNotInRoom
	case status == busy:
		err = ErrBusy
	case status != accepted:
		err = fmt.Errorf("%w: it replied with status %d", ErrVersion, status)
	}
	return theirs, err
}

// roundTrip sends the hello together with the protocol's name. Host.NewStream would first wait for libp2p's identify
// exchange, which costs a round trip on a good link and seconds on a lossy one.
func roundTrip(ctx context.Context, conn network.Conn, hello []byte) (status byte, theirs seal.Offer, err error) {
	stream, err := conn.NewStream(ctx)
	if err != nil {
		return 0, theirs, err
	}
	context.AfterFunc(ctx, func() { _ = stream.Reset() }) // on success too: nothing more is to be sent or read
	if err := stream.SetProtocol(protocolID); err != nil {
		return 0, theirs, err
	}
	named := multistream.NewMSSelect[protocol.ID](stream, protocolID)
	if _, err := named.Write(hello); err != nil {
		return 0, theirs, err
	}
	var reply [1 + seal.OfferSize]byte
	if _, err := io.ReadFull(named, reply[:1]); err != nil || reply[0] != accepted {
		return reply[0], theirs, err
	}
	_, err = io.ReadFull(named, reply[1:])
	return accepted, seal.DecodeOffer([seal.OfferSize]byte(reply[1:])), err
}

// adopt starts sending on a session that the other side has accepted.
func (m *Mesh) adopt(ctx context.Context, s *session, conn network.Conn, ours, theirs seal.Offer) error {
	path, err := m.directPath(conn)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	l, now := s.link, time.Now()
	l.group.mu.Lock()
	defer l.group.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err // the link may have been dropped
	}
	if err := l.addSession(now, s, ours, theirs); err != nil {
		return fmt.Errorf("%w: %w", ErrVersion, err)
	}
	s.confirmed, l.direct, l.heard, l.err = true, path, now, nil
	l.send(now, nil) // the other side waits for a first packet before it uses the session
	return nil
}

// answer handles a stream that the other side opened.
func (m *Mesh) answer(stream network.Stream) {
	if err := m.reply(stream); err != nil {
		m.log.Debug("bad hello", "addr", stream.Conn().RemoteMultiaddr(), "err", err)
		_ = stream.Reset()
	}
}

func (m *Mesh) reply(stream network.Stream) error {
	key, ok := remoteKey(stream.Conn())
	if !ok {
		return errors.New("the key is not Ed25519")
	}
	if err := stream.SetDeadline(time.Now().Add(exchangeTimeout)); err != nil {
		return err
	}
	var hello [roomSize + seal.OfferSize]byte
	if _, err := io.ReadFull(stream, hello[:]); err != nil {
		return err
	}
	reply := []byte{notInRoom}
	if g := m.group(claim.RoomID(hello[:roomSize])); g != nil {
		var err error
		if reply, err = g.admit(key, seal.DecodeOffer([seal.OfferSize]byte(hello[roomSize:]))); err != nil {
			return err
		}
	}
	if _, err := stream.Write(reply); err != nil {
		return err
	}
	return stream.Close()
}

// admit returns the reply to a hello, having added the session if it accepts.
func (g *Group) admit(key claim.Key, theirs seal.Offer) ([]byte, error) {
	now := time.Now()
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.closed:
		return []byte{notInRoom}, nil
	case g.links[key] == nil && g.strangers() >= MaxStrangers && !g.evictStranger(now):
		return []byte{busy}, nil
	}
	l := g.link(key)
	l.carried = now
	s := g.mesh.reserve(l)
	ours := seal.NewOffer(s.index)
	if err := l.addSession(now, s, ours, theirs); err != nil {
		g.mesh.release(s)
		return nil, err
	}
	return ours.Append([]byte{accepted}), nil
}
