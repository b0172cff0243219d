//go:build !linux

package udp

import (
	"net"

	"golang.org/x/net/ipv4"
)

// These systems move one datagram a call, and a wildcard socket sends from the address that the system picks.
type batch struct{}

func (*batch) init(*net.UDPConn) error { return nil }

// ReadBatch is how quic-go reads on macOS and FreeBSD.
func (s *Socket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	m := &messages[0]
	for {
		n, controlLen, flags, remote, err := s.ReadMsgUDPAddrPort(m.Buffers[0], m.OOB)
		if err != nil {
			return 0, err
		}
		if isQUIC(m.Buffers[0][:n]) {
			m.N, m.NN, m.Flags, m.Addr = n, controlLen, flags, net.UDPAddrFromAddrPort(remote)
			return 1, nil
		}
		s.handleOne(remote, m.Buffers[0][:n])
	}
}
