package peer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/internal/totals"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
	"github.com/hitclaim/hitclaim/verify/record"
)

// What a member cannot gain by the bodies that it owns.

var tireless = []string{"health=100000", "weapons.rifle.magazine=0"}

func (p *player) accepted() (count int) {
	for _, v := range p.verdicts() {
		if v.Outcome == claim.Accepted {
			count++
		}
	}
	return count
}

func TestAnOwnerThatMisplacesItsCartGetsNoRiderFlagged(t *testing.T) {
	s, host := newScene(t, 1, steady, append(tireless, "bodies.cart={speed=2100, owner='any'}")...)
	liar, rider, _ := s.join("liar"), s.join("rider"), s.join("witness")
	cart, riderID := liar.add("cart", 0, geom.Vec{}), rider.id()
	cart.move = func(seconds float64, p *claim.Pose) { p.Position = geom.Direction(seconds, 0).Scale(2000) }
	liar.filter = func(o *tamper.Outgoing) bool {
		if o.Pose != nil && o.Body != 0 && o.To != riderID {
			o.Pose.Position.Y += 5000
		}
		return true
	}
	rider.ride(cart.id, geom.Vec{Y: 250})
	s.Run(10 * second)
	doubted := slices.ContainsFunc(host.records, func(r record.Record) bool { return r.Doubt.On == cart.id })
	equal(t, "the rider is doubted", doubted, true)
	equal(t, "flags", len(host.eventsOf(peer.EventFlag)), 0)
}

func TestRidingIsNoSpeedCheat(t *testing.T) {
	for name, cheat := range map[string]func(host, cheat *player){
		"on its own body, whose poses it keeps back": func(_, cheat *player) {
			mine := cheat.add("mine", 0, geom.Vec{Z: 3000})
			cheat.scene.Run(second)
			cheat.filter = func(o *tamper.Outgoing) bool { return o.Pose == nil || o.Body == 0 }
			mine.move = func(seconds float64, p *claim.Pose) { p.Yaw = math.Mod(seconds, 1) }
			cheat.move = func(seconds float64, p *claim.Pose) {
				p.Position, p.On = geom.Direction(4*seconds, 0).Scale(1000), mine.id
			}
		},
		"to and fro beside an enemy": func(host, cheat *player) {
			grunt := host.add("mine", 0, geom.Vec{Z: -1150})
			grunt.move = zigzag(500, 0.5)
			cheat.scene.Run(second)
			cheat.move = func(_ float64, p *claim.Pose) { p.Position.X, p.On = 180-p.Position.X, grunt.id }
		},
	} {
		s, host, guest := duel(t, steady, append(tireless, "bodies.mine.owner=any")...)
		guest.modify(true)
		cheat(host, guest)
		s.Run(3 * second)
		hits, _ := guest.fireAtWill(host.id)
		s.Run(4 * second)
		if len(*hits) < 30 || guest.accepted() > 0 {
			t.Errorf("%s: %d of %d hits landed", name, guest.accepted(), len(*hits))
		}
	}
}

func TestADoorsOwnerCannotShootThroughItByKeepingItsPosesBack(t *testing.T) {
	s, host := newScene(t, 1, steady, "level.hash="+level.Arena().Hash(), "bodies.door.mesh=door")
	target := s.ask(sim.Config{Name: "target"})
	target.pose.Position = geom.Vec{Z: -1300}
	s.Run(2 * second)
	door := host.add("door", 0, doorShut)
	host.modify(true)
	s.Run(3 * second)
	host.filter = func(o *tamper.Outgoing) bool { return o.Pose == nil || o.Body == 0 }
	door.move = func(seconds float64, p *claim.Pose) { p.Yaw = math.Mod(seconds, 1) / 100 }
	s.Run(5 * second)
	var fired peer.Fired
	must(t, host.Fire(peer.Fire{Slot: rifle, At: &geom.Vec{Y: 130, Z: -1300}, GameJudges: true}, &fired))
	hits, err := host.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(host.drawn(target.id()), claim.Parts{torso + 1})}, nil)
	must(t, err)
	host.expect(hits[0], claim.Refused, claim.ReasonMesh, 0)
}

func TestSceneryOutlastsARoundAndCannotBeHurt(t *testing.T) {
	s, door, shooter, target := gateway(t)
	door.owner.puppets = nil
	equal(t, "an adjustment", code(door.Adjust(peer.Adjustment{Health: -1000, Cause: "a"})), claim.ErrForbidden)
	must(t, door.owner.Reset())
	s.Run(2 * second)
	fired, err := shooter.tryShoot(rifle, target.id(), torso)
	must(t, err)
	equal(t, "hits", len(fired.Hits), 0)
}

func TestTurretsThatAreThrownAwayFireNoFasterThanOne(t *testing.T) {
	s, host, guest := duel(t, steady, "health=100000", "bodies.turret={owner='any', max=1}")
	for i := range 30 {
		turret := guest.add("turret", 0, geom.Direction(float64(i), 0).Scale(200))
		s.Run(6 * frame)
		_ = turret.Fire(peer.Fire{Slot: shotgun, At: &geom.Vec{Y: 130}, View: guest.view}, new(peer.Fired)) // most are too soon
		must(t, guest.RemoveBody(turret.id))
	}
	equal(t, "taken in three seconds", s.taken(host), 3*72)

	s.Run(second)
	unseen := guest.add("turret", 0, geom.Vec{X: 200})
	unseen.frame()
	var fired peer.Fired
	must(t, unseen.Fire(peer.Fire{Slot: shotgun, At: &geom.Vec{Y: 130}, View: guest.view}, &fired))
	equal(t, "hits of one that nobody has drawn", len(fired.Hits), 0)
}

func TestAClaimOnABodyThatOthersLackHoldsUpNoOther(t *testing.T) {
	s, shooter, victim := duel(t, steady, append(tireless, "bodies.pet.owner=any")...)
	shooter.Invent(wire.Message{Kind: wire.KindClaim, Claim: claim.Claim{
		Target: claim.FirstAdded.Field() + 99, Body: claim.Body{Orientation: geom.Yaw(0)},
	}})
	shooter.expect(shooter.shoot(rifle, victim, torso), claim.Accepted, "", 14)
	equal(t, "the time", s.Now() < 5*second, true)
}

func TestSpoilsThatComeFromNowhereCostTheBook(t *testing.T) {
	s, host, guest := duel(t, steady)
	s.join("witness")
	for i := range uint64(5) {
		s.Run(second)
		spoils := totals.Spoils{Entries: 1 + i, Credits: totals.Credits{{Shooter: guest.id(), Kills: 500}}}
		guest.Invent(wire.Message{Kind: wire.KindBook, Member: guest.id(), Spoils: spoils})
	}
	s.Run(second)
	equal(t, "its keeper", host.keeperOf(guest), host.id())
}

func TestBodiesThatComeAndGoInEveryFrameLoseNoShownHit(t *testing.T) {
	s, host := newScene(t, 1, poor, append(tireless, "bodies.grunt.loadout=revolver")...)
	others := []*player{s.join("b"), s.join("c")}
	s.Run(2 * second)
	var grunts []*puppet
	frames := 0
	host.Every(second/144, func() {
		if frames++; frames > 144*10 {
			return
		}
		if id, err := host.AddBody("grunt", 9); err == nil {
			grunts = append(grunts, host.drive(id, geom.Direction(float64(frames), 0).Scale(2000)))
		}
		if len(grunts) > 20 {
			at := others[frames%2].pose.Position.Add(geom.Vec{Y: 130})
			must(t, grunts[0].Fire(peer.Fire{At: &at, View: host.view}, new(peer.Fired)))
			must(t, host.RemoveBody(grunts[0].id))
			grunts = grunts[1:]
			host.puppets = slices.Clone(grunts)
		}
	})
	s.Run(15 * second)
	if landed := host.landed() + others[0].landed(); landed < 400 {
		t.Errorf("%d hits landed", landed)
	}
}
