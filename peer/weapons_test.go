package peer_test

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/contract"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// launch fires a swing or a projectile at a part of a member, as drawn.
func (p *player) launch(slot uint8, target *player, part int) claim.Shot {
	p.scene.t.Helper()
	fired, err := p.tryShoot(slot, target.id(), part)
	must(p.scene.t, err)
	return fired.Shot
}

// hitOf waits for a swing or a projectile to hit a member on the shooter's screen.
func (p *player) hitOf(shot claim.Shot, target *player) (hit claim.Hit) {
	p.scene.t.Helper()
	p.scene.await(4*second, "a hit", func() bool {
		for _, e := range p.eventsOf(peer.EventHit) {
			if e.Shot == shot && e.Member == target.id() {
				hit = e.Hit
			}
		}
		return hit.Number != 0
	})
	return hit
}

func (p *player) moveTo(x, z float64) {
	p.pose.Position = geom.Vec{X: x, Z: z}
	p.scene.Run(second)
}

func TestEveryKindWorksInEveryMode(t *testing.T) {
	for _, mode := range []string{"lead", "victim", "shadow", "shooter"} {
		s, shooter, target := duel(t, steady, "mode="+mode)
		target.moveTo(0, -200)
		outcome, reason := claim.Rejudged, claim.ReasonMode
		if mode == "shooter" {
			outcome, reason = claim.Accepted, ""
		}
		shooter.expect(shooter.hitOf(shooter.launch(sword, target, torso), target), outcome, reason, 20)
		target.moveTo(0, -2000)
		shooter.expect(shooter.hitOf(shooter.launch(rocket, target, torso), target), outcome, reason, 45)

		target.pose.Stance, target.pose.Yaw = guard, math.Pi
		target.moveTo(0, -200)
		equal(t, "damage shown on a guard", shooter.hitOf(shooter.launch(sword, target, torso), target).Damage, 0)
		s.Run(second)
		shooter.expect(shooter.hitOf(shooter.launch(sword, target, legs), target), outcome, reason, 20)
		s.Run(2 * second)
		equal(t, mode+": damage taken", s.agree(shooter, target)["target"].Taken, 85)
	}
}

func TestRocketIsVerifiedAtTheTimeOfImpact(t *testing.T) {
	s, shooter, target := duel(t, steady, "weapons.rocket.splash=0")
	target.moveTo(-500, -2700)
	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{Z: -1}, View: shooter.view}, &fired))
	began := s.Now().Seconds()
	target.move = func(t float64, p *claim.Pose) { p.Position.X = -500 + 570*(t-began) } // it walks into the path
	hit := shooter.hitOf(fired.Shot, target)
	shooter.expect(hit, claim.Accepted, "", 45)
	if age := shooter.verdict(hit).Age; hit.Flight < 950*ms || age > 200*ms {
		t.Errorf("it flew for %v, and the claim was %v old", hit.Flight, age)
	}
	equal(t, "where it burst", shooter.eventsOf(peer.EventBurst)[0].Point, hit.Origin)
}

func TestLaunchSaysHowFarAProjectileHasFlownOnArrival(t *testing.T) {
	arrives := map[string]clock.Micros{}
	for launch, flown := range map[string]clock.Micros{"fire_time": 50 * ms, "present": 0} {
		s, shooter, target := duel(t, steady, "mode=victim", "weapons.rocket.launch="+launch)
		began := s.Now()
		shooter.launch(rocket, target, torso)
		s.await(second, "damage", func() bool { return target.status().Health < 100 })
		arrives[launch] = s.Now() - began
		if got := target.eventsOf(peer.EventShot)[0].Flown; (got - flown).Abs() > 5*ms {
			t.Errorf("%s: flown for %v, want %v", launch, got, flown)
		}
	}
	if later := arrives["present"] - arrives["fire_time"]; (later - 50*ms).Abs() > frame {
		t.Errorf("a launch at the present lands %v later", later)
	}
}

func TestRocketOutlastsItsEpochItsShooterAndItsRound(t *testing.T) {
	for _, c := range []struct{ mode, change string }{
		{"shooter", "mode=victim"}, {"victim", "mode=shooter"}, {"shooter", "damage=false"}, {"victim", "damage=false"},
	} {
		s, shooter, target := duel(t, steady, "mode="+c.mode)
		target.moveTo(0, -7000)
		shooter.launch(rocket, target, torso)
		must(t, shooter.Set(c.change))
		must(t, shooter.Adjust(peer.Adjustment{Health: -100, Cause: "fall"}))
		if c.change == "damage=false" {
			s.await(5*second, "settled", func() bool { return len(shooter.eventsOf(peer.EventSettled)) > 0 })
		} else {
			s.Run(5 * second)
		}
		equal(t, c.mode+" then "+c.change, s.agree(shooter, target)["target"].Taken, 45)
	}
}

func TestSwingEndsWithItsAttacker(t *testing.T) {
	for _, mode := range []string{"victim", "shooter"} {
		s, shooter, target := duel(t, steady, "mode="+mode)
		target.moveTo(0, -200)
		shooter.launch(sword, target, torso)
		s.Run(frame)
		must(t, shooter.Adjust(peer.Adjustment{Health: -100, Cause: "fall"}))
		s.Run(2 * second)
		equal(t, mode+": damage taken", s.agree(shooter, target)["target"].Taken, 0)
	}
}

func TestSwingWhileBothDash(t *testing.T) {
	s, shooter, target := duel(t, steady, "health=1000", "weapons.sword.rehit=2")
	target.moveTo(0, -180)
	shooter.move, target.move = zigzag(1400, 0.13), zigzag(1400, 0.21)
	for range 20 {
		s.Run(370 * ms)
		shooter.launch(sword, target, torso)
	}
	s.Run(second)
	hits := shooter.eventsOf(peer.EventHit)
	for _, e := range hits {
		shooter.expect(e.Hit, claim.Accepted, "", 20)
	}
	if len(hits) < 15 {
		t.Errorf("only %d hits", len(hits))
	}
}

func TestForgedBlowsDoNothing(t *testing.T) {
	for name, c := range map[string]struct {
		slot  uint8
		forge func(*claim.Claim)
		want  claim.Reason
	}{
		"before the window": {sword, func(c *claim.Claim) { c.Frame = 3 }, claim.ReasonWindow},
		"after the window":  {sword, func(c *claim.Claim) { c.Frame = 11 }, claim.ReasonWindow},
		"a long arm":        {sword, func(c *claim.Claim) { c.Origin.Z -= 150 }, claim.ReasonOrigin},
		"out of reach":      {sword, func(c *claim.Claim) { c.Position.Z -= 110 }, claim.ReasonGeometry},
		"a flying blade":    {sword, func(c *claim.Claim) { c.Flight = 1 }, claim.ReasonWeapon},
		"off its path":      {rocket, func(c *claim.Claim) { c.Origin.X += 12 }, claim.ReasonPath},
		"too quick":         {rocket, func(c *claim.Claim) { c.Flight = 0 }, claim.ReasonPath},
		"not yet there": {rocket, func(c *claim.Claim) {
			c.Flight += second
			c.Origin = geom.Vec{Y: 170}.Lerp(c.Origin, c.Flight.Seconds()/(c.Flight-second).Seconds())
		}, claim.ReasonPath},
		"beyond the splash": {rocket, func(c *claim.Claim) { c.Position.X += 400 }, claim.ReasonGeometry},
		"a farther part":    {rocket, func(c *claim.Claim) { c.Parts.Set(0, head) }, claim.ReasonGeometry},
	} {
		t.Run(name, func(t *testing.T) {
			_, shooter, target := duel(t, steady)
			target.moveTo(0, -200)
			shooter.filter = func(o *tamper.Outgoing) bool {
				if o.Claim != nil {
					c.forge(o.Claim)
				}
				return true
			}
			shooter.expect(shooter.hitOf(shooter.launch(c.slot, target, torso), target), claim.Refused, c.want, 0)
		})
	}
}

func TestGameJudgesSwingsAndImpactsItself(t *testing.T) {
	s, shooter, target := duel(t, steady)
	target.moveTo(0, -200)
	submit := func(shot claim.Shot, edit func(*claim.Claim)) (claim.Hit, error) {
		c := claim.Cite(shooter.drawn(target.id()), claim.Parts{torso + 1})
		edit(&c)
		hits, err := shooter.Claim(shot.Number, []claim.Claim{c}, nil)
		if err != nil {
			return claim.Hit{}, err
		}
		return hits[0], nil
	}
	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: sword, GameJudges: true}, &fired))
	s.Run(6 * frame)
	_, err := submit(fired.Shot, func(c *claim.Claim) { c.Frame = 2 })
	equal(t, "an idle frame", code(err), claim.ErrInvalid)
	hit, err := submit(fired.Shot, func(c *claim.Claim) { c.Frame = 6 })
	must(t, err)
	_, err = submit(fired.Shot, func(c *claim.Claim) { c.Frame = 7 })
	equal(t, "a second blow", code(err), claim.ErrInvalid)
	shooter.expect(hit, claim.Accepted, "", 20)

	target.moveTo(0, -2700)
	must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{Y: -20, Z: -2670}, GameJudges: true}, &fired))
	must(t, shooter.Set("damage=false"))
	s.Run(second)
	_, err = shooter.ClaimAsGiven(fired.Shot.Number, []claim.Given{{Claim: claim.Cite(shooter.drawn(target.id()), claim.Parts{1})}}, nil)
	equal(t, "an impact at no place", code(err), claim.ErrInvalid)
	_, err = submit(fired.Shot, func(c *claim.Claim) { c.Flight = 2 * second })
	equal(t, "an impact to come", code(err), claim.ErrInvalid)
	hit, err = submit(fired.Shot, func(c *claim.Claim) { c.Origin = geom.Vec{Y: 150, Z: -2670} })
	must(t, err)
	shooter.expect(hit, claim.Accepted, "", 45)
	equal(t, "hits that the Engine judged", len(shooter.eventsOf(peer.EventHit)), 0)
}

func TestPenetratingShotIsVerifiedForEachTarget(t *testing.T) {
	s, shooter, near := duel(t, steady, "weapons.rifle.targets=2")
	far, farthest := s.join("far"), s.join("farthest")
	far.moveTo(0, -1100)
	farthest.moveTo(0, -1200)
	fired, err := shooter.tryShoot(rifle, near.id(), torso)
	must(t, err)
	equal(t, "targets", []claim.MemberID{fired.Hits[0].Target, fired.Hits[1].Target}, []claim.MemberID{near.id(), far.id()})
	for _, hit := range fired.Hits {
		shooter.expect(hit, claim.Accepted, "", 14)
	}
	equal(t, "witnessed", len(farthest.rulings(record.Witness)), 2)
}

func TestRecorderKeepsTheJudgesSweeps(t *testing.T) {
	_, shooter, target := duel(t, steady)
	target.moveTo(0, -200)
	recorder, err := contract.NewRecorder(4, 64)
	must(t, err)
	shooter.Record(recorder)
	hit := shooter.hitOf(shooter.launch(sword, target, torso), target)
	shooter.scene.Run(second)
	frames, hits := map[int]bool{}, 0
	for _, s := range recorder.Samples(nil) {
		if frames[s.Frame] = true; s.Target != 0 && !s.Duplicate {
			hits++
			equal(t, "the hit", []int{int(s.Attack), s.Frame, int(s.Target)}, []int{1, int(hit.Frame), int(hit.Target)})
		}
	}
	equal(t, "frames and hits", []int{len(frames), hits}, []int{7, 1})
}

func TestNoClaimGetsPastAGuard(t *testing.T) {
	_, shooter, target := duel(t, steady)
	target.pose.Stance, target.pose.Yaw = guard, math.Pi
	target.moveTo(0, -1000)
	shooter.expect(shooter.submit(rocket, 23, target, impact(-1030)), claim.Refused, claim.ReasonGeometry, 0)
	target.moveTo(0, -100)
	inside := func(c *claim.Claim) { c.Frame, c.Origin = 6, geom.Vec{Y: 155, Z: -75} }
	shooter.expect(shooter.submit(sword, 6, target, inside), claim.Refused, claim.ReasonGeometry, 0)
}

func TestAnAttackDoesNotWaitForWhoeverComesBy(t *testing.T) {
	for slot, edit := range map[uint8]func(*claim.Claim){sword: func(c *claim.Claim) { c.Frame = 10 }, rocket: impact(-165)} {
		s, shooter, target := duel(t, steady, "weapons.rocket.splash=0")
		target.moveTo(-560, -200)
		began := s.Now().Seconds()
		target.move = func(t float64, p *claim.Pose) { p.Position.X = min(0, -560+1400*(t-began)) }
		shooter.expect(shooter.submit(slot, 33, target, edit), claim.Rejudged, claim.ReasonFuture, 0)
	}
}

func TestABladeHitsOnlyWithinItsArc(t *testing.T) {
	for _, c := range []struct {
		arc     string
		outcome claim.Outcome
		reason  claim.Reason
		damage  float64
	}{{"2", claim.Refused, "arc", 0}, {"6.3", claim.Accepted, "", 20}} {
		s, attacker, target := forgersDuel(t, steady, "weapons.sword.arc="+c.arc)
		target.move = func(_ float64, p *claim.Pose) { p.Position.Z = min(-200, p.Position.Z+10) }
		s.Run(2 * second)
		var fired peer.Fired
		must(t, attacker.Fire(peer.Fire{Slot: sword, Direction: geom.Vec{Z: 1}, GameJudges: true}, &fired))
		s.Run(100 * ms)
		behind := claim.Cite(attacker.drawn(target.id()), claim.Parts{torso + 1})
		behind.Frame = 6
		hits, err := attacker.Claim(fired.Shot.Number, []claim.Claim{behind}, nil)
		must(t, err)
		attacker.expect(hits[0], c.outcome, c.reason, c.damage)
	}
}
