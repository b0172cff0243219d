package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	circuitclient "github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	manet "github.com/multiformats/go-multiaddr/net"
	"github.com/multiformats/go-multistream"

	"github.com/hitclaim/hitclaim/peer/internal/socket"
	"github.com/hitclaim/hitclaim/relay"
)

// relayLink is this daemon's standing with one relay: a connection, a reservation for circuits and, unless it is a stock
// libp2p relay, a client that forwards packets and finds members.
type relayLink struct {
	relayAddr
	client *relay.Client
	stop   context.CancelFunc
	own    bool // from the Config; another was named by a room, and lasts while a room uses it

	// These need the mesh's lock.
	rooms int         // that use it
	known []relayAddr // members may know it by different addresses

	udp    atomic.Pointer[socket.Path]
	status atomic.Pointer[error] // nil while circuits can be made through it
}

// startRelay takes one or more addresses of the same relay.
func (m *Mesh) startRelay(addrs []relayAddr, token string, own bool) *relayLink {
	ctx, stop := context.WithCancel(m.ctx)
	r := &relayLink{relayAddr: addrs[0], stop: stop, own: own, known: addrs}
	r.setTrouble(errors.New("it has not answered yet"))
	r.client = relay.NewClient(token, func(datagram []byte) { r.send(datagram) })
	m.workers.Go(func() { m.keepRelay(ctx, r) })
	return r
}

// trouble says why circuits cannot be made through the relay just now.
func (r *relayLink) trouble() error {
	if err := r.status.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *relayLink) setTrouble(why error) {
	r.status.Store(new(fmt.Errorf("the relay at %s cannot be used: %w", describe(r.addr), why)))
}

// way names the relay in a Try.
func (r *relayLink) way() string { return "through the relay at " + describe(r.addr) }

// failed returns the failure of an attempt to reach a daemon through the relay.
func (r *relayLink) failed(answer error) error { return failedAt(ErrUnreachable, r.way(), answer) }

func (r *relayLink) send(datagram []byte) bool {
	to := r.udp.Load()
	return to != nil && to.Send(datagram)
}

// keepRelay comes back to a relay for as long as it is wanted, and says once what is wrong each time that changes.
func (m *Mesh) keepRelay(ctx context.Context, r *relayLink) {
	said, worked := "", time.Now()
	for {
		began := time.Now()
		err := m.useRelay(ctx, r, func() {
			r.status.Store(nil)
			said = ""
			m.log.Info("using a relay", "relay", r.addr)
		})
		if r.trouble() == nil {
			worked = time.Now()
		}
		_ = m.swarm().ClosePeer(r.id)
		if ctx.Err() != nil {
			return
		}
		r.setTrouble(err)
		if err.Error() != said {
			said = err.Error()
			m.log.Warn("cannot use a relay", "relay", r.addr, "why", err)
		}
		wait := relayRetry
		if errors.Is(err, relay.ErrRefused) || errors.Is(err, errRelayLimits) || time.Since(worked) > relayPatience {
			wait = relayRetryRefused
		}
		if !sleep(ctx, wait-time.Since(began)) {
			return
		}
	}
}

var errRelayLimits = errors.New("its limits are too low for a match")

// useRelay lasts as long as one connection does. It calls ready once circuits can be made.
func (m *Mesh) useRelay(ctx context.Context, r *relayLink, ready func()) error {
	conn, err := m.connectRelay(ctx, r)
	if err != nil {
		return err
	}
	stream, err := openControl(ctx, conn)
	if refusesProtocol(err) {
		err = m.keepReservation(ctx, r, conn, ready) // a stock relay, unless it is a newer one of ours
		return cmp.Or(m.outdated(ctx, conn, relay.Protocol), err)
	} else if err != nil {
		return errStopped
	}
	if to, ok := m.udpPath(conn); ok {
		r.udp.Store(&to)
		defer r.udp.Store(nil) // another relay may come up at that address
	}

	ctx, cancel := context.WithCancelCause(ctx)
	accepted, reserved := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(reserved)
		select {
		case <-accepted:
			cancel(m.keepReservation(ctx, r, conn, ready))
		case <-ctx.Done():
		}
	}()
	cancel(r.client.Run(ctx, stream, func() { close(accepted) }))
	<-reserved
	return context.Cause(ctx)
}

func openControl(ctx context.Context, conn network.Conn) (network.Stream, error) {
	stream, err := conn.NewStream(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = stream.Reset() })()
	err = errors.Join(stream.SetProtocol(relay.Protocol), stream.SetDeadline(time.Now().Add(exchangeTimeout)))
	if err == nil {
		err = multistream.SelectProtoOrFail[protocol.ID](relay.Protocol, stream)
	}
	if err != nil {
		_ = stream.Reset()
		return nil, err
	}
	return stream, stream.SetDeadline(time.Time{})
}

// udpPath returns the way to a relay's UDP socket, which has the port of its TCP one. A connection may be over TCP only
// because UDP was down for a moment.
func (m *Mesh) udpPath(conn network.Conn) (socket.Path, bool) {
	if to, ok := m.socketPath(conn); ok {
		return to, true
	}
	addr, err := manet.ToNetAddr(conn.RemoteMultiaddr())
	if err != nil {
		return socket.Path{}, false
	}
	remote, err := netip.ParseAddrPort(addr.String())
	if err != nil {
		return socket.Path{}, false
	}
	return m.sockets.PathTo(remote)
}

// keepReservation lets others reach us through the relay, until the connection ends.
func (m *Mesh) keepReservation(ctx context.Context, r *relayLink, conn network.Conn, ready func()) error {
	var renewAt, expires time.Time
	ticker := time.NewTicker(keepaliveAfter)
	defer ticker.Stop()
	for !conn.IsClosed() {
		if time.Now().After(renewAt) {
			switch next, err := m.reserveSlot(ctx, r.id); {
			case err == nil:
				if expires.IsZero() {
					ready()
				}
				// The expiry is by the relay's wall clock, which may be out.
				expires, renewAt = next, time.Now().Add(min(time.Until(next)/2, renewEvery))
			case time.Now().After(expires): // until then the old one holds, and this is tried again
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
	return errors.New("the connection was lost")
}

func (m *Mesh) reserveSlot(ctx context.Context, id peer.ID) (expires time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, circuitTimeout)
	defer cancel()
	slot, err := circuitclient.Reserve(ctx, m.host, peer.AddrInfo{ID: id})
	if err != nil && strings.Contains(err.Error(), "expiration date in the past") { // a stock relay's last an hour
		return expires, errClock
	}
	if err != nil {
		return expires, fmt.Errorf("it gives no reservation, so it is full or is not a circuit relay: %.160q", err.Error())
	}
	if (slot.LimitData > 0 && slot.LimitData < leastCircuitBytes) ||
		(slot.LimitDuration > 0 && slot.LimitDuration < leastCircuitTime) {
		return expires, fmt.Errorf("%w: it ends a circuit after %v or %d KiB, and at least %v and %d MiB are needed; "+
			"raise them, or run `hitclaim relay`", errRelayLimits, slot.LimitDuration, slot.LimitData>>10,
			leastCircuitTime, leastCircuitBytes>>20)
	}
	return slot.Expiration, nil
}
