package delivery

import (
	"crypto/ed25519"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
	"github.com/hitclaim/hitclaim/relay"
)

func openDirect(tb testing.TB, s setting) pair { return openNodes(tb, s, claim.Direct, nil) }

// openRelayed impairs only what the nodes send, so the delay and loss from end to end are those of the direct route.
func openRelayed(tb testing.TB, s setting) pair {
	_, key, err := ed25519.GenerateKey(nil)
	must(tb, err)
	server, err := relay.NewServer(relay.Config{Key: key, Listen: loopback + ":0"})
	must(tb, err)
	tb.Cleanup(func() {
		if server.Stats().Packets == 0 {
			tb.Error("the relay forwarded nothing")
		}
		must(tb, server.Close())
	})
	return openNodes(tb, s, claim.Relay, server.Addrs()[:1])
}

func openNodes(tb testing.TB, s setting, route claim.Route, relays []string) pair {
	var nodes [2]*node.Node
	for end, line := range s.lines {
		n, err := node.New(node.Config{Listen: []string{loopback + ":0"}, Impair: line, Route: route, Relays: relays})
		must(tb, err)
		tb.Cleanup(func() { must(tb, n.Close()) })
		nodes[end] = n
	}
	host, err := nodes[shooter].Create(node.Member{Name: "shooter"}, duelRules(tb))
	must(tb, err)
	invite, err := host.Invite()
	must(tb, err)
	guest, err := nodes[target].Join(tb.Context(), node.Member{Name: "target"}, invite)
	must(tb, err)

	d := newDuel(host.Game, guest.Game)
	judged := func(v *claim.Verdict) {
		if s.arrived(v.Claim); v.Outcome == claim.Refused {
			s.refused(v.Reason)
		}
	}
	for end, room := range [2]*node.Room{host, guest} {
		go func() {
			var events []peer.Event
			for {
				select {
				case <-room.Ready():
					events = d.read(end, events, judged)
				case <-room.Done():
					return
				}
			}
		}()
	}
	if !await(setUpLimit, func() bool {
		must(tb, d.pose(shooter))
		must(tb, d.pose(target))
		return d.inSight() && host.Links(nil)[0].Route == route
	}) {
		tb.Fatalf("the shooter never saw the target by the %s route", route)
	}
	return d
}
