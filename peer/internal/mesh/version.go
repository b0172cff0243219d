package mesh

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/protocol/identify"
)

var errNotOffered = fmt.Errorf("%w: it does not offer %s; if it is a newer hitclaim, upgrade here",
	ErrVersion, protocolID)

// newer reports whether theirs is a later version of our protocol. An ID ends in its version.
func newer(theirs, ours protocol.ID) bool {
	split := func(id protocol.ID) (string, int) {
		at := strings.LastIndex(string(id), "/") + 1
		version, _ := strconv.Atoi(string(id[at:])) // 0 if it has none
		return string(id[:at]), version
	}
	theirFamily, theirVersion := split(theirs)
	ourFamily, ourVersion := split(ours)
	return theirFamily == ourFamily && theirVersion > ourVersion && ourVersion > 0
}

// outdated returns an error if the other end, which has refused our protocol, offers another version of it.
func (m *Mesh) outdated(ctx context.Context, conn network.Conn, ours protocol.ID) error {
	if h, ok := m.host.(interface{ IDService() identify.IDService }); ok {
		select {
		case <-h.IDService().IdentifyWait(conn):
		case <-ctx.Done():
		}
	}
	protocols, _ := m.host.Peerstore().GetProtocols(conn.RemotePeer()) // on an error, it has named none
	for _, theirs := range protocols {
		if newer(theirs, ours) {
			return fmt.Errorf("it offers %.40q, which is newer than our %s; upgrade hitclaim here", theirs, ours)
		}
		if newer(ours, theirs) {
			return fmt.Errorf("it offers %.40q, which is older than our %s; whoever runs it must upgrade hitclaim",
				theirs, ours)
		}
	}
	return nil
}

// explainVersion says what a daemon speaks, when it has refused our protocol.
func (m *Mesh) explainVersion(ctx context.Context, conn network.Conn) error {
	if err := m.outdated(ctx, conn, protocolID); err != nil {
		return fmt.Errorf("%w: %w", ErrVersion, err)
	}
	return errNotOffered
}

// matchSession returns the test of the protocol that a caller asks for. Another version is refused. Each of the two
// mismatches is logged only once, since anyone can ask.
func (m *Mesh) matchSession() func(protocol.ID) bool {
	var later, earlier sync.Once
	warn := func(once *sync.Once, message string, asked protocol.ID) {
		once.Do(func() { m.log.Warn(message, "theirs", asked, "ours", protocolID) })
	}
	return func(asked protocol.ID) bool {
		if newer(asked, protocolID) {
			warn(&later, "a daemon asked for a newer protocol; if it cannot join, upgrade hitclaim here", asked)
		}
		if newer(protocolID, asked) {
			warn(&earlier, "a daemon asked for an older protocol; whoever runs it must upgrade hitclaim to join", asked)
		}
		return asked == protocolID
	}
}
