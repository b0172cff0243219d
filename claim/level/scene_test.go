package level

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestSightLinesAgreeWithGodot(t *testing.T) {
	for _, name := range []string{"dungeon.obj", "nav_test.obj", "wall-gate.glb"} {
		path := outsideMap(t, name)
		s := asIs(must(Load(path)))
		table := must(os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".sight.csv"))
		for i, row := range must(csv.NewReader(strings.NewReader(string(table))).ReadAll())[1:] {
			n := func(column int) float64 { return must(strconv.ParseFloat(row[column], 64)) }
			from, to := vec(n(0), n(1), n(2)), vec(n(3), n(4), n(5))
			got, hit := s.Trace(towards(from, to), from.Dist(to))
			if hit != (row[6] != "clear") || hit != s.Blocked(from, to) || hit && math.Abs(got.Distance-n(6)) > 0.01 {
				t.Errorf("%s, line %d: got %v, %v; want %s", name, i+2, got, hit, row[6])
			}
		}
	}
}

// meet is Möller and Trumbore's test, which shares no code with the package.
func meet(t Triangle, r geom.Ray) float64 {
	e1, e2, s := t[1].Sub(t[0]), t[2].Sub(t[0]), r.Origin.Sub(t[0])
	p, q := r.Direction.Cross(e2), s.Cross(e1)
	det := e1.Dot(p)
	u, v, d := s.Dot(p)/det, r.Direction.Dot(q)/det, e2.Dot(q)/det
	if min(u, v, 1-u-v, d) >= 0 {
		return d
	}
	return math.Inf(1)
}

func TestHierarchyAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		point := func(size float64) geom.Vec {
			return vec(random.Float64()-0.5, random.Float64()-0.5, random.Float64()-0.5).Scale(size)
		}
		set := rules.Level{
			Scale: rapid.SampledFrom([]float64{1, 0.01, 39.37, 100}).Draw(t, "scale"),
			Up:    rapid.SampledFrom([]rules.Axis{rules.YUp, rules.ZUp}).Draw(t, "up"),
			Off:   rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 2).Draw(t, "off"),
		}
		var meshes, standing []Mesh
		for _, name := range []string{"b", "a", "c", "a"} {
			m, moved := Mesh{Name: name}, Mesh{Name: name}
			for range rapid.IntRange(1, 80).Draw(t, "triangles") {
				at, size := point(20), 20*random.Float64()
				f := Triangle{at, at.Add(point(size)), at.Add(point(size))}
				if random.IntN(3) == 0 {
					f[1].Y, f[2].Y = at.Y, at.Y
				}
				m.Triangles = append(m.Triangles, f)
				for i, v := range f {
					if set.Up == rules.ZUp {
						v = vec(v.X, v.Z, -v.Y)
					}
					f[i] = v.Scale(set.Scale)
				}
				moved.Triangles = append(moved.Triangles, f)
			}
			if meshes = append(meshes, m); !slices.Contains(set.Off, name) {
				standing = append(standing, moved)
			}
		}
		s := must(must(New("soup", meshes)).Place(set))
		for i := range 40 {
			r := geom.Ray{Origin: point(30 * set.Scale), Direction: point(1).Unit()}
			if i%4 == 0 {
				r.Direction = []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}[random.IntN(3)].Scale(float64(random.IntN(2)*2 - 1))
			}
			agree(t, s, standing, r, 40*set.Scale*random.Float64())
		}
	})
}

func agree(t *rapid.T, s *Scene, meshes []Mesh, r geom.Ray, limit float64) {
	want := Impact{Distance: math.Inf(1)}
	for _, m := range meshes {
		for _, f := range m.Triangles {
			if d := meet(f, r); d < want.Distance {
				want = Impact{d, f[1].Sub(f[0]).Cross(f[2].Sub(f[0])).Unit(), m.Name}
			}
		}
	}
	for _, limit := range []float64{limit, math.Inf(1)} {
		got, hit := s.Trace(r, limit)
		if hit != (want.Distance < limit) || hit && (math.Abs(got.Distance-want.Distance) > 1e-6 ||
			got.Mesh != want.Mesh || math.Abs(got.Normal.Dot(want.Normal)) < 0.999 || got.Normal.Dot(r.Direction) > 0) {
			t.Fatalf("%v within %g: got %v, %v; want %v", r, limit, got, hit, want)
		}
	}
	if got := s.Blocked(r.Origin, r.Origin.Add(r.Direction.Scale(limit))); got != (want.Distance < limit) {
		t.Fatalf("%v within %g: blocked is %v; want %v", r, limit, got, want)
	}
}

func TestNoRayLeaksThroughASeam(t *testing.T) {
	ground := terrain(2000)
	s := asIs(must(New("ground", []Mesh{{"", ground}})))
	for _, f := range ground {
		for _, seam := range []geom.Vec{f[0], f[0].Lerp(f[1], 0.3), f[0].Lerp(f[2], 0.5)} {
			if min(seam.X, seam.Z) == 0 {
				continue // the rim
			}
			for _, by := range []geom.Vec{{Y: 9}, {X: 0.7, Y: 11.3, Z: -1.1}} {
				if !s.Blocked(seam.Add(by), seam.Sub(by)) {
					t.Fatalf("a ray along %v leaks at %v", by, seam)
				}
			}
		}
	}
}

func TestEdgesOfAQuery(t *testing.T) {
	s, eye := asIs(Arena()), vec(0, 1.5, 0)
	for name, c := range map[string]struct {
		scene    *Scene
		from, to geom.Vec
		want     bool
	}{
		"the door":              {s, eye, vec(0, 1.5, -12), true},
		"the doorway":           {asIs(Arena(), "door"), eye, vec(0, 1.5, -12), false},
		"ending on the door":    {s, eye, vec(0, 1.5, -10), true},
		"starting on the floor": {s, vec(1, 0, 2), eye, true},
		"along the floor":       {s, vec(-3, 0, 0), vec(3, 0, 0), false},
		"along it to a wall":    {s, vec(0, 0, 4), vec(16, 0, 4), true},
		"no length":             {s, vec(1, 0, 1), vec(1, 0, 1), false},
		"not a number":          {s, eye, vec(math.NaN(), -1, 0), false},
		"open space":            {nil, eye, vec(0, -1, 0), false},
	} {
		_, hit := c.scene.Trace(towards(c.from, c.to), c.from.Dist(c.to))
		if blocked := c.scene.Blocked(c.from, c.to); blocked != c.want || hit != c.want {
			t.Errorf("%s: blocked %v, hit %v", name, blocked, hit)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	var awkward []Triangle
	for x := 1e8; x > 1e-11; x /= 1.1 { // each split would peel off a few
		awkward = append(awkward, Triangle{vec(x, 0, 0), vec(x, x, 0), vec(x, 0, x)})
	}
	l := must(New("awkward", []Mesh{{"", awkward}, {"", slices.Repeat(awkward[len(awkward)-1:], 5000)}}))
	var depth func(link) int
	depth = func(at link) int {
		if at.faces() > 0 {
			return 0
		}
		return 1 + max(depth(l.tree.nodes[at.index()].children[0]), depth(l.tree.nodes[at.index()].children[1]))
	}
	if d := depth(l.tree.root); d > maxDepth || maxTriangles > 1<<(maxDepth-freeRein) {
		t.Errorf("the tree is %d deep, or could be more than %d", d, maxDepth)
	}
	if !asIs(l).Blocked(vec(-1, 1e-12, 1e-12), vec(1e9, 1e-12, 1e-12)) {
		t.Error("a ray through every triangle is clear")
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	s := must(Arena().Place(rules.Level{Scale: 100, Up: rules.ZUp, Off: []string{"door"}}))
	from, to := vec(10, 20, -150), vec(900, 2000, -100)
	if n := testing.AllocsPerRun(100, func() {
		if _, hit := s.Trace(towards(from, to), math.Inf(1)); !hit || !s.Blocked(from, to) {
			t.Fatal("the ray left the arena")
		}
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
