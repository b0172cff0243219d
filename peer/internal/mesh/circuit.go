package mesh

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/core/transport"
	circuitclient "github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multistream"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/seal"
)

// circuitProtocol is a stream of sealed packets, each after its length in two bytes.
const circuitProtocol = "/hitclaim/circuit/1"

func init() {
	// The circuit client ignores its context while it waits for a relay's answer, and meanwhile holds up every other dial
	// to that daemon. This variable is the only way to make it give up on a dead relay in less than a minute.
	circuitclient.DialTimeout = connectTimeout
}

// circuit is a stream through a relay's circuit, in use as a path.
type circuit struct {
	relay  peer.ID
	ours   bool // we opened it, and so decide when it is no longer needed
	queue  chan []byte
	cancel context.CancelFunc
	sent   time.Time // needs the group's lock
}

// standby is a link's effort to have circuits ready.
type standby struct {
	dialling bool
	retryAt  time.Time
	turn     int
	neededAt time.Time // when no better route last worked
}

// send queues a copy of a packet, unless the stream is too far behind for it to be worth sending.
func (c *circuit) send(packet []byte) bool {
	framed := binary.BigEndian.AppendUint16(make([]byte, 0, 2+len(packet)), uint16(len(packet)))
	select {
	case c.queue <- append(framed, packet...):
		return true
	default:
		return false
	}
}

// dialCircuit connects through one relay. It goes to the transport itself, because the swarm would hand back whatever
// connection it had to that daemon, even one through a relay that has died.
func (m *Mesh) dialCircuit(ctx context.Context, r *relayLink, key claim.Key) (transport.CapableConn, error) {
	if err := r.trouble(); err != nil {
		return nil, r.failed(errors.Unwrap(err))
	}
	ctx, cancel := context.WithTimeout(ctx, circuitTimeout)
	defer cancel()
	id, err := peerID(key)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	addr := multiaddr.StringCast("/p2p/" + r.id.String() + "/p2p-circuit")
	conn, err := m.swarm().TransportForDialing(addr).Dial(ctx, addr, id)
	if err != nil {
		return nil, r.failed(explainCircuit(err))
	}
	return conn, nil
}

// explainCircuit says why a relay opened no circuit. libp2p gives the relay's status only as text.
func explainCircuit(err error) error {
	if text := err.Error(); strings.Contains(text, "NO_RESERVATION") || strings.Contains(text, "PERMISSION_DENIED") {
		return errors.New("the relay works, but that daemon is not connected to it")
	}
	return fmt.Errorf("the relay cannot reach that daemon: %w", explainAnswer(err))
}

// openCircuit makes a connection through a relay into a path of the link. It takes charge of the connection.
func (m *Mesh) openCircuit(ctx context.Context, l *link, r *relayLink, conn transport.CapableConn) {
	stream, err := conn.OpenStream(ctx)
	if err != nil {
		_ = conn.Close()
		return
	}
	framed := multistream.NewMSSelect[protocol.ID](stream, circuitProtocol)
	m.workers.Go(func() {
		defer func() { _ = conn.Close() }()
		m.carry(stream, framed, &circuit{relay: r.id, ours: true}, l)
	})
}

// answerCircuit handles a circuit that the other side opened. Its first authentic packet shows which link it is for.
func (m *Mesh) answerCircuit(stream network.Stream) {
	m.carry(stream, stream, &circuit{relay: relayOf(stream.Conn().RemoteMultiaddr())}, nil)
}

// carry runs a circuit until it fails, falls silent or is closed.
func (m *Mesh) carry(stream network.MuxedStream, framed io.ReadWriter, c *circuit, owner *link) {
	ctx, cancel := context.WithCancel(m.ctx)
	c.queue, c.cancel = make(chan []byte, circuitQueue), cancel
	context.AfterFunc(ctx, func() { _ = stream.Reset() })
	written := make(chan struct{})
	go func() {
		defer close(written)
		defer cancel()
		c.write(ctx, framed)
	}()
	if owner != nil {
		owner.group.mu.Lock()
		owner.attach(c)
		owner.group.mu.Unlock()
	}

	in, buffer := bufio.NewReader(framed), make([]byte, seal.MaxPacket)
	for stream.SetReadDeadline(time.Now().Add(circuitSilence)) == nil {
		packet, err := readFrame(in, buffer)
		if err != nil {
			break
		}
		m.receive(packet, rankCircuit, func(l *link, _ bool) {
			if owner == nil {
				owner = l
				l.attach(c)
			}
		})
	}
	cancel()
	<-written
	if owner != nil {
		owner.group.mu.Lock()
		defer owner.group.mu.Unlock()
		if i := slices.Index(owner.circuits[:], c); i >= 0 {
			owner.circuits[i] = nil
		}
	}
}

func readFrame(in io.Reader, buffer []byte) ([]byte, error) {
	if _, err := io.ReadFull(in, buffer[:2]); err != nil {
		return nil, err
	}
	size := int(binary.BigEndian.Uint16(buffer))
	if size > len(buffer) {
		return nil, seal.ErrMalformed
	}
	_, err := io.ReadFull(in, buffer[:size])
	return buffer[:size], err
}

func (c *circuit) write(ctx context.Context, out io.Writer) {
	for {
		select {
		case <-ctx.Done():
			return
		case framed := <-c.queue:
			if _, err := out.Write(framed); err != nil {
				return
			}
		}
	}
}

// The methods below need the group's lock.

// attach gives a circuit a number. It replaces an earlier one from the same side through the same relay.
func (l *link) attach(c *circuit) {
	i := slices.IndexFunc(l.circuits[:], func(old *circuit) bool {
		return old != nil && old.relay == c.relay && old.ours == c.ours
	})
	if i >= 0 {
		l.circuits[i].cancel()
	} else {
		i = slices.Index(l.circuits[:], nil)
	}
	if i < 0 || l.group.links[l.key] != l {
		c.cancel()
		return
	}
	now := time.Now()
	l.circuits[i], l.standby.neededAt = c, now
	if l.current() != nil {
		l.sendOn(now, firstCircuit+path(i), nil)
	}
}

// tendCircuits keeps circuits through two relays while nothing better works, so that one relay's death costs no dial,
// and closes them some time after something does.
func (l *link) tendCircuits(now time.Time) {
	needed := l.working(now).rank() >= rankCircuit && l.group.allows(rankCircuit)
	if needed || (l.echo.rank() == rankCircuit && now.Sub(l.echoAt) <= pathQuiet) { // by either direction
		l.standby.neededAt = now
	}
	var through []peer.ID
	for i, c := range l.circuits {
		switch {
		case c == nil:
			continue
		case c.ours && now.Sub(l.standby.neededAt) > circuitLinger:
			c.cancel()
		case now.Sub(c.sent) >= circuitKeepalive:
			l.sendOn(now, firstCircuit+path(i), nil)
		}
		if !slices.Contains(through, c.relay) {
			through = append(through, c.relay)
		}
	}
	// After quietAfter it is a new handshake that dials.
	s, relays := &l.standby, l.group.relays
	if !needed || !l.wanted || s.dialling || now.Before(s.retryAt) || len(through) >= 2 || now.Sub(l.heard) > quietAfter ||
		l.mayBeBusy(now) {
		return
	}
	for range relays {
		s.turn++
		if r := relays[s.turn%len(relays)]; r.trouble() == nil && !slices.Contains(through, r.id) {
			s.dialling, s.retryAt = true, now.Add(circuitRetry)
			l.group.mesh.workers.Go(func() { l.group.mesh.addCircuit(l, r) })
			return
		}
	}
}

func (m *Mesh) addCircuit(l *link, r *relayLink) {
	if conn, err := m.dialCircuit(m.ctx, r, l.key); err == nil {
		m.openCircuit(m.ctx, l, r, conn)
	}
	l.group.mu.Lock()
	defer l.group.mu.Unlock()
	l.standby.dialling = false
}
