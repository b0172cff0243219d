package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/child"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/netns"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
)

const enclosedVariable = "HITCLAIM_TEST_ENCLOSED"

// enclosed reports whether this process is cut off from the machine's network. If it is not, it runs the test in a
// process that is, with all its subtests at once.
func enclosed(t *testing.T) bool {
	if os.Getenv(enclosedVariable) != "" && os.Getpid() == 1 {
		check(t, netns.MountProc())
		return true
	}
	testenv.Need(t, "ip and nft", netns.CheckTools())
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	var out bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testBinary(t),
		"-test.run=^"+t.Name()+"$/"+subtests, "-test.parallel=64", "-test.v", "-test.timeout=5m")
	cmd.Env = append(os.Environ(), enclosedVariable+"=1")
	cmd.Stdout, cmd.Stderr = &out, &out
	cmd.SysProcAttr = netns.Enclosure()
	testenv.Need(t, "user namespaces", cmd.Start())
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	t.Logf("\n%s", &out)
	return false
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testBinary(t *testing.T) string {
	path, err := os.Executable()
	check(t, err)
	return path
}

// machine is a network namespace.
type machine struct {
	netns.Namespace
	t  *testing.T
	ip string
}

func newMachine(t *testing.T, n netns.Namespace, ip string) machine {
	t.Cleanup(func() { _ = n.Path() }) // keeps the collector from closing the namespace
	return machine{n, t, ip}
}

// internet is a router between servers and homes, whose addresses are 198.18.N.2.
type internet struct {
	machine
	sites int
}

func newInternet(t *testing.T) *internet {
	router, err := netns.New()
	check(t, err)
	check(t, router.Forward())
	return &internet{machine: newMachine(t, router, "")}
}

// server returns a machine with a public address.
func (i *internet) server() machine {
	i.sites++
	subnet := fmt.Sprintf("198.18.%d", i.sites)
	n, err := i.Attach(fmt.Sprint("site", i.sites), subnet)
	check(i.t, err)
	return newMachine(i.t, n, subnet+".2")
}

// home is a router with a LAN, 192.168.N.0/24. It lets in only answers and what it is told to forward, and does not hairpin.
type home struct {
	machine
	lan      string
	machines int
}

func (i *internet) home() *home {
	h := &home{machine: i.server(), lan: fmt.Sprintf("192.168.%d", i.sites)}
	check(h.t, h.Forward())
	check(h.t, h.IP("link add lan type bridge", "address add "+h.lan+".1/24 dev lan", "link set lan up"))
	check(h.t, h.NFT(`table ip home {
		chain out { type nat hook postrouting priority 100; oifname "uplink" masquerade; }
		chain forwards { type nat hook prerouting priority -100; }
		chain in { type filter hook input priority 0; ip daddr `+h.ip+` drop; }
		chain through { type filter hook forward priority 0; iifname "uplink" ct state new ct status & dnat == 0 drop; }
	}`))
	return h
}

// pc returns another machine on the home's LAN.
func (h *home) pc() machine {
	h.machines++
	n, err := netns.New()
	check(h.t, err)
	port, ip := fmt.Sprint("port", h.machines), fmt.Sprintf("%s.%d", h.lan, 1+h.machines)
	check(h.t, h.IP("link add name "+port+" type veth peer name uplink netns "+n.Path(), "link set "+port+" master lan up"))
	check(h.t, n.IP("address add "+ip+"/24 dev uplink", "link set uplink up", "route add default via "+h.lan+".1"))
	return newMachine(h.t, n, ip)
}

// forward has the router pass on UDP and TCP from outside.
func (h *home) forward(port int, to machine, toPort int) error {
	return h.NFT(fmt.Sprintf(`add rule ip home forwards iifname "uplink" meta l4proto { udp, tcp } th dport %d dnat to %s:%d`,
		port, to.ip, toPort))
}

// count counts the packets that a router passes on and that match, and returns a function that reads the count.
func (m machine) count(name, match string) func() int {
	check(m.t, m.NFT(fmt.Sprintf(`table ip %[1]s {
		counter seen {}
		chain through { type filter hook forward priority -10; %[2]s counter name seen; }
	}`, name, match)))
	return func() (packets int) {
		file := filepath.Join(m.t.TempDir(), "count")
		check(m.t, m.Run("PATH=$PATH:/usr/sbin:/sbin nft list counter ip "+name+" seen >'"+file+"'", "sh"))
		listed, err := os.ReadFile(file)
		check(m.t, err)
		_, figures, _ := strings.Cut(string(listed), "packets")
		_, err = fmt.Sscan(figures, &packets)
		check(m.t, err)
		return packets
	}
}

func (m machine) relay(flags ...string) *child.Relay {
	r, err := child.StartRelay(m.t.Context(), child.RelayConfig{
		Executable: testBinary(m.t), Name: "relay", Listen: ":7401", KeyFile: filepath.Join(m.t.TempDir(), "key"),
		Flags: flags, Network: m.Enter,
	})
	check(m.t, err)
	m.t.Cleanup(r.Kill)
	return r
}

// resident is a daemon on a machine.
type resident struct {
	*child.Daemon
	machine machine
	t       *testing.T
	dir     string
}

func (m machine) daemon(flags ...string) *resident { return m.daemonFrom(testBinary(m.t), flags...) }

func (m machine) daemonFrom(executable string, flags ...string) *resident {
	dir := m.t.TempDir()
	d, err := child.Start(m.t.Context(), child.Config{
		Executable: executable, Name: "player", StateDir: dir, LogDir: filepath.Join(dir, "logs"), Flags: flags, Network: m.Enter,
	})
	check(m.t, err)
	m.t.Cleanup(func() {
		if d.Kill(); m.t.Failed() {
			m.t.Log(m.ip, d.Death())
		}
	})
	return &resident{d, m, m.t, dir}
}

// command runs hitclaim room beside the daemon, and returns all that it printed.
func (d *resident) command(args ...string) (string, error) {
	var out bytes.Buffer
	ctx, cancel := context.WithTimeout(d.t.Context(), daemonPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, testBinary(d.t), append([]string{"room", "--state-dir", d.dir}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &out
	check(d.t, d.machine.Enter(cmd.Start))
	err := cmd.Wait()
	return out.String(), err
}

func (d *resident) create() (invite string) {
	d.t.Helper()
	room, err := d.Create(d.t.Context(), client.As{}, nil)
	check(d.t, err)
	return room.Invite
}

func (d *resident) join(invite string) *resident {
	d.t.Helper()
	_, err := d.Join(d.t.Context(), client.As{}, invite)
	check(d.t, err)
	return d
}

func (d *resident) show() client.Room {
	d.t.Helper()
	room, err := d.Show(d.t.Context(), "")
	check(d.t, err)
	return room
}

func (d *resident) await(what string, done func(client.Room) bool) {
	d.t.Helper()
	for deadline := time.Now().Add(daemonPatience); !done(d.show()); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			room, _ := json.Marshal(d.show())
			d.t.Fatalf("gave up waiting for %s: %s", what, room)
		}
	}
}

// awaitLinks waits until the daemon has so many links, all on one route.
func (d *resident) awaitLinks(count int, route claim.Route) {
	d.t.Helper()
	d.await(fmt.Sprint(count, " links by ", route), func(room client.Room) bool {
		for _, link := range room.Links {
			if link.Route != route {
				return false
			}
		}
		return len(room.Links) == count
	})
}

// invitedAt returns the addresses of each member that an invite names.
func invitedAt(t *testing.T, invite string) (addrs []string) {
	t.Helper()
	parsed, err := peer.ParseInvite(invite)
	check(t, err)
	for _, c := range parsed.Contacts() {
		addrs = append(addrs, strings.Join(c.Addrs, " "))
	}
	return addrs
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
