package bot

import (
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

// crewed is a match on the arena in which every bot has limbs and a crew.
type crewed struct {
	*arena
	events [4][]peer.Event
}

func newCrewed(t *testing.T, enemies int, settings ...string) *crewed {
	t.Helper()
	r, err := WithEnemyKind(Lively(true))
	if err != nil {
		t.Fatal(err)
	}
	c := &crewed{arena: newArenaUnder(t, r, level.Arena(), settings...)}
	for i, m := range c.members {
		crew := NewCrew(m.Game, uint64(i), Orders{Enemies: enemies})
		m.Every(c.rules.PoseInterval(), func() {
			crew.Frame()
			c.events[i] = m.Events(c.events[i])
		})
	}
	return c
}

func (c *crewed) heard(member int, match func(*peer.Event) bool) (n int) {
	for i := range c.events[member] {
		if match(&c.events[member][i]) {
			n++
		}
	}
	return n
}

func (c *crewed) checkHonest(t *testing.T) {
	t.Helper()
	for _, e := range slices.Concat(c.events[:]...) {
		if e.Kind == peer.EventBeyondRules || e.Kind == peer.EventFlag {
			t.Fatalf("%s: %+v %s", e.Kind, e.Beyond, e.Flag)
		}
	}
}

func TestLimbsSwingWithinTheirReachAndAreHit(t *testing.T) {
	c := newCrewed(t, 0, "units_per_metre=1", "stances.stand.parts.head.reach=0.1",
		"stances.stand.parts.pack={from=[0,1.2,0.4], to=[0,1.5,0.4], size=[0.3,0.4,0.2], reach=0.05}")
	c.play(15 * clock.Second)
	c.checkHonest(t)
	for i, part := range c.rules.Stance(0).Parts {
		furthest, hits := 0.0, 0
		for _, p := range c.poses[1] {
			if p.Stance == 0 && p.Hurtboxes.Len() > 0 {
				furthest = max(furthest, p.Hurtboxes.At(i).Dist(claim.AtRest(&part)))
			}
		}
		for _, hit := range slices.Concat(c.hits[:]...) {
			if hit.Stance == 0 && slices.Contains(hit.Parts[:], uint8(i+1)) {
				hits++
			}
		}
		if furthest < part.Reach/10 || furthest > part.Reach+0.01 || (hits == 0 && !part.Head) {
			t.Errorf("%s, whose reach is %v, moved %v and was hit %d times", part.Name, part.Reach, furthest, hits)
		}
	}
}

func TestEnemiesFightDieAndPassToTheNextHost(t *testing.T) {
	const enemies = 20
	c := newCrewed(t, enemies)
	c.play(8 * clock.Second)
	check := func(host int) {
		t.Helper()
		for what, match := range map[string]func(*peer.Event) bool{
			"added":   func(e *peer.Event) bool { return e.Kind == peer.EventBodyAdded && e.Body.Owner == c.ids[host] },
			"killed":  func(e *peer.Event) bool { return e.Kind == peer.EventDeath && e.Body.Kind == EnemyKind },
			"removed": func(e *peer.Event) bool { return e.Kind == peer.EventBodyRemoved },
			"that hurt a player": func(e *peer.Event) bool {
				v := &e.Entry.Verdict
				return e.Kind == peer.EventVerdict && v.Shooter.Body() >= claim.FirstAdded && v.Damage > 0
			},
		} {
			if c.heard(3, match) == 0 {
				t.Errorf("under host %d there was no enemy %s", host, what)
			}
		}
		bodies, _ := c.members[3].Bodies()
		doors := slices.DeleteFunc(slices.Clone(bodies), func(b claim.BodyScore) bool { return b.Kind != DoorKind })
		if n := len(bodies) - len(doors); len(doors) != 1 || n < enemies-2 || n > enemies {
			t.Errorf("under host %d there are %d doors and %d enemies", host, len(doors), n)
		}
		c.checkHonest(t)
	}
	check(0)

	passed, _ := c.members[0].Bodies()
	c.members[0].Crash()
	c.world.Run(9 * clock.Second)
	c.events[3] = nil
	clear(c.added)
	c.world.Run(12 * clock.Second)
	check(1)
	moved := 0
	for _, b := range passed {
		poses := c.added[b.ID]
		if slices.ContainsFunc(poses, func(p claim.Pose) bool { return p.Position.Dist(poses[0].Position) > 100 }) {
			moved++
		}
	}
	if moved < len(passed)*3/4 {
		t.Errorf("the new host moved %d of the %d bodies that passed to it", moved, len(passed))
	}
}

func TestTheDoorOpensAndShutsAndIsNobodysTarget(t *testing.T) {
	c := newCrewed(t, 0, "manual_respawn=true")
	b := New(c.members[1].Game, 1)
	c.members[1].Every(c.rules.PoseInterval(), b.Frame)
	c.world.Run(14 * clock.Second)
	c.checkHonest(t)
	var heights []float64
	for _, poses := range c.added {
		for _, p := range poses {
			if p.Velocity == (geom.Vec{}) {
				heights = append(heights, math.Round(p.Position.Y))
			}
		}
	}
	if heights = slices.Compact(heights); len(heights) < 3 || !slices.Equal(heights[:3], []float64{0, -255, 0}) {
		t.Errorf("the door rested at the heights %v", heights)
	}
	if len(c.shots) > 0 || b.eyes.target != 0 {
		t.Errorf("a bot alone with the door fired %d shots, and aims at %d", len(c.shots), b.eyes.target)
	}
}

func TestAShutDoorStopsSightAndFeet(t *testing.T) {
	r := Lively(true)
	scene, err := level.Arena().PlaceFor(r)
	if err != nil {
		t.Fatal(err)
	}
	b := New(nil, 1)
	b.status.Terms = &claim.Terms{Rules: r, Level: scene}
	for b.guide.Map == nil {
		b.guide.Update(scene, r)
	}
	beyond := claim.Drawn{ID: 2}
	beyond.Position, beyond.Orientation = geom.Vec{Z: -1300}, geom.Yaw(0)
	for depth, wantOpen := range map[float64]bool{0: false, 255: true} {
		door := claim.Drawn{ID: claim.FirstAdded}
		door.Kind, door.Alive = DoorKind, true
		door.Position, door.Orientation = geom.Vec{Y: -depth, Z: -1025}, geom.Yaw(0)
		b.guide.Meshes = claim.View{door}.AppendMeshes(nil, scene, 1)
		b.begin(nav.Body{Position: geom.Vec{X: 0.2, Y: 0.02, Z: -8}})
		_, seen := b.sight(&beyond)
		for range 60 {
			b.legs.Move(b.guide, geom.Vec{Y: -0.01, Z: -0.1}, 0.2)
		}
		if through := b.legs.Position.Z < -10; seen != wantOpen || through != wantOpen {
			t.Errorf("with the door %v down, the bot saw through: %v, and walked to %v", depth, seen, b.legs.Position)
		}
	}
}
