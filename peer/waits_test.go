package peer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

func TestTooSoonNamesTheRuleAndTheWait(t *testing.T) {
	type call func(*player) error
	fire := func(slot uint8) call {
		return func(p *player) error { return p.Fire(peer.Fire{Slot: slot}, new(peer.Fired)) }
	}
	var (
		charged  call = func(p *player) error { return p.Fire(peer.Fire{Slot: rifle, Power: new(2.5)}, new(peer.Fired)) }
		reload   call = func(p *player) error { return p.Reload(shotgun) }
		equip    call = func(p *player) error { return p.Equip(rocket, "rail") }
		push     call = func(p *player) error { return p.Impulse(geom.Vec{Y: 1}) }
		teleport call = func(p *player) error { return p.Teleport(p.pose) }
		gain     call = func(p *player) error { return p.Adjust(peer.Adjustment{Armour: 1, Cause: "pickup"}) }
	)
	for _, c := range []struct {
		key   string
		calls []call // the last is too soon
	}{
		{"weapons.shotgun.interval is 1s", []call{fire(shotgun), fire(shotgun)}},
		{"swap_time is 150ms", []call{fire(shotgun), fire(rifle)}},
		{"weapons.revolver.volley_interval is 100ms", []call{fire(revolver), fire(revolver)}},
		{"weapons.rocket.interval is 1s", []call{fire(rocket), equip, fire(rocket)}},
		{"weapons.rifle.charge is 2s", []call{fire(shotgun), charged}},
		{"weapons.shotgun.reload is 1.5s", []call{fire(shotgun), reload, fire(shotgun)}},
		{"weapons.shotgun.reload is 1.5s", []call{fire(shotgun), reload, reload}},
		{"adjust.interval is 1s", []call{equip, equip}},
		{"adjust.interval is 1s", []call{gain, gain}},
		{"movement.impulse_interval is 500ms", []call{push, push}},
		{"movement.teleport_interval is 1000ms", []call{teleport, teleport}},
	} {
		s, p := newScene(t, 1, steady, `movement={impulse=100, impulse_interval="500ms", teleport=true}`,
			`weapons.revolver={volley=3, volley_interval="100ms"}`, `weapons.rifle={max_power=3, charge="2s"}`,
			`weapons.rail={damage=1, interval="100ms", pickup=true}`)
		s.Run(3 * second)
		last := c.calls[len(c.calls)-1]
		for _, before := range c.calls[:len(c.calls)-1] {
			must(t, before(p))
			s.Run(ms)
		}
		if strings.Contains(c.key, "charge") {
			s.Run(200 * ms) // past the swap
		}
		err := last(p)
		if code(err) != claim.ErrTooSoon || !strings.Contains(err.Error(), c.key) {
			t.Fatalf("%s: %v", c.key, err)
		}
		wait, err := time.ParseDuration(strings.Fields(err.Error())[1])
		must(t, err)
		s.Run(clock.Micros(wait.Microseconds()) - 2*ms)
		equal(t, c.key+", just before", code(last(p)), claim.ErrTooSoon)
		s.Run(2 * ms)
		equal(t, c.key+", on time", last(p), nil)
	}
}

func TestImpulsesBeyondTheRulesNameTheirKey(t *testing.T) {
	s, p := newScene(t, 1, steady, "movement.impulse=1000")
	s.Run(3 * second)
	if err := p.Impulse(geom.Vec{X: 1500}); err == nil || !strings.Contains(err.Error(), "allow 1000; raise movement.impulse") {
		t.Errorf("one that is too large: %v", err)
	}
	s.Run(6 * second)
	for range 3 { // each is allowed, but not their sum
		must(t, p.Impulse(geom.Vec{X: 1000}))
	}
	p.move = func(_ float64, p *claim.Pose) { p.Position.X, p.Velocity.X = p.Position.X+4000.0/60, 4000 }
	s.Run(second)
	events := p.eventsOf(peer.EventBeyondRules)
	equal(t, "warnings", len(events), 2)
	equal(t, "of the sum", events[1].Beyond, peer.BeyondRules{Body: p.id().Body(), Key: "movement.impulse", Seen: 3000, Limit: 1000})
}
