// Package socket is a daemon's UDP socket: a udp.Conn, which QUIC and hitclaim's own packets share, with a queue for
// what leaves it. An optional impair.Line delays and loses everything that either of them sends.
package socket

import (
	"net"
	"net/netip"

	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// Handler takes a datagram that is not QUIC's, which it may overwrite but not keep. It runs on QUIC's read goroutine,
// so QUIC waits for as long as it does.
type Handler func(from Path, packet []byte)

// Path is a way to one remote address. Packets sent on the Path that a packet came by pass the sender's NAT.
type Path struct {
	Socket *Socket
	Remote netip.AddrPort
	Local  netip.Addr // which address of a wildcard socket to send from; zero leaves that to the system
}

// Send queues a copy of a packet, and reports whether there was room. It never blocks.
func (p Path) Send(packet []byte) bool {
	return p.Socket.outbox.post(udp.Path{Remote: p.Remote, Local: p.Local}, packet, nil)
}

// Socket is a net.PacketConn for quic-go. Nothing reaches the Handler unless something is reading it.
type Socket struct {
	*udp.Conn
	local  netip.AddrPort
	outbox *outbox
}

// Listen opens a socket on "udp4" or "udp6". The line may be nil.
func Listen(network string, addr *net.UDPAddr, line *impair.Line, handler Handler) (*Socket, error) {
	s := new(Socket)
	conn, err := udp.Listen(network, addr, func(from udp.Path, packet []byte) ([]byte, udp.Path) {
		handler(Path{Socket: s, Remote: from.Remote, Local: from.Local}, packet)
		return nil, udp.Path{} // answers go through the outbox
	})
	if err != nil {
		return nil, err
	}
	*s = Socket{Conn: conn, local: udp.AddrPort(conn.LocalAddr()), outbox: newOutbox(conn, line)}
	return s, nil
}

// PathOf returns the Path of a connection between two addresses, if that connection runs on this socket.
func (s *Socket) PathOf(local, remote netip.AddrPort) (path Path, ok bool) {
	path = Path{Socket: s, Remote: remote}
	if local == s.local {
		return path, true
	}
	path.Local = local.Addr()
	own := s.local.Addr()
	return path, own.IsUnspecified() && own.Is4() == local.Addr().Is4() && s.local.Port() == local.Port()
}

// WriteMsgUDP is how quic-go writes on Linux and macOS. Under impairment, a batch that the kernel would have cut into
// datagrams (GSO) is cut here, so that each meets its own fate. A full queue loses packets, as a router's would.
func (s *Socket) WriteMsgUDP(batch, control []byte, addr *net.UDPAddr) (n, controlLen int, err error) {
	if s.outbox.line == nil {
		return s.Conn.WriteMsgUDP(batch, control, addr)
	}
	var scratch [128]byte
	size, others := udp.CutSegmentSize(scratch[:0], control)
	if size == 0 {
		size = len(batch)
	}
	for rest := batch; len(rest) > 0; rest = rest[min(size, len(rest)):] {
		s.outbox.post(udp.Path{Remote: udp.AddrPort(addr)}, rest[:min(size, len(rest))], others)
	}
	return len(batch), len(control), nil
}

// WriteTo is how quic-go writes on Windows.
func (s *Socket) WriteTo(packet []byte, addr net.Addr) (int, error) {
	if s.outbox.line == nil {
		return s.Conn.WriteTo(packet, addr)
	}
	s.outbox.post(udp.Path{Remote: udp.AddrPort(addr)}, packet, nil)
	return len(packet), nil
}

// Close sends what is queued, waiting at most linger for it, and closes the socket.
func (s *Socket) Close() error {
	s.outbox.drain()
	err := s.Conn.Close()
	s.outbox.stop()
	return err
}
