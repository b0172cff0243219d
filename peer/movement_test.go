package peer_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
)

const anyTeleport = "movement={teleport=true, teleport_range=0, teleport_interval=0}"

// moverAndThree has a mover, who may be a modified client, and enough others to raise a flag.
func moverAndThree(t *testing.T, modified bool, settings ...string) (s *scene, mover, target *player) {
	t.Helper()
	s, mover = newSceneAs(t, sim.Config{Name: "mover"}, 1, steady,
		append(settings, "health=100000", "weapons.rifle.magazine=0", "weapons.rifle.range=1000000")...)
	mover.modify(modified)
	target = s.join("target")
	s.join("a").pose.Position.Y = -5000 // out of every line of fire
	s.join("b").pose.Position.Y = -5000
	s.Run(3 * second)
	return s, mover, target
}

// movements break the default rules, or come near to it.
var movements = map[string]struct {
	settings []string
	move     func(p *player)
	key      string // that its game is told to change
	flag     claim.Flag
}{
	"a dash":            {move: func(p *player) { p.sway(1400, 0.5) }},
	"too fast":          {nil, func(p *player) { p.sway(2100, 1) }, "movement.dash", claim.FlagSpeed},
	"quick turns":       {nil, func(p *player) { p.sway(2800, 0.125) }, "movement.dash", claim.FlagSpeed},
	"wide circles":      {nil, circle(2100, 500), "movement.dash", claim.FlagSpeed},
	"tight circles":     {nil, circle(2100, 60), "movement.dash", claim.FlagSpeed},
	"a dash in circles": {move: circle(1400, 60)},
	"a fast climb":      {nil, func(p *player) { p.move = accelerate(p, 5000, 0) }, "movement.fall", claim.FlagSpeed},
	"a long fall":       {move: func(p *player) { p.move = accelerate(p, 0, -2500) }},
	"a fall that the rules limit": {
		[]string{"movement.gravity=0"}, func(p *player) { p.move = accelerate(p, 0, -2500) }, "movement.fall", claim.FlagSpeed,
	},
	"teleports":                   {settings: []string{"movement.teleport=true"}, move: hop(1100*ms, true)},
	"teleports unannounced":       {nil, hop(1100*ms, false), "movement.teleport", claim.FlagTeleport},
	"teleports against the rules": {nil, hop(1100*ms, true), "movement.teleport", claim.FlagTeleport},
	"teleports too far": {
		[]string{"movement.teleport=true", "movement.teleport_range=500"}, hop(1100*ms, true),
		"movement.teleport_range", claim.FlagTeleport,
	},
	"teleports too often": {
		[]string{"movement.teleport=true"}, hop(300*ms, true), "movement.teleport_interval", claim.FlagTeleport,
	},
}

func accelerate(p *player, speed, gravity float64) func(float64, *claim.Pose) {
	start := p.scene.Now().Seconds()
	return func(t float64, pose *claim.Pose) {
		t -= start
		pose.Position.Y, pose.Velocity.Y = speed*t+gravity*t*t/2, speed+gravity*t
	}
}

func circle(speed, radius float64) func(*player) {
	return func(p *player) {
		start, from := p.scene.Now().Seconds(), p.pose.Position
		p.move = func(t float64, pose *claim.Pose) {
			sin, cos := math.Sincos((t - start) * speed / radius)
			pose.Position = from.Add(geom.Vec{X: sin, Z: 1 - cos}.Scale(radius))
			pose.Velocity = geom.Vec{X: cos, Z: sin}.Scale(speed)
		}
	}
}

// hop has a game that moves its player 15 m at an interval, whatever its daemon says to that.
func hop(interval clock.Micros, announced bool) func(*player) {
	return func(p *player) {
		p.Every(interval, func() {
			if p.pose.Position.X = 1500 - p.pose.Position.X; announced {
				_ = p.Teleport(p.pose)
			}
		})
	}
}

func TestAGameIsToldWhichRuleItsMovementBreaksAndShownOnlyWhatLands(t *testing.T) {
	for name, c := range movements {
		t.Run(name, func(t *testing.T) {
			s, mover, target := moverAndThree(t, false, c.settings...)
			c.move(mover)
			hits, stop := mover.fireAtWill(target.id)
			s.Run(7 * second)
			stop()
			mover.allLand(*hits)
			told := mover.eventsOf(peer.EventBeyondRules)
			switch {
			case c.key == "" && (len(told) > 0 || len(*hits) < 60 || len(target.flags()) > 0):
				t.Errorf("%d hits, flags %v and warnings %+v", len(*hits), target.flags(), told)
			case c.key != "" && (len(told) == 0 || told[0].Beyond.Key != c.key):
				t.Errorf("warnings %+v, want %s", told, c.key)
			}
		})
	}
}

func TestAModifiedClientThatMovesBeyondTheRulesIsFlaggedAndHitsNothing(t *testing.T) {
	for name, c := range movements {
		t.Run(name, func(t *testing.T) {
			s, mover, target := moverAndThree(t, true, c.settings...)
			c.move(mover)
			s.Run(6800 * ms)
			hit := mover.shoot(rifle, target, torso)
			if c.flag == "" {
				mover.expect(hit, claim.Accepted, "", 14)
				equal(t, "flags", len(target.flags()), 0)
			} else {
				mover.expect(hit, claim.Refused, claim.ReasonMovement, 0)
				equal(t, "flags", target.flags(), []string{"mover " + string(c.flag)})
			}
		})
	}
}

func TestNoClaimLandsOnceAModifiedClientIsClearlyTooFast(t *testing.T) {
	const speed, tolerated, ahead = 2100, 1.1 * 1400, 300
	for name, move := range map[string]func(*player){
		"straight":      func(p *player) { p.sway(speed, 20) },
		"turning":       func(p *player) { p.sway(speed, 0.25) },
		"wide circles":  circle(speed, 500),
		"tight circles": circle(speed, 60),
	} {
		t.Run(name, func(t *testing.T) {
			s, mover, target := moverAndThree(t, true)
			move(mover)
			s.Run(clock.Micros(math.Ceil(ahead / (speed - tolerated) * float64(second))))
			hits, stop := mover.fireAtWill(target.id)
			s.Run(4 * second)
			stop()
			if len(*hits) < 35 {
				t.Errorf("only %d claims", len(*hits))
			}
			for _, hit := range *hits {
				mover.expect(hit, claim.Refused, claim.ReasonMovement, 0)
			}
		})
	}
}

func TestAPassengerIsToldAtOnceAndHitsAgainWhenTheKeyIsRaised(t *testing.T) {
	s, passenger, target := moverAndThree(t, false)
	start := s.Now().Seconds()
	passenger.move = func(t float64, p *claim.Pose) { p.Position.X, p.Velocity.X = 2000*(t-start), 2000 }
	s.await(500*ms, "a warning", func() bool { return len(passenger.eventsOf(peer.EventBeyondRules)) > 0 })
	hits, _ := passenger.fireAtWill(target.id)
	s.Run(3 * second)
	told := passenger.eventsOf(peer.EventBeyondRules)
	equal(t, "warnings", len(told), 1)
	if b := told[0].Beyond; b.Key != "movement.dash" || b.Limit != 1400 || math.Abs(b.Seen-2000) > 20 {
		t.Errorf("it was told %+v", b)
	}
	equal(t, "hits shown", len(*hits), 0)
	equal(t, "damageable", passenger.drawn(target.id()).Damageable, false)

	must(t, passenger.Set(fmt.Sprint(told[0].Beyond.Key, "=", told[0].Beyond.Seen)))
	s.Run(second)
	if len(*hits) < 9 {
		t.Errorf("%d hits in a second", len(*hits))
	}
	passenger.allLand(*hits)
}

func TestOneBlastIsNoEvidence(t *testing.T) {
	s, mover, target := moverAndThree(t, false)
	hits, _ := mover.fireAtWill(target.id)
	start := s.Now().Seconds()
	mover.move = func(t float64, p *claim.Pose) { p.Position.X = 3000 * min(t-start, 0.3) }
	s.Run(3 * second)
	equal(t, "flags", len(target.flags()), 0)
	if len(*hits) < 22 {
		t.Errorf("only %d hits", len(*hits))
	}
	mover.allLand(*hits)
}

func TestAGameThatMakesUpForFreezesIsNoCheat(t *testing.T) {
	for _, freeze := range []clock.Micros{150 * ms, 300 * ms, 450 * ms, 1500 * ms} {
		s, mover, target := moverAndThree(t, false)
		start := s.Now().Seconds()
		mover.move = func(t float64, p *claim.Pose) { p.Position.X, p.Velocity.X = 1400*(t-start), 1400 }
		var hits []claim.Hit
		for range 12 {
			mover.freeze(freeze)
			mover.frame()
			fired, err := mover.tryShoot(rifle, target.id(), torso)
			must(t, err)
			hits = append(hits, fired.Hits...)
			s.Run(200 * ms)
		}
		mover.allLand(hits)
		equal(t, "flags", len(target.flags()), 0)
		if freeze < 500*ms {
			equal(t, "hits", len(hits), 12)
			equal(t, "warnings", len(mover.eventsOf(peer.EventBeyondRules)), 0)
		}
	}
}

func TestAShotCountsOnceOthersCanHaveDrawnTheTeleport(t *testing.T) {
	for _, modified := range []bool{false, true} {
		s, mover, target := moverAndThree(t, modified, "movement.teleport=true")
		mover.pose.Position.X = 3000
		must(t, mover.Teleport(mover.pose))
		fired, err := mover.tryShoot(rifle, target.id(), torso)
		must(t, err)
		s.Run(100 * ms)
		later := mover.shoot(rifle, target, torso)
		if modified {
			mover.expect(fired.Hits[0], claim.Refused, claim.ReasonMovement, 0)
		} else {
			equal(t, "hits shown", len(fired.Hits), 0)
		}
		mover.expect(later, claim.Accepted, "", 14)
	}
}

func TestTeleportErrorsNameTheKey(t *testing.T) {
	_, p, _ := duel(t, steady, "movement.teleport=true")
	far := claim.Pose{Body: claim.Body{Position: geom.Vec{X: 10001}}}
	equal(t, "too far", p.Teleport(far).Error(), "that is 10001 away, and movement.teleport_range is 10000")
	must(t, p.Teleport(claim.Pose{}))
	if err := p.Teleport(claim.Pose{}); !errors.Is(err, claim.ErrTooSoon) {
		t.Errorf("a second at once: %v", err)
	}
}

func TestSteppingThroughAWallAndBackDoesNothing(t *testing.T) {
	for name, step := range map[string]func(p *player, s *scene){
		"by teleport":              func(p *player, _ *scene) { _ = p.Teleport(p.pose); _ = p.Pose(p.pose) },
		"by a pose that is unsent": func(p *player, _ *scene) { _ = p.Pose(p.pose) },
		"by a pose that is sent":   func(_ *player, s *scene) { s.Run(frame) },
	} {
		for _, setting := range []string{"movement.teleport=false", "movement.teleport=true", anyTeleport} {
			for _, modified := range []bool{false, true} {
				for _, depth := range []float64{60, 600} {
					t.Run(fmt.Sprint(name, setting, modified, depth), func(t *testing.T) {
						s, p := newScene(t, 1, link(60*time.Millisecond, 0, 0), setting)
						p.modify(modified)
						s.build(p, sheet("wall", -50, -0.3, 50, -0.3))
						target := s.join("target")
						s.Run(3 * second)
						for range 5 {
							p.frame()
							p.pose.Position.Z = -depth
							step(p, s)
							fired, err := p.tryShoot(rifle, target.id(), torso)
							must(t, err)
							if !modified && len(fired.Hits) > 0 {
								t.Error("a hit was shown")
							}
							p.pose.Position.Z = 0
							step(p, s)
							s.Run(1200 * ms)
						}
						equal(t, "damage", s.agree(p, target)["target"].Taken, 0)
					})
				}
			}
		}
	}
}

func TestAGameThatMakesUpForALongFreezeIsWithinTheRules(t *testing.T) {
	s, p, target := moverAndThree(t, false)
	start := s.Now().Seconds()
	p.move = func(t float64, q *claim.Pose) { q.Position.X, q.Velocity.X = 700*(t-start), 700 }
	s.Run(second)
	p.freeze(2600 * ms)
	s.Run(100 * ms)
	p.expect(p.shoot(rifle, target, torso), claim.Accepted, "", 14)
	equal(t, "warnings", len(p.eventsOf(peer.EventBeyondRules)), 0)
}

func TestAGameMayMoveToItsPlaceJustAfterARoundBegins(t *testing.T) {
	s, host, guest := duel(t, steady, endless...)
	must(t, host.Reset())
	host.frame()
	if fired, _ := host.tryShoot(revolver, guest.id(), torso); len(fired.Hits) > 0 {
		t.Error("a hit was shown on a life that the round had ended")
	}
	s.Run(200 * ms)
	guest.pose.Position.X += 3000
	s.Run(300 * ms)
	guest.expect(guest.shoot(rifle, host, torso), claim.Accepted, "", 14)
	equal(t, "warnings", len(guest.eventsOf(peer.EventBeyondRules)), 0)

	guest.pose.Position.X -= 3000 // but only once
	s.Run(100 * ms)
	equal(t, "warnings", len(guest.eventsOf(peer.EventBeyondRules)), 1)
}
