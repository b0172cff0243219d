package mesh

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multiaddr"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/seal"
)

func TestEveryoneReachesEveryoneWhenAllDialAtOnce(t *testing.T) {
	var daemons []*daemon
	var members []*member
	for i := range 5 {
		daemons = append(daemons, start(t, fmt.Sprint(i)))
	}
	for _, d := range daemons {
		members = append(members, d.join(red, daemons...))
	}
	for i, a := range members {
		for _, b := range members[:i] {
			converse(a, b, strings.Repeat("x", MaxPayload))
			if awaitRoute(t, a, b, claim.Direct); a.Err(b.mesh.key) != nil {
				t.Error(a.Err(b.mesh.key))
			}
		}
	}
}

func TestRoomsDoNotMix(t *testing.T) {
	t.Parallel()
	a, b := start(t, "a"), start(t, "b")
	bRed, bBlue := b.join(red), b.join(blue)
	aRed, aBlue := a.join(red, b), a.join(blue, b)
	converse(aRed, bRed, "red")
	converse(aBlue, bBlue, "blue")
	bRed.Close()
	aRed.Send(b.key, []byte("red"))
	converse(aBlue, bBlue, "still blue")
	mixed := bBlue.count(aBlue, "red") + aBlue.count(bBlue, "red") + bRed.count(aRed, "blue") + aRed.count(bRed, "blue")
	if mixed != 0 {
		t.Errorf("%d payloads reached the wrong room", mixed)
	}
	if _, err := b.Open(blue, Presence{}, nil); err == nil {
		t.Error("a room was opened twice")
	}
	converse(aRed, b.join(red), "open again")
}

func TestHandlerMayCallTheGroupUnderTheCallersLock(t *testing.T) {
	a, b := start(t, "a"), start(t, "b")
	var roomLock sync.Mutex
	echo, contacts := &member{t: t}, []claim.Contact{a.Contact()}
	roomLock.Lock()
	g, err := b.Open(red, Presence{}, func(from claim.Key, payload []byte) {
		roomLock.Lock()
		defer roomLock.Unlock()
		echo.Want(contacts)
		echo.Send(from, append([]byte(echo.Route(from)), payload...))
	})
	echo.Group = g
	roomLock.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	caller := a.join(red, b)
	eventually(t, "echoes", func() bool {
		roomLock.Lock()
		defer roomLock.Unlock()
		caller.Send(b.key, []byte("!"))
		echo.Send(a.key, []byte("tick"))
		return caller.count(echo, "direct!") >= 20
	})
}

func TestImpairmentDelaysTheHandshakeToo(t *testing.T) {
	const delay = 100 * time.Millisecond
	a, b := start(t, "a"), start(t, "b")
	a.line.Set(impair.Profile{Delay: delay})
	b.line.Set(impair.Profile{Delay: delay})
	b.join(red)
	began := time.Now()
	joiner := a.join(red, b)
	eventually(t, "a route", func() bool { return joiner.Route(b.key) == claim.Direct })
	if took := time.Since(began); took < 4*delay {
		t.Errorf("QUIC's round trip and ours took %v, at a ping of %v", took, 2*delay)
	}
}

func TestHandshakeCompletesOnABadLink(t *testing.T) {
	t.Parallel()
	a, b := start(t, "a"), start(t, "b")
	bad := impair.Profile{Delay: 160 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.2}
	a.line.Set(bad)
	b.line.Set(bad)
	host := b.join(red)
	converse(a.join(red, b), host, "hello")
}

func TestErrSaysWhy(t *testing.T) {
	a, b, newer, older := start(t, "a"), start(t, "b"), start(t, "newer"), start(t, "older")
	newer.host.RemoveStreamHandler(protocolID)
	newer.host.SetStreamHandler(protocolFamily+"3", func(s network.Stream) { _ = s.Reset() })
	older.host.RemoveStreamHandler(protocolID)
	older.host.SetStreamHandler(protocolFamily+"1", func(s network.Stream) { _ = s.Reset() })
	full := b.join(blue)
	for i := range maxStrangers {
		if _, err := full.admit(claim.Key{byte(i)}, seal.NewOffer(0)); err != nil {
			t.Fatal(err)
		}
		full.mu.Lock()
		full.links[claim.Key{byte(i)}].carried = time.Now().Add(time.Hour) // busy, however slow the test
		full.mu.Unlock()
	}
	for _, c := range []struct {
		room    claim.RoomID
		contact claim.Contact
		want    error
		words   string
	}{
		{red, b.Contact(), ErrNotInRoom, "not in this room"},
		{blue, b.Contact(), ErrBusy, "too many"},
		{red, claim.Contact{Key: newer.key, Addrs: b.Contact().Addrs}, ErrWrongKey, b.addr().String()},
		{red, claim.Contact{Key: claim.Key{7}, Addrs: []string{"nonsense"}}, ErrUnreachable, "nonsense"},
		{red, newer.Contact(), ErrVersion, `session/3", which is newer than our /hitclaim/session/2; upgrade`},
		{red, older.Contact(), ErrVersion, `session/1", which is older than our /hitclaim/session/2; whoever runs it must`},
	} {
		m := a.join(c.room)
		m.Want([]claim.Contact{c.contact})
		eventually(t, c.words, func() bool { return m.Err(c.contact.Key) != nil })
		if err := m.Err(c.contact.Key); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %q, want %q with %q", err, c.want, c.words)
		}
		m.Close()
	}
}

func TestIdleStrangersMakeWayForAJoiner(t *testing.T) {
	a, b := start(t, "a"), start(t, "b")
	host := b.join(red)
	for i := range maxStrangers {
		if _, err := host.admit(claim.Key{byte(i)}, seal.NewOffer(0)); err != nil {
			t.Fatal(err)
		}
	}
	began := time.Now()
	if converse(a.join(red, b), host, "hello"); time.Since(began) > forgetAfter/2 {
		t.Error("the joiner had to wait for the strangers to be forgotten")
	}
}

func TestListenErrorsNameTheProblem(t *testing.T) {
	taken := start(t, "a").addr().String()
	for listen, words := range map[string]string{
		taken:                  "is taken",
		"127.0.0.1":            "write host:port",
		"/ip4/127.0.0.1/tcp/0": "not a QUIC address",
	} {
		_, err := New(Config{Key: keyOf("b"), Listen: []string{"127.0.0.1:0", listen}})
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("listening on %s: got %v, want %q", listen, err, words)
		}
	}
}

func TestWildcardIsExpandedAndReachable(t *testing.T) {
	a, b := start(t, "a"), start(t, "b", "/ip4/0.0.0.0/udp/0/quic-v1")
	addrs := b.Contact().Addrs
	loopback := addrs[len(addrs)-1:]
	if !strings.HasPrefix(loopback[0], "/ip4/127.") {
		t.Fatalf("addresses %q do not end with loopback", addrs)
	}
	host, joiner := b.join(red), a.join(red)
	joiner.Want([]claim.Contact{{Key: b.key, Addrs: loopback}})
	converse(joiner, host, "hello")
	converse(b.join(blue, a), a.join(blue), "the other way, on the same connection")
}

// Loopback is exempt from libp2p's limits, so this asks the resource manager about an address without dialling it.
func TestManyDaemonsMayShareOneAddress(t *testing.T) {
	resources := start(t, "a").host.Network().ResourceManager()
	remote := multiaddr.StringCast("/ip4/198.51.100.1/udp/1/quic-v1")
	for i := range maxConnsPerSubnet + 1 {
		_, err := resources.OpenConnection(network.DirInbound, false, remote)
		if allowed := i < maxConnsPerSubnet; allowed != (err == nil) {
			t.Fatalf("connection %d: %v", i+1, err)
		}
	}
}
