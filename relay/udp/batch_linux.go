package udp

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// batch is the memory of one recvmmsg or sendmmsg, apart from the datagrams themselves.
//
// The calls are made here because x/net's allocate an address for each datagram. They are raw, as the socket never
// blocks: an ordinary call would also wake the runtime's monitor thread each time.
type batch struct {
	headers [MaxBatch]struct { // the kernel's mmsghdr
		unix.Msghdr
		size uint32
	}
	slots [MaxBatch]slot
}

// slot is what one header points to.
type slot struct {
	data    unix.Iovec // first, since it aligns control
	control [128]byte
	name    [unix.SizeofSockaddrInet6]byte
}

// point has header i name a datagram's memory and its control messages.
func (b *batch) point(i int, data, control []byte) {
	header, slot := &b.headers[i], &b.slots[i]
	slot.data.Base = unsafe.SliceData(data)
	slot.data.SetLen(len(data))
	header.Name = &slot.name[0]
	header.Namelen = uint32(len(slot.name))
	header.Iov = &slot.data
	header.SetIovlen(1)
	header.Control = unsafe.SliceData(control)
	header.SetControllen(len(control))
}

// call makes a system call on the headers from first to before end, and returns how many datagrams it moved.
func (b *batch) call(trap, fd uintptr, first, end int) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&b.headers[first])), uintptr(end-first), 0, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (s *slot) remote() netip.AddrPort {
	ip := netip.AddrFrom4([4]byte(s.name[4:]))
	if binary.NativeEndian.Uint16(s.name[:]) == unix.AF_INET6 {
		ip = netip.AddrFrom16([16]byte(s.name[8:]))
		if scope := binary.NativeEndian.Uint32(s.name[24:]); scope != 0 {
			ip = ip.WithZone(strconv.Itoa(int(scope)))
		}
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(s.name[2:]))
}

func (s *slot) setRemote(to netip.AddrPort) {
	clear(s.name[:])
	binary.BigEndian.PutUint16(s.name[2:], to.Port())
	if ip := to.Addr(); ip.Is4() {
		binary.NativeEndian.PutUint16(s.name[:], unix.AF_INET)
		*(*[4]byte)(s.name[4:]) = ip.As4()
	} else {
		binary.NativeEndian.PutUint16(s.name[:], unix.AF_INET6)
		*(*[16]byte)(s.name[8:]) = ip.As16()
	}
}

// setSource writes and returns the control message that makes a wildcard socket send from an address.
func (s *slot) setSource(local netip.Addr) []byte {
	header := (*unix.Cmsghdr)(unsafe.Pointer(&s.control))
	body := unsafe.Pointer(&s.control[unix.CmsgLen(0)])
	size := unix.SizeofInet4Pktinfo
	if local.Is4() {
		*header = unix.Cmsghdr{Level: unix.IPPROTO_IP, Type: unix.IP_PKTINFO}
		*(*unix.Inet4Pktinfo)(body) = unix.Inet4Pktinfo{Spec_dst: local.As4()}
	} else {
		size = unix.SizeofInet6Pktinfo
		*header = unix.Cmsghdr{Level: unix.IPPROTO_IPV6, Type: unix.IPV6_PKTINFO}
		*(*unix.Inet6Pktinfo)(body) = unix.Inet6Pktinfo{Addr: local.As16()}
	}
	header.SetLen(unix.CmsgLen(size))
	return s.control[:unix.CmsgSpace(size)]
}

// NewSender returns a function that sends up to MaxBatch datagrams in order, for use by one goroutine. A datagram that
// cannot go in a batch is given to fallback in its turn: the system has refused it, or its address has a zone.
func (c *Conn) NewSender(fallback func(Datagram)) func([]Datagram) {
	var b batch
	var pending []Datagram
	flush := func(fd uintptr) { // made once, because a closure allocates
		for next := 0; next < len(pending); {
			sent, _ := b.call(unix.SYS_SENDMMSG, fd, next, len(pending))
			if sent == 0 {
				fallback(pending[next])
			}
			next += max(1, sent)
		}
	}
	return func(datagrams []Datagram) {
		for i := range datagrams {
			b.load(i, &datagrams[i])
		}
		pending = datagrams
		// Not Write, whose lock QUIC may hold while it waits. Control fails only once the socket is closed.
		_ = c.raw.Control(flush)
	}
}

func (b *batch) load(i int, d *Datagram) {
	control := d.Control
	if d.To.Local.IsValid() {
		control = b.slots[i].setSource(d.To.Local)
	}
	b.point(i, d.Data, control)
	b.slots[i].setRemote(d.To.Remote)
	if d.To.Remote.Addr().Zone() != "" {
		b.headers[i].Namelen = 0 // only package net can look a zone up; the system refuses a datagram with no address
	}
}
