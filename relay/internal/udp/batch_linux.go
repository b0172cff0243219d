package udp

import (
	"net"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

const (
	batchSize   = 64
	maxDatagram = 1500 // more than QUIC or the relay takes
)

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// batch is the memory of recvmmsg and sendmmsg. Datagrams leave from the buffers that they arrived in.
//
// The calls are made here because x/net's allocate an address for each datagram. They are raw, as the socket never
// blocks, which spares the scheduler a hand-over on each.
type batch struct {
	raw     syscall.RawConn
	receive func(fd uintptr) bool // bound once, since a method value allocates
	send    func(fd uintptr)

	buffers          [batchSize][maxDatagram]byte
	in, out          [batchSize]mmsghdr
	inMeta, outMeta  [batchSize]envelope
	received, queued int
	errno            syscall.Errno
	unsent           uint64
	forQUIC          []int // received datagrams that QUIC has yet to take
	forQUICSpace     [batchSize]int
}

func (b *batch) init(conn *net.UDPConn) (err error) {
	b.receive, b.send = b.recvmmsg, b.sendmmsg
	for i := range batchSize {
		b.inMeta[i].attach(&b.in[i].Msghdr)
		b.inMeta[i].point(b.buffers[i][:])
		b.outMeta[i].attach(&b.out[i].Msghdr)
	}
	b.raw, err = conn.SyscallConn()
	return err
}

// ReadBatch is how quic-go reads on Linux.
func (s *Socket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	b := &s.batch
	for len(b.forQUIC) == 0 {
		if err := s.exchange(); err != nil {
			return 0, err
		}
	}
	count := min(len(messages), len(b.forQUIC))
	for j, i := range b.forQUIC[:count] {
		m, header, meta := &messages[j], &b.in[i], &b.inMeta[i]
		m.N = copy(m.Buffers[0], b.buffers[i][:header.size])
		m.NN = copy(m.OOB, meta.control[:header.Controllen])
		m.Flags, m.Addr = int(header.Flags), net.UDPAddrFromAddrPort(meta.remote())
	}
	b.forQUIC = b.forQUIC[count:]
	return count, nil
}

// exchange waits for one batch, handles the relay's part of it and sends the results.
func (s *Socket) exchange() error {
	b := &s.batch
	for i := range b.received {
		b.inMeta[i].attach(&b.in[i].Msghdr) // the kernel has shortened the lengths
	}
	b.received, b.queued, b.forQUIC = 0, 0, b.forQUICSpace[:0]
	if err := b.raw.Read(b.receive); err != nil {
		return err
	}
	if b.errno != 0 && b.errno != unix.EINTR && b.errno != unix.ENOMEM {
		return os.NewSyscallError("recvmmsg", b.errno)
	}
	for i := range b.received {
		datagram, meta := b.buffers[i][:b.in[i].size], &b.inMeta[i]
		if isQUIC(datagram) {
			b.forQUIC = append(b.forQUIC, i)
			continue
		}
		from := Path{Remote: meta.remote(), Local: destination(meta.control[:b.in[i].Controllen])}
		if out, to := s.handler(from, datagram); out != nil {
			b.outMeta[b.queued].point(out)
			b.outMeta[b.queued].address(&b.out[b.queued].Msghdr, to)
			b.queued++
		}
	}
	if b.queued == 0 {
		return nil
	}
	err := b.raw.Control(b.send) // not Write, whose lock QUIC may hold while it waits
	s.unsent.Store(b.unsent)
	return err
}

func (b *batch) recvmmsg(fd uintptr) (done bool) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, fd, uintptr(unsafe.Pointer(&b.in[0])), batchSize, 0, 0, 0)
	if b.errno = errno; errno == 0 {
		b.received = int(n)
	}
	return errno != unix.EAGAIN
}

// sendmmsg drops a datagram that fails, so that one unreachable member or a full buffer holds nobody up.
func (b *batch) sendmmsg(fd uintptr) {
	for next := 0; next < b.queued; {
		n, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, fd, uintptr(unsafe.Pointer(&b.out[next])),
			uintptr(b.queued-next), 0, 0, 0)
		if errno != 0 {
			n = 1
			b.unsent++
		}
		next += int(n)
	}
}
