package mesh

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multiaddr"

	"github.com/hitclaim/hitclaim/relay"
	"github.com/hitclaim/hitclaim/relay/p2p"
)

// connectRelay dials a relay at every address that is known for it. If that is slow, it looks for the relay nearby.
func (m *Mesh) connectRelay(ctx context.Context, r *relayLink) (network.Conn, error) {
	var ways []multiaddr.Multiaddr
	m.mu.RLock()
	for _, addr := range r.known {
		// TCP would slip past an impairment, which acts at the UDP socket.
		ways = append(ways, addr.ways(m.sockets.Line == nil)...)
	}
	m.mu.RUnlock()

	afar, giveUp := context.WithCancel(ctx)
	defer giveUp()
	nearby := make(chan multiaddr.Multiaddr, 1)
	m.workers.Go(func() {
		if !sleep(afar, seekAfter) {
			return
		}
		if addr := r.seek(); addr != nil && !multiaddr.Contains(ways, addr) {
			nearby <- addr
			giveUp()
		}
	})
	conn, err := m.dial(afar, r.id, ways)
	if err != nil && len(nearby) > 0 {
		ways = append(ways, <-nearby)
		conn, err = m.dial(ctx, r.id, ways)
	}
	if err != nil {
		m.log.Debug("dial failed", "relay", r.addr, "err", err)
		return nil, explainRelayDial(explainDial(err, ways))
	}
	return conn, nil
}

// seek returns an address of the relay on this machine's own networks, or nil. Only a relay that is known by a public
// address is sought.
func (r *relayLink) seek() multiaddr.Multiaddr {
	key, ok := p2p.KeyOf(r.id)
	if !ok || !isQUIC(r.addr) || isLocal(r.addr) {
		return nil
	}
	port, _ := strconv.ParseUint(r.addr[1].Value(), 10, 16) // the address has been parsed
	if at, found := relay.Seek(key, uint16(port)); found {
		return quicAddr(at)
	}
	return nil
}

func explainRelayDial(f *Failure) error {
	switch {
	case f.has(ErrWrongKey):
		return errors.New("it has another key than its address says; it may have lost its key file")
	case f.has(errClock):
		return errClock
	}
	var answers []string
	for _, try := range f.Tried {
		answers = append(answers, try.String())
	}
	return fmt.Errorf("it does not answer (%s)", strings.Join(answers, "; "))
}
