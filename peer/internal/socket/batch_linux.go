package socket

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// A member of a full room is woken by a thousand packets a second, so what a wake-up costs is most of what the member
// costs. Here it is one system call. The calls are raw, as the socket never blocks: an ordinary one would also wake the
// runtime's monitor thread each time. x/net's batches do that, and allocate an address for each datagram.

// batch is the memory of one recvmmsg or sendmmsg.
type batch struct {
	headers [maxBatch]struct {
		unix.Msghdr
		size uint32
	}
	data  [maxBatch]unix.Iovec
	names [maxBatch][unix.SizeofSockaddrInet6]byte
}

func (b *batch) point(i int, data, control []byte) {
	h := &b.headers[i]
	b.data[i].Base = unsafe.SliceData(data)
	h.Name, h.Namelen, h.Iov, h.Control = &b.names[i][0], unix.SizeofSockaddrInet6, &b.data[i], unsafe.SliceData(control)
	b.data[i].SetLen(len(data))
	h.SetIovlen(1)
	h.SetControllen(len(control))
}

func (b *batch) call(trap, fd uintptr, count int) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&b.headers)), uintptr(count), 0, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (b *batch) remote(i int) netip.AddrPort {
	name := b.names[i][:]
	ip := netip.AddrFrom4([4]byte(name[4:]))
	if binary.NativeEndian.Uint16(name) == unix.AF_INET6 {
		ip = netip.AddrFrom16([16]byte(name[8:]))
		if scope := binary.NativeEndian.Uint32(name[24:]); scope != 0 {
			ip = ip.WithZone(strconv.Itoa(int(scope)))
		}
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(name[2:]))
}

func (b *batch) address(i int, to netip.AddrPort) {
	name := b.names[i][:]
	clear(name)
	binary.BigEndian.PutUint16(name[2:], to.Port())
	if ip := to.Addr(); ip.Is4() {
		binary.NativeEndian.PutUint16(name, unix.AF_INET)
		*(*[4]byte)(name[4:]) = ip.As4()
	} else {
		binary.NativeEndian.PutUint16(name, unix.AF_INET6)
		*(*[16]byte)(name[8:]) = ip.As16()
	}
}

// reading is the state of a ReadBatch.
type reading struct {
	batch
	messages []ipv4.Message
	forQUIC  int
	errno    syscall.Errno
	ready    func(fd uintptr) bool // Socket.drain, bound once because binding allocates
}

// ReadBatch is how quic-go reads on Linux. It returns once something has come for QUIC.
func (s *Socket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	r := &s.reading
	if r.ready == nil {
		r.ready = s.drain
	}
	r.messages, r.forQUIC = messages[:min(len(messages), maxBatch)], 0
	for i, m := range r.messages {
		r.point(i, m.Buffers[0], m.OOB)
	}
	for r.forQUIC == 0 {
		if err := s.raw.Read(r.ready); err != nil {
			return 0, err
		}
		if r.errno != 0 && r.errno != unix.EAGAIN && r.errno != unix.EINTR && r.errno != unix.ENOMEM {
			return 0, os.NewSyscallError("recvmmsg", r.errno)
		}
	}
	return r.forQUIC, nil
}

// drain reads one batch, and moves QUIC's datagrams to the front of it. If it returns false, the socket is empty and
// the caller sleeps. A batch that is not full shows that, so no second call has to.
func (s *Socket) drain(fd uintptr) (done bool) {
	r := &s.reading
	var count int
	count, r.errno = r.call(unix.SYS_RECVMMSG, fd, len(r.messages))
	for i, m := range r.messages[:count] {
		h := &r.headers[i]
		packet, control, remote := m.Buffers[0][:h.size], m.OOB[:h.Controllen], r.remote(i)
		if !s.divert(packet, remote, destination(control)) {
			kept := &r.messages[r.forQUIC]
			kept.N, kept.NN = copy(kept.Buffers[0], packet), copy(kept.OOB, control)
			kept.Flags, kept.Addr = int(h.Flags), net.UDPAddrFromAddrPort(remote)
			r.forQUIC++
		}
		r.point(i, m.Buffers[0], m.OOB) // the kernel has shortened the lengths
	}
	return r.forQUIC > 0 || count == len(r.messages) || (r.errno != 0 && r.errno != unix.EAGAIN)
}

// writing is the state of a writeAll.
type writing struct {
	batch
	count int
	ready func(fd uintptr)
}

// writeAll writes parcels in order. One that a batch cannot take goes by itself, which can wait or try another way.
func (o *outbox) writeAll(parcels []*parcel) {
	w := &o.writing
	if w.ready == nil {
		w.ready = func(fd uintptr) { w.count, _ = w.call(unix.SYS_SENDMMSG, fd, w.count) }
	}
	for len(parcels) > 0 {
		for w.count = 0; w.count < len(parcels) && parcels[w.count].remote.Addr().Zone() == ""; w.count++ {
			p := parcels[w.count]
			control := p.control
			if p.local.IsValid() {
				control = o.sources.control(p.local)
			}
			w.point(w.count, p.packet, control)
			w.address(w.count, p.remote)
		}
		if o.raw.Control(w.ready) != nil {
			return // the socket is closed
		}
		if w.count == 0 {
			o.write(parcels[0])
		}
		parcels = parcels[max(1, w.count):]
	}
}
