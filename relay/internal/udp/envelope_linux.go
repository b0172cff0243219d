package udp

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An envelope is what one msghdr points to, apart from the datagram itself.
type envelope struct {
	data    unix.Iovec // first, since it aligns control
	control [128]byte
	name    [unix.SizeofSockaddrInet6]byte
}

func (e *envelope) attach(header *unix.Msghdr) {
	header.Name, header.Namelen = &e.name[0], uint32(len(e.name))
	header.Iov, header.Control = &e.data, &e.control[0]
	header.SetIovlen(1)
	header.SetControllen(len(e.control))
}

func (e *envelope) point(datagram []byte) {
	e.data.Base = &datagram[0]
	e.data.SetLen(len(datagram))
}

// remote drops the zone of a link-local address, so a relay does not serve those.
func (e *envelope) remote() netip.AddrPort {
	port := binary.BigEndian.Uint16(e.name[2:])
	if binary.NativeEndian.Uint16(e.name[:]) == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(e.name[4:])), port)
	}
	return netip.AddrPortFrom(netip.AddrFrom16([16]byte(e.name[8:])), port)
}

func (e *envelope) address(header *unix.Msghdr, to Path) {
	binary.BigEndian.PutUint16(e.name[2:], to.Remote.Port())
	if ip := to.Remote.Addr(); ip.Is4() {
		binary.NativeEndian.PutUint16(e.name[:], unix.AF_INET)
		*(*[4]byte)(e.name[4:]) = ip.As4()
	} else {
		binary.NativeEndian.PutUint16(e.name[:], unix.AF_INET6)
		*(*[16]byte)(e.name[8:]) = ip.As16()
	}

	control := (*unix.Cmsghdr)(unsafe.Pointer(&e.control))
	body := unsafe.Pointer(&e.control[unix.CmsgLen(0)])
	var size int
	switch {
	case to.Local.Is4():
		control.Level, control.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*(*unix.Inet4Pktinfo)(body) = unix.Inet4Pktinfo{Spec_dst: to.Local.As4()}
	case to.Local.Is6():
		control.Level, control.Type, size = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
		*(*unix.Inet6Pktinfo)(body) = unix.Inet6Pktinfo{Addr: to.Local.As16()}
	default:
		header.SetControllen(0)
		return
	}
	control.SetLen(unix.CmsgLen(size))
	header.SetControllen(unix.CmsgSpace(size))
}

// destination returns the address that a datagram was sent to. quic-go asks the system for it on a wildcard socket.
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
