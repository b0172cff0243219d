package peer_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
)

var poor = link(100*time.Millisecond, 15*time.Millisecond, 0.05)

// puppet is an added body that a player's game poses in each frame.
type puppet struct {
	*peer.Game
	id    claim.BodyID
	owner *player
	pose  claim.Pose
	move  func(seconds float64, p *claim.Pose)
}

func (p *player) add(kind string, team uint8, place geom.Vec) *puppet {
	p.scene.t.Helper()
	id, err := p.AddBody(kind, team)
	must(p.scene.t, err)
	return p.drive(id, place)
}

func (p *player) drive(id claim.BodyID, place geom.Vec) *puppet {
	b := &puppet{Game: p.As(id), id: id, owner: p}
	b.pose.Position = place
	p.puppets = append(p.puppets, b)
	return b
}

func (b *puppet) frame() {
	if b.move != nil {
		b.move(b.owner.scene.Now().Seconds(), &b.pose)
	}
	_ = b.Pose(b.pose) // fails once it has been removed
}

// circle has the puppet walk round its place.
func (b *puppet) circle(radius, phase float64) {
	centre := b.pose.Position
	b.move = func(seconds float64, p *claim.Pose) {
		p.Yaw = math.Remainder(seconds+phase, 2*math.Pi)
		p.Position = centre.Add(geom.Direction(p.Yaw, 0).Scale(radius))
		p.Velocity = geom.Direction(p.Yaw+math.Pi/2, 0).Scale(radius)
	}
}

func (p *player) bodies() []claim.BodyScore {
	bodies, err := p.Bodies()
	must(p.scene.t, err)
	return bodies
}

// shootBody fires the rifle at a body's torso, and must hit it.
func (p *player) shootBody(id claim.BodyID) claim.Hit {
	p.scene.t.Helper()
	fired, err := p.tryShoot(rifle, id.Field(), torso)
	if must(p.scene.t, err); len(fired.Hits) != 1 || fired.Hits[0].Target != id.Field() {
		p.scene.t.Fatalf("%s hit %+v", p.name, fired.Hits)
	}
	return fired.Hits[0]
}

// landed fails unless each hit that the player's bodies showed has one verdict, which gives the damage and the parts shown
// or finds the target dead. It returns how many did damage.
func (p *player) landed() (count int) {
	t := p.scene.t
	t.Helper()
	type key struct {
		shooter claim.MemberID
		number  uint64
	}
	verdicts := map[key][]claim.Verdict{}
	for _, e := range p.eventsOf(peer.EventVerdict) {
		k := key{e.Entry.Verdict.Shooter, e.Entry.Verdict.Claim}
		verdicts[k] = append(verdicts[k], e.Entry.Verdict)
	}
	for _, r := range p.records {
		if r.Type != "hit" {
			continue
		}
		switch got := verdicts[key{cmp.Or(r.Body.ID.Field(), p.id()), r.Claim.Number}]; {
		case len(got) != 1:
			t.Errorf("%s's claim %d has %d verdicts", p.name, r.Claim.Number, len(got))
		case got[0].Reason == claim.ReasonWrongLife || got[0].Reason == claim.ReasonShooterDead:
		case got[0].Damage != r.Damage || got[0].Parts != r.Claim.Parts:
			t.Errorf("%s showed %g damage, and the verdict is %+v", p.name, r.Damage, got[0])
		default:
			count++
		}
	}
	for _, e := range slices.Concat(p.eventsOf(peer.EventFlag), p.eventsOf(peer.EventBeyondRules)) {
		t.Errorf("%s was told of %s %s %+v", p.name, e.Kind, e.Flag, e.Beyond)
	}
	return count
}

func TestAnEnemyIsAddedHitKilledAndRemoved(t *testing.T) {
	for _, mode := range []string{"shooter", "victim", "lead", "shadow"} {
		t.Run(mode, func(t *testing.T) {
			s, host, guest := duel(t, steady, "mode="+mode, "bodies.grunt.health=28", "bodies.grunt.armour=0")
			grunt := host.add("grunt", 0, geom.Vec{X: 600})
			s.Run(second)
			drawn := guest.drawn(grunt.id.Field())
			if drawn == nil || drawn.Kind != "grunt" || drawn.Member != host.id() || !drawn.Damageable {
				t.Fatalf("it is drawn as %+v", drawn)
			}
			host.shootBody(grunt.id)
			s.Run(second)
			guest.shootBody(grunt.id)
			s.Run(2 * second)
			if rewound := mode == "victim" || mode == "shadow"; mode != "shooter" {
				equal(t, "a verdict has an age", guest.eventsOf(peer.EventDeath)[0].Entry.Verdict.Age > 0, rewound)
			}
			line := host.bodies()[0]
			equal(t, "its line", line.Tally, claim.Tally{Deaths: 1, Taken: 28})
			equal(t, "its deaths", len(guest.eventsOf(peer.EventDeath)), 1)

			must(t, host.RemoveBody(grunt.id))
			s.Run(20 * second)
			late := s.join("late")
			s.Run(second)
			scores := s.agree(host, guest, late)
			equal(t, "the host's score", scores["host"].Tally, claim.Tally{Dealt: 14})
			equal(t, "the guest's", scores["target"].Tally, claim.Tally{Kills: 1, Dealt: 14})
			equal(t, "bodies", len(guest.bodies())+len(late.eventsOf(peer.EventBodyAdded)), 0)
			equal(t, "why it went", guest.eventsOf(peer.EventBodyRemoved)[0].Why, claim.Removed)
		})
	}
}

func TestAnAddedBodyAttacksItsOwnerAndOthers(t *testing.T) {
	for _, mode := range []string{"shooter", "victim"} {
		for _, slot := range []uint8{rifle, rocket} {
			s, host, guest := duel(t, steady, "mode="+mode, "bodies.turret.max=1")
			turret := host.add("turret", 0, geom.Vec{X: 900})
			for _, target := range []*player{host, guest} {
				s.Run(2 * second)
				at := target.pose.Position.Add(geom.Vec{Y: 130})
				must(t, turret.Fire(peer.Fire{Slot: slot, At: &at, View: host.view}, new(peer.Fired)))
			}
			s.Run(3 * second)
			scores, damage := s.agree(host, guest), map[uint8]float64{rifle: 14, rocket: 45}[slot]
			equal(t, mode+": taken", []float64{scores["host"].Taken, scores["target"].Taken}, []float64{damage, damage})
			equal(t, mode+": dealt", []float64{scores["host"].Dealt, guest.bodies()[0].Dealt}, []float64{0, 2 * damage})

			guest.Leave() // its book goes, and the turret keeps its share
			s.Run(2 * second)
			equal(t, "dealt after a leave", host.bodies()[0].Dealt, 2*damage)
		}
	}
}

func TestBodiesBeyondTheLimitsAreRefused(t *testing.T) {
	s, host, guest := duel(t, steady, "bodies.grunt.owner=host", "bodies.mine.owner=any", "bodies.mine.max=1")
	refusal := func(p *player, kind string) claim.Code {
		_, err := p.AddBody(kind, 0)
		return code(err)
	}
	equal(t, "an unknown kind", refusal(host, "dragon"), claim.ErrInvalid)
	equal(t, "a guest's grunt", refusal(guest, "grunt"), claim.ErrNotHost)

	// Both take the last place at once, and the newer member gives way.
	kept, lost := host.add("mine", 0, geom.Vec{X: 500}), guest.add("mine", 0, geom.Vec{X: -500})
	s.Run(second)
	s.agree(host, guest)
	equal(t, "the mine that stays", guest.bodies()[0].ID, kept.id)
	removed := guest.eventsOf(peer.EventBodyRemoved)[0]
	equal(t, "the one that goes", []any{removed.Body.ID, removed.Why}, []any{lost.id, claim.OverLimit})
	equal(t, "a second mine", refusal(guest, "mine"), claim.ErrLimit)
	equal(t, "acting for another's", code(guest.As(kept.id).Pose(claim.Pose{})), claim.ErrForbidden)

	for i := range 255 {
		host.add("grunt", 0, geom.Vec{X: float64(100 * i), Z: 2000}).circle(100, float64(i))
	}
	equal(t, "the 257th", refusal(host, "grunt"), claim.ErrLimit)
	s.Run(3 * second)
	s.agree(host, guest)
	for _, d := range guest.view { // there is no room for all their poses, and none is starved
		if !d.Damageable {
			t.Fatalf("body %d cannot be hit", d.ID)
		}
	}
	equal(t, "bodies drawn", len(guest.view), 257)
}

// horde is four players among 100 enemies of the host's, of which a fifth rest and a tenth shoot back.
func horde(t *testing.T, settings ...string) (s *scene, players []*player, stop func()) {
	s, host := newScene(t, 1, poor, append(settings, "bodies.grunt.health=60", "health=100000")...)
	players = []*player{host, s.join("b"), s.join("c"), s.join("d")}
	drive := func(p *player, i int, b *puppet) {
		if i%5 != 0 {
			b.circle(120, float64(i))
		}
		p.Every(700*clock.Millisecond, func() {
			if at := players[1+i%3].pose.Position.Add(geom.Vec{Y: 130}); i%10 == 1 && stop != nil {
				_ = b.Fire(peer.Fire{Slot: revolver, At: &at, View: p.view}, new(peer.Fired)) // it may be dead
				_ = b.Reload(revolver)
			}
		})
	}
	for i := range 100 {
		drive(host, i, host.add("grunt", 9, geom.Direction(float64(i)*0.0628, 0).Scale(2500+float64(i%4)*300)))
	}
	var stops []func()
	for n, p := range players {
		_, one := p.fireAtWill(func() claim.MemberID {
			if len(p.view) == 0 {
				return 0
			}
			return p.view[(int(s.Now()/(300*clock.Millisecond))*7+n*25)%len(p.view)].Target()
		})
		stops = append(stops, one)
		taken := 0
		p.Every(frame, func() {
			for passed := p.eventsOf(peer.EventBodyPassed); taken < len(passed); taken++ {
				if b := passed[taken].Body; b.Owner == p.id() && p.drawn(b.ID.Field()) != nil {
					drive(p, taken, p.drive(b.ID, p.drawn(b.ID.Field()).Position))
				}
			}
		})
	}
	return s, players, func() {
		for _, one := range stops {
			one()
		}
		stop = nil
	}
}

func TestAHundredEnemiesOutliveTheirHost(t *testing.T) {
	for _, referee := range []bool{false, true} {
		t.Run(fmt.Sprint("referee ", referee), func(t *testing.T) {
			t.Parallel()
			s, players, stop := horde(t)
			members := slices.Clone(players[1:])
			if referee {
				judge := s.joinAs(sim.Config{Name: "judge", Role: claim.Referee})
				must(t, players[0].Set("referee="+judge.status().Terms.Member(judge.id()).Key.String()))
				members = append(members, judge)
			}
			s.Run(8 * second)
			players[0].Crash()
			s.Run(12 * second)
			before := len(players[2].eventsOf(peer.EventDeath))
			members = append(members, s.join("late"))
			s.Run(6 * second)
			stop()
			s.Run(5 * second) // for the last of the dead to spawn

			s.agree(members...)
			for _, b := range members[len(members)-1].bodies() {
				equal(t, "an owner", b.Owner, players[1].id())
			}
			equal(t, "bodies", len(players[3].bodies()), 100)
			for _, p := range players[1:] {
				if landed := p.landed(); landed < 40 {
					t.Errorf("only %d of %s's hits landed", landed, p.name)
				}
			}
			if len(players[2].eventsOf(peer.EventDeath)) == before {
				t.Error("no enemy died under the new host")
			}
		})
	}
}

func TestATimeOnTheLastHostsClockBoundsNoLaterClaim(t *testing.T) {
	s, host := newScene(t, 1, steady, "bodies.grunt.health=1000")
	s.joinAs(sim.Config{Name: "heir", Origin: second}) // its clock is far behind the host's
	shooter, grunt := s.join("shooter"), host.add("grunt", 0, geom.Vec{X: 700})
	s.Run(2 * second)
	shooter.expect(shooter.shootBody(grunt.id), claim.Accepted, "", 14)
	host.Leave()
	s.Run(3 * second)
	shooter.expect(shooter.shootBody(grunt.id), claim.Accepted, "", 14)
}

func TestAGuestsBodiesGoWithItAndPullingTheCableSavesNone(t *testing.T) {
	s, host, guest := duel(t, steady, "bodies.pet.owner=any")
	third, pet := s.join("third"), guest.add("pet", 0, geom.Vec{X: 700})
	s.Run(2 * second)
	guest.Crash()
	hit := third.shootBody(pet.id)
	s.Run(12 * second)
	third.expect(hit, claim.Accepted, "", 14)
	equal(t, "the score", s.agree(host, third)["third"].Dealt, 14)
	equal(t, "why it went", third.eventsOf(peer.EventBodyRemoved)[0].Why, claim.Left)
	equal(t, "bodies drawn", len(third.view), 1)
}

func TestBodiesAtRestSendAlmostNothingAndWakeAtOnce(t *testing.T) {
	s, host := newScene(t, 1, poor, "bodies.barrel.health=1000")
	guest, sent := s.join("guest"), 0
	s.Fault = func(from, _ *sim.Member, packet []byte) int {
		if from == host.Member {
			sent += len(packet)
		}
		return 1
	}
	rate := func() float64 {
		s.Run(2 * second)
		sent = 0
		s.Run(10 * second)
		return float64(sent) * 8 / 10
	}
	bare := rate()
	for i := range 100 {
		host.add("barrel", 0, geom.Vec{X: float64(100 * i), Z: 2000})
	}
	host.puppets = host.puppets[:50] // the game poses the rest only once
	host.frozen = true
	for _, b := range host.bodies()[50:] {
		must(t, host.As(b.ID).Pose(claim.Pose{Body: claim.Body{Position: geom.Vec{X: float64(b.ID % 1000 * 100), Z: 4000}}}))
	}
	host.frozen = false
	if added := rate() - bare; added > 200 {
		t.Errorf("they add %.0f bit/s to one link", added)
	}

	barrel := host.puppets[20]
	for range 20 {
		barrel.pose.Position.Y += 30
		s.Run(250 * clock.Millisecond)
		equal(t, "where it is drawn", guest.drawn(barrel.id.Field()).Position, barrel.pose.Position)
		guest.shootBody(barrel.id)
		s.Run(400 * clock.Millisecond)
	}
	equal(t, "hits", guest.landed(), 20)
}
