package peer_test

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

func (p *player) doubted(flag claim.Flag) (times int) {
	for _, r := range p.records {
		if r.Type == record.TypeDoubt && r.Doubt.Flag == flag {
			times++
		}
	}
	return times
}

func TestAKeeperThatMakesTooMuchOfHealingIsDoubted(t *testing.T) {
	for name, c := range map[string]struct {
		slot    uint8
		lie     func(e *claim.Entry)
		doubted bool
	}{
		"is honest":         {revolver, func(*claim.Entry) {}, false},
		"is healed by harm": {rifle, func(e *claim.Entry) { e.Verdict.Heals, e.Health, e.Armour = true, 50, 0 }, true},
		"rejudges it as more": {revolver, func(e *claim.Entry) {
			e.Verdict.Outcome, e.Verdict.Reason = claim.Rejudged, claim.ReasonBacktrack
			e.Verdict.Damage, e.Health = 40, 90
		}, true},
		"takes it as armour": {revolver, func(e *claim.Entry) { e.Health, e.Armour = 50, e.Armour+10 }, true},
	} {
		s, shooter, target := duel(t, steady, `weapons.revolver={heals=true, affects=["enemies"], damage=10}`)
		must(t, target.Adjust(peer.Adjustment{Health: -50, Cause: "fall"}))
		s.Run(second)
		target.filter = func(o *tamper.Outgoing) bool {
			if o.Entry != nil && o.Entry.Kind == claim.EntryVerdict {
				c.lie(o.Entry)
			}
			return true
		}
		shooter.shoot(c.slot, target, torso)
		s.Run(2 * second)
		if doubted := shooter.doubted(claim.FlagFalseVerdicts) > 0; doubted != c.doubted {
			t.Errorf("a keeper that %s: doubted is %v", name, doubted)
		}
	}
}

func TestHealingBeyondFullHealthIsDoubtedWithoutClaims(t *testing.T) {
	s, shooter, target := duel(t, steady, "mode=victim", "weapons.revolver.heals=true")
	target.filter = func(o *tamper.Outgoing) bool {
		if e := o.Entry; e != nil && e.Kind == claim.EntryVerdict {
			e.Verdict.Heals, e.Verdict.Damage, e.Health = true, 5000, 5000
		}
		return true
	}
	shooter.shoot(rifle, target, torso)
	s.Run(2 * second)
	equal(t, "doubts", shooter.doubted(claim.FlagFalseVerdicts), 1)
}

func TestANewcomerTakesNoTeleportForTheStartOfACharge(t *testing.T) {
	s, shooter := newScene(t, 1, steady, "movement.teleport=true", `weapons.rifle={min_power=0.5, max_power=2, charge="8s"}`)
	s.Run(9 * second)
	shooter.pose.Position = geom.Vec{X: 100}
	must(t, shooter.Teleport(shooter.pose))
	target := s.join("target")
	s.Run(3 * second)
	fired, err := shooter.fireAt(geom.Vec{Y: 130, Z: -1000}, peer.Fire{Slot: rifle, Power: new(2.0)})
	must(t, err)
	equal(t, "taken", s.taken(target), fired.Hits[0].Damage)
}

func TestANewcomerTimesAPickupFromWhenItWasMade(t *testing.T) {
	s, shooter := newScene(t, 1, steady, "movement.teleport=true", "adjust.interval=8s",
		"weapons.railgun={damage=80, interval=\"1s\", pickup=true}", "weapons.needler={damage=4, interval=\"1s\", pickup=true}")
	s.Run(second)
	must(t, shooter.Equip(rifle, "needler"))
	s.Run(7 * second)
	must(t, shooter.Teleport(shooter.pose))
	target := s.join("target")
	s.Run(3 * second)
	must(t, shooter.Equip(rifle, "railgun"))
	shooter.expect(shooter.shoot(rifle, target, torso), claim.Accepted, "", 80)
}

func TestNoHitIsShownOfAFlightThatItsRefereeNeverHeardOf(t *testing.T) {
	s, shooter, target := duel(t, steady, "weapons.rocket={speed=150, range=1400}")
	_, err := shooter.tryShoot(rocket, target.id(), torso)
	must(t, err)
	judge := s.joinAs(sim.Config{Name: "judge", Role: claim.Referee})
	must(t, shooter.Set("referee="+judge.status().Terms.Member(judge.id()).Key.String()))
	s.Run(10 * second)
	equal(t, "bursts", len(shooter.eventsOf(peer.EventBurst)), 1)
	equal(t, "hits", len(shooter.eventsOf(peer.EventHit)), 0)
	equal(t, "doubts", judge.doubted(claim.FlagForgedShots), 0)
}

func TestANewcomerLearnsOfAWeaponThatHasMovedToAnEarlierSlot(t *testing.T) {
	s, shooter := newScene(t, 1, steady, "loadout=rifle,revolver", "weapons.revolver.pickup=true", "weapons.rifle.pickup=true",
		"weapons.shotgun.pickup=true")
	s.Run(second)
	must(t, shooter.Equip(1, "shotgun"))
	must(t, shooter.Equip(0, "revolver"))
	target := s.join("target")
	s.Run(3 * second)
	shooter.expect(shooter.shoot(0, target, torso), claim.Accepted, "", 20)
}

func TestAShotInTheFrameOfAPickupOrACancelCounts(t *testing.T) {
	inEveryMode(t, []string{"loadout=rifle", "weapons.revolver.pickup=true"}, func(t *testing.T, s *scene, shooter, target *player) {
		s.Run(5 * ms) // between two ticks
		must(t, shooter.Equip(0, "revolver"))
		shooter.shoot(0, target, torso)
		equal(t, "taken after a pickup", s.taken(target), 20)
		must(t, shooter.Reload(0))
		s.Run(100 * ms)
		must(t, shooter.Cancel(0))
		shooter.shoot(0, target, torso)
		equal(t, "taken after a cancel", s.taken(target), 40)
	})
}

func TestMovingAWeaponToAnotherSlotGainsNoTime(t *testing.T) {
	s, shooter, target := duel(t, steady, "loadout=railgun", `weapons.railgun={damage=30, interval="3s", pickup=true}`,
		"weapons.rifle.pickup=true")
	shooter.shoot(0, target, torso)
	must(t, shooter.Equip(0, "rifle"))
	must(t, shooter.Equip(1, "railgun"))
	s.Run(second)
	_, err := shooter.tryShoot(1, target.id(), torso)
	equal(t, "the error", code(err), claim.ErrTooSoon)
	if !strings.Contains(err.Error(), "wait 1.9") || !strings.Contains(err.Error(), "weapons.railgun.interval is 3s") {
		t.Errorf("the error is %q", err)
	}
	s.Run(2 * second)
	shooter.expect(shooter.shoot(1, target, torso), claim.Accepted, "", 30)
}

func TestABeamThatHealsOthersCannotBeClaimedOnItsShooter(t *testing.T) {
	s, medic, other := forgersDuel(t, steady, `weapons.rifle={heals=true, affects=["team", "self"]}`)
	must(t, medic.Adjust(peer.Adjustment{Health: -50, Cause: "fall"}))
	s.Run(second)
	_, err := medic.fireAt(geom.Vec{Y: 1000}, peer.Fire{Slot: rifle})
	must(t, err)
	s.Run(second)
	equal(t, "health after an honest shot", medic.status().Health, 50)

	var fired peer.Fired
	must(t, medic.Fire(peer.Fire{Slot: rifle, Direction: geom.Vec{Y: 1}, GameJudges: true}, &fired))
	_, err = medic.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(other.drawn(medic.id()), claim.Parts{torso + 1})}, nil)
	must(t, err)
	s.Run(second)
	equal(t, "health after a forged claim", medic.status().Health, 50)
}

func TestAPowerTooSmallToSendDoesNoDamage(t *testing.T) {
	s, shooter, target := duel(t, steady, "weapons.rifle.min_power=0")
	_, err := shooter.fireAt(geom.Vec{Y: 130, Z: -1000}, peer.Fire{Slot: rifle, Power: new(1e-60)})
	must(t, err)
	equal(t, "taken", s.taken(target), 0)
}
