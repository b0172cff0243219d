package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

// diamond is a cube of side 2 at (10, 0, 0), turned so that an upright edge points at the origin.
var diamond = Solid{Capsule: Capsule{A: Vec{X: 10}, B: Vec{X: 10}}, Half: Vec{1, 1, 1}, Turn: Yaw(math.Pi / 4)}

func TestATurnedBoxHasTheFiguresOfItsShape(t *testing.T) {
	const root2 = math.Sqrt2
	miss := math.Inf(1)
	from := func(y, z float64) Ray { return Ray{Vec{Y: y, Z: z}, Vec{X: 1}} }
	cube := Box{Axes: [3]Vec{{X: 1}, {Y: 1}, {Z: 1}}, Half: [3]float64{1, 1, 1}}
	for name, c := range map[string][2]float64{
		"a ray at the edge":         {diamond.Hit(from(0, 0), 0), 10 - root2},
		"a ray at a face":           {diamond.Hit(from(0, 1), 0), 11 - root2},
		"a ray past the side":       {diamond.Hit(from(0, 1.42), 0), miss},
		"a ray over the top":        {diamond.Hit(from(1.01, 0), 0), miss},
		"a ray from inside":         {diamond.Hit(Ray{Vec{X: 11}, Vec{X: 1}}, 0), 0},
		"a ray from beyond":         {diamond.Hit(Ray{Vec{X: 12}, Vec{X: 1}}, 0), miss},
		"a ray at a shrunken box":   {diamond.Hit(from(0, 0), -0.5), 10 - root2/2},
		"a sphere at the edge":      {diamond.Hit(from(0, 0), 5), 5 - root2},
		"a sphere at the corner":    {diamond.Hit(from(4, 0), 5), 6 - root2},
		"a sphere past the corner":  {diamond.Hit(from(5, root2+4), 5), miss},
		"a cube at the edge":        {diamond.HitBox(from(0, 0), &cube), 9 - root2},
		"a cube's edge at a face":   {diamond.HitBox(from(0, 2), &cube), 10 - root2},
		"a cube past the side":      {diamond.HitBox(from(0, 2.42), &cube), miss},
		"the gap to the corner":     {diamond.Gap(Vec{X: 6 - root2, Y: 4}, 0), 5},
		"the gap to a grown box":    {diamond.Gap(Vec{X: 10, Y: 4}, 1), 2},
		"the gap to a shrunken box": {diamond.Gap(Vec{X: 10, Y: 4}, -0.5), 3.5},
		"the gap from inside":       {diamond.Gap(Vec{X: 11}, 0), 0},
		"the bound":                 {diamond.Bound(), math.Sqrt(3)},
		"the last corner":           {diamond.Corner(7).Dist(Vec{10 + root2, 1, 0}), 0},
	} {
		if got, want := c[0], c[1]; got != want && !(math.Abs(got-want) < 1e-4) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestARayFromInsideABoxClosesOnlyOnItsCore(t *testing.T) {
	plank := Solid{Half: Vec{5, 1, 1}, Turn: Yaw(math.Pi / 2)} // its length is along Z
	if got := plank.Nearest(Vec{3, 3, 9}); got.Dist(Vec{Z: 4}) > 1e-9 {
		t.Errorf("the end of the core is at %v", got)
	}
	for ray, want := range map[Ray]bool{
		{Vec{X: 0.5, Z: 3}, Vec{X: -1}}: true, {Vec{X: 0.5, Z: 3}, Vec{X: 1}}: false,
		{Vec{Z: 9}, Vec{Z: -1}}: true, {Vec{Z: 9}, Vec{Z: 1}}: false,
	} {
		if plank.Closes(ray) != want {
			t.Errorf("%v: want %v", ray, want)
		}
	}
}

// placedBox measures by projecting on its axes, and so shares no code with Solid.
type placedBox struct {
	Box
	centre Vec
}

func (b *placedBox) nearest(p Vec) Vec {
	nearest := b.centre
	for i, axis := range b.Axes {
		nearest = nearest.Add(axis.Scale(max(-b.Half[i], min(b.Half[i], p.Sub(b.centre).Dot(axis)))))
	}
	return nearest
}

// apart finds the distance between two boxes by going to and fro between their nearest points.
func (b *placedBox) apart(other *placedBox) float64 {
	p := b.centre
	for range 2000 {
		next := b.nearest(other.nearest(p))
		if next.Dist(p) < 1e-9 {
			break
		}
		p = next
	}
	return p.Dist(other.nearest(p))
}

func TestWhatMovesMeetsATurnedBoxWhereSmallStepsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vec := func(size float64) Vec {
		return Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Scale(size)
	}
	turned := func(half Vec) (Quat, Box) {
		q := Turn(vec(1).Unit(), random.Float64()*6)
		return q, Box{[3]Vec{q.Rotate(Vec{X: 1}), q.Rotate(Vec{Y: 1}), q.Rotate(Vec{Z: 1})}, [3]float64{half.X, half.Y, half.Z}}
	}
	const rounds = 100
	hits := map[string]int{}
	for range rounds {
		s := Solid{Capsule: Capsule{A: vec(1), B: vec(1)}, Half: Vec{4, 2, 0.5 + random.Float64()}}
		target := placedBox{centre: s.A.Add(s.B).Scale(0.5)}
		s.Turn, target.Box = turned(s.Half)
		_, blade := turned(Vec{2, 0.5, 0.5})
		ray := Ray{Origin: vec(1).Unit().Scale(15)}
		ray.Direction = vec(2.5).Sub(ray.Origin).Unit()
		toPoint := func(p Vec) float64 { return target.nearest(p).Dist(p) }
		for name, c := range map[string]struct {
			got float64
			gap func(Vec) float64
		}{
			"ray":    {s.Hit(ray, 0), toPoint},
			"sphere": {s.Hit(ray, 1.5), func(p Vec) float64 { return toPoint(p) - 1.5 }},
			"blade":  {s.HitBox(ray, &blade), func(p Vec) float64 { return target.apart(&placedBox{blade, p}) }},
		} {
			for travelled := 0.0; travelled < min(c.got-0.05, 30); travelled += 0.1 {
				if c.gap(ray.At(travelled)) < 1e-6 {
					t.Fatalf("a %s touches at %v, and the first touch is given as %v", name, travelled, c.got)
				}
			}
			if math.IsInf(c.got, 1) {
				continue
			}
			hits[name]++
			if gap := c.gap(ray.At(c.got)); math.Abs(gap) > 0.01 || !s.Closes(ray) && name == "ray" {
				t.Fatalf("at its touch a %s is %v away; closing: %v", name, gap, s.Closes(ray))
			}
		}
		if p := vec(5); math.Abs(s.Gap(p, 0)-toPoint(p)) > 1e-9 {
			t.Fatalf("the gap is %v, and not %v", toPoint(p), s.Gap(p, 0))
		}
	}
	for _, name := range []string{"ray", "sphere", "blade"} {
		if hits[name] < rounds/5 || hits[name] == rounds {
			t.Errorf("%d of %d hit with a %s", hits[name], rounds, name)
		}
	}
}

func TestBetweenTurnsTheShortestWay(t *testing.T) {
	up := Vec{Y: 1}
	for _, to := range []Vec{up, {X: 1}, {Y: -1}, Vec{3, 4, 12}.Unit()} {
		q, square := Between(up, to), up.Cross(to)
		if q.Rotate(up).Dist(to) > 1e-9 || q.Rotate(square).Dist(square) > 1e-9 {
			t.Errorf("to %v: %v", to, q)
		}
	}
}
