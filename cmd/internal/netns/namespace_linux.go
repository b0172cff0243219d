package netns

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

// Namespace is a network namespace. It has no name, and lasts as long as its file is open.
type Namespace struct{ file *os.File }

// New makes a namespace that has only its loopback device.
func New() (n Namespace, err error) {
	err = visit(func() error { return unix.Unshare(unix.CLONE_NEWNET) }, func() (err error) {
		n.file, err = os.Open(threadNamespace)
		return err
	})
	if err != nil {
		return n, fmt.Errorf("cannot make a network namespace: %w", err)
	}
	return n, n.IP("link set lo up")
}

// Attach makes a namespace at address 2 of a /24 subnet, such as "10.0.1". Its device is named uplink, and its default
// route is a device of n at address 1.
func (n Namespace) Attach(device, subnet string) (Namespace, error) {
	inner, err := New()
	if err == nil {
		err = n.IP("link add name "+device+" type veth peer name uplink netns "+inner.Path(),
			"address add "+subnet+".1/24 dev "+device, "link set dev "+device+" up")
	}
	if err == nil {
		err = inner.IP("address add "+subnet+".2/24 dev uplink", "link set dev uplink up",
			"route add default via "+subnet+".1")
	}
	return inner, err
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

// Enter is the namespace as a child.Network.
func (n Namespace) Enter(do func() error) error {
	return visit(func() error { return unix.Setns(int(n.file.Fd()), unix.CLONE_NEWNET) }, do)
}

// Path names the namespace to ip.
func (n Namespace) Path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), n.file.Fd()) }

// IP runs commands of ip, one to a line.
func (n Namespace) IP(lines ...string) error {
	return n.Run(strings.Join(lines, "\n"), "ip", "-batch", "-")
}

// NFT runs a script of nftables.
func (n Namespace) NFT(script string) error { return n.Run(script, "nft", "-f", "-") }

// Run runs a program in the namespace, with a script as its input.
func (n Namespace) Run(script, name string, args ...string) error {
	var said bytes.Buffer
	cmd := exec.Command(tool(name), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(script+"\n"), &said, &said
	if err := n.Enter(cmd.Run); err != nil {
		return fmt.Errorf("%s failed, perhaps for want of veth or nftables NAT in the kernel: %w: %s",
			name, err, bytes.TrimSpace(said.Bytes()))
	}
	return nil
}

// Forward makes the namespace an IPv4 router.
func (n Namespace) Forward() error {
	return n.Enter(func() error { return os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0) })
}

// FlushConntrack makes a NAT forget every mapping, as a reboot would: a request to delete that names no connection
// deletes them all.
func (n Namespace) FlushConntrack() error {
	const (
		ctDelete = 2                     // IPCTNL_MSG_CT_DELETE
		size     = unix.NLMSG_HDRLEN + 4 // the header, then an nfgenmsg whose zeros mean every family
	)
	request := make([]byte, size)
	binary.NativeEndian.PutUint32(request, size)
	binary.NativeEndian.PutUint16(request[4:], unix.NFNL_SUBSYS_CTNETLINK<<8|ctDelete)
	binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_ACK)
	err := n.Enter(func() error {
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
