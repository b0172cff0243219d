package mesh

import (
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/quic-go/quic-go"

	"github.com/hitclaim/hitclaim/peer/internal/socket"
)

// directPath returns the socket and addresses that a connection runs on. Sealed packets start out the same way.
func (m *Mesh) directPath(conn network.Conn) (socket.Path, error) {
	// libp2p reports a wildcard socket's address; QUIC knows which address was dialled.
	var q *quic.Conn
	if conn.As(&q) {
		if path, ok := m.sockets.PathOf(socket.AddrPort(q.LocalAddr()), socket.AddrPort(q.RemoteAddr())); ok {
			return path, nil
		}
	}
	return socket.Path{}, fmt.Errorf("the connection from %v is on none of our sockets", conn.LocalMultiaddr())
}

// receiveDirect takes each datagram that is not QUIC's.
func (m *Mesh) receiveDirect(from socket.Path, packet []byte) {
	s := m.sessionOf(packet)
	if s == nil {
		return
	}
	l, g := s.link, s.link.group
	g.mu.Lock()
	payload, latest, ok := l.open(time.Now(), s, packet)
	if latest {
		l.direct = from
	}
	g.mu.Unlock()
	if ok && len(payload) > 0 {
		g.handle(l.key, payload)
	}
}
