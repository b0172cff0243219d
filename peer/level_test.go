package peer_test

import (
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// sheet is an upright mesh between two points of the ground, in metres.
func sheet(name string, x1, z1, x2, z2 float64) level.Mesh {
	a, b, up := geom.Vec{X: x1, Z: z1}, geom.Vec{X: x2, Z: z2}, geom.Vec{Y: 4}
	return level.Mesh{Name: name, Triangles: []level.Triangle{{a, b, b.Add(up)}, {a, b.Add(up), a.Add(up)}}}
}

// build puts the room on a level.
func (s *scene) build(host *player, meshes ...level.Mesh) {
	s.t.Helper()
	l, err := level.New("yard.obj", meshes)
	must(s.t, err)
	must(s.t, s.levels.Add(l))
	must(s.t, host.Set("level.hash="+l.Hash()))
}

// walledDuel is a duel with a door half-way between the two, and a wall behind the target.
func walledDuel(t *testing.T, settings ...string) (s *scene, shooter, target *player) {
	t.Helper()
	s, shooter, target = duel(t, steady, settings...)
	s.build(shooter, sheet("door", -1, -5, 1, -5), sheet("back", -9, -12, 9, -12))
	s.Run(second)
	return s, shooter, target
}

func TestADoorStopsBulletsUntilTheHostOpensIt(t *testing.T) {
	for _, mode := range []string{"victim", "shooter"} {
		s, shooter, target := walledDuel(t, "mode="+mode)
		life := target.status().Life
		equal(t, "lives, after a change of level", life, 2)
		fired, err := shooter.tryShoot(revolver, target.id(), torso)
		must(t, err)
		equal(t, "hits through the door", len(fired.Hits), 0)

		must(t, shooter.Set("level.off=door"))
		s.Run(second)
		shooter.shoot(revolver, target, torso)
		must(t, shooter.Set("level.off=")) // too late for that shot
		s.Run(2 * second)
		equal(t, "damage taken", s.agree(shooter, target)["target"].Taken, 20)
		equal(t, "lives, after a door", target.status().Life, life)
		equal(t, "an unknown mesh", code(shooter.Set("level.off=dor")), claim.ErrInvalid)
	}
}

func TestClaimsThroughWallsAreRefused(t *testing.T) {
	_, shooter, target := walledDuel(t)
	shooter.expect(shooter.submit(revolver, 0, target, func(*claim.Claim) {}), claim.Refused, claim.ReasonLineOfSight, 0)
	shooter.expect(shooter.submit(rocket, 22, target, impact(-965)), claim.Refused, claim.ReasonPath, 0)
	target.moveTo(0, -600)
	shooter.expect(shooter.submit(rocket, 12, target, impact(-500)), claim.Refused, claim.ReasonLineOfSight, 0)
	target.moveTo(200, -250)
	shooter.expect(shooter.submit(rocket, 6, target, impact(-250)), claim.Refused, claim.ReasonPath, 0) // it met nothing
	if v := shooter.verdict(shooter.submit(rocket, 12, target, impact(-500))); v.Outcome != claim.Accepted {
		t.Errorf("an impact exactly on the door: %+v", v)
	}
	target.moveTo(0, -600)
	shooter.moveTo(0, -450)
	shooter.expect(shooter.submit(sword, 6, target, func(c *claim.Claim) { c.Frame = 6 }), claim.Refused, claim.ReasonLineOfSight, 0)
}

func TestAMuzzleThroughAWallHitsNothing(t *testing.T) {
	s, shooter, target := walledDuel(t)
	shooter.moveTo(0, -470)
	beyond := geom.Vec{Y: 170, Z: -520}
	var fired peer.Fired
	fire := peer.Fire{Slot: revolver, Direction: geom.Vec{Z: -1}, Origin: &beyond, View: shooter.view}
	must(t, shooter.Fire(fire, &fired))
	equal(t, "an honest shot's origin", fired.Shot.Origin, geom.Vec{Y: 170, Z: -470})
	equal(t, "its hits", len(fired.Hits), 0)

	s.Run(second)
	shooter.filter = func(o *tamper.Outgoing) bool {
		if o.Shot != nil {
			o.Shot.Origin = beyond
		}
		return true
	}
	must(t, shooter.Fire(fire, &fired))
	hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(shooter.drawn(target.id()), claim.Parts{torso + 1})}, nil)
	must(t, err)
	shooter.expect(hits[0], claim.Refused, claim.ReasonOrigin, 0)
}

func TestSplashGoesRoundACorner(t *testing.T) {
	_, shooter, target := walledDuel(t, "origin_tolerance=0")
	target.moveTo(100, -1100) // behind the door, and near the wall
	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{X: 0.25, Z: -1}}, &fired))
	hit := shooter.hitOf(fired.Shot, target)
	if hit.Damage < 20 || hit.Damage > 40 {
		t.Errorf("the splash does %v", hit.Damage)
	}
	shooter.expect(hit, claim.Accepted, "", hit.Damage)
}

func TestAMemberWithAnotherLevelIsToldSo(t *testing.T) {
	s, host, _ := walledDuel(t)
	pinned := host.status().Terms
	other, err := level.New("other.obj", []level.Mesh{sheet("door", -1, -6, 1, -6)})
	must(t, err)
	levels := new(level.Library)
	must(t, levels.Add(other))

	err = s.ask(sim.Config{Name: "stranger", Levels: levels}).closed()
	if text := err.Error(); code(err) != claim.ErrWrongLevel || !strings.Contains(text, pinned.Rules.Level.Hash) ||
		!strings.Contains(text, "other.obj") {
		t.Errorf("the joiner is told: %v", err)
	}
	equal(t, "the room's epoch", host.status().Terms.Epoch, pinned.Epoch)

	must(t, levels.Add(pinned.Level.Level()))
	guest := s.joinAs(sim.Config{Name: "guest", Levels: levels})
	equal(t, "a level that the host lacks", code(host.Set("level.hash="+other.Hash())), claim.ErrWrongLevel)

	third, err := level.New("third.obj", []level.Mesh{sheet("door", -1, -7, 1, -7)})
	must(t, err)
	must(t, s.levels.Add(third))
	must(t, host.Set("level.hash="+third.Hash()))
	equal(t, "a member that lacks the next level", code(guest.closed()), claim.ErrWrongLevel)
	s.await(2*second, "it has left", func() bool { return len(host.status().Terms.Members) == 2 })
}

// submit fires along -Z as a game that judges for itself, and after some frames claims a torso.
func (p *player) submit(slot uint8, frames int, target *player, edit func(*claim.Claim)) claim.Hit {
	t := p.scene.t
	t.Helper()
	var fired peer.Fired
	must(t, p.Fire(peer.Fire{Slot: slot, Direction: geom.Vec{Y: -0.02, Z: -1}, GameJudges: true}, &fired))
	for range frames {
		p.scene.Run(frame)
	}
	c := claim.Cite(p.drawn(target.id()), claim.Parts{torso + 1})
	edit(&c)
	hits, err := p.Claim(fired.Shot.Number, []claim.Claim{c}, nil)
	must(t, err)
	p.scene.Run(second)
	return hits[0]
}

// impact puts a burst on the path of submit's shot.
func impact(z float64) func(*claim.Claim) {
	return func(c *claim.Claim) { c.Origin = geom.Vec{Y: 170 + 0.02*z, Z: z} }
}

func TestWithheldPosesAreNoWayThroughAWall(t *testing.T) {
	for x, want := range map[float64]claim.Reason{0: claim.ReasonOrigin, 90: ""} { // mid-door, and by its edge
		s, shooter, target := walledDuel(t)
		target.moveTo(x, -1000)
		shooter.moveTo(x, -470)
		shooter.filter = func(o *tamper.Outgoing) bool {
			if o.Shot != nil {
				o.Shot.Origin.Z = -510
			}
			return o.Pose == nil
		}
		s.Run(5 * frame)
		equal(t, "reason", shooter.verdict(shooter.submit(revolver, 0, target, func(*claim.Claim) {})).Reason, want)
	}
}

func TestARocketHasNoProximityFuse(t *testing.T) {
	s, shooter, target := walledDuel(t)
	other := s.join("other")
	target.moveTo(85, -250)
	moved := shooter.submit(rocket, 6, target, func(c *claim.Claim) {
		impact(-250)(c)
		c.Position.X = 35
	})
	shooter.expect(moved, claim.Rejudged, claim.ReasonTolerance, 0)

	var fired peer.Fired
	must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{Y: -0.02, Z: -1}, GameJudges: true}, &fired))
	s.Run(6 * frame)
	decoy, splash := claim.Cite(shooter.drawn(other.id()), claim.Parts{torso + 1}), claim.Cite(shooter.drawn(target.id()), claim.Parts{torso + 1})
	impact(-250)(&decoy)
	impact(-250)(&splash)
	decoy.Position = geom.Vec{Z: -280}
	hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{decoy, splash}, nil)
	must(t, err)
	shooter.expect(hits[1], claim.Refused, claim.ReasonPath, 0)
}

func TestAnUnloadedLevelStillHeals(t *testing.T) {
	s, host, away := walledDuel(t)
	s.join("third")
	s.levels.Remove(host.status().Terms.Rules.Level.Hash)
	s.cut(away)
	s.Run(12 * second)
	s.drop = nil
	s.await(5*second, "all are back", func() bool { return len(host.status().Terms.Members) == 3 })
}
