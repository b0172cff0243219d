package soak

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sort"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/netns"
	"github.com/hitclaim/hitclaim/peer/impair"
)

const (
	// maxHeld bounds the frames that wait in one wire. Further frames are lost.
	maxHeld = 8192
	// offloadHeader is the size of the virtio_net_hdr before each frame, which says that its checksum is still to be made.
	offloadHeader = 10
	// frameHeaders is how much longer a frame is than the UDP payload which takes as long on an uplink.
	frameHeaders = offloadHeader + 14 + 28
	maxFrame     = 2048
)

// wire impairs every packet that leaves a member's namespace. It is for members who must use TCP, which a daemon cannot
// impair. Their TCP meets real delay and loss, and resends as it would on such a line. The kernel's netem is often
// missing, and has no outages.
//
// The member's default route leads into a spare pair of devices. The wire reads each frame there, and later sends it on the
// member's real device. Packets for the member do not pass through the wire.
type wire struct {
	in, out *os.File
	gateway net.HardwareAddr
	line    *impair.Line
	origin  time.Time
	held    []frame // earliest first
}

type frame struct {
	due  time.Time
	data []byte
}

// newWire takes over the default route of a member, whose gateway is a device of its NAT.
func newWire(member, nat netns.Namespace, device string, line *impair.Line) (*wire, error) {
	w := &wire{line: line, origin: time.Now()}
	err := nat.Enter(func() error {
		gateway, err := net.InterfaceByName(device)
		if err == nil {
			w.gateway = gateway.HardwareAddr
		}
		return err
	})
	if err == nil {
		// One segment to a frame, so that each meets its own fate.
		err = member.IP("link add name wire gso_max_segs 1 type veth peer name tap",
			"link set dev wire arp off up", "link set dev tap up", "route replace default dev wire")
	}
	if err == nil {
		err = member.Enter(w.open)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot impair the packets of a member behind a blocked NAT: %w", err)
	}
	return w, nil
}

// open runs in the member's namespace.
func (w *wire) open() (err error) {
	for _, device := range []string{"all", "uplink"} { // answers arrive on another device than the route names
		if err := os.WriteFile("/proc/sys/net/ipv4/conf/"+device+"/rp_filter", []byte("0"), 0); err != nil {
			return err
		}
	}
	if w.in, err = packetSocket("tap", unix.ETH_P_IP); err != nil {
		return err
	}
	if w.out, err = packetSocket("uplink", 0); err != nil {
		return errors.Join(err, w.in.Close())
	}
	return nil
}

// packetSocket writes frames to a device, and reads those of one protocol from it. With protocol 0 it reads none.
func packetSocket(device string, protocol uint16) (*os.File, error) {
	found, err := net.InterfaceByName(device)
	if err != nil {
		return nil, err
	}
	socket, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("packet socket", err)
	}
	networkOrder := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, protocol))
	err = unix.SetsockoptInt(socket, unix.SOL_PACKET, unix.PACKET_VNET_HDR, 1)
	if err == nil {
		err = unix.Bind(socket, &unix.SockaddrLinklayer{Protocol: networkOrder, Ifindex: found.Index})
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(socket))
	}
	return os.NewFile(uintptr(socket), device), nil
}

// run carries frames until the wire is closed.
func (w *wire) run() {
	buffer := make([]byte, maxFrame)
	for w.in.SetReadDeadline(w.sendDue()) == nil {
		if size, err := w.in.Read(buffer); err == nil && size > frameHeaders {
			w.hold(buffer[:size])
		}
	}
}

// hold queues a copy of a frame, unless the line loses it.
func (w *wire) hold(data []byte) {
	now := time.Now()
	at := clock.Of(now.Sub(w.origin))
	wait, dropped := w.line.Depart(at, len(data)-frameHeaders)
	delay, lost := w.line.Pass(at + wait)
	if dropped || lost || len(w.held) == maxHeld {
		return
	}
	f := frame{due: now.Add((wait + delay).Duration()), data: slices.Clone(data)}
	copy(f.data[offloadHeader:], w.gateway)
	place := sort.Search(len(w.held), func(i int) bool { return w.held[i].due.After(f.due) })
	w.held = slices.Insert(w.held, place, f)
}

// sendDue sends the frames whose time has come. It returns the time of the next, or zero if none waits.
func (w *wire) sendDue() time.Time {
	for ; len(w.held) > 0; w.held = w.held[1:] {
		if time.Until(w.held[0].due) > 0 {
			return w.held[0].due
		}
		_, _ = w.out.Write(w.held[0].data) // a frame that the device refuses is one more lost
	}
	return time.Time{}
}

func (w *wire) close() {
	_ = w.in.Close() // a packet socket has nothing to flush
	_ = w.out.Close()
}
