package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// What a modified client gains by pretending to have a slow machine or a long link.

func TestAStepThroughAWallHiddenInAStampDoesNothing(t *testing.T) {
	for _, later := range []clock.Micros{0, 1} {
		for _, depth := range []float64{60, 600} {
			s, p, target := moverAndThree(t, true)
			s.build(p, sheet("wall", -50, -0.3, 50, -0.3))
			s.Run(3 * second)
			p.filter = func(o *tamper.Outgoing) bool {
				if o.Pose != nil && o.Pose.Position.Z != 0 { // it seems to come after the shot
					o.Pose.Shots++
					o.Pose.Time += later
				}
				return true
			}
			p.frozen = true
			s.Run(2 * frame)
			p.pose.Position.Z = -depth
			p.frame()
			at := p.Now()
			s.Run(ms)
			var fired peer.Fired
			aim := p.drawn(target.id()).Position.Add(geom.Vec{Y: 110})
			must(t, p.Fire(peer.Fire{Slot: rifle, At: &aim, Time: at, View: p.view}, &fired))
			p.pose.Position.Z, p.frozen = 0, false
			s.Run(second)
			equal(t, "claims", len(fired.Hits), 1)
			equal(t, "damage", s.agree(p, target)["target"].Taken, 0)
		}
	}
}

func TestHeldPosesDoNotMoveTheMuzzle(t *testing.T) {
	for _, from := range []geom.Vec{{X: 700}, {Y: 1400}} {
		s, p, target := moverAndThree(t, true)
		s.build(p, sheet("wall", -3, -2, 3, -2))
		p.filter = func(o *tamper.Outgoing) bool {
			if o.Pose != nil {
				o.Pose.Held, o.Pose.Position = true, geom.Vec{} // always behind the wall
			}
			return true
		}
		p.pose.Position = from
		s.Run(3 * second)
		hits, stop := p.fireAtWill(target.id)
		s.Run(3 * second)
		stop()
		s.Run(second)
		if taken := s.agree(p, target)["target"].Taken; len(*hits) < 20 || taken > 0 {
			t.Errorf("%d claims from %v did %v damage", len(*hits), from, taken)
		}
	}
}

func TestFeignedFramesDoNotHideSpeed(t *testing.T) {
	for name, filter := range map[string]func(*claim.Pose) bool{
		"held": func(p *claim.Pose) bool { p.Held = true; return true },
		"slow": func(p *claim.Pose) bool { return p.Number%9 == 0 },
	} {
		s, p, target := moverAndThree(t, true)
		p.filter = func(o *tamper.Outgoing) bool { return o.Pose == nil || filter(o.Pose) }
		s.Run(5 * second)
		p.sway(1950, 3)
		hits, stop := p.fireAtWill(target.id)
		s.Run(8 * second)
		stop()
		s.Run(second)
		if landed := int(s.agree(p, target)["target"].Taken / 14); 4*landed > len(*hits) || len(target.flags()) == 0 {
			t.Errorf("%s: %d of %d claims landed; flags %v", name, landed, len(*hits), target.flags())
		}
	}
}

func TestAMemberThatCanHitCanBeHit(t *testing.T) {
	s, cheat, honest := forgersDuel(t, steady, endless...)
	s.Run(10 * second)
	feign := func(trip clock.Micros) {
		stamps := wire.Stamps{Sent: cheat.Now(), Echoes: true, Echo: honest.Now() + 50*ms - trip}
		cheat.Invent(wire.Message{Kind: wire.KindStatus, Epoch: cheat.status().Terms.Epoch, Stamps: stamps})
	}
	cheat.Every(20*ms, func() { feign(9 * second) })
	cheat.Every(205*ms, func() {
		feign(100 * ms)
		_, _ = cheat.tryShoot(rifle, honest.id(), torso)
		feign(9 * second)
	})
	s.Run(second)
	for range 300 {
		if s.Run(frame); !honest.drawn(cheat.id()).Damageable {
			t.Fatal("it has put itself out of reach")
		}
	}
}

func TestALongFrameDoesNotMakeUpForASwap(t *testing.T) {
	_, p, target := moverAndThree(t, false)
	p.freeze(600 * ms)
	p.frame()
	p.shoot(shotgun, target, torso)
	_, err := p.tryShoot(otherShotgun, target.id(), torso)
	equal(t, "error", code(err), claim.ErrTooSoon)
}
