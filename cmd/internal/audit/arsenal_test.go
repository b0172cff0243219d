package audit

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/peer"
)

func TestHealingAndSelfDamageAreNoAim(t *testing.T) {
	room, a, b, c := script.Armoury(t, `weapons.lance={damage=1, interval="100ms", pickup=true, affects=["self"]}`)
	room.Must(c.Equip(script.Spare, "lance"))
	for i := range 200 {
		a.Use(b, peer.Fire{Slot: script.Mender})
		b.Use(a, peer.Fire{Slot: script.Kit})
		c.Use(a, peer.Fire{Slot: script.Spare})
		if i%20 == 0 {
			room.Run(clock.Second)
			b.Use(a, peer.Fire{Slot: script.Grenade})
			room.Run(clock.Second)
		}
		room.Run(clock.Second / 8)
	}
	r := auditOf(t, room.Finish())
	wantNoFindings(t, r)
	for _, p := range r.Players {
		if thrown := map[string]uint64{"b": 10}[p.Name]; p.Shots != thrown || p.Hits != thrown || p.Claims < 200 {
			t.Errorf("%s: %d shots, %d hits and %d claims", p.Name, p.Shots, p.Hits, p.Claims)
		}
	}
}

func TestBotsWithTheExampleArsenalsAreNotFlagged(t *testing.T) {
	for _, name := range []string{"arena", "tactical", "hero"} {
		r, err := rules.Load("../../../docs/examples/rules/" + name + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		m := match(1, "", rough)
		m.Rules = r
		report := hear(t, m, nil)
		wantNoFindings(t, report)
		if !slices.ContainsFunc(report.Players, func(p Player) bool { return p.Hits > 0 }) {
			t.Errorf("%s: nobody hit anything", name)
		}
	}
}

func TestPerfectAimWithAPickupIsFound(t *testing.T) {
	room, a, b, _ := script.Armoury(t)
	room.Must(a.Equip(script.Spare, "rail"))
	for range 200 {
		a.Use(b, peer.Fire{Slot: script.Spare})
		room.Run(clock.Second / 8)
	}
	r := auditOf(t, room.Finish())
	if !slices.ContainsFunc(r.Players, func(p Player) bool { return p.Name == "a" && len(p.Uncorroborated) > 0 }) {
		t.Error(r.Text())
	}
}
