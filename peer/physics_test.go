package peer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
)

// block is a box in a game's own physics, in centimetres.
type block struct {
	centre, half geom.Vec
	tilt         float64 // about Z
	velocity     geom.Vec
}

func (b *block) nearest(p geom.Vec, seconds float64) geom.Vec {
	turn, centre := geom.Turn(geom.Vec{Z: 1}, b.tilt), b.centre.Add(b.velocity.Scale(seconds))
	l, h := turn.Inverse().Rotate(p.Sub(centre)), b.half
	return centre.Add(turn.Rotate(geom.Vec{X: max(-h.X, min(l.X, h.X)), Y: max(-h.Y, min(l.Y, h.Y)), Z: max(-h.Z, min(l.Z, h.Z))}))
}

// triangles returns the block's faces, in metres.
func (b *block) triangles() (all []level.Triangle) {
	corner := func(i int) geom.Vec {
		sign := func(bit int) float64 { return float64(i>>bit&1*2 - 1) }
		local := geom.Vec{X: sign(0) * b.half.X, Y: sign(1) * b.half.Y, Z: sign(2) * b.half.Z}
		return b.centre.Add(geom.Turn(geom.Vec{Z: 1}, b.tilt).Rotate(local)).Scale(0.01)
	}
	for _, f := range [][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		all = append(all, level.Triangle{corner(f[0]), corner(f[1]), corner(f[2])}, level.Triangle{corner(f[0]), corner(f[2]), corner(f[3])})
	}
	return all
}

// playground has a floor, a corner, stairs, a ramp, a table and a post round the origin, and is open towards -Z.
func playground() []block {
	blocks := []block{
		{centre: geom.Vec{Y: -50}, half: geom.Vec{X: 6000, Y: 50, Z: 6000}},
		{centre: geom.Vec{Y: 200, Z: 700}, half: geom.Vec{X: 1000, Y: 200, Z: 20}},
		{centre: geom.Vec{X: 900, Y: 200, Z: 300}, half: geom.Vec{X: 20, Y: 200, Z: 400}},
		{centre: geom.Vec{X: -600, Y: 60, Z: 200}, half: geom.Vec{X: 350, Y: 20, Z: 300}, tilt: -0.4},
		{centre: geom.Vec{Y: 45, Z: 300}, half: geom.Vec{X: 200, Y: 45, Z: 200}},
		{centre: geom.Vec{X: -250, Y: 150, Z: -250}, half: geom.Vec{X: 15, Y: 150, Z: 15}},
	}
	for i := range 8 {
		step := float64(i)
		blocks = append(blocks, block{centre: geom.Vec{X: 550 + 15*step, Y: 9 + 18*step}, half: geom.Vec{X: 250 - 15*step, Y: 9, Z: 250}})
	}
	return blocks
}

// physics is how one game engine flies a sphere of radius 10, under a gravity of 1,000, for 2 s.
type physics struct {
	rate                 float64 // steps a second
	explicit             bool    // it moves before it accelerates
	onSurface            bool    // it gives the point of contact, and not the sphere's centre
	bounciness, friction float64
}

// throw returns each contact that begins, at the end of the step in which it does, and where the sphere is at last.
func (e physics) throw(blocks []block, at, velocity geom.Vec) (turns []claim.Turn, end geom.Vec) {
	const radius, sweeps = 10, 32
	step, touchedAt := 1/e.rate, make([]float64, len(blocks))
	for n := 1.0; n <= 2*e.rate; n++ {
		if !e.explicit {
			velocity.Y -= 1000 * step
		}
		for sweep := range sweeps {
			now := (n - 1 + float64(sweep+1)/sweeps) * step
			at = at.Add(velocity.Scale(step / sweeps))
			for i := range blocks {
				point := blocks[i].nearest(at, now)
				if point.Dist(at) > radius {
					continue
				}
				normal, relative := at.Sub(point).Unit(), velocity.Sub(blocks[i].velocity)
				at = point.Add(normal.Scale(radius))
				into := max(0, -relative.Dot(normal))
				if along := relative.Add(normal.Scale(into)); into > 120 {
					velocity = along.Scale(1 - e.friction).Add(normal.Scale(into * e.bounciness)).Add(blocks[i].velocity)
				} else {
					velocity = along.Scale(1 - min(1, into/1000)).Add(blocks[i].velocity)
				}
				if touchedAt[i] == 0 || now-touchedAt[i] > 2*step || into > 120 {
					turns = append(turns, claim.Turn{Flight: clock.Micros(n * step * 1e6), Origin: at})
					if e.onSurface {
						turns[len(turns)-1].Origin = point
					}
				}
				touchedAt[i] = now
			}
		}
		if e.explicit {
			velocity.Y -= 1000 * step
		}
	}
	return turns, at
}

func anyPhysics(random *rand.Rand) physics {
	return physics{
		rate: []float64{20, 30, 50, 64, 128}[random.IntN(5)], explicit: random.IntN(2) == 0, onSurface: random.IntN(2) == 0,
		bounciness: 0.7 * random.Float64(), friction: 0.4 * random.Float64(),
	}
}

// grenadeYard is a forger's duel among blocks, of which the last ones may be a mesh called lift. A unit is so many centimetres.
func grenadeYard(t *testing.T, unit float64, blocks []block, lift ...block) (s *scene, shooter, target *player) {
	s, shooter, target = forgersDuel(t, steady, fmt.Sprint("units_per_metre=", 100/unit), "health=1000000")
	target.pose.Position = target.pose.Position.Scale(1 / unit)
	meshes := []level.Mesh{{Name: "yard"}}
	for _, b := range blocks {
		meshes[0].Triangles = append(meshes[0].Triangles, b.triangles()...)
	}
	settings := []string{
		fmt.Sprintf("stances.stand.muzzle=[0,%g,0]", 135/unit),
		fmt.Sprintf(`weapons.rocket={speed=%g, gravity=%[1]g, radius=%g, bounces=16, fuse="2s", splash=%g, magazine=0}`, 1000/unit, 10/unit, 5000/unit),
	}
	for _, b := range lift {
		meshes = append(meshes, level.Mesh{Name: "lift", Triangles: b.triangles()})
		settings = append(settings, `bodies.lift={mesh="lift", pivot=[0,0,0]}`)
	}
	if len(blocks) > 0 {
		yard, err := level.New("yard", meshes)
		must(t, err)
		must(t, s.levels.Add(yard))
		settings = append(settings, "level.hash="+yard.Hash())
	}
	must(t, shooter.Set(settings...))
	s.Run(5 * second)
	return s, shooter, target
}

// pathOf claims a flight of 2 s, and returns the target's figures if it refuses the path.
func pathOf(t *testing.T, shooter, target *player, shot uint64, turns []claim.Turn, end geom.Vec) (fault string) {
	t.Helper()
	cited := claim.Cite(shooter.drawn(target.id()), claim.Parts{legs + 1})
	cited.Origin, cited.Flight, cited.Legs = end, 2*second, claim.NewLegs(turns)
	hits, err := shooter.Claim(shot, []claim.Claim{cited}, nil)
	must(t, err)
	v := shooter.verdict(hits[0])
	rulings := target.rulings("authority")
	f := rulings[len(rulings)-1].Ruling.Figures
	shooter.events, target.events, shooter.records, target.records = shooter.eventsOf(peer.EventTerms), nil, nil, nil
	switch {
	case v.Reason == claim.ReasonMesh:
		return "mesh"
	case v.Outcome == claim.Accepted || v.Reason == claim.ReasonGeometry || v.Reason == claim.ReasonLineOfSight:
		return "" // the legs may not be the nearest part, or in sight
	case v.Reason != claim.ReasonPath:
		t.Fatalf("the claim failed for %s", v.Reason)
	case f.Walled:
		return fmt.Sprint("wall ", f.Leg)
	case f.LegFault != "":
		return fmt.Sprint(f.LegFault, " ", f.Leg)
	}
	return fmt.Sprintf("astray by %g and %g", f.Path, f.Aside)
}

func TestTheGrenadesOfRealEnginesPass(t *testing.T) {
	for name, c := range map[string]struct {
		unit   float64
		level  []block
		throws int
	}{"in centimetres": {1, playground(), 600}, "in metres": {100, playground(), 200}, "with no level": {1, nil, 200}} {
		s, shooter, target := grenadeYard(t, c.unit, c.level)
		random := rand.New(rand.NewPCG(5, uint64(c.throws)))
		for range c.throws {
			engine, aim := anyPhysics(random), geom.Direction(random.Float64()*2*math.Pi, random.Float64()*1.4-0.9)
			var fired peer.Fired
			must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: aim, GameJudges: true}, &fired))
			turns, end := engine.throw(playground(), geom.Vec{Y: 135}, aim.Scale(1000))
			for i := range turns {
				turns[i].Origin = turns[i].Origin.Scale(1 / c.unit)
			}
			s.Run(2 * second)
			if fault := pathOf(t, shooter, target, fired.Shot.Number, turns, end.Scale(1/c.unit)); fault != "" {
				t.Errorf("%s, %+v: %s\n%.2f %.0f %.0f", name, engine, fault, aim, brief(turns), end)
			}
		}
	}
}

func brief(turns []claim.Turn) (rows [][4]float64) {
	for _, turn := range turns {
		rows = append(rows, [4]float64{turn.Flight.Millis(), turn.Origin.X, turn.Origin.Y, turn.Origin.Z})
	}
	return rows
}

func TestAGrenadeMayBounceOffADoorOrRideALift(t *testing.T) {
	platform := block{centre: geom.Vec{Y: 10, Z: 500}, half: geom.Vec{X: 600, Y: 10, Z: 400}}
	rising, closing := platform, block{centre: geom.Vec{Y: 200, Z: 600}, half: geom.Vec{X: 600, Y: 200, Z: 5}}
	rising.velocity.Y = 100
	shut := closing
	closing.velocity.Z = -250
	for _, mesh := range []block{platform, rising, shut, closing} {
		floor, random := playground()[:1], rand.New(rand.NewPCG(7, 8))
		s, shooter, target := grenadeYard(t, 1, floor, mesh)
		lift := shooter.add("lift", 0, geom.Vec{})
		target.pose.Position = geom.Vec{Y: 4000, Z: 400} // from where the mesh hides no burst
		s.Run(3 * second)
		for range 40 {
			lift.pose = claim.Pose{}
			s.Run(2 * second)
			engine, aim := anyPhysics(random), geom.Direction(math.Pi+random.Float64()-0.5, random.Float64()*0.8-0.5)
			var fired peer.Fired
			must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: aim, GameJudges: true}, &fired))
			for start := s.Now(); s.Now() < start+2*second; s.Run(frame) {
				lift.pose.Position, lift.pose.Velocity = mesh.velocity.Scale((s.Now() - start).Seconds()), mesh.velocity
			}
			turns, end := engine.throw([]block{floor[0], mesh}, geom.Vec{Y: 135}, aim.Scale(1000))
			if fault := pathOf(t, shooter, target, fired.Shot.Number, turns, end); fault != "" {
				t.Errorf("%+v, %+v: %s\n%.2f %.0f %.0f", mesh, engine, fault, aim, brief(turns), end)
			}
		}
	}
}

func TestAGrenadeGainsNothingByItsAllowances(t *testing.T) {
	// Each is thrown level along -X, and lands after 0.5 s at 500 a second down. A wall and a door stand across its way.
	wall := block{centre: geom.Vec{X: -1100, Y: 200}, half: geom.Vec{Y: 200, Z: 100}}
	door := block{centre: geom.Vec{X: -1100, Y: 200, Z: 200}, half: geom.Vec{Y: 200, Z: 100}}
	s, shooter, target := grenadeYard(t, 1, append(playground()[:1], wall), door)
	shooter.add("lift", 0, geom.Vec{})
	turn := func(at clock.Micros, x, y, z float64) claim.Turn {
		return claim.Turn{Flight: at * ms, Origin: geom.Vec{X: x, Y: y, Z: z}}
	}
	run := func(from claim.Turn, gap clock.Micros, step geom.Vec) (turns []claim.Turn) {
		for i := range clock.Micros(20) {
			turns = append(turns, claim.Turn{Flight: from.Flight + (i+1)*gap, Origin: from.Origin.Add(step.Scale(float64(i + 1)))})
		}
		return turns
	}
	landing := turn(500, -500, 10, 0)
	for name, c := range map[string]struct {
		turns []claim.Turn // after the landing; it lies at the last
		fault string
	}{
		"rolls to a stop":                {[]claim.Turn{turn(1500, -1000, 10, 0)}, ""},
		"turns half a metre up":          {[]claim.Turn{turn(1000, -900, 50, 0), turn(1400, -900, 10, 200)}, "turns 2"},
		"swerves just above the floor":   {[]claim.Turn{turn(600, -600, 18, 0), turn(1600, -600, 10, 900)}, "turns 2"},
		"swerves by tiny legs":           {run(landing, 20*ms, geom.Vec{Z: 19}), "turns 5"},
		"hurries by tiny legs":           {run(landing, ms, geom.Vec{X: -25}), "speed 4"},
		"has a junction on the wall":     {[]claim.Turn{turn(1200, -1100, 10, 0), turn(1500, -1200, 10, 0)}, "wall 2"},
		"creeps through the wall":        {append([]claim.Turn{turn(1200, -1095, 10, 0)}, run(turn(1200, -1095, 10, 0), ms, geom.Vec{X: -0.5})...), "wall 22"},
		"has a junction on the door":     {[]claim.Turn{turn(1200, -1100, 10, 200), turn(1500, -1200, 10, 220)}, "mesh"},
		"bounces back off the same door": {[]claim.Turn{turn(1200, -1100, 10, 200), turn(1500, -1000, 10, 220)}, ""},
	} {
		s.Run(second)
		var fired peer.Fired
		must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{X: -1}, GameJudges: true}, &fired))
		s.Run(2 * second)
		turns := append([]claim.Turn{landing}, c.turns...)
		if fault := pathOf(t, shooter, target, fired.Shot.Number, turns, turns[len(turns)-1].Origin); fault != c.fault {
			t.Errorf("one that %s: got %q, want %q", name, fault, c.fault)
		}
	}
}
