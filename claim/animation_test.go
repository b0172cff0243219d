package claim

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

func xyz(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }

func TestFitKeepsTheLengthAndTheReach(t *testing.T) {
	arm := &rules.Part{Shape: geom.Capsule{B: xyz(0, 40, 0), Radius: 5}, Reach: 50}
	for name, c := range map[string][2]Hurtbox{
		"within reach":     {{xyz(0, 0, 0), xyz(24, 32, 0)}, {xyz(0, 0, 0), xyz(24, 32, 0)}},
		"too long":         {{xyz(9, -20, 0), xyz(9, 60, 0)}, {xyz(9, 0, 0), xyz(9, 40, 0)}},
		"too short":        {{xyz(-1, 20, 0), xyz(1, 20, 0)}, {xyz(-20, 20, 0), xyz(20, 20, 0)}},
		"of no length":     {{xyz(9, 20, 0), xyz(9, 20, 0)}, {xyz(9, 0, 0), xyz(9, 40, 0)}},
		"beyond its reach": {{xyz(300, 0, 400), xyz(300, 40, 400)}, {xyz(30, 0, 40), xyz(30, 40, 40)}},
	} {
		if got := Fit(arm, c[0]); !(got.Dist(c[1]) < 1e-9) {
			t.Errorf("%s: got %v, want %v", name, got, c[1])
		}
	}

	rapid.Check(t, func(t *rapid.T) {
		point := func(label string, size float64) geom.Vec {
			n := rapid.SliceOfN(rapid.IntRange(-20, 20), 3, 3).Draw(t, label)
			return xyz(float64(n[0]), float64(n[1]), float64(n[2])).Scale(size)
		}
		part := &rules.Part{Shape: geom.Capsule{A: point("a", 3), B: point("b", 3)}}
		part.Reach = float64(rapid.IntRange(0, 150).Draw(t, "reach"))
		size := rapid.SampledFrom([]float64{0.01, 3, 10, MaxCoordinate / 20}).Draw(t, "size")
		rest, got := AtRest(part), Fit(part, Hurtbox{point("from", size), point("to", size)})
		if !(rest.Dist(got) <= part.Reach+1e-6 && math.Abs(got.Len()-rest.Len()) < 1e-6) {
			t.Fatalf("%v is %v from its rest, and %v long in place of %v", got, rest.Dist(got), got.Len(), rest.Len())
		}
		// An owner sends what Fit gave it, and every receiver fits that again.
		if again := Fit(part, got); !(again.Dist(got) < 1e-6) {
			t.Fatalf("%v moves again, to %v", got, again)
		}
	})
}

// crateRules has a kind whose one part is a box: 100 wide, 200 high and 40 deep.
func crateRules(t *testing.T, settings ...string) *rules.Rules {
	return with(t, append(settings, "bodies.crate.stances.shut={muzzle=[0,0,0], "+
		"parts.case={from=[0,50,0], to=[0,150,0], size=[100,200,40], reach=200}}")...)
}

func crate(x, z, yaw float64) Drawn {
	d := standing(1, x, z)
	d.ID, d.Kind = FirstAdded, "crate"
	d.Orientation = geom.Yaw(yaw)
	return d
}

func TestEveryKindOfWeaponMeetsABox(t *testing.T) {
	const sideways = math.Pi / 2
	for _, c := range []struct {
		weapon, setting string
		target          Drawn
		damage          float64
	}{
		{"revolver", "", crate(49, -500, 0), 20},
		{"revolver", "", crate(51, -500, 0), 0},
		{"revolver", "", crate(19, -500, sideways), 20},
		{"revolver", "", crate(21, -500, sideways), 0},
		{"revolver", "", crate(0, -8019, 0), 20},
		{"revolver", "", crate(0, -8021, 0), 0},
		// The tip of a blade is 250 away, and a sphere reaches 20 further.
		{"sword", "shape=sphere", crate(0, -280, 0), 20},
		{"sword", "shape=sphere", crate(0, -295, 0), 0},
		{"sword", "shape=sphere", crate(0, -310, sideways), 20},
		{"sword", "shape=ray", crate(0, -262, 0), 20},
		{"sword", "shape=ray", crate(0, -272, 0), 0},
		{"sword", "shape=box", crate(0, -262, 0), 20},
		{"sword", "shape=box", crate(0, -280, 0), 0},
		{"rocket", "splash=0", crate(59, -500, 0), 45},
		{"rocket", "splash=0", crate(61, -500, 0), 0},
		// It bursts at the end of its range, 186 from a face: half the splash, after its radius and the part's slack.
		{"rocket", "range=500", crate(236, -500, 0), 45 * 0.65},
		{"rocket", "range=500", crate(206, -500, sideways), 45 * 0.65},
		{"rocket", "range=500", crate(412, -500, 0), 0},
	} {
		r := crateRules(t)
		if c.setting != "" {
			r = crateRules(t, "weapons."+c.weapon+"."+c.setting)
		}
		hits, damage := play(t, aimed(r, c.weapon, 130), View{c.target}), 0.0
		for _, hit := range hits {
			damage += hit.Damage
			receiver := aimed(r, c.weapon, 130)
			if !receiver.Fits(&hit.Claim) || receiver.Retest(&hit.Claim, &hit.Body).Parts != hit.Parts {
				t.Errorf("%s %s at %v: a receiver disagrees with %+v", c.weapon, c.setting, c.target.Position, hit)
			}
			hit.Position.X += 900
			if receiver.Fits(&hit.Claim) {
				t.Errorf("%s %s: a box 9 m away fits", c.weapon, c.setting)
			}
		}
		if math.Abs(damage-c.damage) > 0.01 {
			t.Errorf("%s %s at %v: %v damage, want %v", c.weapon, c.setting, c.target.Position, damage, c.damage)
		}
	}
}

func TestABoxTurnsWithItsHurtbox(t *testing.T) {
	r, toppled := crateRules(t), crate(95, -500, 0)
	toppled.Hurtboxes = NewHurtboxes([]Hurtbox{{xyz(50, 50, 0), xyz(-50, 50, 0)}})
	// It now lies 200 wide and 100 high.
	for height, want := range map[float64]int{1: 1, 99: 1, 101: 0} {
		if hits := play(t, aimed(r, "revolver", height), View{toppled}); len(hits) != want {
			t.Errorf("%d hits at height %v", len(hits), height)
		}
	}
}

func TestABurstInACrowdHitsTheNearest(t *testing.T) {
	const crowd = 100
	r := with(t, "weapons.rocket.range=500")
	var view View
	for i := range crowd {
		view = append(view, standing(MemberID(i+1), float64(50+2*i), -500))
	}
	var want []MemberID
	for i := range r.Weapon("rocket").TargetLimit() {
		want = append(want, MemberID(i+1))
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 5 {
		random.Shuffle(crowd, func(i, j int) { view[i], view[j] = view[j], view[i] })
		var got []MemberID
		for _, hit := range play(t, aimed(r, "rocket", 130), view) {
			got = append(got, hit.Target)
		}
		if len(want) != rules.MaxTargets || !slices.Equal(got, want) {
			t.Fatalf("hit %v, want %v", got, want)
		}
	}
}

func TestAnOutlineRulesOutNoPelletThatHits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	vec := func(size float64) geom.Vec {
		return xyz(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Scale(size)
	}
	hit, passed := 0, 0
	for i := range 20000 {
		part := geom.Solid{Capsule: geom.Capsule{A: vec(10), B: vec(10), Radius: 8}}
		switch i % 3 {
		case 1:
			part.B = part.A // a sphere fills its outline
		case 2:
			part.Radius, part.Half = 0, xyz(20, 10, 5)
			part.Turn = geom.Turn(vec(1).Unit(), random.Float64()*6)
		}
		ray := geom.Ray{Origin: vec(math.Pow(10, 4*random.Float64()))}
		ray.Direction = vec(15).Sub(ray.Origin).Unit()
		outline := outlineOf(&part, ray.Origin)
		switch misses := math.IsInf(part.Hit(ray, 0), 1); {
		case !misses && outline.passedBy(ray.Direction):
			t.Fatalf("%v hits %v", ray, part)
		case !misses:
			hit++
		case outline.passedBy(ray.Direction):
			passed++
		}
	}
	if hit < 2000 || passed < 2000 {
		t.Errorf("%d hit, and %d were ruled out", hit, passed)
	}
}
