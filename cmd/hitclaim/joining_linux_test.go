package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// TestJoining gives each set-up an internet of its own. They run side by side, since most of their time is spent waiting.
func TestJoining(t *testing.T) {
	if !enclosed(t) {
		return
	}
	for name, test := range map[string]func(*testing.T, *internet){
		"tunnel":               joinThroughATunnel,
		"bridges":              joinAHostWithBridges,
		"new address":          joinAHostThatHasMoved,
		"announce":             joinAtAnAnnouncedAddress,
		"NAT-PMP":              joinAtAPortMappedByNATPMP,
		"UPnP":                 joinAtAPortMappedByUPnP,
		"clock":                joinWithAWrongClock,
		"crash with a relay":   joinAfterACrashThroughTheRelay,
		"crash without one":    failAfterACrashWithoutARelay,
		"relay at home":        joinThroughARelayBesideTheHost,
		"crowded relay":        joinThroughACrowdedRelay,
		"private addresses":    failAtPrivateAddresses,
		"relay with a token":   failWithoutTheRelaysToken,
		"hidden by the rules":  hideByTheRules,
		"hidden by the daemon": hideByTheDaemon,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newInternet(t))
		})
	}
}

// The tunnel is once a device of the joiner's, and once beyond it, where nothing says why large packets vanish.
func joinThroughATunnel(t *testing.T, net *internet) {
	server, home := net.server(), net.home()
	relay := server.relay()
	near, far := home.pc(), home.pc()
	check(t, near.IP("link set uplink mtu 1280"))
	check(t, home.NFT(`insert rule ip home through meta length > 1280 drop
		insert rule ip home through meta l4proto tcp drop`))
	invite := server.daemon().create()
	near.daemon().join(invite).awaitLinks(1, claim.Direct)

	invite = net.home().pc().daemon("--relay", relay.Addr).create()
	far.daemon().join(invite)
}

func joinAHostWithBridges(t *testing.T, net *internet) {
	home := net.home()
	pc := home.pc()
	check(t, pc.IP("link add name a-vpn index 99 type veth peer name its-end", "address add 10.8.0.2/24 dev a-vpn",
		"link set a-vpn up", "link set its-end up"))
	for i := range 8 {
		check(t, pc.IP(fmt.Sprintf("link add br-%d type bridge", i), fmt.Sprintf("link set br-%d up", i),
			fmt.Sprintf("address add 172.%d.0.1/16 dev br-%d", 17+i, i),
			fmt.Sprintf("address add 2001:db8::%d/64 dev uplink nodad", 1+i)))
	}
	invite := pc.daemon("--listen", ":7400").create()
	if addrs := invitedAt(t, invite)[0]; !strings.HasPrefix(addrs, "/ip4/"+pc.ip+"/") {
		t.Errorf("the LAN address is not the first of %s", addrs)
	}
	home.pc().daemon().join(invite)
}

func joinAHostThatHasMoved(t *testing.T, net *internet) {
	home := net.home()
	host, guest := home.pc().daemon(), home.pc().daemon()
	guest.join(host.create())
	move := func(d *resident, ip string) {
		check(t, d.machine.IP("address del "+d.machine.ip+"/24 dev uplink", "address add "+ip+"/24 dev uplink",
			"route replace default via "+home.lan+".1"))
	}

	move(host, home.lan+".50")
	invite := host.show().Invite
	if addrs := invitedAt(t, invite)[0]; strings.Contains(addrs, host.machine.ip+"/") {
		t.Errorf("the old address is in %s", addrs)
	}
	home.pc().daemon().join(invite)

	// The others' invites follow a member too, though it shows none itself.
	move(guest, home.lan+".51")
	host.await("both new addresses", func(room client.Room) bool {
		return strings.Contains(fmt.Sprint(room.Members[0].Addrs), ".50/") &&
			strings.Contains(invitedAt(t, room.Invite)[1], ".51/")
	})
}

func joinAtAnAnnouncedAddress(t *testing.T, net *internet) {
	home, cloud, joiner := net.home(), net.home(), net.home().pc().daemon()
	pc, instance := home.pc(), cloud.pc()
	check(t, home.forward(7400, pc, 7400))
	joiner.join(pc.daemon("--announce", home.ip+":7400").create()).awaitLinks(1, claim.Direct)
	check(t, joiner.Leave(t.Context(), ""))

	check(t, cloud.NFT(`add rule ip home forwards iifname "uplink" dnat to `+instance.ip))
	joiner.join(instance.daemon("--announce", cloud.ip).create()).awaitLinks(1, claim.Direct)
}

func joinAfterACrashThroughTheRelay(_ *testing.T, net *internet) {
	host := net.home().pc().daemon("--relay", net.server().relay().Addr)
	invite := host.create()
	heir := net.home().pc().daemon().join(invite)
	host.Kill()
	heir.await("the takeover", func(room client.Room) bool { return room.Host == room.Self })
	net.home().pc().daemon().join(invite)
}

// refusal returns the message of a join that reaches nobody, as a game gets it.
func (d *resident) refusal(invite string) string {
	d.t.Helper()
	_, err := d.Join(d.t.Context(), client.As{}, invite)
	if !errors.Is(err, claim.ErrUnreachable) {
		d.t.Fatalf("got %v", err)
	}
	d.t.Log(err)
	return err.Error()
}

func failAfterACrashWithoutARelay(t *testing.T, net *internet) {
	server := net.server()
	host := server.daemon("--listen", ":7400")
	invite := host.create()
	net.server().daemon().join(invite)
	host.Kill()
	wantAll(t, net.home().pc().daemon().refusal(invite),
		server.ip+":7400: no answer", "ask a member that is still in the room for a new invite")
}

func failAtPrivateAddresses(t *testing.T, net *internet) {
	host, joiner := net.home().pc(), net.home().pc()
	check(t, host.IP("address add fd00::2/64 dev uplink nodad"))
	invite := host.daemon("--listen", ":7400").create()
	joiner.daemon("--listen", "127.0.0.1:7400")
	printed, err := joiner.daemon().command("join", invite)
	if t.Log(printed); err == nil {
		t.Fatal("it joined")
	}
	wantAll(t, printed, "that daemon is unreachable\n", host.ip+":7400: no answer\n",
		"127.0.0.1:7400: a daemon with a different key answers\n", "[fd00::2]:7400: this machine has no route to it\n",
		"only private addresses", "--announce")
}

func failWithoutTheRelaysToken(t *testing.T, net *internet) {
	server := net.server()
	invite := net.home().pc().daemon("--relay", server.relay("--token", "word").Addr, "--relay-token", "word").create()
	wantAll(t, net.home().pc().daemon().refusal(invite),
		"through the relay at "+server.ip+":7401: the relay refused this daemon: it needs a token", "No relay can be used")
}

// The host is given the address that the relay prints first, or else the relay's address on the LAN.
func joinThroughARelayBesideTheHost(t *testing.T, net *internet) {
	home, joiner := net.home(), net.home().pc().daemon()
	beside := home.pc()
	check(t, home.forward(7401, beside, 7401))
	public := beside.relay("--announce", home.ip).Addr
	for _, host := range []*resident{
		beside.daemon("--relay", public),
		home.pc().daemon("--relay", public),
		home.pc().daemon("--relay", strings.Replace(public, home.ip, beside.ip, 1)),
	} {
		host.create()
		host.await("the relay", func(room client.Room) bool { return room.Relays[0].Trouble == "" })
		joiner.join(host.show().Invite).await("UDP", func(room client.Room) bool {
			return len(room.Links) == 1 && (room.Links[0].Route == claim.Relay || room.Links[0].Route == claim.Direct)
		})
		check(t, joiner.Leave(t.Context(), ""))
	}
}
