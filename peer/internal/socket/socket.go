// Package socket shares one UDP socket between QUIC and hitclaim's own packets, so that both pass through the same
// hole in a NAT.
//
// QUIC reads the socket as if it were its own. Datagrams whose first byte is below 0x40, which QUIC never sends, are
// diverted to a Handler on the way. An optional impair.Line delays and loses everything that either of them sends.
package socket

import (
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/hitclaim/hitclaim/peer/impair"
)

// firstQUICByte is the least first byte of a QUIC packet: each has its fixed bit or its long-header bit set.
const firstQUICByte = 0x40

// Handler takes a diverted datagram, which it may overwrite but not keep. It runs on QUIC's read goroutine, so QUIC
// waits for as long as it does.
type Handler func(from Path, packet []byte)

// Path is a way to one remote address. Packets sent on the Path that a packet came by pass the sender's NAT.
type Path struct {
	Socket *Socket
	Remote netip.AddrPort
	Local  netip.Addr // which address of a wildcard socket to send from; zero leaves that to the system
}

// Send queues a copy of a packet, and reports whether there was room. It never blocks.
func (p Path) Send(packet []byte) bool {
	return p.Socket.outbox.post(envelope{remote: p.Remote, local: p.Local}, packet, nil)
}

// Socket is a net.PacketConn for quic-go. Nothing is diverted unless something is reading it.
type Socket struct {
	*net.UDPConn
	local   netip.AddrPort
	handler Handler
	outbox  *outbox
	raw     syscall.RawConn
	reading reading
}

// Listen opens a socket on "udp4" or "udp6". The line may be nil.
func Listen(network string, addr *net.UDPAddr, line *impair.Line, handler Handler) (*Socket, error) {
	conn, err := net.ListenUDP(network, addr)
	if err != nil {
		return nil, err
	}
	local := AddrPort(conn.LocalAddr())
	raw, err := conn.SyscallConn()
	if err == nil && local.Addr().IsUnspecified() {
		err = reportDestinations(raw, local.Addr().Is4())
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &Socket{UDPConn: conn, local: local, handler: handler, outbox: newOutbox(conn, raw, line), raw: raw}, nil
}

// AddrPort converts a UDP address, with IPv4 in its four-byte form. Any other address gives the zero value.
func AddrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	a := udp.AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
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

// ReadFrom is how quic-go reads on Windows.
func (s *Socket) ReadFrom(buffer []byte) (int, net.Addr, error) {
	for {
		n, remote, err := s.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return 0, nil, err
		}
		if !s.divert(buffer[:n], remote, netip.Addr{}) {
			return n, net.UDPAddrFromAddrPort(remote), nil
		}
	}
}

func (s *Socket) divert(packet []byte, remote netip.AddrPort, local netip.Addr) bool {
	if len(packet) > 0 && packet[0] >= firstQUICByte {
		return false
	}
	s.handler(Path{Socket: s, Remote: remote, Local: local}, packet)
	return true
}

// WriteMsgUDP is how quic-go writes on Linux and macOS. Under impairment, a batch that the kernel would have cut into
// datagrams (GSO) is cut here, so that each meets its own fate. A full queue loses packets, as a router's would.
func (s *Socket) WriteMsgUDP(batch, control []byte, addr *net.UDPAddr) (n, controlLen int, err error) {
	if s.outbox.line == nil {
		return s.UDPConn.WriteMsgUDP(batch, control, addr)
	}
	var scratch [128]byte
	size, others := cutSegmentSize(scratch[:0], control)
	if size == 0 {
		size = len(batch)
	}
	for rest := batch; len(rest) > 0; rest = rest[min(size, len(rest)):] {
		s.outbox.post(envelope{remote: AddrPort(addr)}, rest[:min(size, len(rest))], others)
	}
	return len(batch), len(control), nil
}

// WriteTo is how quic-go writes on Windows.
func (s *Socket) WriteTo(packet []byte, addr net.Addr) (int, error) {
	if s.outbox.line == nil {
		return s.UDPConn.WriteTo(packet, addr)
	}
	s.outbox.post(envelope{remote: AddrPort(addr)}, packet, nil)
	return len(packet), nil
}

// Close sends what is queued, waiting at most linger for it, and closes the socket.
func (s *Socket) Close() error {
	s.outbox.drain()
	err := s.UDPConn.Close()
	s.outbox.stop()
	return err
}
