package mesh

import (
	"errors"
	"fmt"
	"strings"

	"github.com/libp2p/go-libp2p/core/sec"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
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
