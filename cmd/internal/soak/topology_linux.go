package soak

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/netns"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// natRules is what every NAT does. Holes can be punched only if unsolicited input is dropped: accepted, it would take
// the port that the member's own packet is about to need. Nothing passes from one inner device to another.
const natRules = `table ip nat {
	chain out { type nat hook postrouting priority 100; }
	chain in { type filter hook input priority 0; iifname "uplink" drop; }
	chain through { type filter hook forward priority 0; policy drop; }
}`

// topology is the namespaces that the package's comment draws.
type topology struct {
	router          netns.Namespace // kept, or the collector would close its file and so end it
	members, relays []netns.Namespace
	nats            []netns.Namespace // by member
	wires           []*wire
}

func build(c *Config) (*topology, error) {
	router, err := netns.New()
	if err == nil {
		err = router.Forward()
	}
	t := &topology{router: router}
	for i := 0; err == nil && i < c.relays(); i++ {
		var relay netns.Namespace
		relay, err = router.Attach(relayName(i), relaySubnet(i))
		t.relays = append(t.relays, relay)
	}
	var nat netns.Namespace
	for i := 0; err == nil && i < c.Peers; i++ {
		if i == 0 || !c.OneNAT {
			nat, err = addNAT(router, i)
		}
		if err == nil {
			err = t.addMember(nat, c.natOf(i))
		}
		if err == nil && c.natOf(i) == Blocked && c.Link != (impair.Profile{}) {
			err = t.addWire(i, impair.New(c.Link, c.Seed*claim.MaxMembers+uint64(i)))
		}
	}
	return t, err
}

func relaySubnet(relay int) string { return fmt.Sprintf("198.19.%d", relay+1) }

// lan names the NAT's device that leads to a member.
func lan(member int) string { return fmt.Sprintf("lan%d", member+1) }

func addNAT(router netns.Namespace, i int) (netns.Namespace, error) {
	nat, err := router.Attach(fmt.Sprintf("nat%d", i+1), fmt.Sprintf("198.18.%d", i+1))
	if err == nil {
		err = nat.Forward()
	}
	if err == nil {
		err = nat.NFT(natRules)
	}
	return nat, err
}

func (t *topology) addMember(nat netns.Namespace, kind NAT) error {
	i := len(t.members)
	subnet := fmt.Sprintf("10.0.%d", i+1)
	member, err := nat.Attach(lan(i), subnet)
	if err != nil {
		return err
	}
	t.members, t.nats = append(t.members, member), append(t.nats, nat)
	ports, only := map[NAT]string{Symmetric: "fully-random"}[kind], map[NAT]string{Blocked: "meta l4proto != udp"}[kind]
	return nat.NFT(fmt.Sprintf(`add rule ip nat out ip saddr %[1]s.2 oifname "uplink" masquerade %[3]s
		add rule ip nat through iifname %[2]q oifname "uplink" %[4]s accept
		add rule ip nat through iifname "uplink" oifname %[2]q ct state established,related accept`,
		subnet, lan(i), ports, only))
}

func (t *topology) addWire(member int, line *impair.Line) error {
	w, err := newWire(t.members[member], t.nats[member], lan(member), line)
	if err == nil {
		t.wires = append(t.wires, w)
		go w.run()
	}
	return err
}

// lose drops a share of a member's packets, each way, until mend. It drops them silently, as a dead line would.
func (t *topology) lose(member, percent int) error {
	some := ""
	if percent < 100 {
		some = fmt.Sprintf("numgen random mod 100 < %d", percent)
	}
	return t.nats[member].NFT(fmt.Sprintf(`table ip fault {
		chain through { type filter hook forward priority -1; iifname %[1]q %[2]s drop; oifname %[1]q %[2]s drop; }
	}`, lan(member), some))
}

func (t *topology) mend(member int) error { return t.nats[member].NFT("delete table ip fault") }
