package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/internal/seal"
	"github.com/hitclaim/hitclaim/relay/udp"
)

// pair returns two members that have talked. Only the first wants the other.
func pair(t *testing.T) (a, b *daemon, joiner, host *member) {
	t.Helper()
	a, b = start(t, "a"), start(t, "b")
	host = b.join(red)
	joiner = a.join(red, b)
	converse(joiner, host, "hello")
	return a, b, joiner, host
}

func TestMemberRestartsWithTheSameKeyAndPort(t *testing.T) {
	a, b, stayer, _ := pair(t)
	addr := b.addr().String()
	for run := range 20 {
		if run%4 == 3 {
			b.stop()
		} else {
			b.crash()
		}
		b = start(t, "b", addr)
		want := []*daemon{a}
		if run%10 == 0 {
			want = nil // the one who stayed must notice by itself
		}
		converse(stayer, b.join(red, want...), fmt.Sprint("run ", run))
	}
	a.mu.RLock()
	defer a.mu.RUnlock()
	if len(a.sessions) > maxSessions+1 {
		t.Errorf("%d sessions are left", len(a.sessions))
	}
}

func TestRouteAndErrFollowAnOutage(t *testing.T) {
	t.Parallel()
	_, b, joiner, host := pair(t)
	b.line.Set(impair.Profile{Loss: 1})
	eventually(t, "the route to go", func() bool { return joiner.Route(b.key) == "" })
	eventually(t, "an error", func() bool { return errors.Is(joiner.Err(b.key), ErrUnreachable) })
	b.line.Set(impair.Profile{})
	converse(joiner, host, "back")
	eventually(t, "the route", func() bool { return joiner.Route(b.key) == claim.Direct && joiner.Err(b.key) == nil })
}

func TestSessionOutlivesItsConnection(t *testing.T) {
	a, b, joiner, host := pair(t)
	b.host.RemoveStreamHandler(protocolID) // so that no new session can stand in
	if err := a.swarm().ClosePeer(b.host.ID()); err != nil {
		t.Fatal(err)
	}
	converse(joiner, host, "without QUIC")
}

func TestNewHandshakesLoseNothing(t *testing.T) {
	a, b, joiner, host := pair(t)
	host.Want([]claim.Contact{a.Contact()})
	jittery := impair.Profile{Delay: 20 * time.Millisecond, Jitter: 10 * time.Millisecond}
	a.line.Set(jittery)
	b.line.Set(jittery)
	sent := 0
	for range 3 {
		began := time.Now()
		for _, ends := range [][2]*member{{joiner, host}, {host, joiner}} {
			ends[0].withLink(ends[1], func(l *link) {
				for _, s := range l.sessions { // one from a crossed handshake may yet become the current one
					s.agreed = began.Add(-2 * rekeyAfter)
				}
			})
		}
		renewed := func(from, to *member) (ok bool) {
			from.Send(to.mesh.key, []byte("shot"))
			from.withLink(to, func(l *link) { ok = l.current().agreed.After(began) })
			return ok
		}
		eventually(t, "new keys", func() bool {
			sent++
			there, back := renewed(joiner, host), renewed(host, joiner)
			return there && back
		})
		eventually(t, "every payload", func() bool {
			return host.count(joiner, "shot") == sent && joiner.count(host, "shot") == sent
		})
	}
}

func TestBadPacketsAreCountedAndOnlyTheNewestMovesAnAddress(t *testing.T) {
	a, b, joiner, host := pair(t)
	elsewhere, err := net.DialUDP("udp4", nil, b.addr())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = elsewhere.Close() }()
	post := func(packets ...[]byte) {
		for _, packet := range packets {
			if _, err := elsewhere.Write(packet); err != nil {
				t.Fatal(err)
			}
		}
	}
	sealed := func(text string) (packet []byte) {
		joiner.withLink(host, func(l *link) { packet = bytes.Clone(l.seal(time.Now(), directPath, []byte(text))) })
		return packet
	}
	wantAddr := func(want net.Addr) {
		t.Helper()
		host.withLink(joiner, func(l *link) {
			if l.direct.Remote != udp.AddrPort(want) {
				t.Errorf("sending to %v, want %v", l.direct.Remote, want)
			}
		})
	}

	late := sealed("late")
	joiner.tell(host, "overtaking")
	a.line.Set(impair.Profile{Loss: 1}) // no keepalive may mend the address
	forged, unknown := bytes.Clone(late), bytes.Clone(late)
	forged[7] += 100
	unknown[1]++
	post(nil, late[:seal.Overhead-1], make([]byte, 64), unknown, forged, late[:len(late)-1], late, late)
	eventually(t, "the drops", func() bool { return b.Stats().Replayed == 1 && host.count(joiner, "late") == 1 })
	if s := b.Stats(); s.Malformed != 3 || s.UnknownSession != 1 || s.Forged != 2 {
		t.Errorf("%+v", s)
	}
	wantAddr(a.addr())

	post(sealed("moved"))
	eventually(t, "the move", func() bool { return host.count(joiner, "moved") == 1 })
	wantAddr(elsewhere.LocalAddr())
}

func TestSendCountsWhatItDropsAndAllocatesNothing(t *testing.T) {
	a, b := start(t, "a"), start(t, "b")
	arrived := make(chan struct{}, 1)
	if _, err := b.Open(red, Presence{}, func(claim.Key, []byte) { arrived <- struct{}{} }); err != nil {
		t.Fatal(err)
	}
	m, payload := a.join(red), make([]byte, 100)
	m.Send(b.key, payload)
	m.Send(b.key, nil)
	m.Send(b.key, make([]byte, MaxPayload+1))
	if got, want := a.Stats(), (Stats{NoRoute: 1, BadSize: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	m.Want([]claim.Contact{b.Contact()})
	eventually(t, "a route", func() bool { return m.Route(b.key) == claim.Direct })
	allocs := testing.AllocsPerRun(5000, func() {
		m.Send(b.key, payload)
		<-arrived
	})
	if in := b.Stats(); allocs != 0 || in.BytesIn != 5001*100+in.PacketsIn*overhead {
		t.Errorf("%v allocations a packet; %+v", allocs, in)
	}
}

func TestIdleStrangersAndTheirConnectionsAreForgotten(t *testing.T) {
	a, b, joiner, host := pair(t)
	later := time.Now().Add(forgetAfter + time.Second)
	b.hangUpUnused(later)
	if len(b.swarm().Conns()) == 0 {
		t.Error("a connection in use was closed")
	}
	joiner.Close()
	b.maintain(later)
	b.hangUpUnused(later)
	b.mu.RLock()
	sessions := len(b.sessions)
	b.mu.RUnlock()
	if conns := len(b.swarm().Conns()); host.has(a.key) || sessions != 0 || conns != 0 {
		t.Errorf("%d sessions and %d connections are left", sessions, conns)
	}
}
