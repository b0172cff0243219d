package mesh

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p"
	stock "github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/relay"
)

func startRelay(t *testing.T, name, token string) *relay.Server {
	t.Helper()
	s, err := relay.NewServer(relay.Config{Key: keyOf(name), Listen: "127.0.0.1:0", Token: token})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() }) // a test may have closed it
	return s
}

// startStock starts a go-libp2p relay that knows nothing of hitclaim, and returns its address.
func startStock(t *testing.T, options ...stock.Option) string {
	t.Helper()
	h, err := libp2p.New(libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"), libp2p.DisableMetrics())
	if err != nil {
		t.Fatal(err)
	}
	service, err := stock.New(h, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = service.Close(), h.Close() })
	return fmt.Sprintf("%v/p2p/%v", h.Addrs()[0], h.ID())
}

// hidden is a daemon that gives out no address but those through its relays.
func hidden(t *testing.T, name string, config Config) (*daemon, claim.Contact) {
	t.Helper()
	config.Key, config.Listen = keyOf(name), []string{"127.0.0.1:0"}
	m, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	d := &daemon{Mesh: m, t: t}
	t.Cleanup(d.stop)
	contact := d.Contact()
	contact.Addrs = contact.Addrs[:len(config.Relays)]
	return d, contact
}

func hiddenPair(t *testing.T, config Config) (a, b *member) {
	t.Helper()
	first, firstContact := hidden(t, "a", config)
	second, secondContact := hidden(t, "b", config)
	a, b = first.join(red), second.join(red)
	a.Want([]claim.Contact{secondContact})
	b.Want([]claim.Contact{firstContact})
	return a, b
}

func awaitRoute(t *testing.T, a, b *member, want claim.Route) {
	t.Helper()
	eventually(t, string(want), func() bool { return a.Route(b.mesh.key) == want && b.Route(a.mesh.key) == want })
}

func TestLinkStartsThroughARelayAndPunchesItsWayToDirect(t *testing.T) {
	a, b := hiddenPair(t, Config{Relays: startRelay(t, "relay", "").Addrs()[:1]})
	converse(a, b, "hello")
	awaitRoute(t, a, b, claim.Direct)
	eventually(t, "the circuits to close", func() (closed bool) {
		a.withLink(b, func(l *link) { closed = l.circuits == [maxCircuits]*circuit{} })
		return closed
	})
}

func TestEachRelayedRouteOutlivesEitherRelay(t *testing.T) {
	for _, route := range []claim.Route{claim.Relay, claim.Circuit} {
		for killed := range 2 {
			t.Run(fmt.Sprint(route, killed), func(t *testing.T) {
				t.Parallel()
				relays := []*relay.Server{startRelay(t, "one", "word"), startRelay(t, "two", "word")}
				a, b := hiddenPair(t, Config{
					Relays: []string{relays[0].Addrs()[0], relays[1].Addrs()[0]}, RelayToken: "word", Route: route,
				})
				converse(a, b, strings.Repeat("x", MaxPayload))
				awaitRoute(t, a, b, route)
				if err := relays[killed].Close(); err != nil {
					t.Fatal(err)
				}
				converse(a, b, "through the other")
				awaitRoute(t, a, b, route)
			})
		}
	}
}

func TestCircuitThroughAStockRelayOutlivesItsReservation(t *testing.T) {
	t.Parallel()
	resources := stock.DefaultResources()
	resources.ReservationTTL = 3 * time.Second
	addr := startStock(t, stock.WithResources(resources), stock.WithLimit(&stock.RelayLimit{Duration: time.Hour, Data: 1 << 30}))
	a, b := hiddenPair(t, Config{Relays: []string{addr}})
	awaitRoute(t, a, b, claim.Circuit)
	for i, began := 0, time.Now(); i < 200 || time.Since(began) < 4*time.Second; i++ { // well over 128 KiB
		a.tell(b, fmt.Sprintf("%01000d", i))
	}
	late, _ := hidden(t, "late", Config{})
	joiner := late.join(red)
	joiner.Want([]claim.Contact{{Key: b.mesh.key, Addrs: []string{addr + "/p2p-circuit"}}})
	converse(joiner, b, "by a relay that only the contact names")
}

func TestRelayThatCannotBeUsedSaysWhy(t *testing.T) {
	for words, config := range map[string]Config{
		"ends a circuit after 2m0s or 128 KiB": {Relays: []string{startStock(t)}},
		"token":                                {Relays: startRelay(t, "relay", "word").Addrs()[:1], RelayToken: "wrong"},
	} {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			a, b := hiddenPair(t, config)
			eventually(t, "an error", func() bool { return a.Err(b.mesh.key) != nil })
			if err := a.Err(b.mesh.key); !strings.Contains(err.Error(), words) {
				t.Errorf("got %q", err)
			}
		})
	}
	for _, bad := range []string{"", "relay.example:7401", "/ip4/127.0.0.1/udp/7401/quic-v1"} {
		if _, err := New(Config{Key: keyOf("a"), Relays: []string{bad}}); err == nil || !strings.Contains(err.Error(), "not a relay's") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestARelayIsFoundPastDeadOnesAndAWrongAddress(t *testing.T) {
	t.Parallel()
	addr := startRelay(t, "relay", "").Addrs()[0]
	host, contact := hidden(t, "host", Config{Relays: []string{addr}})
	joiner, _ := hidden(t, "joiner", Config{})
	closed := joiner.Contact().Addrs[0] // this daemon's own port, where no relay's key answers
	room := joiner.join(red)
	for i := range maxGroupRelays {
		id, _ := peerID(claim.Key(keyOf(fmt.Sprint("dead", i))[32:]))
		room.Want([]claim.Contact{{Key: claim.Key{1}, Addrs: []string{closed + "/p2p/" + id.String() + "/p2p-circuit"}}})
	}
	_, id, _ := strings.Cut(addr, "/p2p/")
	contact.Addrs = []string{closed + "/p2p/" + id + "/p2p-circuit", contact.Addrs[0]}
	room.Want([]claim.Contact{contact})
	converse(room, host.join(red), "hello")
}

func TestMembersAreFoundOnlyWithTheSecret(t *testing.T) {
	config := Config{Relays: startRelay(t, "relay", "").Addrs()[:1]}
	secret := Secret{1}
	member, contact := hidden(t, "member", config)
	seeker, _ := hidden(t, "seeker", config)
	member.join(red).List(secret)
	room := seeker.join(red)
	eventually(t, "a listing", func() bool { return len(room.Find(secret)) > 0 })
	if found := room.Find(secret); len(found) != 1 || found[0].Key != contact.Key || found[0].Addrs[0] != contact.Addrs[0] {
		t.Errorf("found %v", found)
	}
	if found := room.Find(Secret{2}); len(found) > 0 {
		t.Errorf("another secret found %v", found)
	}
}

// Two ends choose paths over a network whose paths fail in one direction at a time.
func TestChoiceFollowsWhatWorksInEachDirection(t *testing.T) {
	var ends [2]choice
	paths := []path{directPath, firstRelay, firstRelay + 1, firstCircuit}
	now := time.Now()
	for _, step := range []struct {
		down [2][]path
		want [2]path
	}{
		{[2][]path{{directPath}, {directPath}}, [2]path{firstRelay, firstRelay}},
		{[2][]path{}, [2]path{directPath, directPath}},
		{[2][]path{{directPath, firstRelay}, nil}, [2]path{firstRelay + 1, directPath}},
		{[2][]path{paths[:3], paths[:2]}, [2]path{firstCircuit, firstRelay + 1}},
		{[2][]path{paths, nil}, [2]path{noPath, noPath}},
		{[2][]path{}, [2]path{directPath, directPath}},
	} {
		for range 55 { // under a second
			now = now.Add(16 * time.Millisecond)
			for from := range ends {
				using := ends[from].working(now)
				for _, p := range paths {
					if (p == using || p.rank() < using.rank()) && !slices.Contains(step.down[from], p) {
						ends[1-from].note(now, ends[from].header(now, p), true)
					}
				}
			}
		}
		if got := [2]path{ends[0].working(now), ends[1].working(now)}; got != step.want {
			t.Errorf("with %v down the paths are %v, want %v", step.down, got, step.want)
		}
	}
}
