package mesh

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/sec"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/libp2p/go-libp2p/p2p/protocol/identify"
)

// What Group.Err wraps.
var (
	ErrUnreachable = errors.New("that daemon is unreachable")
	ErrWrongKey    = errors.New("a daemon with a different key answers")
	ErrNotInRoom   = errors.New("that daemon is not in this room")
	ErrBusy        = errors.New("that daemon has too many others joining this room")
	ErrVersion     = errors.New("that daemon speaks another protocol")
)

// explainDial turns libp2p's account of a failed dial into one line for a user.
func explainDial(err error, addrs []string) error {
	if dial, ok := errors.AsType[*swarm.DialError](err); ok {
		for _, attempt := range dial.DialErrors {
			if _, ok := errors.AsType[sec.ErrPeerIDMismatch](attempt.Cause); ok {
				return fmt.Errorf("%w at %v", ErrWrongKey, attempt.Address)
			}
		}
	}
	if errors.Is(err, swarm.ErrNoAddresses) || errors.Is(err, swarm.ErrNoGoodAddresses) {
		return fmt.Errorf("%w: it has no address that can be dialled among %q", ErrUnreachable, addrs)
	}
	return fmt.Errorf("%w: no answer at %s; check that it is running and that UDP reaches it",
		ErrUnreachable, strings.Join(addrs, ", "))
}

// explainVersion says what the other end speaks, when it has refused our protocol.
func (m *Mesh) explainVersion(ctx context.Context, conn network.Conn) error {
	if h, ok := m.host.(interface{ IDService() identify.IDService }); ok {
		select {
		case <-h.IDService().IdentifyWait(conn):
		case <-ctx.Done():
		}
	}
	protocols, _ := m.host.Peerstore().GetProtocols(conn.RemotePeer()) // on an error, it has named none
	for _, id := range protocols {
		suffix, ours := strings.CutPrefix(string(id), protocolFamily)
		if theirs, err := strconv.Atoi(suffix); ours && err == nil && theirs > version {
			return fmt.Errorf("%w: version %d, which is newer than our %d; upgrade hitclaim here",
				ErrVersion, theirs, version)
		}
	}
	return fmt.Errorf("%w: it does not offer %s", ErrVersion, protocolID)
}
