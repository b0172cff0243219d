package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

func onShots(change func(*claim.Shot)) func(*tamper.Outgoing) bool {
	return func(o *tamper.Outgoing) bool {
		if o.Shot != nil {
			change(o.Shot)
		}
		return true
	}
}

func onClaims(change func(*claim.Claim)) func(*tamper.Outgoing) bool {
	return func(o *tamper.Outgoing) bool {
		if o.Claim != nil {
			change(o.Claim)
		}
		return true
	}
}

// Each is a true hit that a modified client alters on its way out.
func TestForgedHitsAreRefusedByEveryReceiver(t *testing.T) {
	for name, c := range map[string]struct {
		filter func(*tamper.Outgoing) bool
		reason claim.Reason
	}{
		"no shot":          {func(o *tamper.Outgoing) bool { return o.Shot == nil }, claim.ReasonUnknownShot},
		"backdated shot":   {onShots(func(s *claim.Shot) { s.Time -= 200 * ms }), claim.ReasonUnknownShot},
		"invented epoch":   {onShots(func(s *claim.Shot) { s.Epoch.Host++ }), claim.ReasonEpoch},
		"epoch to come":    {onShots(func(s *claim.Shot) { s.Epoch.Number += 9 }), claim.ReasonEpoch},
		"superseded epoch": {onShots(func(s *claim.Shot) { s.Epoch.Number-- }), claim.ReasonEpoch},
		"empty slot":       {onShots(func(s *claim.Shot) { s.Slot = 200 }), claim.ReasonWeapon},
		"extra pellet":     {onClaims(func(c *claim.Claim) { c.Parts.Set(1, torso) }), claim.ReasonWeapon},
		"no pellet":        {onClaims(func(c *claim.Claim) { c.Parts = claim.Parts{} }), claim.ReasonWeapon},
		"later frame":      {onClaims(func(c *claim.Claim) { c.Frame = 3 }), claim.ReasonWeapon},
		"another life":     {onShots(func(s *claim.Shot) { s.Life++ }), claim.ReasonShooterDead},
		"target's life":    {onClaims(func(c *claim.Claim) { c.Life++ }), claim.ReasonWrongLife},
		"far origin":       {onShots(func(s *claim.Shot) { s.Origin.Z -= 500 }), claim.ReasonOrigin},
		"future pose":      {onClaims(func(c *claim.Claim) { c.Time += second }), claim.ReasonFuture},
		"promoted to head": {onClaims(func(c *claim.Claim) { c.Parts.Set(0, head) }), claim.ReasonGeometry},
		"no such part":     {onClaims(func(c *claim.Claim) { c.Parts.Set(0, 99) }), claim.ReasonGeometry},
		"aimed elsewhere":  {onShots(func(s *claim.Shot) { s.Direction = geom.Vec{X: 1} }), claim.ReasonGeometry},
		"ancient pose":     {onClaims(func(c *claim.Claim) { c.Time -= second }), claim.ReasonTooOld},
	} {
		t.Run(name, func(t *testing.T) {
			s, shooter, target := duel(t, steady)
			witness := s.join("witness")
			s.Run(2 * second)
			shooter.filter = c.filter
			shooter.expect(shooter.shoot(revolver, target, torso), claim.Refused, c.reason, 0)
			s.Run(second)
			equal(t, "vitals", s.agree(shooter, target, witness)["target"].Vitals, claim.Vitals{Health: 100, Armour: 100})
			equal(t, "witness's reason", witness.rulings(record.Witness)[0].Ruling.Reason, c.reason)
		})
	}
}

// missAndClaim fires past the target by an offset, and claims a pose that was moved by as much.
func missAndClaim(t *testing.T, shooter *player, seen claim.Drawn, offset float64) claim.Hit {
	t.Helper()
	seen.Position.X += offset
	var fired peer.Fired
	aim := seen.Position.Add(geom.Vec{Y: 185 - 170})
	must(t, shooter.Fire(peer.Fire{Slot: revolver, Direction: aim}, &fired))
	var parts claim.Parts
	parts.Set(0, head)
	hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(&seen, parts)}, nil)
	must(t, err)
	return hits[0]
}

func TestMovedPoseIsRejudged(t *testing.T) {
	for _, c := range []struct {
		setting string
		offset  float64
		outcome claim.Outcome
		reason  claim.Reason
		damage  float64
	}{
		{"exact_view=true", 0, claim.Accepted, "", 20},
		{"exact_view=true", 5, claim.Rejudged, claim.ReasonExactView, 20}, // it hit the true head anyway
		{"exact_view=true", 25, claim.Rejudged, claim.ReasonExactView, 0},
		{"exact_view=false", 25, claim.Accepted, "", 20},
		{"exact_view=false", 35, claim.Rejudged, claim.ReasonTolerance, 0},
	} {
		_, shooter, target := duel(t, steady, c.setting)
		shooter.expect(missAndClaim(t, shooter, *shooter.drawn(target.id()), c.offset), c.outcome, c.reason, c.damage)
	}
}

func TestStanceThatWasNotHeldIsRejudged(t *testing.T) {
	s, shooter, target := duel(t, steady, "exact_view=false")
	target.pose.Stance = 1
	s.Run(second)
	standing := *shooter.drawn(target.id())
	standing.Stance = 0
	shooter.expect(missAndClaim(t, shooter, standing, 0), claim.Rejudged, claim.ReasonTolerance, 0)
}

func TestSkippingAcknowledgedPosesIsRejudged(t *testing.T) {
	_, shooter, target := duel(t, steady)
	seen := *shooter.drawn(target.id())
	seen.From -= 10
	shooter.expect(missAndClaim(t, shooter, seen, 0), claim.Rejudged, claim.ReasonExactView, 20)
}

func TestOldViewIsRejudgedAtTheEstimate(t *testing.T) {
	for _, c := range []struct {
		age     clock.Micros
		outcome claim.Outcome
		reason  claim.Reason
		damage  float64
	}{
		{30 * ms, claim.Accepted, "", 20},
		{120 * ms, claim.Rejudged, claim.ReasonBacktrack, 0},
	} {
		s, shooter, target := forgersDuel(t, link(20e6, 0, 0))
		target.move = zigzag(700, 10)
		s.Run(second)
		old := *shooter.drawn(target.id())
		s.Run(c.age)
		shooter.expect(missAndClaim(t, shooter, old, 0), c.outcome, c.reason, c.damage)
	}
}

func TestCitedTimeNeverRunsBackwards(t *testing.T) {
	s, shooter, target := forgersDuel(t, steady, "weapons.revolver.interval=10ms", "backtrack_slack=200ms")
	older := *shooter.drawn(target.id())
	s.Run(20 * ms)
	first := missAndClaim(t, shooter, *shooter.drawn(target.id()), 0)
	s.Run(10 * ms)
	next := missAndClaim(t, shooter, older, 0)
	shooter.expect(first, claim.Accepted, "", 20)
	shooter.expect(next, claim.Rejudged, claim.ReasonBacktrack, 20)
}

func TestOneShotCannotBeClaimedTwice(t *testing.T) {
	s, shooter, target := duel(t, steady)
	hit := shooter.shoot(revolver, target, torso)
	again := hit
	again.Number++
	shooter.Invent(wire.Message{Kind: wire.KindClaim, Claim: again.Claim})
	shooter.expect(again, claim.Refused, claim.ReasonWeapon, 0)

	// The same claim under its old number is a repeat, and gets no second verdict.
	shooter.Invent(wire.Message{Kind: wire.KindClaim, Claim: hit.Claim})
	s.Run(second)
	equal(t, "repeats", target.Stats().Repeats, 1)
	equal(t, "verdicts", len(shooter.verdicts()), 2)
	equal(t, "damage", s.agree(shooter, target)["target"].Taken, 20)
}

// A rifle fires quickly and has thirty rounds. Passed off as the revolver, it must gain neither.
func TestRateAndAmmunitionAreThoseOfTheSlot(t *testing.T) {
	for _, c := range []struct {
		gap      clock.Micros
		shots    int
		accepted int
		reason   claim.Reason
	}{
		{100 * ms, 12, 3, claim.ReasonFireRate},
		{400 * ms, 12, 6, claim.ReasonAmmo},
	} {
		s, shooter, target := duel(t, steady, "health=1000")
		shooter.filter = onShots(func(shot *claim.Shot) { shot.Slot = revolver })
		for range c.shots {
			shooter.shoot(rifle, target, torso)
			s.Run(c.gap)
		}
		s.Run(second)
		reasons := map[claim.Reason]int{}
		for _, v := range shooter.verdicts() {
			reasons[v.Reason]++
		}
		equal(t, "reasons", reasons, map[claim.Reason]int{"": c.accepted, c.reason: c.shots - c.accepted})
	}
}

func TestTeamMateIsNotDamaged(t *testing.T) {
	s, shooter, target := duel(t, steady)
	mate := s.join("mate")
	must(t, shooter.SetMember(shooter.id(), 1, nil))
	must(t, shooter.SetMember(mate.id(), 1, nil))
	s.Run(second)

	fired, err := shooter.tryShoot(revolver, mate.id(), torso)
	must(t, err)
	equal(t, "hits shown on a team mate", len(fired.Hits), 0)

	s.Run(second)
	seen := *shooter.drawn(mate.id())
	shooter.filter = onClaims(func(c *claim.Claim) { c.Target, c.Time = seen.Member, seen.Time })
	shooter.expect(shooter.shoot(revolver, target, torso), claim.Refused, claim.ReasonFriendly, 0)

	shooter.filter = nil
	must(t, shooter.Set("friendly_fire=true"))
	s.Run(second)
	shooter.expect(shooter.shoot(revolver, mate, torso), claim.Accepted, "", 20)
}

func TestMemberCannotWriteInAnothersBook(t *testing.T) {
	s, liar, victim := duel(t, steady)
	liar.filter = func(o *tamper.Outgoing) bool {
		if o.Entry != nil {
			o.Entry.Target, o.Entry.Health, o.Entry.Died = o.To, 0, true
		}
		return true
	}
	before := victim.Stats().Stray
	must(t, liar.Adjust(peer.Adjustment{Health: -1, Cause: "fall"}))
	s.Run(second)
	equal(t, "health", victim.status().Health, 100)
	equal(t, "stray messages", victim.Stats().Stray-before, 1)
}

func TestShooterThatHidesItsDeathIsDeadAnyway(t *testing.T) {
	s, zombie, killer := duel(t, steady, "health=10", "respawn=100ms")
	// It respawns at once, but tells the others that it is still in its first life.
	zombie.filter = func(o *tamper.Outgoing) bool {
		if o.Pose != nil {
			o.Pose.Life, o.Pose.Alive = 1, true
		}
		if o.Shot != nil {
			o.Shot.Life = 1
		}
		return true
	}
	killer.expect(killer.shoot(revolver, zombie, torso), claim.Accepted, "", 20)
	s.Run(600 * ms)
	zombie.expect(zombie.shoot(revolver, killer, torso), claim.Refused, claim.ReasonShooterDead, 0)
}
