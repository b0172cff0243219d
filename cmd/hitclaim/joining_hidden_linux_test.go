package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// mustNotKnow fails the test if an address is in what a daemon shows of its room, in its invite or in its log.
func (d *resident) mustNotKnow(ips ...string) {
	d.t.Helper()
	room := d.show()
	known, err := json.Marshal([]any{room, invitedAt(d.t, room.Invite)})
	check(d.t, err)
	check(d.t, d.Leave(d.t.Context(), ""))
	logs, _ := filepath.Glob(filepath.Join(d.dir, "logs", "*.jsonl"))
	log, err := os.ReadFile(logs[0])
	check(d.t, err)
	for _, ip := range ips {
		if strings.Contains(string(known), ip) || strings.Contains(string(log), ip) {
			d.t.Errorf("a member knows %s: %s", ip, known)
		}
	}
}

// Every member has a public address, so any that was told of another's would reach it. The second member names a relay
// of its own, at which it would see whoever came.
func hideByTheRules(t *testing.T, net *internet) {
	trusted, a, b, c := net.server(), net.server(), net.server(), net.home()
	between := net.count("between", fmt.Sprintf("ip saddr != %[1]s ip daddr != %[1]s", trusted.ip))
	relayed := net.count("relayed", "ip daddr "+trusted.ip)
	host := a.daemon("--relay", trusted.relay().Addr)
	printed, err := host.command("create", "--set", "hide_addresses=true")
	if err != nil {
		t.Fatal(printed)
	}
	// The second relay has an address of its own, which stands for a machine that the member rents.
	check(t, b.IP("address add 198.18.3.9/24 dev uplink"))
	second := b.daemon("--relay", b.relay("--announce", "198.18.3.9").Addr).join(host.show().Invite)
	third := c.pc().daemon().join(host.show().Invite)
	members := []*resident{host, second, third}
	for _, d := range members {
		d.awaitLinks(2, claim.Relay)
	}
	if printed, err := host.command("set", "hide_addresses=false"); err == nil {
		t.Errorf("the room showed its addresses: %s", printed)
	}
	for _, d := range members {
		d.mustNotKnow(a.ip, b.ip, c.ip, c.lan)
	}
	if between() > 0 || relayed() == 0 {
		t.Errorf("%d packets passed between members, and %d went to the relay", between(), relayed())
	}

	// The same daemons meet directly in an ordinary room, and the count sees that.
	third.join(host.create()).awaitLinks(1, claim.Direct)
	if between() == 0 {
		t.Error("direct packets are not counted")
	}
}

// One member hides in a room where the others do not.
func hideByTheDaemon(t *testing.T, net *internet) {
	trusted, a, b, c := net.server(), net.server(), net.server(), net.server()
	sent := net.count("sent", fmt.Sprintf("ip saddr %s ip daddr != %s", b.ip, trusted.ip))
	received := net.count("received", fmt.Sprintf("ip daddr %s ip saddr != %s", b.ip, trusted.ip))
	relay := trusted.relay().Addr
	shy, host := b.daemon("--hide-addresses", "--relay", relay), a.daemon()
	other := c.daemon("--relay", relay, "--relay", c.relay().Addr)
	other.join(host.create())
	host.await("both relays", func(room client.Room) bool { return len(room.Relays) == 2 })

	shy.join(host.show().Invite).awaitLinks(2, claim.Relay)
	host.await("a direct link beside the relayed", func(room client.Room) bool {
		return len(room.Links) == 2 && room.Links[0].Route == claim.Direct && room.Links[1].Route == claim.Relay
	})
	other.mustNotKnow(b.ip)
	host.mustNotKnow(b.ip)
	if sent() > 0 || received() > 0 {
		t.Errorf("past its relay, the hidden member sent %d packets and was sent %d", sent(), received())
	}
}
