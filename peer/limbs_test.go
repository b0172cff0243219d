package peer_test

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

const arm, pack = 3, 4 // parts that withArm adds

var withArm = []string{
	"health=100000", "stances.stand.parts.arm={from=[40,150,0], to=[100,150,0], radius=6, reach=90}",
	"stances.stand.parts.pack={from=[-70,100,0], to=[-70,140,0], size=[30,50,20], reach=60}",
}

// wave returns the hurtboxes of a body that has raised its arm by an angle, and tilted its pack by half of that.
func wave(angle float64) claim.Hurtboxes {
	shoulder, hip := geom.Vec{X: 40, Y: 150}, geom.Vec{X: -70, Y: 100}
	return claim.NewHurtboxes([]claim.Hurtbox{
		{{Y: 185}, {Y: 185}}, {{Y: 115}, {Y: 150}}, {{Y: 30}, {Y: 115}},
		{shoulder, shoulder.Add(geom.Vec{X: 60 * math.Cos(angle), Y: 60 * math.Sin(angle)})},
		{hip, hip.Add(geom.Vec{X: -40 * math.Sin(angle/2), Y: 40 * math.Cos(angle/2)})},
	})
}

func TestHitsOnMovingLimbsLandOnThePartShown(t *testing.T) {
	for name, slot := range map[string]uint8{"rifle": rifle, "sword": sword, "rocket": rocket} {
		t.Run(name, func(t *testing.T) {
			s, shooter, target := duel(t, poor, append(withArm, "weapons.rocket.magazine=0", "weapons.rifle.magazine=0")...)
			witness := s.join("witness")
			target.move = func(seconds float64, p *claim.Pose) { p.Hurtboxes = wave(1.4 * math.Sin(9*seconds)) }
			if slot == sword {
				shooter.move = func(_ float64, p *claim.Pose) { p.Position.Z = max(-800, p.Position.Z-10) }
			}
			s.Run(3 * second)
			for i := range 40 {
				_, err := shooter.tryShoot(slot, target.id(), arm+i%2)
				must(t, err)
				s.Run(second + 3*frame)
			}
			if landed := shooter.landed(); landed < 38 {
				t.Errorf("%d hits landed", landed)
			}
			for _, r := range witness.rulings("witness") {
				if r.Ruling.Reason != claim.ReasonTooOld { // a witness's copy is resent only on a timeout
					equal(t, "a witness's outcome", r.Ruling.Outcome, claim.Accepted)
				}
			}
		})
	}
}

func TestAShotAtWhereALimbMerelyRestsDoesNothing(t *testing.T) {
	s, shooter, target := forgersDuel(t, steady, withArm...)
	target.pose.Hurtboxes = wave(1.4)
	s.Run(second)
	var fired peer.Fired
	at := target.pose.Position.Add(geom.Vec{X: 90, Y: 150})
	must(t, shooter.Fire(peer.Fire{Slot: rifle, At: &at, View: shooter.view}, &fired))
	equal(t, "hits", len(fired.Hits), 0)

	s.Run(second)
	resting := *shooter.drawn(target.id())
	resting.Hurtboxes = claim.Hurtboxes{}
	must(t, shooter.Fire(peer.Fire{Slot: rifle, At: &at, View: claim.View{resting}}, &fired))
	shooter.expect(fired.Hits[0], claim.Refused, claim.ReasonGeometry, 0)
}

func TestAHurtboxBeyondItsReachIsClampedAlikeEverywhere(t *testing.T) {
	for _, modified := range []bool{false, true} {
		s, shooter, target := duel(t, steady, withArm...)
		target.modify(modified)
		parts := make([]claim.Hurtbox, 5)
		for i := range parts {
			parts[i] = wave(0).At(i)
		}
		parts[arm] = claim.Hurtbox{{X: 40, Y: 5150}, {X: 100, Y: 5150}}
		target.pose.Hurtboxes = claim.NewHurtboxes(parts)
		s.Run(second)

		told := target.eventsOf(peer.EventBeyondRules)
		equal(t, "the warning", told[0].Beyond,
			peer.BeyondRules{Key: "stances.stand.parts.arm.reach", Seen: 5000, Limit: 90, Body: target.id().Body()})
		drawn := shooter.drawn(target.id()).Hurtbox(shooter.status().Terms.Rules, arm)
		if drawn.Dist(claim.Hurtbox{{X: 40, Y: 240}, {X: 100, Y: 240}}) > 0.01 {
			t.Errorf("it is drawn at %v", drawn)
		}
		shooter.expect(shooter.shoot(rifle, target, arm), claim.Accepted, "", 14)
	}
}

func TestATargetThatShowsWitnessesOtherLimbsGetsNobodyFlagged(t *testing.T) {
	s, shooter, target := duel(t, steady, append(withArm, "weapons.rifle.magazine=0")...)
	witnesses := []*player{s.join("c"), s.join("d")}
	target.pose.Hurtboxes = wave(1.4)
	target.filter = func(o *tamper.Outgoing) bool {
		if o.Pose != nil && o.To != shooter.id() {
			o.Pose.Hurtboxes = wave(-1.4)
		}
		return true
	}
	s.Run(second)
	for range 40 {
		shooter.shoot(rifle, target, arm)
		s.Run(10 * frame)
	}
	s.Run(second)
	equal(t, "a witness's reason", witnesses[0].rulings("witness")[0].Ruling.Reason, claim.ReasonGeometry)
	equal(t, "hits", shooter.landed()+witnesses[0].landed(), 40)
}
