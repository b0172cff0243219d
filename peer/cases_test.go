package peer_test

import (
	"math"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Faults that other netcode has shipped.

func allAccepted(t *testing.T, shooter *player, want int) {
	t.Helper()
	verdicts := shooter.verdicts()
	equal(t, "verdicts", len(verdicts), want)
	for _, v := range verdicts {
		if v.Outcome != claim.Accepted {
			t.Fatalf("claim %d was %s: %s", v.Claim, v.Outcome, v.Reason)
		}
	}
}

func TestClaimOnAnOldLifeSparesTheNew(t *testing.T) {
	s, shooter, target := duel(t, steady, "respawn=0")
	must(t, target.Adjust(peer.Adjustment{Health: -100, Cause: "fall"}))
	s.Run(2 * frame)
	equal(t, "target's life", target.status().Life, 2)
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Refused, claim.ReasonWrongLife, 0)
	equal(t, "health", target.status().Health, 100)
}

func TestShotThatOvertakesItsSpawn(t *testing.T) {
	for _, mode := range []string{"mode=shooter", "mode=victim"} {
		s, shooter, target := duel(t, steady, mode, "respawn=0", "manual_respawn=true")
		must(t, shooter.Spawn(shooter.pose))
		must(t, target.Spawn(target.pose))
		must(t, shooter.Adjust(peer.Adjustment{Health: -100, Cause: "fall"}))
		s.Run(second)

		s.cut(shooter)
		shooter.pose.Position.X = 3000
		must(t, shooter.Spawn(shooter.pose))
		s.Run(2 * frame)
		s.drop = nil
		equal(t, mode+" damage", shooter.verdict(shooter.shoot(revolver, target, torso)).Damage, 20)
	}
}

func TestShotThatOvertakesItsReload(t *testing.T) {
	for _, mode := range []string{"mode=shooter", "mode=victim"} {
		s, shooter, target := duel(t, steady, mode, "weapons.rifle.magazine=1", "weapons.rifle.reload=100ms")
		shooter.shoot(rifle, target, torso)
		s.Run(second)
		s.drop = func(from, _ *sim.Member) bool { return from == shooter.Member }
		must(t, shooter.Reload(rifle))
		s.Run(100 * ms)
		s.drop = nil
		equal(t, mode+" damage", shooter.verdict(shooter.shoot(rifle, target, torso)).Damage, 14)
	}
}

func TestShotThatOvertakesItsEpoch(t *testing.T) {
	s, host, target := duel(t, steady)
	shooter := s.join("shooter")
	s.Run(second)
	s.drop = func(from, to *sim.Member) bool { return from == host.Member && to == target.Member }
	must(t, host.Set("weapons.revolver.damage=33"))
	s.Run(100 * ms)

	// The target cannot hear the host, and learns of the epoch from the shooter, a good second after the claim arrived.
	hit := shooter.shoot(revolver, target, torso)
	shooter.expect(hit, claim.Accepted, "", 33)
	if age := shooter.verdict(hit).Age; age > 200*ms {
		t.Errorf("age is %v: it must be taken on arrival", age)
	}
}

func TestMidpointOfATeleportDoesNotExist(t *testing.T) {
	s, shooter, target := duel(t, steady, "exact_view=false", "movement.teleport=true")
	target.pose.Position.X = 1000
	must(t, target.Teleport(target.pose))
	at := target.Now()
	for range 12 {
		s.Run(frame)
		if x := shooter.drawn(target.id()).Position.X; x != 0 && x != 1000 {
			t.Fatalf("the target was drawn at x = %v", x)
		}
		if seen := *shooter.drawn(target.id()); seen.Position.X == 1000 {
			seen.Time = at - 1
			shooter.expect(missAndClaim(t, shooter, seen, -500), claim.Rejudged, claim.ReasonTolerance, 0)
			return
		}
	}
	t.Fatal("the teleport was never drawn")
}

func TestGrazeAtFullSpeedWithNoTolerance(t *testing.T) {
	s, shooter, target := duel(t, steady, "tolerance=0.001", "max_tolerance=0.001", "health=1000",
		"stances.stand.parts.head.slack=0")
	target.move = zigzag(1400, 1)
	for range 20 {
		s.Run(137 * ms)
		centre := shooter.drawn(target.id()).Position.Add(geom.Vec{Y: 185 - 170})
		edge := centre.Add(centre.Cross(geom.Vec{Y: 1}).Unit().Scale(14.9))
		var fired peer.Fired
		must(t, shooter.Fire(peer.Fire{Slot: rifle, Direction: edge, View: shooter.view}, &fired))
	}
	s.Run(second)
	allAccepted(t, shooter, 20)
}

func expectHeadshot(t *testing.T, shooter, target *player, hit claim.Hit) {
	t.Helper()
	shooter.expect(hit, claim.Accepted, "", 20)
	equal(t, "vitals after a headshot", target.status().Vitals, claim.Vitals{Health: 82, Armour: 98})
}

func TestCrouchingAfterAHeadshotIsTooLate(t *testing.T) {
	s, shooter, target := duel(t, steady)
	target.pose.Stance = 1
	s.Run(80 * ms) // crouched, but not yet on the shooter's screen
	equal(t, "drawn stance", shooter.drawn(target.id()).Stance, 0)
	expectHeadshot(t, shooter, target, shooter.shoot(revolver, target, head))
}

func TestHeadshotOnALeaningBody(t *testing.T) {
	s, shooter, target := duel(t, steady)
	target.pose.Orientation = geom.Turn(geom.Vec{Z: 1}, math.Pi/4)
	s.Run(second)
	if x := shooter.drawn(target.id()).Place(geom.Vec{Y: 185}).X; math.Abs(x+130.8) > 0.1 {
		t.Fatalf("the head is drawn at x = %v", x)
	}
	expectHeadshot(t, shooter, target, shooter.shoot(revolver, target, head))
}

func TestOffCentreHeadTurnsTheShortWay(t *testing.T) {
	s, shooter, target := duel(t, steady, "stances.stand.parts.head.from=[0,185,-60]", "stances.stand.parts.head.to=[0,185,-60]")
	const degree = math.Pi / 180
	target.move = func(_ float64, p *claim.Pose) { p.Yaw = 360*degree - p.Yaw } // 1°, 359°, 1°, …
	target.pose.Yaw = degree
	for range 30 {
		s.Run(7 * ms)
		if z := shooter.drawn(target.id()).Place(geom.Vec{Y: 185, Z: -60}).Z; math.Abs(z+1060) > 0.1 {
			t.Fatalf("the head swung round to z = %v", z)
		}
	}
	expectHeadshot(t, shooter, target, shooter.shoot(revolver, target, head))
}

func TestEitherSideOfTheCapAndOfMaxRewind(t *testing.T) {
	for _, c := range []struct {
		policy  string
		age     clock.Micros
		outcome claim.Outcome
		reason  claim.Reason
		damage  float64
	}{
		{"rejudge", 249 * ms, claim.Accepted, "", 20},
		{"rejudge", 251 * ms, claim.Rejudged, claim.ReasonRewindCap, 20},
		{"exposed", 251 * ms, claim.Accepted, "", 20},
		{"exposed", 499 * ms, claim.Accepted, "", 20},
		{"exposed", 501 * ms, claim.Refused, claim.ReasonTooOld, 0},
	} {
		s, shooter, target := duel(t, steady, "past_cap="+c.policy)
		delay := c.age - (target.Now() - shooter.drawn(target.id()).Time)
		s.Line(shooter.Member, target.Member).Set(link(2*delay.Duration(), 0, 0))
		hit := shooter.shoot(revolver, target, torso)
		shooter.expect(hit, c.outcome, c.reason, c.damage)
		equal(t, "age", shooter.verdict(hit).Age, c.age)
	}
}

func TestGameHearsWhenALinkCrossesTheCap(t *testing.T) {
	s, a, b := duel(t, steady)
	for i, c := range []struct {
		ping time.Duration
		past bool
	}{{320 * time.Millisecond, true}, {100 * time.Millisecond, false}} {
		s.Line(a.Member, b.Member).Set(link(c.ping, 0, 0))
		s.Line(b.Member, a.Member).Set(link(c.ping, 0, 0))
		s.Run(5 * second)
		events := a.eventsOf(peer.EventCap)
		equal(t, "events", len(events), i+1)
		equal(t, "past the cap", events[i].PastCap, c.past)
	}
}

func TestTwoShotgunsBySwappingSlots(t *testing.T) {
	s, shooter, target := duel(t, steady)
	shooter.shoot(shotgun, target, torso)
	s.Run(200 * ms)
	_, err := shooter.tryShoot(shotgun, target.id(), torso)
	equal(t, "the same shotgun again", code(err), claim.ErrTooSoon)
	shooter.shoot(otherShotgun, target, torso)
	s.Run(second)
	allAccepted(t, shooter, 2)
}

func TestStallThenBurstOfRifleFire(t *testing.T) {
	s, shooter, target := duel(t, steady, append(endless, "rewind_cap=1400ms", "max_rewind=1500ms")...)
	s.drop = func(from, _ *sim.Member) bool { return from == shooter.Member }
	for range 10 {
		shooter.shoot(rifle, target, torso)
		s.Run(100 * ms)
	}
	s.drop = nil
	s.Run(second)
	allAccepted(t, shooter, 10)
}

func TestPausedMemberRecoversByItself(t *testing.T) {
	for _, span := range []clock.Micros{6 * second, 25 * second} { // longer than the history; than the silence limit
		for paused := range 3 {
			s, a, b := duel(t, steady, endless...)
			c := s.join("c")
			a.move, b.move = zigzag(700, 0.4), zigzag(700, 0.3)
			s.Run(second)
			s.players[paused].Pause(span)
			s.Run(span + 5*second)
			a.expect(a.shoot(rifle, b, torso), claim.Accepted, "", 14)
			b.expect(b.shoot(rifle, a, torso), claim.Accepted, "", 14)
			s.Run(second)
			equal(t, "scores", len(s.agree(a, b, c)), 3)
		}
	}
}

func TestFastClockGainsNoFireRate(t *testing.T) {
	damage := func(drift float64) (dealt float64, refused int) {
		s, target := newScene(t, 1, steady, endless...)
		shooter := s.joinAs(sim.Config{Name: "shooter", Drift: drift})
		s.Run(second)
		shooter.fireAtWill(target.id)
		s.Run(120 * second)
		for _, v := range shooter.verdicts() {
			if v.Outcome != claim.Accepted {
				equal(t, "reason", v.Reason, claim.ReasonFireRate)
				refused++
			}
		}
		return 1e6 + 100 - target.status().Health - target.status().Armour, refused
	}
	honest, _ := damage(0)
	for _, drift := range []float64{200e-6, -200e-6} {
		if dealt, refused := damage(drift); refused > 0 || math.Abs(dealt-honest) > 2*14 {
			t.Errorf("a drift of %v dealt %v, against %v, with %d hits not accepted", drift, dealt, honest, refused)
		}
	}
	for _, drift := range []float64{0.03, 0.5} {
		if dealt, _ := damage(drift); dealt > honest {
			t.Errorf("a clock %v too fast dealt %v, against %v", drift, dealt, honest)
		}
	}
}

func TestClocksWithAnyOrigin(t *testing.T) {
	for _, origin := range []clock.Micros{1, -40 * second, 1<<32 - 2*second, clock.Of(30 * 24 * time.Hour)} {
		s, target := newScene(t, 1, link(100*time.Millisecond, 10*time.Millisecond, 0.05), endless...)
		shooter := s.joinAs(sim.Config{Name: "shooter", Origin: origin})
		s.Run(second)
		hits, stop := shooter.fireAtWill(target.id)
		s.Run(45 * second)
		stop()
		s.Run(second)
		allAccepted(t, shooter, len(*hits))
		equal(t, "damage", s.agree(shooter, target)["host"].Taken, 14*float64(len(*hits)))
	}
}

func TestPoseAndShotWithOneTimestamp(t *testing.T) {
	for _, poseFirst := range []bool{true, false} {
		s, shooter, target := duel(t, steady)
		s.Run(frame - ms)
		pose := shooter.pose
		pose.Time = shooter.Now() - 2*ms
		var fired peer.Fired
		calls := []func() error{
			func() error { return shooter.Pose(pose) },
			func() error {
				aim := shooter.drawn(target.id()).Position.Add(geom.Vec{Y: -40})
				return shooter.Fire(peer.Fire{Slot: revolver, Direction: aim, Time: pose.Time, View: shooter.view}, &fired)
			},
		}
		if !poseFirst {
			calls[0], calls[1] = calls[1], calls[0]
		}
		must(t, calls[0]())
		must(t, calls[1]())
		equal(t, "shot's time", fired.Shot.Time, pose.Time)
		shooter.expect(fired.Hits[0], claim.Accepted, "", 20)
	}
}

func TestClaimThatOutrunsItsPosesAtAWitness(t *testing.T) {
	for delay, want := range map[time.Duration]record.Standing{
		200 * time.Millisecond: record.Witness, // they come within the wait
		600 * time.Millisecond: record.Abstained,
	} {
		s, shooter, target := duel(t, steady)
		witness := s.join("witness")
		s.Line(target.Member, witness.Member).Set(link(2*delay, 0, 0))
		s.Run(2 * second)
		shooter.expect(shooter.shoot(revolver, target, torso), claim.Accepted, "", 20)
		s.Run(second)
		equal(t, "rulings as "+string(want), len(witness.rulings(want)), 1)
	}
}

func TestTradeKill(t *testing.T) {
	s, a, b := duel(t, steady, "health=10")
	first := a.shoot(revolver, b, torso)
	s.Run(40 * ms)
	reply := b.shoot(revolver, a, torso)
	a.expect(first, claim.Accepted, "", 20)
	b.expect(reply, claim.Accepted, "", 20)
	s.Run(second)
	for name, score := range s.agree(a, b) {
		equal(t, name, score.Tally, claim.Tally{Kills: 1, Deaths: 1, Dealt: 20, Taken: 20})
	}
	_, err := a.tryShoot(revolver, b.id(), torso)
	equal(t, "firing while dead", code(err), claim.ErrDead)
	s.Run(3 * second)
	a.expect(a.shoot(revolver, b, torso), claim.Accepted, "", 20)
}
