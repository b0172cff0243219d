package claim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const guard = 2 // the stance

func standing(member MemberID, x, z float64) Drawn {
	body := Body{Position: geom.Vec{X: x, Z: z}, Orientation: geom.Yaw(0)}
	return Drawn{Member: member, Pose: Pose{Alive: true, Body: body}}
}

// aimed is an attack along -Z from above the origin.
func aimed(r *rules.Rules, weapon string, height float64) *Attack {
	ahead := geom.Vec{Z: -1}
	return &Attack{
		Rules: r, Weapon: r.Weapon(weapon), Origin: geom.Vec{Y: height}, Direction: ahead, Pellets: []geom.Vec{ahead},
	}
}

type failer interface {
	Helper()
	Fatal(...any)
}

func with(t failer, settings ...string) *rules.Rules {
	t.Helper()
	r, err := rules.Default().With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// wall is an upright sheet between two points of the ground, in centimetres.
func wall(t failer, x1, z1, x2, z2, height float64) *level.Scene {
	a, b, up := geom.Vec{X: x1, Z: z1}, geom.Vec{X: x2, Z: z2}, geom.Vec{Y: height}
	sheet := []level.Triangle{{a, b, b.Add(up)}, {a, b.Add(up), a.Add(up)}}
	l, err := level.New("wall", []level.Mesh{{Name: "wall", Triangles: sheet}})
	if err != nil {
		t.Fatal(err)
	}
	scene, err := l.Place(rules.Level{Scale: 1, Up: rules.YUp})
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

// play judges an attack to its end. move, if given, changes the view before each frame.
func play(t failer, a *Attack, view View, move ...func(frame int)) (hits []Hit) {
	t.Helper()
	for frame := 0; !a.Over(); frame++ {
		for _, m := range move {
			m(frame)
		}
		var err error
		if hits, err = a.Judge(hits, Moment{Elapsed: a.Rules.FrameTime(frame), Muzzle: a.Origin}, view); err != nil {
			t.Fatal(err)
		}
	}
	return hits
}

// told lists hits as "target part damage".
func told(r *rules.Rules, hits []Hit) string {
	var words []string
	for _, h := range hits {
		part, _ := h.Parts.Part(0)
		words = append(words, fmt.Sprint(h.Target, " ", r.Stance(h.Stance).Parts[part].Name, " ", h.Damage))
	}
	return fmt.Sprintf("%q", words)
}

func expect(t *testing.T, what string, a *Attack, view View, want ...string) {
	t.Helper()
	if got := told(a.Rules, play(t, a, view)); got != fmt.Sprintf("%q", want) {
		t.Errorf("%s: got %s, want %q", what, got, want)
	}
}

func TestJudgeTakesTheNearestPartOfTheNearestLivingBody(t *testing.T) {
	r := rules.Default()
	dead := standing(1, 0, -100)
	dead.Alive = false
	view := View{standing(2, 0, -900), dead, standing(3, 0, -500), standing(4, 100, -200)}
	for height, want := range map[float64]string{199: "head", 185: "head", 172: "torso", 130: "torso", 60: "legs", 1: "legs"} {
		hits := play(t, aimed(r, "revolver", height), view)
		if len(hits) != 1 || hits[0].Target != 3 {
			t.Fatalf("at height %v: %+v", height, hits)
		}
		if part, _ := hits[0].Parts.Part(0); r.Stances[0].Parts[part].Name != want {
			t.Errorf("at height %v the part is %d, want %s", height, part, want)
		}
	}
	for _, view := range []View{{standing(2, 31, -500)}, {standing(2, 0, 500)}, {standing(2, 0, -8031)}} {
		if hits := play(t, aimed(r, "revolver", 130), view); len(hits) > 0 {
			t.Errorf("hit a body at %v", view[0].Position)
		}
	}
}

func TestPartBehindAnotherDoesNotFit(t *testing.T) {
	body := standing(2, 0, -500).Body
	body.Orientation = geom.Turn(geom.Vec{X: 1}, -math.Pi/2) // lying with its feet to the shooter
	for part, want := range []bool{false, false, true} {
		var parts Parts
		parts.Set(0, part)
		if got := aimed(rules.Default(), "revolver", 0).Fits(&Claim{Body: body, Parts: parts}); got != want {
			t.Errorf("part %d fits: %v", part, got)
		}
	}
}

func TestDamage(t *testing.T) {
	r, err := rules.Default().With("stances.crouch.parts.legs.pierce=1", "stances.crouch.parts.legs.multiplier.hitscan=0.5")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		weapon      string
		stance      uint8
		part        int
		before, due Vitals
	}{
		{"rifle", 0, 1, Vitals{100, 100}, Vitals{94.4, 91.6}},
		{"rifle", 0, 0, Vitals{100, 100}, Vitals{88.8, 97.2}},
		{"rifle", 0, 1, Vitals{100, 2}, Vitals{88, 0}}, // what armour cannot absorb goes to health
		{"rifle", 0, 1, Vitals{3, 100}, Vitals{0, 91.6}},
		{"rifle", 1, 2, Vitals{100, 100}, Vitals{93, 100}},
	} {
		var parts Parts
		parts.Set(0, c.part)
		if got := c.before.After(aimed(r, c.weapon, 0).Damage(&Claim{Body: Body{Stance: c.stance}, Parts: parts})); got != c.due {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// An honest claim must pass every check that a receiver makes on the cited pose alone, whatever the weapon and the walls.
func TestWhateverIsJudgedIsVerified(t *testing.T) {
	hit := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		between := func(name string, low, high float64) float64 {
			return low + (high-low)*float64(rapid.Uint64().Draw(t, name)*0x9e3779b97f4a7c15>>40)/(1<<24)
		}
		r := with(t, "weapons.sword.shape="+rapid.SampledFrom([]string{"ray", "sphere", "box"}).Draw(t, "shape"))
		scene := wall(t, between("x1", -200, 200), between("z1", -300, 0), 300, between("z2", -300, 0), between("h", 50, 250))
		d := standing(2, between("x", -60, 60), between("z", -300, 20))
		d.Stance = rapid.Uint8Range(0, guard).Draw(t, "stance")
		d.Orientation = geom.Yaw(between("yaw", 0, 7)).Mul(geom.Turn(geom.Vec{Z: 1}, between("lean", -1, 1)))
		step := geom.Vec{X: between("vx", -23, 23), Z: between("vz", -23, 23)}
		for _, w := range r.Weapons {
			a, view := aimed(r, w.Name, 130), View{d}
			a.Level, a.Pellets = scene, AppendPellets(nil, RoomID{}, &Shot{Direction: a.Direction}, a.Weapon)
			for _, h := range play(t, a, view, func(int) { view[0].Position = view[0].Position.Add(step) }) {
				hit[w.Name]++
				if again := a.Retest(&h.Claim, &h.Body); !a.Fits(&h.Claim) || !a.Sighted(&h.Claim) ||
					!a.Exposed(&h.Claim, &h.Body) || again.Parts != h.Parts {
					t.Fatalf("%s: %+v is not verified", w.Name, h)
				}
			}
		}
	})
	if len(hit) != len(rules.Default().Weapons) {
		t.Errorf("only these weapons hit: %v", hit)
	}
}

func TestPenetrationTakesTargetsInOrderOfDistance(t *testing.T) {
	view := View{standing(1, 0, -900), standing(2, 0, -300), standing(3, 0, -1200), standing(4, 0, -600)}
	expect(t, "one", aimed(with(t), "rifle", 160), view, "2 torso 14")
	r := with(t, "weapons.rifle.targets=3")
	expect(t, "three", aimed(r, "rifle", 160), view, "2 torso 14", "4 torso 14", "1 torso 14")

	guarded := slices.Clone(view)
	guarded[3].Stance, guarded[3].Orientation = guard, geom.Yaw(math.Pi)
	expect(t, "a guard", aimed(r, "rifle", 160), guarded, "2 torso 14", "4 guard 0")

	walled := aimed(r, "rifle", 160)
	walled.Level = wall(t, -100, -700, 100, -700, 300)
	expect(t, "a wall", walled, view, "2 torso 14", "4 torso 14")
}

func TestMasksAndTheDamageableFlagFilterParts(t *testing.T) {
	view := View{standing(1, 0, -200)}
	view[0].Stance, view[0].Orientation = guard, geom.Yaw(math.Pi)
	for _, weapon := range []string{"rifle", "sword", "rocket"} {
		full := fmt.Sprint("1 torso ", rules.Default().Weapon(weapon).Damage)
		expect(t, weapon, aimed(with(t), weapon, 150), view, "1 guard 0")
		expect(t, weapon, aimed(with(t, "stances.guard.parts.guard.damageable=false"), weapon, 150), view, full)
		masked := with(t, "stances.guard.parts.guard.layer=3", "weapons."+weapon+".mask=0b0111")
		expect(t, weapon, aimed(masked, weapon, 150), view, full)
		expect(t, weapon, aimed(with(t, "weapons."+weapon+".mask=2"), weapon, 150), view)

		c := Cite(&view[0], Parts{4}) // the guard
		if aimed(masked, weapon, 150).Fits(&c) {
			t.Errorf("%s: a claim on a masked part fits", weapon)
		}
	}
}

func TestTooManyResultsAreAFailure(t *testing.T) {
	var crowd View
	for i := range MaxMembers + 1 {
		crowd = append(crowd, standing(MemberID(i+1), 0, -200))
	}
	for _, weapon := range []string{"rifle", "sword", "rocket"} {
		for buffer, view := range map[int]View{MaxMembers: crowd, 2: crowd[:3]} {
			a := aimed(with(t), weapon, 150)
			a.Buffer = buffer
			hits, err := a.Judge(nil, Moment{Elapsed: 1000 * ms, Muzzle: a.Origin}, view)
			if !errors.Is(err, ErrLimit) || len(hits) > 0 || !a.Over() {
				t.Errorf("%s with a buffer of %d: %d hits, and %v", weapon, buffer, len(hits), err)
			}
		}
	}
}

func TestGuardBlocksFromTheFrontExceptAtTheLegs(t *testing.T) {
	r := with(t)
	for _, w := range []string{"revolver", "sword", "rocket"} {
		for degrees := -180.0; degrees < 180; degrees += 15 {
			view := View{standing(1, 0, -180)}
			view[0].Stance, view[0].Orientation = guard, geom.Yaw(math.Pi+degrees*math.Pi/180)
			for _, height := range []float64{40, 150, 185} {
				a := aimed(r, w, 170)
				a.Direction = geom.Vec{Y: height - 170, Z: -180}.Unit()
				a.Pellets[0] = a.Direction
				hits := play(t, a, view)
				front := math.Abs(degrees) <= 60 && height > 100
				if unclear := math.Abs(degrees) == 75 || math.Abs(degrees) == 90; len(hits) != 1 || (!unclear && (hits[0].Damage == 0) != front) {
					t.Errorf("%s at %v° and height %v: %s", w, degrees, height, told(r, hits))
				}
				if forged := Cite(&view[0], Parts{2}); front && w != "revolver" && math.Abs(degrees) <= 45 {
					if forged.Origin = hits[0].Origin; a.Fits(&forged) {
						t.Errorf("%s at %v°: a claim on the torso fits through the guard", w, degrees)
					}
				}
			}
		}
	}
}

func TestBladeDoesNotTunnelAFastTarget(t *testing.T) {
	for _, shape := range []string{"ray", "sphere", "box"} {
		// It crosses the arc against the blade at 400 units a frame, and is near it in no frame.
		r, view := with(t, "weapons.sword.shape="+shape), View{standing(1, 0, -190)}
		hits := play(t, aimed(r, "sword", 150), view, func(frame int) { view[0].Position.X = 400 * (float64(frame) - 6.5) })
		if len(hits) != 1 || hits[0].Frame != 7 {
			t.Errorf("%s: %+v", shape, hits)
		}
		hits = play(t, aimed(r, "sword", 150), view, func(frame int) {
			view[0].Position.X, view[0].Time = 400*math.Copysign(1, float64(frame)-6.5), clock.Micros(frame/7)*500*ms
		})
		if len(hits) != 0 {
			t.Errorf("%s hit a body that leapt past after a stall", shape)
		}
		// A teleport is no movement.
		hits = play(t, aimed(r, "sword", 150), view, func(frame int) {
			view[0].Position.X, view[0].Breaks = 400*math.Copysign(1, float64(frame)-6.5), uint32(frame/7)
		})
		if len(hits) != 0 {
			t.Errorf("%s hit the midpoint of a teleport", shape)
		}
	}
}

func TestSwingHitsOnceOrAfterItsCooldown(t *testing.T) {
	for rehit, want := range map[int][]uint16{0: {4}, 1: {4, 5, 6, 7, 8, 9, 10}, 3: {4, 7, 10}} {
		var frames []uint16
		r := with(t, "weapons.sword.arc=0", fmt.Sprint("weapons.sword.rehit=", rehit))
		for _, h := range play(t, aimed(r, "sword", 150), View{standing(1, 0, -200)}) {
			frames = append(frames, h.Frame)
		}
		if !slices.Equal(frames, want) {
			t.Errorf("rehit %d: frames %v, want %v", rehit, frames, want)
		}
	}
}

func TestSwingGoesFromRightToLeftWithinItsReach(t *testing.T) {
	view := View{standing(1, -130, -150), standing(2, 130, -150), standing(3, 0, -299), standing(4, 0, 200), standing(5, 0, -301)}
	expect(t, "all", aimed(with(t, "weapons.sword.last_frame=5", "weapons.sword.first_frame=4"), "sword", 150), view,
		"2 torso 20", "3 torso 20", "1 torso 20")
	expect(t, "one", aimed(with(t, "weapons.sword.targets=1"), "sword", 150), view, "2 torso 20")

	walled := aimed(with(t), "sword", 150)
	walled.Level = wall(t, 20, -80, 300, -80, 300)
	expect(t, "a wall", walled, view[:2], "1 torso 20")

	expect(t, "on top of the attacker", aimed(with(t), "sword", 150), View{standing(1, 0, 10)}, "1 torso 20")

	slow := aimed(with(t), "sword", 150) // a game that stalls for the whole swing
	if hits, _ := slow.Judge(nil, Moment{Elapsed: 300 * ms, Muzzle: slow.Origin}, view[:2]); len(hits) != 2 || !slow.Over() {
		t.Errorf("in one call: %+v", hits)
	}
}

func TestSplashFallsOffAndNeedsSight(t *testing.T) {
	r := with(t)
	// The rocket stops 10 short of the first body's front, at z = -960. The others are 11 + 175 and 11 + 349 from that.
	view := View{standing(4, 392, -960), standing(3, 390, -960), standing(2, -216, -960), standing(1, 0, -1000)}
	expect(t, "open", aimed(r, "rocket", 150), view, "1 torso 45", "2 torso 29.25", "3 torso 13.59")
	expect(t, "no splash", aimed(with(t, "weapons.rocket.splash=0"), "rocket", 150), view, "1 torso 45")

	walled := aimed(r, "rocket", 150)
	walled.Level = wall(t, -100, -800, -100, -1100, 300)
	expect(t, "a wall", walled, view, "1 torso 45", "3 torso 13.59")
	if burst, ok := walled.Burst(); !ok || burst.Point != (geom.Vec{Y: 150, Z: -960}) || burst.Flight != 355555 {
		t.Errorf("burst: %+v", burst)
	}

	stopped := aimed(r, "rocket", 150)
	stopped.Level = wall(t, -500, -900, 500, -900, 300)
	expect(t, "behind the wall that it hits", stopped, view)
}

func TestTollHoldsClaimsToTheWeapon(t *testing.T) {
	r := with(t, "weapons.shotgun.targets=2", "weapons.sword.rehit=3", "weapons.sword.targets=2")
	for weapon, claims := range map[string][]struct {
		Claim
		taken bool
	}{
		"shotgun": {
			{Claim{Target: 1, Parts: Parts{1, 1}}, true}, {Claim{Target: 1, Parts: Parts{0, 0, 1}}, false},
			{Claim{Target: 2, Parts: Parts{1}}, true}, {Claim{Target: 3, Parts: Parts{1, 1}}, false},
			{Claim{Target: 3, Parts: Parts{0, 1}}, true},
		},
		"sword": {
			{Claim{Target: 1, Frame: 5}, true}, {Claim{Target: 1, Frame: 7}, false}, {Claim{Target: 1, Frame: 8}, true},
			{Claim{Target: 1, Frame: 4}, false}, {Claim{Target: 1, Frame: 11}, false},
			{Claim{Target: 2, Frame: 8}, true}, {Claim{Target: 3, Frame: 9}, false},
		},
		"rocket": {
			{Claim{Target: 1, Flight: 9}, true}, {Claim{Target: 1, Flight: 9}, false}, {Claim{Target: 2, Flight: 9}, true},
			{Claim{Target: 3, Flight: 10}, false}, {Claim{Target: 3, Flight: 9, Origin: geom.Vec{X: 1}}, false},
		},
	} {
		var toll Toll
		for i, c := range claims {
			if toll.Take(r.Weapon(weapon), &c.Claim) != c.taken {
				t.Errorf("%s: claim %d is taken: %v", weapon, i, !c.taken)
			}
		}
	}
}

func TestSwingHitsTheSameAtAnyFrameRate(t *testing.T) {
	for crossing := range 40 {
		var hit []bool
		for _, step := range []int{1, 2, 3} {
			a, view, hits := aimed(with(t), "sword", 150), View{standing(1, 0, -200)}, []Hit(nil)
			for frame := 0; !a.Over(); frame += step {
				view[0].Position.X = 23 * float64(frame-crossing+10)
				hits, _ = a.Judge(hits, Moment{Elapsed: a.Rules.FrameTime(frame), Muzzle: a.Origin}, view)
			}
			hit = append(hit, len(hits) > 0)
		}
		if hit[1] != hit[0] || hit[2] != hit[0] {
			t.Errorf("crossing in frame %d, at 60, 30 and 20 frames a second: %v", crossing-10, hit)
		}
	}
}
