package relay

import (
	"errors"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"github.com/hitclaim/hitclaim/claim"
)

func TestForwardsAndFollowsRebinding(t *testing.T) {
	for name, config := range map[string]Config{
		"IPv4": {}, "IPv6": {Listen: "[::1]:0"}, "second address": {Listen: ":0", Announce: "127.0.0.2"},
	} {
		t.Run(name, func(t *testing.T) {
			if config.Announce != "" && runtime.GOOS != "linux" {
				t.Skip("only Linux answers from the address that was dialled")
			}
			if probe, err := net.ListenPacket("udp", config.Listen); err != nil {
				t.Skip(err)
			} else {
				_ = probe.Close()
			}
			addr := startServer(t, config).Addrs()[0]
			a, b := join(t, addr, memberOptions{}), join(t, addr, memberOptions{tcp: true})
			allowAll(t, a, b)
			a.deliver(t, b, strings.Repeat("x", 1175))

			moved := b.rebind()
			a.deliver(t, b, "to the new address")
			b.deliver(t, a, "from the new address")
			eventually(t, "the new address", func() bool { got, _ := a.Addr(b.key); return got == moved })
		})
	}
}

func TestConsentCanBeWithdrawn(t *testing.T) {
	s := startServer(t, Config{})
	a, b := join(t, s.Addrs()[0], memberOptions{}), join(t, s.Addrs()[0], memberOptions{})
	allowAll(t, a, b)
	var datagram []byte
	eventually(t, "a datagram", func() (ok bool) { datagram, ok = a.Wrap(nil, b.key, []byte{1}); return ok })

	b.Allow(nil)
	eventually(t, "the withdrawal", func() bool { _, ok := a.Addr(b.key); return !ok })
	a.sendUDP(datagram)
	eventually(t, "the drop", func() bool { return s.Stats().Dropped["no_consent"] == 1 })
	if _, ok := a.Wrap(nil, b.key, []byte{1}); ok || s.Stats().Packets != 0 {
		t.Error("a packet passed without consent")
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		limits      Limits
		token, want string
	}{
		{Limits{}, "", "needs a token"},
		{Limits{}, "wrong", "token is wrong"},
		{Limits{Members: 1}, "right", "raise its --max-members"},
		{Limits{MembersPerIP: 1}, "right", "--max-members-per-ip"},
	} {
		addr := startServer(t, Config{Token: "right", Limits: c.limits}).Addrs()[0]
		member := join(t, addr, memberOptions{token: "right"})
		must(member.reserve())
		outsider := newMember(t, addr, memberOptions{token: c.token})
		if _, err := outsider.run(t); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want a refusal with %q", err, c.want)
		}
		if _, err := outsider.reserve(); err == nil {
			t.Error("an outsider has a reservation")
		}
		if _, err := outsider.openCircuit(member); err == nil || !strings.Contains(err.Error(), "PERMISSION_DENIED") {
			t.Errorf("an outsider's circuit: %v", err)
		}
	}
}

func TestRestartsLeakNothing(t *testing.T) {
	s, key := startServer(t, Config{Limits: Limits{Members: 2}}), newKey()
	steady := join(t, s.Addrs()[0], memberOptions{})
	for i := range 20 { // the old selves stay connected, as after a crash
		m := join(t, s.Addrs()[0], memberOptions{key: key, tcp: i%2 == 0})
		m.List(map[Topic]Proof{{byte(i)}: {}})
		must(m.reserve())
		allowAll(t, steady, m)
		steady.deliver(t, m, "again")
	}
	eventually(t, "the old selves to go", func() bool {
		stats := s.Stats()
		return stats.Members == 2 && stats.Connections == 2 && stats.Topics == 1
	})
}

func TestStateSurvivesANewStream(t *testing.T) {
	s := startServer(t, Config{})
	a, b := newMember(t, s.Addrs()[0], memberOptions{}), join(t, s.Addrs()[0], memberOptions{})
	stop := must(a.run(t))
	a.List(map[Topic]Proof{{1}: {2}})
	allowAll(t, a, b)
	stop()
	eventually(t, "the member to go", func() bool { _, ok := b.Addr(a.key); return !ok && s.Stats().Topics == 0 })
	if a.isLive() {
		t.Error("live without a stream")
	}
	must(a.run(t))
	b.deliver(t, a, "back")
	eventually(t, "the listing", func() bool { return len(b.Find(Topic{1})) == 1 })
}

func TestFind(t *testing.T) {
	addr, topic := startServer(t, Config{}).Addrs()[0], Topic{7}
	seeker := join(t, addr, memberOptions{})
	seeker.List(map[Topic]Proof{topic: {}})
	var members []*testMember
	var want []Listing
	for i := range 9 {
		m := join(t, addr, memberOptions{})
		m.List(map[Topic]Proof{topic: {byte(i)}, {8, byte(i)}: {}})
		members, want = append(members, m), append(want, Listing{m.key, Proof{byte(i)}})
		eventually(t, "the listing", func() bool { return len(seeker.Find(Topic{8, byte(i)})) == 1 })
	}
	eventually(t, "the first eight", func() bool { return slices.Equal(seeker.Find(topic), want[:8]) })

	members[0].List(nil)
	members[1].List(map[Topic]Proof{topic: {99}})
	want[1].Proof = Proof{99}
	eventually(t, "the changes", func() bool { return slices.Equal(seeker.Find(topic), want[1:]) })
}

func TestCircuitHasNoLimit(t *testing.T) {
	s := startServer(t, Config{})
	a, b := join(t, s.Addrs()[0], memberOptions{}), join(t, s.Addrs()[0], memberOptions{tcp: true})
	b.host.SetStreamHandler(testProtocol, func(stream network.Stream) { _, _ = io.Copy(stream, stream) })
	if r := must(b.reserve()); r.LimitData != 0 || r.LimitDuration != 0 {
		t.Errorf("limited to %d bytes and %v", r.LimitData, r.LimitDuration)
	}
	stream := must(a.openCircuit(b))
	_ = stream.SetDeadline(time.Now().Add(patience))
	for range 32 {
		must(stream.Write(make([]byte, 16<<10)))
		must(io.ReadFull(stream, make([]byte, 16<<10)))
	}
	if got := s.Stats().Circuits; got != 1 {
		t.Errorf("%d circuits", got)
	}
}

func TestWrapAndReceiveDoNotAllocate(t *testing.T) {
	c, to := liveClient(), claim.Key{1}
	dst, sealed := make([]byte, 0, 1500), make([]byte, 150)
	if n := testing.AllocsPerRun(100, func() {
		c.session.lastPong = 0
		c.Receive(testPong)
		if datagram, ok := c.Wrap(dst, to, sealed); !ok || len(datagram) != len(sealed)+11 {
			t.Fatal(len(datagram), ok)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestBadConfigs(t *testing.T) {
	taken := strings.Split(startServer(t, Config{}).Addrs()[0], "/")[4]
	for _, config := range []Config{
		{Listen: "7401"},
		{Listen: "127.0.0.1:" + taken},
		{Listen: "127.0.0.1:0", Announce: "127.0.0.1:7401"},
		{Listen: "127.0.0.1:0", Announce: "::1"},
		{Limits: Limits{Members: 70_000}},
		{Limits: Limits{Packets: -1}},
		{Limits: Limits{MemberBytes: 100}},
	} {
		config.Key = newKey()
		if s, err := NewServer(config); err == nil {
			_ = s.Close()
			t.Errorf("accepted %q, %q, %+v", config.Listen, config.Announce, config.Limits)
		}
	}
}
