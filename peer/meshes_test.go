package peer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
)

var doorShut, doorOpen = geom.Vec{Z: -1025}, geom.Vec{X: 200, Z: -1025}

// gateway has a shooter and a target on either side of the arena's door, which is the host's and is shut.
func gateway(t *testing.T, settings ...string) (s *scene, door *puppet, shooter, target *player) {
	s, host := newScene(t, 1, poor, append(settings, "level.hash="+level.Arena().Hash(), "bodies.door.mesh=door",
		"health=100000", "weapons.rifle.magazine=0", "weapons.rocket.magazine=0", "weapons.rocket.splash=50")...)
	host.pose.Position.X = 1200
	shooter = s.ask(sim.Config{Name: "shooter"})
	target = s.ask(sim.Config{Name: "target"})
	shooter.pose.Position, target.pose.Position = geom.Vec{Z: 900}, geom.Vec{Z: -1300}
	s.Run(2 * second)
	door = host.add("door", 0, doorShut)
	s.Run(3 * second)
	return s, door, shooter, target
}

func TestADoorStopsWhatMeetsItAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		name          string
		slot          uint8
		before, after geom.Vec // where the door is at the shot, and from then on
		damage        float64
	}{
		{"a bullet at a shut door", rifle, doorShut, doorShut, 0},
		{"a bullet at an open one", rifle, doorOpen, doorOpen, 14},
		{"a bullet just before it shuts", rifle, doorOpen, doorShut, 14},
		{"a rocket that it shuts on", rocket, doorOpen, doorShut, 0},
		{"a rocket that it opens for", rocket, doorShut, doorOpen, 45},
	} {
		for _, mode := range []string{"shooter", "victim"} {
			s, door, shooter, target := gateway(t, "mode="+mode)
			door.pose.Position = c.before
			s.Run(second)
			_, err := shooter.tryShoot(c.slot, target.id(), torso)
			must(t, err)
			door.pose.Position = c.after
			s.Run(3 * second)
			equal(t, mode+": "+c.name, s.agree(shooter, target)["target"].Taken, c.damage)
			if bursts := shooter.eventsOf(peer.EventBurst); c.slot == rocket && (bursts[0].Point.Z > -1000) != (c.damage == 0) {
				t.Errorf("%s burst at %v", c.name, bursts[0].Point)
			}
		}
	}
}

func TestNothingPassesADoorThatWasShutThroughout(t *testing.T) {
	s, _, shooter, target := gateway(t)
	shooter.modify(true)
	at := target.pose.Position.Add(geom.Vec{Y: 130})
	for i := range 60 {
		var fired peer.Fired
		slot, claimed := []uint8{rifle, rocket}[i%2], claim.Claim{}
		must(t, shooter.Fire(peer.Fire{Slot: slot, At: &at, GameJudges: true}, &fired))
		if slot == rocket {
			claimed.Flight = 802 * clock.Millisecond
			s.Run(claimed.Flight)
		}
		forged := claim.Cite(shooter.drawn(target.id()), claim.Parts{torso + 1})
		forged.Flight = claimed.Flight
		hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{forged}, nil)
		must(t, err)
		shooter.expect(hits[0], claim.Refused, claim.ReasonMesh, 0)
		s.Run(second)
	}
}

func TestHitsShownPastASlidingDoorLand(t *testing.T) {
	s, door, shooter, target := gateway(t, "weapons.rocket.splash=400")
	door.move = func(seconds float64, p *claim.Pose) {
		p.Position = doorShut.Lerp(doorOpen, max(0, min(1, 0.5+2*math.Sin(2*seconds))))
	}
	witness := s.join("witness")
	for i := range 300 {
		_, _ = shooter.tryShoot([]uint8{rifle, rifle, rocket}[i%3], target.id(), torso) // it may be too soon
		s.Run(370 * clock.Millisecond)
	}
	s.Run(2 * second)
	if landed := shooter.landed() + witness.landed() + door.owner.landed(); landed < 100 || landed > 250 {
		t.Errorf("%d hits of 300 shots landed", landed)
	}
}

func TestABodysOwnMeshDoesNotShieldIt(t *testing.T) {
	s, door, shooter, target := gateway(t, "bodies.door.health=20", "bodies.door.armour=0", "manual_respawn=false",
		"bodies.door.stances.whole={muzzle=[0,0,0], parts={slab={from=[0,125,0], size=[200,250,40]}}}")
	for range 2 {
		fired, err := shooter.tryShoot(rifle, door.id.Field(), 0)
		must(t, err)
		equal(t, "hits", len(fired.Hits), 1)
		shooter.expect(fired.Hits[0], claim.Accepted, "", 14)
	}
	s.Run(second)
	shooter.expect(shooter.shoot(rifle, target, torso), claim.Accepted, "", 14) // the door is dead
}

// ride has a player stand on a body as it draws it, and pace about there.
func (p *player) ride(on claim.BodyID, seat geom.Vec) {
	p.move = func(seconds float64, pose *claim.Pose) {
		if d := p.drawn(on.Field()); d != nil {
			pace := geom.Vec{X: 100 * math.Sin(4*seconds)}
			pose.Position, pose.On = d.Position.Add(seat).Add(pace), on
			pose.Velocity = d.Velocity.Add(geom.Vec{X: 400 * math.Cos(4*seconds)})
		}
	}
}

func TestRidersOfALiftOrAFastCartHitAndAreHit(t *testing.T) {
	deck := func(x, z float64) geom.Vec { return geom.Vec{X: x, Z: z} }
	platform, err := level.New("lift", []level.Mesh{{Name: "deck", Triangles: []level.Triangle{
		{deck(-4, -4), deck(4, -4), deck(4, 4)}, {deck(-4, -4), deck(4, 4), deck(-4, 4)},
	}}})
	must(t, err)
	for name, move := range map[string]func(float64, *claim.Pose){
		"lift": func(seconds float64, p *claim.Pose) {
			p.Position.Y, p.Velocity.Y = 600*math.Sin(seconds/2)-620, 300*math.Cos(seconds/2)
		},
		"cart at 20 m/s": func(seconds float64, p *claim.Pose) {
			p.Position = geom.Direction(seconds, 0).Scale(2000)
			p.Velocity = geom.Direction(seconds+math.Pi/2, 0).Scale(2000)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, host := newScene(t, 1, poor, "health=100000", "weapons.rifle.magazine=0")
			must(t, s.levels.Add(platform))
			must(t, host.Set("level.hash="+platform.Hash(), "bodies.deck.mesh=deck", "bodies.deck.speed=2100"))
			a, b, carrier := s.join("a"), s.join("b"), host.add("deck", 0, geom.Vec{})
			carrier.move = move
			a.ride(carrier.id, geom.Vec{Z: -300})
			b.ride(carrier.id, geom.Vec{Z: 300})
			s.Run(second)
			must(t, host.Reset()) // everyone starts where they now are
			s.Run(2 * second)
			var stops []func()
			for _, pair := range [][2]*player{{a, b}, {b, a}, {host, a}} {
				pair[0].events = nil
				_, stop := pair[0].fireAtWill(pair[1].id)
				stops = append(stops, stop)
			}
			s.Run(40 * second)
			for _, stop := range stops {
				stop()
			}
			s.Run(second)
			if landed := []int{a.landed(), b.landed()}; slices.Min(landed) < 300 || host.landed() == 0 {
				t.Errorf("%v hits landed", landed)
			}
		})
	}
}

func TestRidingExcusesOnlyTheCarriersMovement(t *testing.T) {
	s, host, cheat := duel(t, steady, "bodies.cart.speed=2100")
	cart := host.add("cart", 0, geom.Vec{Z: 5000})
	cart.move = func(_ float64, p *claim.Pose) { p.Position.X += 2000.0 / 60 }
	s.Run(second)
	cheat.move = func(_ float64, p *claim.Pose) {
		p.Position.X, p.Velocity.X, p.On = p.Position.X+2000.0/60, 2000, cart.id
	}
	s.Run(second)
	equal(t, "what a far rider is told", cheat.eventsOf(peer.EventBeyondRules)[0].Beyond.Key, "movement.dash")
}
