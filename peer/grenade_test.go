package peer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
)

var grenade = []string{
	"level.hash=" + level.Arena().Hash(), "health=1000000", "stances.stand.muzzle=[0,135,0]",
	`weapons.rocket={speed=1000, gravity=1000, bounces=3, bounciness=0.5, fuse="2s", splash=2500, splash_edge=1, magazine=0}`,
}

func near(t *testing.T, what string, got, want geom.Vec, within float64) {
	t.Helper()
	if got.Dist(want) > within {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestABulletDropsByHalfOfGravityTimesTimeSquared(t *testing.T) {
	settings := []string{"stances.stand.muzzle=[0,185,0]", "weapons.rocket={speed=2000, gravity=980, radius=0, splash=0}"}
	inEveryMode(t, settings, func(t *testing.T, s *scene, shooter, target *player) {
		// Aimed at the head, it reaches the legs' surface after 970 / 2000 s, and has fallen 490 × 0.485² = 115.26.
		fired, err := shooter.fireAt(geom.Vec{Y: 185, Z: -1000}, peer.Fire{Slot: rocket})
		must(t, err)
		equal(t, "taken", s.taken(target), 45)
		hit := shooter.eventsOf(peer.EventHit)[0].Hit
		near(t, "the impact", hit.Origin, geom.Vec{Y: 69.74, Z: -970}, 0.05)
		equal(t, "the part", hit.Parts, claim.Parts{legs + 1})

		path, err := target.Trajectory(shooter.id(), fired.Shot.Number)
		must(t, err)
		drawn, _ := path.At(hit.Flight)
		near(t, "where its target draws it then", drawn, hit.Origin, 0.05)
	})
}

func TestAGrenadeBouncesComesToRestAndBurstsOnItsFuse(t *testing.T) {
	inEveryMode(t, append(grenade, "weapons.rocket.radius=0", "weapons.rocket.bounces=2"), func(t *testing.T, s *scene, shooter, target *player) {
		// Thrown level along +Z from 135 up, it keeps 2 off the floor along its way. So it first lands after about 0.517 s,
		// at 517 a second down. Each bounce halves both speeds: 0.517 s at 500, and 0.258 s at 250.
		fired, err := shooter.fireAt(geom.Vec{Y: 135, Z: 1000}, peer.Fire{Slot: rocket})
		must(t, err)
		s.Run(second)
		path, err := target.Trajectory(shooter.id(), fired.Shot.Number)
		must(t, err)
		equal(t, "legs", path.Len(), 4)
		for i, z := range []float64{518, 777, 841} {
			near(t, "a bounce", path.Leg(i+1).Origin, geom.Vec{Y: 1, Z: z}, 2)
		}
		near(t, "the first rebound", path.Leg(1).Velocity, geom.Vec{Y: 259, Z: 500}, 1)
		s.Run(second)
		equal(t, "taken", s.taken(target), 45)
		burst := shooter.eventsOf(peer.EventBurst)[0]
		equal(t, "the fuse", burst.Flown, 2*second)
		near(t, "the burst", burst.Point, path.Leg(3).Origin, 0.01)
	})
}

func TestEveryGrenadeThatTheDaemonFliesLands(t *testing.T) {
	for _, more := range [][]string{nil, {"weapons.rocket={fuse=0, bounces=2, radius=0}"}, {"weapons.rocket={bounces=16, bounciness=0.9, speed=1500}"}, {"weapons.rocket.gravity=0", "frame_rate=10"}} {
		s, shooter, target := duel(t, poor, grenade...)
		must(t, shooter.Set(more...))
		target.sway(300, 0.7)
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			s.Run(second)
			must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Direction(random.Float64()*7, random.Float64()*2-1)}, new(peer.Fired)))
		}
		s.Run(11 * second)
		for _, r := range shooter.records {
			if r.Type == "withheld" {
				t.Errorf("%v: a hit was withheld as %s: %+v", more, r.Fault, r.Claim.Legs.Turns())
			}
		}
		if landed := shooter.landed(); landed < 30 {
			t.Errorf("%v: %d landed", more, landed)
		}
	}
}

// throw flies a grenade as a game engine does: in steps, with a sphere that loses speed into a wall and along it, and that
// rolls once it hardly bounces.
func throw(scene *level.Scene, shot claim.Shot, step, bounciness, friction float64) (turns []claim.Turn, end geom.Vec) {
	const radius = 10
	at, velocity, rolling := shot.Origin, shot.Direction.Scale(1000), false
	for t := step; t < 2+step/2; t += step {
		velocity.Y -= 1000 * step
		wall, met := scene.Trace(geom.Ray{Origin: at, Direction: velocity.Unit()}, math.Inf(1))
		into := -velocity.Dot(wall.Normal)
		if !met || wall.Distance*into/velocity.Len()-radius > into*step {
			if _, floor := scene.Trace(geom.Ray{Origin: at, Direction: geom.Vec{Y: -1}}, radius+1); rolling && !floor {
				rolling = false
			}
			at = at.Add(velocity.Scale(step))
			continue
		}
		at = at.Add(velocity.Scale(max(0, wall.Distance*into/velocity.Len()-radius) / into))
		along, rests := velocity.Add(wall.Normal.Scale(into)), wall.Normal.Y > 0.9 && into < 150
		if !rests || !rolling {
			turns = append(turns, claim.Turn{Flight: clock.Micros(min(t, 2) * 1e6), Origin: at})
		}
		rolling = rests
		if rests {
			velocity = along.Scale(1 - step)
			continue
		}
		velocity = along.Scale(1 - friction).Add(wall.Normal.Scale(into * bounciness))
	}
	return turns, at
}

// claimBurst has the shooter's game claim a burst at the end of the fuse.
func claimBurst(t *testing.T, shooter, target *player, shot uint64, turns []claim.Turn, end geom.Vec) (claim.Verdict, bool) {
	t.Helper()
	cited := claim.Cite(shooter.drawn(target.id()), claim.Parts{})
	cited.Origin, cited.Flight, cited.Legs = end, 2*second, claim.NewLegs(turns)
	attack := shooter.status().Terms.Attack(&claim.Shot{Shooter: shooter.id(), Slot: rocket, Direction: geom.Vec{X: 1}}, nil)
	if cited = attack.Retest(&cited, &cited.Body); cited.Parts.Len() == 0 {
		return claim.Verdict{}, false // it is behind cover
	}
	hits, err := shooter.Claim(shot, []claim.Claim{cited}, nil)
	if must(t, err); len(hits) == 0 {
		t.Fatal("the hit was withheld")
	}
	return shooter.verdict(hits[0]), true
}

func TestAGrenadeOfAGamesOwnPhysicsIsAccepted(t *testing.T) {
	s, shooter, target := duel(t, poor, append(grenade, "weapons.rocket.bounces=6")...)
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for i := range 300 {
		var fired peer.Fired
		aim := geom.Direction(random.Float64()*7, random.Float64()*1.6-0.8)
		must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: aim, GameJudges: true}, &fired))
		step := []float64{1.0 / 20, 1.0 / 30, 1.0 / 50, 1.0 / 128}[i%4]
		turns, end := throw(shooter.status().Terms.Level, fired.Shot, step, 0.4+0.2*random.Float64(), 0.4*random.Float64())
		s.Run(2 * second)
		if v, claimed := claimBurst(t, shooter, target, fired.Shot.Number, turns, end); claimed && v.Outcome != claim.Accepted {
			rulings := target.rulings("authority")
			t.Errorf("throw %d: %s, %+v\n%v %v %v", i, v.Reason, rulings[len(rulings)-1].Ruling.Figures, aim, turns, end)
		} else if claimed {
			accepted++
		}
	}
	if accepted < 150 {
		t.Errorf("%d were accepted", accepted)
	}
}

func TestAGrenadeThatTurnsPassesAWallOrGainsSpeedIsRefused(t *testing.T) {
	turn := func(ms clock.Micros, x, y, z float64) claim.Turn {
		return claim.Turn{Flight: ms * clock.Millisecond, Origin: geom.Vec{X: x, Y: y, Z: z}}
	}
	landing := turn(500, 0, 10, -500) // of a level throw along -Z
	for name, c := range map[string]struct {
		turns  []claim.Turn
		end    geom.Vec
		reason claim.Reason
	}{
		"rolls to a stop":      {[]claim.Turn{landing}, geom.Vec{Y: 10, Z: -900}, ""},
		"turns in mid-air":     {[]claim.Turn{turn(200, 0, 115, -200), turn(700, 200, 10, -400)}, geom.Vec{X: 200, Y: 10, Z: -400}, claim.ReasonPath},
		"leaves another way":   {[]claim.Turn{turn(500, 100, 10, -490)}, geom.Vec{X: 100, Y: 10, Z: -900}, claim.ReasonPath},
		"rolls through a door": {[]claim.Turn{landing, turn(1500, 0, 10, -1200)}, geom.Vec{Y: 10, Z: -1200}, claim.ReasonPath},
		"bounces at the door":  {[]claim.Turn{landing, turn(1100, 0, 60, -1000), turn(1500, 0, 10, -1200)}, geom.Vec{Y: 10, Z: -1200}, claim.ReasonPath},
		"gains speed":          {[]claim.Turn{landing, turn(800, 600, 10, -300)}, geom.Vec{X: 600, Y: 10, Z: -300}, claim.ReasonPath},
		"hangs in the air":     {[]claim.Turn{landing, turn(800, 0, 60, -650)}, geom.Vec{Y: 60, Z: -650}, claim.ReasonPath},
	} {
		s, shooter, target := forgersDuel(t, steady, grenade...)
		var fired peer.Fired
		must(t, shooter.Fire(peer.Fire{Slot: rocket, Direction: geom.Vec{Z: -1}, GameJudges: true}, &fired))
		s.Run(2 * second)
		cited := claim.Cite(shooter.drawn(target.id()), claim.Parts{legs + 1})
		cited.Origin, cited.Flight, cited.Legs = c.end, 2*second, claim.NewLegs(slices.Clone(c.turns))
		hits, err := shooter.Claim(fired.Shot.Number, []claim.Claim{cited}, nil)
		must(t, err)
		equal(t, name, shooter.verdict(hits[0]).Reason, c.reason)
	}
}
