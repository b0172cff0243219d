package nav

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
)

// box returns the six faces between two corners. One of no thickness is a single sheet.
func box(x0, y0, z0, x1, y1, z1 float64) (out []level.Triangle) {
	corner := func(i int) geom.Vec {
		return geom.Vec{X: [...]float64{x0, x1}[i&1], Y: [...]float64{y0, y1}[i>>1&1], Z: [...]float64{z0, z1}[i>>2]}
	}
	for _, f := range [...][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		a, b, c, d := corner(f[0]), corner(f[1]), corner(f[2]), corner(f[3])
		if b.Sub(a).Cross(c.Sub(a)).Len() > 0 {
			out = append(out, level.Triangle{a, b, c}, level.Triangle{a, c, d})
		}
	}
	return out
}

func build(t testing.TB, boxes ...[]level.Triangle) *level.Level {
	t.Helper()
	l, err := level.New("test", []level.Mesh{{Triangles: slices.Concat(boxes...)}})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// house has a roof wider than itself, a stair to a gallery at 3 m, a shelf too low to walk under, and a partition with
// a doorway a little over a metre wide.
func house(t testing.TB) *level.Level {
	parts := [][]level.Triangle{
		box(0, 0, 0, 12, 6, 12), box(-3, 6.1, -3, 15, 6.1, 15), box(0, 2.8, 8, 12, 3, 12), box(9, 1.5, 0, 12, 1.6, 3),
		box(6, 0, 0, 6.1, 6, 4), box(6, 0, 5.05, 6.1, 6, 8), box(6, 0, 8, 6.1, 2.8, 12),
	}
	for i := range 15 {
		parts = append(parts, box(0, 0, 3.5+0.3*float64(i), 2, 0.2*float64(i+1), 3.8+0.3*float64(i)))
	}
	return build(t, parts...)
}

func surveyed(t testing.TB, l *level.Level, off ...string) *Guide {
	t.Helper()
	g := &Guide{}
	g.follow(t, l, off...)
	return g
}

func (g *Guide) follow(t testing.TB, l *level.Level, off ...string) {
	t.Helper()
	r := rules.Default()
	r.Level.Hash, r.Level.Off = l.Hash(), off
	scene, err := l.Place(r.Level)
	if err != nil {
		t.Fatal(err)
	}
	frames := 1
	for g.Update(scene, r); g.pending != nil; g.Update(scene, r) {
		frames++
	}
	t.Logf("%d spots of %d, in %d frames", g.Map.end-g.Map.first, len(g.Map.spots)-1, frames)
}

// walk follows a route at a run, and returns how many metres it took.
func walk(t *testing.T, g *Guide, from, to Spot) (metres float64) {
	t.Helper()
	const frame, speed = 1.0 / 60, 7
	var route Route
	route.Plan(g.Map, from, to)
	b, _ := g.Stand(from)
	fall := 0.0
	for frames := 60 + 8*route.steps[from-g.Map.first]; b.at != to; frames-- {
		last := b.Position
		if fall += 25 * frame; frames == 0 {
			t.Fatalf("stuck at %v between %v and %v", last, g.Map.Point(from), g.Map.Point(to))
		}
		if frames%100 == 0 {
			route.Plan(g.Map, b.at, to)
		}
		if b.Move(g, up(route.Heading(&b).Scale(speed), -fall).Scale(frame), 0.2); b.Grounded {
			fall = 0
		}
		metres += last.Dist(b.Position)
		if !g.passes(last, b.Position) {
			t.Fatalf("passed through the level at %v", last)
		}
		head := up(b.Position, 1.85)
		for i := range 8 {
			if g.Blocked(head, head.Add(geom.Direction(float64(i)*math.Pi/4, 0).Scale(0.15))) {
				t.Errorf("the head is in a wall at %v", b.Position)
			}
		}
	}
	return metres
}

func TestFindsStoreysAndNotTheRoof(t *testing.T) {
	g := surveyed(t, house(t))
	m := g.Map
	for s := m.first; s < m.end; s++ {
		if p := m.Point(s); p.Y > 3.1 || (p.Y < 1 && p.X > 9 && p.Z < 3) {
			t.Fatalf("there is a spot at %v", p)
		}
	}
	under, over := m.Near(geom.Vec{X: 10, Z: 10}), m.Near(geom.Vec{X: 10, Y: 3, Z: 10})
	if under == Nowhere || m.Point(over).Y < 3 {
		t.Fatalf("the storeys are at %v and %v", m.Point(under), m.Point(over))
	}
	if there, back := walk(t, g, under, over), walk(t, g, over, under); min(there, back) < 20 {
		t.Errorf("%.1f m up and %.1f m down; want the way by the door and the stair", there, back)
	}
}

func TestWalksBetweenAnyTwoSpots(t *testing.T) {
	for _, name := range []string{"dungeon.obj", "nav_test.obj"} {
		t.Run(name, func(t *testing.T) {
			l, err := level.Load(testenv.Data(t, "maps/"+name))
			if err != nil {
				t.Fatal(err)
			}
			g, random := surveyed(t, l), rand.New(rand.NewPCG(1, 2))
			pick := func() Spot { return g.Map.first + Spot(random.Int32N(int32(g.Map.end-g.Map.first))) }
			for range 15 {
				walk(t, g, pick(), pick())
			}
		})
	}
}

func TestADoorChangesTheRoute(t *testing.T) {
	g := surveyed(t, level.Arena())
	through := func() float64 { return walk(t, g, g.Map.Near(geom.Vec{Z: -8}), g.Map.Near(geom.Vec{Z: -12})) }
	shut := through()
	if g.follow(t, level.Arena(), "door"); shut < 7 || through() > 4.5 {
		t.Errorf("%.1f m with the door shut and %.1f m with it open", shut, through())
	}
}

func TestAnOldMapLetsNobodyThroughAShutDoor(t *testing.T) {
	g := surveyed(t, level.Arena(), "door")
	g.Space = surveyed(t, level.Arena()).Space
	b, _ := g.Stand(g.Map.Near(geom.Vec{Z: -8}))
	for range 100 {
		b.Move(g, geom.Vec{Y: -0.01, Z: -0.2}, 0.2)
	}
	if b.Position.Z < -10 {
		t.Errorf("the body got to %v", b.Position)
	}
}

func TestLevelsOfKilometres(t *testing.T) {
	plain := surveyed(t, build(t, box(-5000, 0, -5000, 5000, 0, 5000))).Map
	if len(plain.spots) > maxSpots+1 || plain.Point(plain.heart).Len() > 5 {
		t.Errorf("%d spots round %v", len(plain.spots), plain.Point(plain.heart))
	}
	islands := surveyed(t, build(t, box(0, 0, 0, 10, 0, 10), box(9000, 5, 9000, 9020, 5, 9020))).Map
	if p := islands.Point(islands.heart); p.Dist(geom.Vec{X: 9010, Y: 5, Z: 9010}) > 1 {
		t.Errorf("the heart is at %v, and not on the larger island", p)
	}
}

func TestBodiesShareOneSurvey(t *testing.T) {
	l := build(t, box(0, 0, 0, 15, 4, 15))
	var guides [4]Guide
	var group sync.WaitGroup
	for i := range guides {
		group.Go(func() { guides[i].follow(t, l) })
	}
	group.Wait()
	if guides[0].Map != guides[3].Map {
		t.Error("each has a map of its own")
	}
}

func TestKeepsFewSurveys(t *testing.T) {
	var s shelf
	first := s.survey(subject{}, Space{})
	for i := range 3 * maxKept {
		if s.survey(subject{size: size{metre: float64(i + 1)}}, Space{}); s.survey(subject{}, Space{}) != first {
			t.Fatal("a survey in use was dropped")
		}
	}
	if len(s.kept) != maxKept {
		t.Errorf("%d are kept", len(s.kept))
	}
}
