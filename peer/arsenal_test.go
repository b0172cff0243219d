package peer_test

import (
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// inEveryMode runs a test of a duel in each mode. In the last two a referee keeps the books.
func inEveryMode(t *testing.T, settings []string, test func(t *testing.T, s *scene, shooter, target *player)) {
	for _, mode := range []string{"shooter", "lead", "victim", "shadow", "server", "refereed"} {
		t.Run(mode, func(t *testing.T) {
			s, shooter, target := duel(t, steady, settings...)
			if mode == "server" || mode == "refereed" {
				judge := s.joinAs(sim.Config{Name: "judge", Role: claim.Referee})
				must(t, shooter.Set("referee="+judge.status().Terms.Member(judge.id()).Key.String()))
			}
			if mode != "refereed" {
				must(t, shooter.Set("mode="+mode))
			}
			s.Run(3 * second)
			test(t, s, shooter, target)
		})
	}
}

// fireAt fires at a point, with whatever else is given.
func (p *player) fireAt(at geom.Vec, f peer.Fire) (fired peer.Fired, err error) {
	f.At, f.View = &at, p.view
	err = p.Fire(f, &fired)
	return fired, err
}

func (s *scene) taken(p *player) float64 {
	s.Run(2 * second)
	return s.agree(s.players...)[p.name].Taken
}

func TestDamageFallsOffWithDistanceAndScalesWithPower(t *testing.T) {
	settings := []string{
		"stances.stand.muzzle=[0,130,0]", "weapons.rifle.damage=40", "weapons.rifle.falloff=[[470,1],[1470,0.5]]",
		"weapons.rifle.max_power=2",
	}
	inEveryMode(t, settings, func(t *testing.T, s *scene, shooter, target *player) {
		// The torso's surface is 970 away: half-way down the slope, so 0.75 × 40 × 1.5.
		fired, err := shooter.fireAt(geom.Vec{Y: 130, Z: -1000}, peer.Fire{Slot: rifle, Power: new(1.5)})
		must(t, err)
		equal(t, "shown", fired.Hits[0].Damage, 45)
		equal(t, "taken", s.taken(target), 45)
	})
}

func TestPowerAndBloomBeyondTheRulesDoNothing(t *testing.T) {
	settings := []string{
		"weapons.rifle={min_power=0, max_power=3, charge=\"2s\", cone=0.001, max_cone=0.004}", "health=10000",
	}
	for name, c := range map[string]struct {
		fire   peer.Fire
		code   claim.Code
		reason claim.Reason
	}{
		"too strong":  {peer.Fire{Power: new(3.1)}, claim.ErrForbidden, claim.ReasonPower},
		"negative":    {peer.Fire{Power: new(-1.0)}, claim.ErrForbidden, claim.ReasonPower},
		"not charged": {peer.Fire{Power: new(1.7)}, claim.ErrTooSoon, claim.ReasonPower},
		"too narrow":  {peer.Fire{Cone: new(0.0)}, claim.ErrForbidden, claim.ReasonCone},
		"too wide":    {peer.Fire{Cone: new(0.005)}, claim.ErrForbidden, claim.ReasonCone},
	} {
		s, shooter, target := duel(t, steady, settings...)
		torsoAhead := geom.Vec{Y: 130, Z: -1000}
		_, err := shooter.fireAt(torsoAhead, peer.Fire{Slot: rifle, Power: new(3.0), Cone: new(0.004)})
		must(t, err)
		s.Run(second) // half of the charge
		equal(t, "the verdict", shooter.verdicts()[0].Damage, 42)

		c.fire.Slot = rifle
		_, err = shooter.fireAt(torsoAhead, c.fire)
		equal(t, name+": the error", code(err), c.code)
		shooter.modify(true)
		fired, err := shooter.fireAt(torsoAhead, c.fire)
		must(t, err)
		shooter.expect(fired.Hits[0], claim.Refused, c.reason, 0)
		equal(t, name+": taken", s.taken(target), 42)
	}
}

func TestHealingReachesOnlyTheTeamAndStopsAtFullHealth(t *testing.T) {
	inEveryMode(t, []string{"weapons.rifle.heals=true"}, func(t *testing.T, s *scene, medic, patient *player) {
		must(t, patient.Adjust(peer.Adjustment{Health: -20, Cause: "fall"}))
		s.Run(second)
		fired, err := medic.tryShoot(rifle, patient.id(), torso)
		must(t, err)
		equal(t, "hits on an enemy", len(fired.Hits), 0)

		must(t, medic.SetMember(medic.id(), 1, nil))
		must(t, medic.SetMember(patient.id(), 1, nil))
		for _, want := range []float64{94, 100} {
			s.Run(second)
			equal(t, "shown as healing", medic.shoot(rifle, patient, torso).Heals, true)
			s.Run(2 * second)
			equal(t, "health", patient.status().Health, want)
		}
		scores := s.agree(s.players...)
		equal(t, "tallies", scores["host"].Add(scores["target"].Tally), claim.Tally{})
	})
}

func TestAForgedHealOnAnEnemyDoesNothing(t *testing.T) {
	s, medic, enemy := duel(t, steady, "weapons.rifle.heals=true")
	medic.filter = func(o *tamper.Outgoing) bool {
		if o.Shot != nil {
			forged := claim.Cite(medic.drawn(o.To), claim.Parts{torso + 1})
			forged.Number, forged.Shot = 1, o.Shot.Number
			o.Then = append(o.Then, tamper.Outgoing{Claim: &forged})
		}
		return true
	}
	must(t, enemy.Adjust(peer.Adjustment{Health: -20, Cause: "fall"}))
	_, err := medic.tryShoot(rifle, enemy.id(), torso)
	must(t, err)
	s.Run(second)
	equal(t, "the reason", enemy.rulings(record.Authority)[0].Ruling.Reason, claim.ReasonFriendly)
	equal(t, "health", enemy.status().Health, 80)
}

func TestAWeaponThatAffectsItsShooter(t *testing.T) {
	settings := []string{
		"level.hash=" + level.Arena().Hash(), "armour=0", "weapons.rocket.affects=enemies,self", "weapons.rocket.damage=60",
		`weapons.revolver={heals=true, affects=["self"]}`,
	}
	inEveryMode(t, settings, func(t *testing.T, s *scene, jumper, _ *player) {
		// The rocket bursts on the floor between its feet, 10 up: inside the legs.
		_, err := jumper.fireAt(geom.Vec{}, peer.Fire{Slot: rocket})
		must(t, err)
		equal(t, "taken", s.taken(jumper), 60)
		_, err = jumper.fireAt(geom.Vec{X: 1}, peer.Fire{Slot: revolver})
		must(t, err)
		s.Run(2 * second)
		equal(t, "health after a kit", jumper.status().Health, 60)
		_, err = jumper.fireAt(geom.Vec{}, peer.Fire{Slot: rocket})
		must(t, err)
		s.Run(2 * second)
		equal(t, "its score", s.agree(s.players...)["host"].Tally, claim.Tally{Deaths: 1, Taken: 120})
	})
}

func TestAVolleyIsQuickAndThenWaitsForItsInterval(t *testing.T) {
	s, shooter, target := duel(t, poor, `weapons.rifle={volley=3, volley_interval="50ms", interval="600ms", magazine=0}`, "health=100000")
	start := s.Now()
	hits, stop := shooter.fireAtWill(target.id)
	var times []clock.Micros
	shooter.Every(frame, func() {
		for len(times) < len(*hits) {
			times = append(times, s.Now()-start)
		}
	})
	s.Run(5900 * clock.Millisecond)
	stop()
	s.Run(second)
	equal(t, "hits", shooter.landed(), 30)
	if times[2]-times[0] > 110*clock.Millisecond || times[3]-times[0] < 540*clock.Millisecond {
		t.Errorf("it fired at %v", times[:4])
	}
}

func TestAShotgunFiresWithTheShellsLoadedSoFar(t *testing.T) {
	settings := []string{`weapons.shotgun={reload="500ms", reload_rounds=1, interval="100ms", pellets=1, cone=0}`}
	inEveryMode(t, settings, func(t *testing.T, s *scene, shooter, target *player) {
		empty := func() (shots int) {
			for ; ; shots++ {
				if _, err := shooter.tryShoot(0, target.id(), torso); err != nil {
					return shots
				}
				s.Run(110 * clock.Millisecond)
			}
		}
		equal(t, "shells", empty(), 5)
		must(t, shooter.Reload(0))
		s.Run(400 * clock.Millisecond)
		equal(t, "shots before the first shell", empty(), 0)
		s.Run(700 * clock.Millisecond)
		equal(t, "the slot", shooter.status().Slots[0], peer.Slot{Weapon: "shotgun", Magazine: 2, Reserve: 38, Reloading: true, Ready: true})
		equal(t, "shots after two", empty(), 2)
		must(t, shooter.Reload(0))
		s.Run(1600 * clock.Millisecond)
		must(t, shooter.Cancel(peer.AnySlot))
		s.Run(2 * second)
		equal(t, "shots after a cancel", empty(), 3)
		equal(t, "taken", s.taken(target), 60)
	})
}

func TestCancelEndsAReloadOrASwing(t *testing.T) {
	inEveryMode(t, []string{"weapons.sword={range=1000, first_frame=20, last_frame=60}"}, func(t *testing.T, s *scene, shooter, target *player) {
		shooter.shoot(rifle, target, torso)
		must(t, shooter.Reload(rifle))
		s.Run(second)
		must(t, shooter.Cancel(rifle))
		equal(t, "the slot", shooter.status().Slots[rifle], peer.Slot{Weapon: "rifle", Magazine: 29, Reserve: 240, Ready: true})
		shooter.shoot(rifle, target, torso)
		for _, cancel := range []bool{true, false} {
			s.Run(2 * second)
			_, err := shooter.tryShoot(sword, target.id(), torso)
			must(t, err)
			if s.Run(200 * clock.Millisecond); cancel {
				must(t, shooter.Cancel(peer.AnySlot))
			}
		}
		equal(t, "taken", s.taken(target), 14+14+20)
	})
}

func TestAWeaponThatIsPickedUpLastsUntilTheNextSpawn(t *testing.T) {
	settings := []string{"loadout=rifle", "weapons.revolver.pickup=true", "respawn=0"}
	inEveryMode(t, settings, func(t *testing.T, s *scene, shooter, target *player) {
		equal(t, "one that is no pickup", code(shooter.Equip(1, "rocket")), claim.ErrForbidden)
		equal(t, "a gap in the slots", code(shooter.Equip(2, "revolver")), claim.ErrInvalid)
		must(t, shooter.Equip(1, "revolver"))
		equal(t, "a second of it", code(shooter.Equip(0, "revolver")), claim.ErrForbidden)
		equal(t, "again at once", code(shooter.Equip(1, "revolver")), claim.ErrTooSoon)
		late := s.join("late")
		s.Run(2 * second)
		shooter.shoot(1, late, torso)
		equal(t, "taken", s.taken(late), 20)

		must(t, shooter.Die(peer.Death{}))
		s.Run(second)
		equal(t, "slots", len(shooter.status().Slots), 1)
	})
}

func TestAForbiddenPickupIsIgnored(t *testing.T) {
	s, shooter, target := forgersDuel(t, steady, "loadout=rifle", "weapons.revolver.damage=500")
	must(t, shooter.Equip(0, "revolver"))
	shooter.shoot(0, target, torso)
	equal(t, "taken", s.taken(target), 14)
}

func TestAnImpulseExcusesItsSpeedForItsTime(t *testing.T) {
	for _, c := range []struct {
		impulse, seconds float64
		lands            bool
	}{{2000, 1.5, true}, {0, 1.5, false}, {2000, 2.6, false}, {5000, 1.5, false}} {
		s, shooter, target := forgersDuel(t, poor, "movement.impulse=2500", "weapons.rifle.range=100000")
		if c.impulse > 0 {
			must(t, shooter.Impulse(geom.Vec{X: c.impulse}))
		}
		shooter.move = func(_ float64, p *claim.Pose) { p.Position.X, p.Velocity.X = p.Position.X+3000.0/60, 3000 }
		s.Run(clock.Micros(c.seconds * 1e6))
		hit := shooter.shoot(rifle, target, torso)
		equal(t, fmt.Sprint(c), shooter.verdict(hit).Outcome == claim.Accepted, c.lands)
	}
	_, honest, _ := duel(t, steady, "movement.impulse=2500", "movement.impulse_interval=500ms")
	equal(t, "too much", code(honest.Impulse(geom.Vec{Y: 2600})), claim.ErrForbidden)
	must(t, honest.Impulse(geom.Vec{Y: 2500}))
	equal(t, "too soon", code(honest.Impulse(geom.Vec{Y: 1})), claim.ErrTooSoon)
}

func TestAGameWithItsOwnHealthHasItsKillsCounted(t *testing.T) {
	inEveryMode(t, []string{"game_health=true"}, func(t *testing.T, s *scene, shooter, target *player) {
		equal(t, "a killer that never hit", code(target.Die(peer.Death{Killer: shooter.id()})), claim.ErrInvalid)
		hit := shooter.shoot(rifle, target, torso)
		s.Run(2 * second)
		equal(t, "another shot", code(target.Die(peer.Death{Killer: shooter.id(), Shot: hit.Shot + 1})), claim.ErrInvalid)
		must(t, target.Die(peer.Death{Killer: shooter.id(), Shot: hit.Shot}))
		equal(t, "alive", target.status().Alive, false)
		s.Run(2 * second)
		scores := s.agree(s.players...)
		equal(t, "tallies", []claim.Tally{scores["host"].Tally, scores["target"].Tally},
			[]claim.Tally{{Kills: 1, Dealt: 14}, {Deaths: 1, Taken: 14}})
		equal(t, "the killer", shooter.eventsOf(peer.EventDeath)[0].Entry.Verdict.Shooter, shooter.id())
	})
}

func TestPelletsPassThinWallsOnly(t *testing.T) {
	for depth, want := range map[int]float64{60: 14, 40: 0} { // the arena's door is 50 thick
		settings := []string{"level.hash=" + level.Arena().Hash(), fmt.Sprint("weapons.rifle.wall_depth=", depth)}
		inEveryMode(t, settings, func(t *testing.T, s *scene, shooter, target *player) {
			target.move = func(_ float64, p *claim.Pose) { p.Position.Z = max(-1300, p.Position.Z-5) }
			s.Run(2 * second)
			_, err := shooter.tryShoot(rifle, target.id(), torso)
			must(t, err)
			equal(t, "taken", s.taken(target), want)
		})
	}
}
