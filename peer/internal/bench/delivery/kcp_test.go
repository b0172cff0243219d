package delivery

import (
	"io"
	"net"
	"testing"

	"github.com/xtaci/kcp-go/v5"

	"github.com/hitclaim/hitclaim/peer/internal/socket"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// openKCP gives KCP its fastest mode and no encryption, and follows each packet with so many of parity.
func openKCP(poses posing, parity int) func(testing.TB, setting) pair {
	return func(tb testing.TB, s setting) pair {
		var sockets [2]*socket.Socket
		for end, line := range s.lines {
			opened, err := socket.Listen("udp4", &net.UDPAddr{IP: net.ParseIP(loopback)}, line, discard)
			must(tb, err)
			tb.Cleanup(func() { must(tb, opened.Close()) })
			sockets[end] = opened
		}
		var sessions [2]io.ReadWriter
		for end, own := range sockets {
			session, err := kcp.NewConn3(1, sockets[1-end].LocalAddr(), nil, min(parity, 1), parity, kcpConn{own})
			must(tb, err)
			tb.Cleanup(func() { must(tb, session.Close()) })
			// Gentle back-off, the shortest timer, a resend after two later acknowledgements, no congestion control.
			session.SetNoDelay(1, 10, 2, 1)
			session.SetACKNoDelay(true)
			session.SetWriteDelay(false)
			session.SetWindowSize(1024, 1024)
			sessions[end] = session
		}
		p := newStreamPair(tb, s, sessions)
		for end, own := range sockets {
			p.sendPose[end] = plainUDP(socket.Path{Socket: own, Remote: udp.AddrPort(sockets[1-end].LocalAddr())})
			if poses == inside {
				p.sendPose[end] = func(pose []byte) error { return p.write(end, pose) }
			}
		}
		return p
	}
}

// kcpConn hides the socket's descriptor, to which kcp-go would write past the impairment. It also puts a byte before
// each packet so that the socket does not divert it.
type kcpConn struct{ net.PacketConn }

func (c kcpConn) WriteTo(packet []byte, addr net.Addr) (int, error) {
	_, err := c.PacketConn.WriteTo(append([]byte{0xff}, packet...), addr)
	return len(packet), err
}

func (c kcpConn) ReadFrom(buffer []byte) (int, net.Addr, error) {
	n, addr, err := c.PacketConn.ReadFrom(buffer)
	if err != nil {
		return 0, nil, err
	}
	return copy(buffer, buffer[1:n]), addr, nil
}
