package soak

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

const threadNamespace = "/proc/thread-self/ns/net"

// namespace is a network namespace. It has no name, and lasts as long as its file is open.
type namespace struct{ file *os.File }

func newNamespace() (n namespace, err error) {
	err = visit(func() error { return unix.Unshare(unix.CLONE_NEWNET) }, func() (err error) {
		n.file, err = os.Open(threadNamespace)
		return err
	})
	if err != nil {
		return n, errNamespaces(err)
	}
	return n, n.ip("link set lo up")
}

// visit runs do on a thread that move has taken to another namespace, and brings the thread back.
func visit(move, do func() error) error {
	runtime.LockOSThread()
	home, err := os.Open(threadNamespace)
	if err == nil {
		defer func() { _ = home.Close() }() // it was only read
		err = move()
	}
	if err == nil {
		err = do()
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			return err // still locked, so that no other goroutine gets the stray thread
		}
	}
	runtime.UnlockOSThread()
	return err
}

// enter is the namespace as a child.Network.
func (n namespace) enter(do func() error) error {
	return visit(func() error { return unix.Setns(int(n.file.Fd()), unix.CLONE_NEWNET) }, do)
}

// path names the namespace to ip.
func (n namespace) path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), n.file.Fd()) }

func (n namespace) ip(lines ...string) error {
	return n.run(strings.Join(lines, "\n"), "ip", "-batch", "-")
}

func (n namespace) nft(script string) error { return n.run(script, "nft", "-f", "-") }

func (n namespace) run(script, name string, args ...string) error {
	var said bytes.Buffer
	cmd := exec.Command(tool(name), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(script+"\n"), &said, &said
	if err := n.enter(cmd.Run); err != nil {
		return fmt.Errorf("%s failed, perhaps for want of veth or nftables NAT in the kernel: %w: %s",
			name, err, bytes.TrimSpace(said.Bytes()))
	}
	return nil
}

func (n namespace) forward() error {
	return n.enter(func() error { return os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0) })
}

// flushConntrack makes a NAT forget every mapping, as a reboot would: a request to delete that names no connection
// deletes them all.
func (n namespace) flushConntrack() error {
	const (
		ctDelete = 2                     // IPCTNL_MSG_CT_DELETE
		size     = unix.NLMSG_HDRLEN + 4 // the header, then an nfgenmsg whose zeros mean every family
	)
	request := make([]byte, size)
	binary.NativeEndian.PutUint32(request, size)
	binary.NativeEndian.PutUint16(request[4:], unix.NFNL_SUBSYS_CTNETLINK<<8|ctDelete)
	binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_ACK)
	err := n.enter(func() error {
		socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_NETFILTER)
		if err != nil {
			return err
		}
		defer func() { _ = unix.Close(socket) }() // it has been answered
		// The kernel answers before the send returns, so there is nothing to wait for.
		reply := make([]byte, 256)
		sendErr := unix.Sendto(socket, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK})
		if _, _, err := unix.Recvfrom(socket, reply, unix.MSG_DONTWAIT); err != nil {
			return cmp.Or(sendErr, err)
		}
		if code := int32(binary.NativeEndian.Uint32(reply[unix.NLMSG_HDRLEN:])); code != 0 {
			return unix.Errno(-code)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot flush a NAT's table, which needs nf_conntrack_netlink in the kernel: %w", err)
	}
	return nil
}
