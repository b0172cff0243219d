//go:build !linux

package udp

import (
	"net"

	"golang.org/x/net/ipv4"
)

// These systems move one datagram a call, so reading keeps no state.
type reader struct{}

func (*Conn) prepareReader() {}

// ReadBatch is how quic-go reads on macOS and FreeBSD.
func (c *Conn) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	m := &messages[0]
	for {
		n, controlLen, flags, remote, err := c.ReadMsgUDPAddrPort(m.Buffers[0], m.OOB)
		if err != nil {
			return 0, err
		}
		if isQUIC(m.Buffers[0][:n]) {
			m.N = n
			m.NN = controlLen
			m.Flags = flags
			m.Addr = net.UDPAddrFromAddrPort(remote)
			return 1, nil
		}
		c.handleOne(Path{Remote: remote, Local: destination(m.OOB[:controlLen])}, m.Buffers[0][:n])
	}
}

// NewSender returns a function that gives each datagram to fallback, since none can go in a batch.
func (*Conn) NewSender(fallback func(Datagram)) func([]Datagram) {
	return func(datagrams []Datagram) {
		for _, d := range datagrams {
			fallback(d)
		}
	}
}
