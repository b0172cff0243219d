// Package udp shares a relay's socket between QUIC and the datagrams that the relay forwards.
//
// QUIC reads the socket as if it were its own. Datagrams whose first byte is below 0x40, which QUIC never sends, go to
// a Handler on the way, and what that answers is sent before QUIC sees the next packet.
package udp

import (
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
)

const firstQUICByte = 0x40

// Path is a way to one remote address.
type Path struct {
	Remote netip.AddrPort
	Local  netip.Addr // which address of a wildcard socket to send from; zero leaves that to the system
}

// Handler takes one datagram, and may overwrite it. It returns a part of that memory to send, or nil. Calls come from
// one goroutine.
type Handler func(from Path, datagram []byte) (out []byte, to Path)

// Socket is a net.PacketConn for quic-go. Nothing is handled unless something is reading it.
type Socket struct {
	*net.UDPConn
	handler Handler
	batch   batch
	unsent  atomic.Uint64
}

// Listen opens a socket of the address's own family.
func Listen(addr netip.AddrPort, handler Handler) (*Socket, error) {
	network := "udp6"
	if addr.Addr().Is4() {
		network = "udp4"
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return nil, err
	}
	s := &Socket{UDPConn: conn, handler: handler}
	if err := s.batch.init(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

// Port returns the port that the socket is bound to.
func (s *Socket) Port() uint16 { return s.LocalAddr().(*net.UDPAddr).AddrPort().Port() }

// Unsent counts the Handler's datagrams that the system would not take.
func (s *Socket) Unsent() uint64 { return s.unsent.Load() }

// ReadFrom is how quic-go reads on Windows.
func (s *Socket) ReadFrom(buffer []byte) (int, net.Addr, error) {
	for {
		n, remote, err := s.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return 0, nil, err
		}
		if isQUIC(buffer[:n]) {
			return n, net.UDPAddrFromAddrPort(remote), nil
		}
		s.handleOne(remote, buffer[:n])
	}
}

func (s *Socket) handleOne(remote netip.AddrPort, datagram []byte) {
	if out, to := s.handler(Path{Remote: remote}, datagram); out != nil {
		if _, err := s.WriteToUDPAddrPort(out, to.Remote); err != nil {
			s.unsent.Add(1)
		}
	}
}

func isQUIC(datagram []byte) bool { return len(datagram) > 0 && datagram[0] >= firstQUICByte }
