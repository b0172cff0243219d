//go:build linux || darwin

package udp

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// udpSegment is Linux's UDP_SEGMENT. It is never seen on macOS.
const udpSegment = 103

// reportDestinations asks for the address that each datagram was sent to.
func reportDestinations(raw syscall.RawConn, is4 bool) error {
	level, option := unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO
	if is4 {
		level, option = unix.IPPROTO_IP, unix.IP_PKTINFO
	}
	var refused error
	err := raw.Control(func(fd uintptr) { refused = unix.SetsockoptInt(int(fd), level, option, 1) })
	return errors.Join(err, refused)
}

// destination returns the address that a datagram was sent to, if its control messages say.
func destination(control []byte) netip.Addr {
	for len(control) >= unix.SizeofCmsghdr {
		header, body, rest, err := unix.ParseOneSocketControlMessage(control)
		switch {
		case err != nil:
			return netip.Addr{}
		case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_PKTINFO && len(body) >= 12:
			return netip.AddrFrom4([4]byte(body[8:])) // in_pktinfo.ipi_addr
		case header.Level == unix.IPPROTO_IPV6 && header.Type == unix.IPV6_PKTINFO && len(body) >= 16:
			return netip.AddrFrom16([16]byte(body)) // in6_pktinfo.ipi6_addr
		}
		control = rest
	}
	return netip.Addr{}
}

// CutSegmentSize returns the datagram size of a GSO batch, or 0, and appends the other control messages to dst.
func CutSegmentSize(dst, control []byte) (size int, others []byte) {
	for len(control) >= unix.SizeofCmsghdr {
		header, body, rest, err := unix.ParseOneSocketControlMessage(control)
		if err != nil {
			break
		}
		if header.Level == unix.IPPROTO_UDP && header.Type == udpSegment && len(body) >= 2 {
			size = int(binary.NativeEndian.Uint16(body))
		} else {
			dst = append(dst, control[:len(control)-len(rest)]...)
		}
		control = rest
	}
	return size, dst
}
