package mesh

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/peerstore"
	"github.com/multiformats/go-multiaddr"
)

// dialler is the part of a link that reaches out. It has at most one attempt under way.
type dialler struct {
	addrs   []string           // replaced, never changed
	cancel  context.CancelFunc // ends the attempt; nil if there is none
	backoff time.Duration
	retryAt time.Time
	err     error
}

// stopDialling abandons the attempt, and forgets the failures before it.
func (d *dialler) stopDialling() {
	if d.cancel != nil {
		d.cancel()
	}
	*d = dialler{addrs: d.addrs}
}

func (l *link) dialIfDue(now time.Time) {
	if s := l.current(); s != nil && now.Sub(l.heard) <= quietAfter && now.Sub(s.agreed) <= rekeyAfter {
		l.stopDialling()
		return
	}
	if !l.wanted || l.cancel != nil || now.Before(l.retryAt) {
		return
	}
	l.backoff = min(max(2*l.backoff, minBackoff), maxBackoff)
	l.retryAt = now.Add(l.backoff)
	m, addrs := l.group.mesh, l.addrs
	ctx, cancel := context.WithCancel(m.ctx)
	l.cancel = cancel
	m.workers.Go(func() {
		defer cancel()
		err := m.attempt(ctx, l, addrs)
		l.group.mu.Lock()
		current := ctx.Err() == nil // or else the link has moved on without this attempt
		if current {
			l.cancel, l.err = nil, err
		}
		l.group.mu.Unlock()
		if current && err != nil {
			m.log.Debug("handshake failed", "room", l.group.room, "key", l.key, "err", err)
		}
	})
}

// attempt tries once to give a link a new session.
func (m *Mesh) attempt(ctx context.Context, l *link, addrs []string) error {
	id, err := peerID(l.key)
	if err != nil {
		return explainDial(err, addrs)
	}
	// A connection that libp2p holds may be to an earlier run of that daemon. The newest is the likeliest to be alive.
	if conns := m.swarm().ConnsToPeer(id); len(conns) > 0 {
		if err := m.greet(ctx, l, conns[len(conns)-1]); !errors.Is(err, ErrUnreachable) || ctx.Err() != nil {
			return err
		}
	}
	conn, err := m.dial(ctx, id, parseAddrs(addrs))
	if err != nil {
		m.log.Debug("dial failed", "key", l.key, "err", err)
		return explainDial(err, addrs)
	}
	return m.greet(ctx, l, conn)
}

// dial connects at the given addresses. libp2p would add every address that it was ever told of, and would hold back
// for minutes from those that have failed.
func (m *Mesh) dial(ctx context.Context, id peer.ID, addrs []multiaddr.Multiaddr) (network.Conn, error) {
	book := m.host.Peerstore()
	stale := slices.DeleteFunc(book.Addrs(id), func(a multiaddr.Multiaddr) bool { return multiaddr.Contains(addrs, a) })
	book.SetAddrs(id, stale, 0)
	book.AddAddrs(id, addrs, peerstore.TempAddrTTL)
	m.swarm().Backoff().Clear(id)
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	return m.swarm().DialPeer(ctx, id)
}
