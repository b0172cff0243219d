package sidecar

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/node"
)

var origin = []int{0, 0, 0}

// duel is two games in one room: the shooter at the origin, and a crouching target 500 ahead of it.
type duel struct {
	shooter, target     *game
	shooterID, targetID any
}

func newDuel(t *testing.T, framing string) *duel {
	d := &duel{shooter: connect(t, newServer(t), framing), target: connect(t, newServer(t), framing)}
	// Limits that a stalled machine does not reach.
	room := d.shooter.ok("create", object{"name": "ana", "set": []string{
		"max_rewind=1500ms", "rewind_cap=1500ms", "backtrack_slack=1s", "swap_time=0", "weapons.rifle.interval=10ms",
	}})
	d.target.send("join", object{"invite": room["invite"]})
	joined := d.target.receive()
	expect(t, joined, object{"op": "join", "host": room["self"], "members.0.name": "ana", "members.1.name": "player"})
	d.shooterID, d.targetID = room["self"], joined["self"]
	return d
}

// frame plays until the shooter sees the target alive and its rifle is ready.
func (d *duel) frame() (frame object) {
	eventually(d.shooter.t, "the target", func() bool {
		d.target.ok("pose", object{"position": []int{0, 0, -500}, "stance": "crouch", "extra": []byte{0, 255}})
		frame = d.shooter.ok("frame", object{"position": origin})
		return frame.has(object{"poses.0.alive": true, "status.slots.3.ready": true})
	})
	return frame
}

func TestTheDaemonJudges(t *testing.T) {
	for _, framing := range framings {
		t.Run(framing, func(t *testing.T) {
			d, atHead := newDuel(t, framing), []int{0, 125 - 170, -500}
			d.shooter.refused("fire", nil, "unknown_view", "view")
			empty := d.shooter.ok("view", nil)
			frame := d.frame()
			expect(t, frame, object{
				"poses.0.member": d.targetID, "poses.0.position": []int{0, 0, -500}, "poses.0.stance_name": "crouch",
				"poses.0.extra": "AP8=", "status.health": 100,
			})
			fired := d.shooter.ok("fire", object{"slot": 3.0, "direction": atHead, "tag": 9})
			expect(t, fired, object{
				"shot": 1, "weapon": "rifle", "origin": []int{0, 170, 0},
				"hits.0.target": d.targetID, "hits.0.part_names": []string{"head"}, "hits.0.damage": 14,
			})
			expect(t, d.target.await(object{"event": "shot"}),
				object{"tag": 9, "weapon": "rifle", "pellets": fired["pellets"]})
			for _, g := range []*game{d.shooter, d.target} {
				expect(t, g.await(object{"event": "verdict"}), object{
					"shooter": d.shooterID, "target": d.targetID, "claim": 1, "outcome": "accepted", "parts": []int{0},
					"damage": 14, "health": 88.8, "armour": 97.2, "died": false,
				})
			}
			expect(t, d.target.ok("ledger", nil), object{"ledger.0.damage_dealt": 14, "ledger.1.damage_taken": 14})

			d.frame()
			expect(t, d.shooter.ok("fire", object{"slot": 3, "direction": atHead, "view": empty["view"]}),
				object{"hits": []any{}})
			for range keptViews {
				d.shooter.ok("view", nil)
			}
			d.shooter.refused("fire", object{"view": frame["view"]}, "unknown_view", "view")
		})
	}
}

func TestTheGameJudges(t *testing.T) {
	for _, framing := range []string{"json", "msgpack"} {
		d := newDuel(t, framing)
		fire := object{"slot": 3, "direction": []int{0, 80 - 170, -500}, "judge": "game"}
		for shot := 1; shot <= 2; shot++ {
			frame := d.frame()
			expect(t, d.shooter.ok("fire", fire), object{"shot": shot, "hits": []any{}})
			hit := object{"target": d.targetID, "parts": []any{"torso", nil}}
			request := object{"shot": shot, "claims": []object{hit}, "view": frame["view"]}
			if shot == 2 {
				hit["parts"], hit["pose"], request["view"] = []int{1, -1}, frame.at("poses.0"), nil
			}
			expect(t, d.shooter.ok("claim", request),
				object{"hits.0.damage": 14, "hits.0.part_names": []string{"torso"}})
			expect(t, d.shooter.await(object{"event": "verdict"}),
				object{"shot": shot, "outcome": "accepted", "damage": 14})
		}
		for field, hit := range map[string]object{
			"claims[0].parts[0]":     {"target": d.targetID, "parts": []string{"tail"}},
			"claims[0].parts":        {"target": d.targetID, "parts": make([]int, 33)},
			"claims[0].target":       {"target": d.shooterID, "parts": []int{0}},
			"claims[0].pose.time_us": {"target": d.targetID, "parts": []int{0}, "pose": object{"life": 1}},
		} {
			d.shooter.refused("claim", object{"shot": 2, "claims": []object{hit}}, "invalid", field)
		}
	}
}

func TestTheRestOfAGame(t *testing.T) {
	d := newDuel(t, "json")
	host, guest := d.shooter, d.target
	d.frame()

	guest.ok("send", object{"text": "prêt"})
	expect(t, host.await(object{"event": "message"}), object{"member": d.targetID, "text": "prêt", "data": "cHLDqnQ="})
	host.ok("send", object{"to": d.targetID, "data": []byte{255}})
	expect(t, guest.await(object{"event": "message"}), object{"text": "", "data": "/w=="})
	host.refused("send", nil, "invalid", "data")
	expect(t, host.call("send", object{"text": strings.Repeat("x", 5000)}), object{"error.field": "text"})

	host.ok("fire", object{"slot": 3, "direction": []int{0, 1, 0}, "time_us": 1 << 50})
	host.ok("reload", object{"slot": 3})
	expect(t, host.ok("status", nil), object{"status.slots.3.magazine": 30, "status.slots.3.reserve": 239})
	host.refused("teleport", object{"position": origin}, "forbidden", "")
	expect(t, host.await(object{"event": "beyond_rules"}), object{"key": "movement.teleport", "limit": 0})
	host.ok("set", object{"set": []string{"movement.teleport=true"}})
	host.ok("teleport", object{"position": origin, "time_us": 0})
	host.refused("spawn", object{"position": origin}, "alive", "")
	host.refused("pose", object{"position": origin, "stance": "prone"}, "invalid", "stance")
	guest.ok("adjust", object{"health": -500, "cause": "fall"})
	expect(t, host.await(object{"event": "death"}), object{"member": d.targetID, "killer": 0, "cause": "fall"})

	guest.refused("set", object{"set": []string{"mode=lead"}}, "not_host", "")
	expect(t, host.ok("set", object{"set": []string{"mode=lead"}}), object{"mode": "lead"})
	expect(t, guest.await(object{"event": "terms", "mode": "lead"}), object{"rules.rewind_cap_us": 1.5e6})
	host.ok("set", object{"toml": "health = 50", "set": []string{"manual_respawn=true"}})
	expect(t, host.ok("rules", nil),
		object{"rules.mode": "shooter", "rules.health": 50, "rules.stances.1.name": "crouch"})
	host.ok("set_member", object{"member": d.targetID, "loadout": []string{"rifle"}})
	expect(t, host.ok("set_member", object{"member": d.targetID, "team": 2}),
		object{"members.1.team": 2, "members.1.loadout": []string{"rifle"}})
	expect(t, host.ok("set_member", object{"member": d.targetID, "loadout": []string{}}),
		object{"members.1.team": 2, "members.1.loadout.0": "shotgun"})
	reset := host.ok("reset", nil)
	guest.await(object{"event": "settled", "epoch": reset["epoch"], "member": 0})
	guest.ok("spawn", object{"position": origin})
	host.await(object{"event": "health", "member": d.targetID, "kind": "spawn", "life": 2, "health": 50})
	expect(t, host.ok("links", nil), object{"links.0.member": d.targetID})

	host.ok("kick", object{"member": d.targetID})
	host.await(object{"event": "left", "why": "kicked"})
	guest.await(object{"event": "closed", "code": "kicked"})
	guest.refused("status", nil, "not_in_room", "room")
}

func TestARoomThatHasJustEndedIsNoRoom(t *testing.T) {
	resume := make(chan struct{})
	s := must(Listen(newNode(t), Config{Token: token, Observe: func(*node.Room, *peer.Event) { <-resume }}))
	t.Cleanup(s.Close)
	defer close(resume) // until then the server cannot forget the room
	host, guest := connect(t, newServer(t), "json"), connect(t, s, "json")
	self := guest.ok("join", object{"invite": host.ok("create", nil)["invite"]})["self"]
	host.ok("kick", object{"member": self})
	eventually(t, "the kick", func() bool { return guest.call("view", nil).has(object{"ok": false}) })
	guest.refused("view", nil, "not_in_room", "room")
}

func TestRoomsAndSubscriptions(t *testing.T) {
	s := newServer(t)
	g := connect(t, s, "json")
	first, second := g.ok("create", nil)["room"].(string), g.ok("create", object{"role": "spectator"})["room"].(string)
	g.refused("show", nil, "ambiguous_room", "room")
	g.refused("frame", object{"room": second, "position": origin}, "no_body", "")
	view := g.ok("frame", object{"room": strings.ToUpper(first[:12]), "position": origin})["view"]
	g.refused("fire", object{"room": second, "view": view}, "unknown_view", "view")

	late := dial(t, s, "msgpack")
	expect(t, late.ok("hello", object{"version": 1, "token": token}),
		object{"rooms.0.room": first, "rooms.1.room": second})
	late.ok("subscribe", object{"rooms": []string{first}, "kinds": []string{"closed"}})
	expect(t, late.ok("show", object{"room": first}),
		object{"status.alive": true, "ledger.0.life": 1, "rules.health": 100})
	g.ok("reset", object{"room": first})
	g.ok("leave", object{"room": second})
	expect(t, g.ok("show", nil), object{"room": first})
	s.Close()
	expect(t, late.receive(), object{"event": "closed", "room": first, "code": ""})
}

func TestAClaimCitesTheViewOfItsShot(t *testing.T) {
	d, then := newDuel(t, "json"), []int{0, 0, -500}
	d.frame()
	d.shooter.ok("fire", object{"slot": 3, "direction": []int{0, 80 - 170, -500}, "judge": "game"})
	eventually(t, "the target to move", func() bool {
		d.target.ok("pose", object{"position": []int{5, 0, -500}, "stance": "crouch"})
		return !d.shooter.ok("frame", object{"position": origin}).has(object{"poses.0.position": then})
	})
	claims := []object{{"target": d.targetID, "parts": []string{"torso"}}}
	expect(t, d.shooter.ok("claim", object{"shot": 1, "claims": claims}), object{"hits.0.position": then})
	d.shooter.refused("claim", object{"shot": 1, "claims": claims}, "invalid", "claims[0].target")
	d.shooter.refused("claim", object{"shot": 9, "claims": claims}, "invalid", "shot")
}

func TestSettledNamesWhoDidNotAnswer(t *testing.T) {
	got := eventBodies[peer.EventSettled](nil, &peer.Event{Member: 7})
	if got.(*settledEvent).Member != 7 {
		t.Errorf("%+v", got)
	}
}

func TestRefusalsListTheChoices(t *testing.T) {
	d := newDuel(t, "json")
	says := func(op string, fields object, want string) {
		t.Helper()
		if got := d.shooter.call(op, fields).at("error.message").(string); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", op, got, want)
		}
	}
	d.frame()
	says("pose", object{"position": origin, "stance": "prone"}, "their stances are stand, crouch")
	says("pose", object{"position": origin, "stance": 9}, "their stances are stand, crouch")
	d.shooter.ok("fire", object{"slot": 3, "judge": "game"})
	says("claim", object{"shot": 1, "claims": []object{{"target": d.targetID, "parts": []string{"tail"}}}},
		"its parts are head, torso")
	first := d.shooter.ok("show", nil)["room"].(string)
	says("show", nil, "say which: "+first+", "+d.shooter.ok("create", nil)["room"].(string))
}

func TestAShotAimedAtAPointLeavesFromItsOrigin(t *testing.T) {
	d, head := newDuel(t, "json"), []int{0, 125, -500}
	d.frame()
	d.shooter.refused("fire", object{"slot": 3, "at": head, "direction": []int{0, 0, -1}}, "invalid", "at")
	d.shooter.refused("fire", object{"slot": 3, "at": []float64{1e30, 0, 0}}, "invalid", "at")
	expect(t, d.shooter.ok("fire", object{"slot": 3, "at": head, "origin": []int{50, 140, 0}}),
		object{"origin": []int{50, 140, 0}, "hits.0.part_names": []string{"head"}})
}

func TestAResetChangesRulesInItsOwnEpoch(t *testing.T) {
	d := newDuel(t, "json")
	d.frame()
	d.shooter.ok("fire", object{"slot": 3, "at": []int{0, 125, -500}})
	before := d.shooter.ok("show", nil)
	d.shooter.refused("reset", object{"set": []string{"damage=perhaps"}}, "invalid", "set")
	d.target.refused("reset", nil, "not_host", "")
	reset := d.shooter.ok("reset", object{"set": []string{"damage=false"}})
	expect(t, reset, object{"round": 2, "epoch.number": before.at("epoch.number").(float64) + 1})
	expect(t, d.target.await(object{"event": "terms", "round": 2}), object{"rules.damage": false})
	for _, g := range []*game{d.shooter, d.target} {
		settled := g.await(object{"event": "settled", "epoch": reset["epoch"]})
		expect(t, settled, object{"ledger.1.member": d.targetID})
		expect(t, settled, object{"ledger.0.damage_dealt": d.target.ok("ledger", nil).at("ledger.1.damage_taken")})
	}
}

func TestShutdownIsTheProgramsToAllow(t *testing.T) {
	connect(t, newServer(t), "json").refused("shutdown", nil, "forbidden", "op")

	asked := make(chan struct{})
	s := must(Listen(newNode(t), Config{Token: token, Shutdown: func() { close(asked) }}))
	t.Cleanup(s.Close)
	connect(t, s, "json").ok("shutdown", nil)
	select {
	case <-asked:
	default:
		t.Error("the program was not asked to stop")
	}
}

func TestAViewSaysWhoCanBeDamaged(t *testing.T) {
	d := newDuel(t, "json")
	expect(t, d.frame(), object{"poses.0.damageable": true})
	d.shooter.ok("set_member", object{"member": d.shooterID, "team": 1})
	d.shooter.ok("set_member", object{"member": d.targetID, "team": 1})
	expect(t, d.frame(), object{"poses.0.damageable": false})
}

func TestAZeroInARequestIsAZero(t *testing.T) {
	d := newDuel(t, "json")
	d.shooter.ok("set", object{"set": []string{"weapons.rocket.interval=10ms", "weapons.rocket.splash=5000"}})
	for _, impact := range []object{{"flight_us": 0}, {"flight_us": 0, "origin": []int{0, 170, -20}}} {
		eventually(t, "the rocket", func() bool { return d.frame().has(object{"status.slots.5.ready": true}) })
		shot := d.shooter.ok("fire", object{"slot": 5, "judge": "game", "tag": 0})["shot"]
		impact["target"], impact["parts"] = d.targetID, []string{"torso"}
		expect(t, d.shooter.ok("claim", object{"shot": shot, "claims": []object{impact}}), object{"hits.0.flight_us": 0})
		expect(t, d.shooter.await(object{"event": "verdict", "shot": shot}), object{"outcome": "accepted"})
	}
	d.shooter.refused("report", object{"tag": 0}, "forbidden", "") // it names a shot, but this daemon keeps no log
	d.shooter.refused("record", object{"attacks": 1, "samples_each": 0}, "invalid", "samples_each")
}
