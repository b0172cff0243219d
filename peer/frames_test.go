package peer_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What a game is shown lands, on a machine that is slow, uneven or idle.

// freeze lets time pass while the player's game gives no frames.
func (p *player) freeze(span clock.Micros) {
	p.frozen = true
	p.scene.Run(span)
	p.frozen = false
}

// allLand fails unless each hit is accepted for the damage that was shown.
func (p *player) allLand(hits []claim.Hit) {
	p.scene.t.Helper()
	for _, hit := range slices.Clone(hits) {
		p.expect(hit, claim.Accepted, "", hit.Damage)
	}
}

// suspects fails if a player holds anything against another, short of a flag too.
func (p *player) suspectsNothing() {
	p.scene.t.Helper()
	for _, r := range p.records {
		if f := r.Ruling.Figures; r.Type == record.TypeDoubt || r.Fault != "" || f.Backtrack > f.BacktrackLimit {
			p.scene.t.Fatalf("%s holds this against another: %+v", p.name, r)
		}
	}
}

func TestATargetWhoseGameIsIdleCanBeHurt(t *testing.T) {
	for _, idle := range []clock.Micros{2600 * ms, 30 * second} {
		s, shooter, target := duel(t, steady, endless...)
		target.sway(700, 1)
		s.Run(second)
		hits, stop := shooter.fireAtWill(target.id)
		target.freeze(idle)
		if d := shooter.drawn(target.id()); !d.Held || !d.Damageable || d.Velocity != (geom.Vec{}) {
			t.Errorf("it is drawn as %+v", d)
		}
		target.move = nil
		s.Run(second)
		stop()
		s.Run(second)
		equal(t, "held afterwards", shooter.drawn(target.id()).Held, false)
		if want := int((idle + second) / (100 * ms)); len(*hits) < want {
			t.Errorf("%d hits, want %d", len(*hits), want)
		}
		shooter.allLand(*hits)
		equal(t, "damage", s.agree(shooter, target)["target"].Taken, 14*float64(len(*hits)))
		shooter.suspectsNothing()
	}
}

func TestNoDamageIsShownOnACrashedMemberOnceItCannotLand(t *testing.T) {
	s, host := newScene(t, 1, link(100*time.Millisecond, 15*time.Millisecond, 0.05), endless...)
	heir, other := s.join("heir"), s.join("other")
	s.Run(3 * second)
	id := host.id()
	ofHeir, _ := heir.fireAtWill(func() claim.MemberID { return id })
	ofOther, _ := other.fireAtWill(func() claim.MemberID { return id })
	s.Run(second)
	host.Crash()
	s.Run(600 * ms)
	equal(t, "damageable", other.drawn(id).Damageable, false)
	shown := len(*ofHeir) + len(*ofOther)
	s.Run(15 * second)
	equal(t, "hits shown", len(*ofHeir)+len(*ofOther), shown)
	equal(t, "damage", s.agree(heir, other)["host"].Taken, 14*float64(shown))
}

func TestNoDamageIsShownAcrossALinkThatIsTooLong(t *testing.T) {
	s, shooter, target := duel(t, link(600*time.Millisecond, 0, 0), endless...)
	hits, _ := shooter.fireAtWill(target.id)
	s.Run(2 * second)
	equal(t, "hits shown", len(*hits), 0)
	equal(t, "damageable", shooter.drawn(target.id()).Damageable, false)
}

func TestNoDamageIsShownOnABodyThatIsKnownToBeDead(t *testing.T) {
	s, shooter, target := duel(t, steady, "view_delay=150ms")
	must(t, target.Adjust(peer.Adjustment{Health: -100, Cause: "fall"}))
	s.Run(100 * ms)
	fired, err := shooter.tryShoot(rifle, target.id(), torso)
	must(t, err)
	if d := shooter.drawn(target.id()); !d.Alive || d.Damageable || len(fired.Hits) > 0 {
		t.Errorf("%d hits on %+v", len(fired.Hits), d)
	}
}

// playFrames runs a game by hand. Each frame takes the time that length gives, and acts on the view from so many frames
// before.
func (p *player) playFrames(count, behind int, length func(frame int) clock.Micros, act func()) {
	p.frozen = true
	var views []claim.View
	for i := range count {
		p.scene.Run(length(i))
		p.frame()
		if views = append(views, slices.Clone(p.view)); len(views) > behind {
			p.view = slices.Clone(views[len(views)-1-behind])
			act()
		}
	}
	p.frozen = false
}

func atRate(fps clock.Micros) func(int) clock.Micros {
	return func(int) clock.Micros { return second / fps }
}

func withHitch(hitch clock.Micros) func(int) clock.Micros {
	return func(i int) clock.Micros {
		if i%20 == 19 {
			return hitch
		}
		return frame
	}
}

func TestTheViewOnASlowScreenIsHonoured(t *testing.T) {
	for name, c := range map[string]struct {
		length func(int) clock.Micros
		behind int
		ping   time.Duration
		asSeen bool // no view is so old that it must be brought forward
	}{
		"14 a second":                    {atRate(14), 1, 100, true},
		"12 a second":                    {atRate(12), 1, 100, true},
		"25 a second, two frames behind": {atRate(25), 2, 100, true},
		"20 a second, three behind":      {atRate(20), 3, 20, true},
		"a frame of 100 ms":              {withHitch(100 * ms), 1, 60, true},
		"a frame of 100 ms, at the cap":  {withHitch(100 * ms), 1, 100, false},
		"a frame of 700 ms":              {withHitch(700 * ms), 2, 100, false},
		"5 a second":                     {atRate(5), 2, 100, false},
		"60 a second, ten frames behind": {atRate(60), 10, 20, false},
	} {
		t.Run(name, func(t *testing.T) {
			s, shooter, target := duel(t, link(c.ping*time.Millisecond, 0, 0), append(endless, "weapons.rifle.interval=16ms")...)
			target.sway(40, 1) // slowly enough to be hit in a later view too
			s.Run(second)
			var hits []claim.Hit
			shooter.playFrames(60, c.behind, c.length, func() {
				hit := shooter.shoot(rifle, target, torso)
				if hits = append(hits, hit); c.asSeen {
					equal(t, "cited time", hit.Time, shooter.view[0].Time)
				}
			})
			shooter.allLand(hits)
			target.suspectsNothing()
		})
	}
}

func TestAStaleViewThatTheGameJudgedIsBroughtForwardToo(t *testing.T) {
	s, shooter, target := duel(t, steady)
	seen := *shooter.drawn(target.id())
	shooter.freeze(600 * ms)
	hit := missAndClaim(t, shooter, seen, 0)
	shooter.expect(hit, claim.Accepted, "", hit.Damage)

	target.sway(700, 10)
	s.Run(3 * second)
	seen = *shooter.drawn(target.id())
	shooter.freeze(600 * ms)
	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: revolver, At: new(seen.Place(geom.Vec{Y: 185})), GameJudges: true}, &fired))
	hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(&seen, claim.Parts{1 + head})}, nil)
	must(t, err)
	equal(t, "hits on a body that has run on", len(hits), 0)
}

func TestAFalseClaimOfAGamesIsShownAsNoDamage(t *testing.T) {
	_, shooter, target := duel(t, steady)
	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: revolver, Direction: geom.Vec{X: 1}, GameJudges: true}, &fired))
	hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(shooter.drawn(target.id()), claim.Parts{1})}, nil)
	must(t, err)
	equal(t, "damage shown", hits[0].Damage, 0)
	shooter.expect(hits[0], claim.Refused, claim.ReasonGeometry, 0)
}

func TestAGamesOwnFiringTimerIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		interval clock.Micros
		length   func(int) clock.Micros
		stamped  bool
	}{
		"100 ms at 27 a second":         {100 * ms, atRate(27), false},
		"100 ms at 13 a second":         {100 * ms, atRate(13), false},
		"100 ms at 7 a second":          {100 * ms, atRate(7), false},
		"100 ms with hitches":           {100 * ms, withHitch(330 * ms), false},
		"10 ms at 60 a second":          {10 * ms, atRate(60), false},
		"10 ms at 60, with true times":  {10 * ms, atRate(60), true},
		"10 ms at 144, with true times": {10 * ms, atRate(144), true},
		"10 ms with hitches":            {10 * ms, withHitch(200 * ms), true},
	} {
		for _, mode := range []string{"shooter", "victim"} {
			t.Run(name+" "+mode, func(t *testing.T) {
				s, shooter, target := duel(t, link(60*time.Millisecond, 10*time.Millisecond, 0),
					append(endless, fmt.Sprint("weapons.rifle.interval=", c.interval), "mode="+mode)...)
				shots, due := 0, shooter.Now()+firstDue
				shooter.playFrames(1000, 0, c.length, func() {
					for ; due <= shooter.Now() && shots < 200; due += c.interval {
						f := peer.Fire{Slot: rifle, View: shooter.view}
						if c.stamped {
							f.Time = due
						}
						must(t, shooter.Fire(f, new(peer.Fired)))
						shots++
					}
				})
				s.Run(2 * second)
				equal(t, "damage", s.agree(shooter, target)["target"].Taken, 200*14)
				target.suspectsNothing()
			})
		}
	}
}

// firstDue is when a game's timer first comes due: in the middle of a frame.
const firstDue = 7 * ms

func TestAnAttackGoesOnWhileItsGameIsFrozen(t *testing.T) {
	for name, c := range map[string]struct {
		slot     uint8
		distance float64
		freeze   clock.Micros
	}{
		"a rocket, 550 ms": {rocket, 1000, 550 * ms},
		"a rocket, 200 ms": {rocket, 300, 200 * ms},
		"a rocket, 5 s":    {rocket, 7000, 5 * second},
		"a swing":          {sword, 150, 550 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			s, shooter, target := duel(t, steady)
			target.pose.Position.Z = -c.distance
			s.Run(3 * second)
			_, err := shooter.tryShoot(c.slot, target.id(), torso)
			must(t, err)
			shooter.freeze(c.freeze)
			hits := shooter.eventsOf(peer.EventHit)
			equal(t, "hits", len(hits), 1)
			equal(t, "bursts", len(shooter.eventsOf(peer.EventBurst)) == 1, c.slot == rocket)
			shooter.expect(hits[0].Hit, claim.Accepted, "", hits[0].Hit.Damage)
		})
	}
}

func TestAMissedFrameIsJudgedAsItWouldHaveBeenDrawn(t *testing.T) {
	var seen [2]claim.Hit
	for i, freeze := range []clock.Micros{0, 800 * ms} {
		s, shooter, target := duel(t, steady)
		start := s.Now().Seconds() + 1
		target.move = func(t float64, p *claim.Pose) { p.Position.X = 700 * max(0, t-start+0.27) }
		s.Run(730 * ms)
		must(t, shooter.Fire(peer.Fire{Slot: rocket, At: &geom.Vec{X: 190, Y: 130, Z: -1000}, View: shooter.view}, new(peer.Fired)))
		shooter.freeze(freeze)
		s.Run(second)
		seen[i] = shooter.eventsOf(peer.EventHit)[0].Hit
		shooter.expect(seen[i], claim.Accepted, "", 45)
	}
	if seen[0].Position.Dist(seen[1].Position) > 700*frame.Seconds() {
		t.Errorf("it hit at %v, and with the freeze at %v", seen[0].Position, seen[1].Position)
	}
}

func TestAFarShooterHitsInTheOpenOfALevel(t *testing.T) {
	s, shooter := newScene(t, 1, link(280*time.Millisecond, 15*time.Millisecond, 0), endless...)
	s.build(shooter, sheet("far", -1, -50, 1, -50))
	target := s.join("target")
	target.sway(700, 0.205)
	s.Run(3 * second)
	hits, stop := shooter.fireAtWill(target.id)
	s.Run(6 * second)
	stop()
	equal(t, "hits", len(*hits), 61)
	shooter.allLand(*hits)
}

func TestAFarShooterIsNotShownAHitOnOneWhoIsKnownToBeInCover(t *testing.T) {
	s, shooter := newScene(t, 1, link(240*time.Millisecond, 0, 0), append(endless, "weapons.rifle.interval=16ms")...)
	s.build(shooter, sheet("wall", 0, -9, 50, -9))
	target := s.join("target")
	target.sway(1400, 0.5)
	s.Run(3 * second)
	hits, stop := shooter.fireAtWill(target.id)
	s.Run(3 * second)
	stop()
	shooter.allLand(*hits)
}

func TestANewWeaponHasItsOwnAmmunition(t *testing.T) {
	s, shooter, target := duel(t, steady, "health=1000")
	for range 5 {
		shooter.shoot(rifle, target, torso)
		s.Run(100 * ms)
	}
	must(t, shooter.Reload(rifle))
	must(t, shooter.SetMember(shooter.id(), 0, []string{"sword", "sword", "revolver", "shotgun"}))
	equal(t, "slot", shooter.status().Slots[rifle], peer.Slot{Weapon: "shotgun", Magazine: 5, Reserve: 40, Ready: true})
	for range 5 {
		hit := shooter.shoot(rifle, target, torso)
		shooter.expect(hit, claim.Accepted, "", hit.Damage)
		s.Run(second)
	}
	_, err := shooter.tryShoot(rifle, target.id(), torso)
	equal(t, "a sixth shot", code(err), claim.ErrNoAmmo)
}

func TestGainsOfDifferentKindsDoNotShareATimer(t *testing.T) {
	for _, refereed := range []bool{false, true} {
		s, host, p := duel(t, steady)
		if refereed {
			s.addReferee(host)
		}
		must(t, p.Adjust(peer.Adjustment{Health: -60, Armour: -60, Cause: "fall"}))
		gains := []peer.Adjustment{{Health: 25}, {Slot: rifle, Rounds: 30}, {Armour: 20}, {Slot: rocket, Rounds: 2}}
		for _, gain := range gains {
			gain.Cause = "pickup"
			must(t, p.Adjust(gain))
			equal(t, "the same again", code(p.Adjust(gain)), claim.ErrTooSoon)
			s.Run(100 * ms)
		}
		s.Run(second)
		equal(t, "vitals", s.agree(host, p)["target"].Vitals, claim.Vitals{Health: 65, Armour: 60})
		equal(t, "reserves", [2]int{p.status().Slots[rifle].Reserve, p.status().Slots[rocket].Reserve}, [2]int{270, 18})
	}
}

func TestAShotThatStartsInsideABodyHitsOnlyIfItPointsInwards(t *testing.T) {
	for _, mode := range []string{"shooter", "victim"} {
		for _, slot := range []uint8{rifle, rocket} {
			for direction, hits := range map[geom.Vec]bool{{Z: -1}: true, {Z: 1}: false, {X: 1, Z: 0.1}: false} {
				s, shooter, target := duel(t, steady, "mode="+mode)
				target.pose.Position = geom.Vec{Y: 40, Z: -10}
				s.Run(3 * second)
				must(t, shooter.Fire(peer.Fire{Slot: slot, Direction: direction, View: shooter.view}, new(peer.Fired)))
				s.Run(4 * second)
				equal(t, fmt.Sprint(mode, slot, direction), s.agree(shooter, target)["target"].Taken > 0, hits)
			}
		}
	}
	s, forger, target := forgersDuel(t, steady)
	target.pose.Position = geom.Vec{Y: 40, Z: -10}
	s.Run(3 * second)
	var fired peer.Fired
	must(t, forger.Fire(peer.Fire{Slot: rifle, Direction: geom.Vec{Z: 1}, GameJudges: true}, &fired))
	hits, err := forger.Claim(1, []claim.Claim{claim.Cite(forger.drawn(target.id()), claim.Parts{1 + torso})}, nil)
	must(t, err)
	forger.expect(hits[0], claim.Refused, claim.ReasonGeometry, 0)
}

func TestALogHoldsNoAddress(t *testing.T) {
	s, host := newScene(t, 1, impair.Profile{})
	s.joinAs(sim.Config{Name: "guest", Addrs: []string{"/ip4/192.0.2.7/udp/4000/quic-v1"}})
	equal(t, "addresses that the game has", len(host.status().Terms.Members[1].Addrs), 1)
	log, err := json.Marshal(host.records)
	must(t, err)
	if !strings.Contains(string(log), "guest") || strings.Contains(string(log), "192.0.2.7") {
		t.Errorf("the log is %s", log)
	}
}
