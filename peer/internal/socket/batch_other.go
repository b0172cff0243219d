//go:build !linux

package socket

import (
	"net"

	"golang.org/x/net/ipv4"
)

// These systems take one datagram a call.
type (
	reading struct{}
	writing struct{}
)

// ReadBatch is how quic-go reads on macOS.
func (s *Socket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	m := &messages[0]
	for {
		n, controlLen, flags, remote, err := s.ReadMsgUDPAddrPort(m.Buffers[0], m.OOB)
		if err != nil {
			return 0, err
		}
		if !s.divert(m.Buffers[0][:n], remote, destination(m.OOB[:controlLen])) {
			m.N, m.NN, m.Flags, m.Addr = n, controlLen, flags, net.UDPAddrFromAddrPort(remote)
			return 1, nil
		}
	}
}

func (o *outbox) writeAll(parcels []*parcel) {
	for _, p := range parcels {
		o.write(p)
	}
}
