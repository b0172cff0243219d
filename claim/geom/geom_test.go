package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func drawVec(t *rapid.T, label string) Vec {
	coordinate := rapid.Map(rapid.IntRange(-200, 200), func(n int) float64 { return float64(n) / 2 })
	return Vec{coordinate.Draw(t, label+".x"), coordinate.Draw(t, label+".y"), coordinate.Draw(t, label+".z")}
}

func (c Capsule) distance(p Vec) float64 {
	axis, f := c.B.Sub(c.A), 0.0
	if axis != (Vec{}) {
		f = min(1, max(0, p.Sub(c.A).Dot(axis)/axis.Dot(axis)))
	}
	return p.Dist(c.A.Lerp(c.B, f)) - c.Radius
}

func TestCapsuleAgreesWithWalkingTheRay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Capsule{drawVec(t, "a"), drawVec(t, "b"), float64(rapid.IntRange(1, 60).Draw(t, "radius"))}
		ray := Ray{drawVec(t, "origin"), drawVec(t, "direction").Unit()}
		if ray.Direction == (Vec{}) {
			t.Skip()
		}
		at := func(d float64) float64 { return c.distance(ray.Origin.Add(ray.Direction.Scale(d))) }
		hit := c.Hit(ray)
		if !math.IsInf(hit, 1) && at(hit) > 1e-6 {
			t.Fatalf("the hit at %v is %v outside", hit, at(hit))
		}
		for d := 0.0; d < min(hit, 500); d += 0.25 {
			if at(d) < -1e-6 {
				t.Fatalf("the ray is inside at %v, before the hit at %v", d, hit)
			}
		}
	})
}

func TestAxes(t *testing.T) {
	for name, c := range map[string][2]Vec{
		"ahead":         {Direction(0, 0), {Z: -1}},
		"left":          {Direction(math.Pi/2, 0), {X: -1}},
		"up":            {Direction(1, math.Pi/2), {Y: 1}},
		"body and aim":  {Yaw(0.7).Rotate(Vec{Z: -1}), Direction(0.7, 0)},
		"angles":        {Direction(Angles(Vec{3, 4, 12})), Vec{3, 4, 12}.Unit()},
		"two turns":     {Yaw(0.7).Mul(Turn(Vec{X: 1}, 0.2)).Rotate(Vec{Z: -1}), Direction(0.7, 0.2)},
		"the short way": {Yaw(6.2).Lerp(Yaw(2*math.Pi-6.2), 0.5).Rotate(Vec{Z: -1}), {Z: -1}},
		"short yaw":     {Direction(LerpAngle(6.2, 2*math.Pi-6.2, 0.5), 0), {Z: -1}},
	} {
		if c[0].Dist(c[1]) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestSweptBoxMeetsACapsuleWhereSmallStepsDo(t *testing.T) {
	random, hits := rand.New(rand.NewPCG(1, 2)), 0
	vec := func(size float64) Vec {
		return Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Scale(size)
	}
	for range 60 {
		q := Turn(vec(1).Unit(), random.Float64()*6)
		box := Box{Axes: [3]Vec{q.Rotate(Vec{X: 1}), q.Rotate(Vec{Y: 1}), q.Rotate(Vec{Z: 1})}, Half: [3]float64{3, 1, 0.5}}
		c, ray := Capsule{vec(2), vec(2), 1}, Ray{Origin: vec(1).Unit().Scale(15)}
		ray.Direction = vec(2).Sub(ray.Origin).Unit()
		gap := func(travelled float64) float64 {
			least := math.Inf(1)
			for i := range 101 {
				p, square := c.A.Lerp(c.B, float64(i)/100).Sub(ray.At(travelled)), 0.0
				for axis, half := range box.Half {
					out := max(0, math.Abs(p.Dot(box.Axes[axis]))-half)
					square += out * out
				}
				least = min(least, math.Sqrt(square)-c.Radius)
			}
			return least
		}
		got := c.HitBox(ray, &box)
		for travelled := 0.0; travelled < min(got, 30); travelled += 0.1 {
			if gap(travelled) < -1e-3 {
				t.Fatalf("they overlap at %v, and the first touch is given as %v", travelled, got)
			}
		}
		if !math.IsInf(got, 1) {
			if hits++; math.Abs(gap(got)) > 0.03 {
				t.Fatalf("at the touch they are %v apart", gap(got))
			}
		}
	}
	if hits < 20 || hits == 60 {
		t.Errorf("%d of 60 hit", hits)
	}
}
