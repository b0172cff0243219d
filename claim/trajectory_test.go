package claim

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

var floor = level.Mesh{Name: "floor", Triangles: []level.Triangle{{{X: -9000, Z: 9000}, {X: 9000, Z: 9000}, {Z: -9000}}}}

// thrown is a grenade of radius 10 that leaves level, at 1000 a second and 135 above the floor.
func thrown(t *testing.T, keys string, meshes ...level.Mesh) *Attack {
	t.Helper()
	r, err := with(t, "weapons.rocket={speed=1000, radius=10, range=3000}").With("weapons.rocket={" + keys + "}")
	if err != nil {
		t.Fatal(err)
	}
	a := aimed(r, "rocket", 135)
	if len(meshes) > 0 {
		a.Level = built(t, r, meshes...)
	}
	return a
}

func wantNear(t *testing.T, what string, got, want geom.Vec, within float64) {
	t.Helper()
	if !(got.Dist(want) <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestAProjectileDropsAndStaysAtEitherEnd(t *testing.T) {
	path := thrown(t, "gravity=1000, fuse='2s'").Predict()
	for at, want := range map[clock.Micros][2]geom.Vec{
		-100: {{Y: 135}, {Z: -1000}},
		500:  {{Y: 10, Z: -500}, {Y: -500, Z: -1000}},
		2000: {{Y: -1865, Z: -2000}, {Y: -2000, Z: -1000}},
		9000: {{Y: -1865, Z: -2000}, {Y: -2000, Z: -1000}},
	} {
		position, velocity := path.At(at * clock.Millisecond)
		wantNear(t, "the position", position, want[0], 1e-9)
		wantNear(t, "the velocity", velocity, want[1], 1e-9)
	}
	if end := thrown(t, "gravity=0").Predict().End; end != (Burst{geom.Vec{Y: 135, Z: -3000}, 3 * clock.Second}) {
		t.Errorf("with no fuse it ends at %v", end)
	}
}

// Between faces 510 ahead and 210 behind, it goes 500 at 1000 a second, 700 at 500, and then on at 250.
func TestAProjectileBouncesUntilItHasNoBouncesLeft(t *testing.T) {
	for keys, want := range map[string]struct {
		legs int
		end  Burst
	}{
		"bounces=0":            {1, Burst{geom.Vec{Y: 135, Z: -500}, 500_000}},
		"bounces=1":            {2, Burst{geom.Vec{Y: 135, Z: 200}, 1_900_000}},
		"bounces=2":            {3, Burst{geom.Vec{Y: 135, Z: -75}, 3_000_000}},
		"bounces=1, fuse='1s'": {2, Burst{geom.Vec{Y: 135, Z: -250}, 1_000_000}},
		"bounces=1, fuse='4s'": {3, Burst{geom.Vec{Y: 135, Z: 200}, 4_000_000}},

		"bounces=1, bounciness=0": {2, Burst{geom.Vec{Y: 135, Z: -500}, 3_000_000}},
	} {
		a := thrown(t, keys, faces("walls", -510, 210))
		path := a.Predict()
		if late := path.End.Flight - want.end.Flight; path.Len() != want.legs || late < -2 || late > 2 {
			t.Errorf("%s: %d legs, to %v", keys, path.Len(), path.End)
		}
		wantNear(t, keys, path.End.Point, want.end.Point, 0.01)
		play(t, a, nil)
		if flown := a.Path(); flown.End != path.End || !slices.Equal(flown.legs().Turns(), path.legs().Turns()) {
			t.Errorf("%s: it was predicted as %v, and flew %v", keys, path, flown)
		}
	}
}

// Dropped at 1000 a second from 760, it has fallen 750 to touch the floor after (√250 − 10) / 10 s, at √2,500,000 a second.
func TestAGrenadeWithAFuseComesToRest(t *testing.T) {
	a := thrown(t, "gravity=1000, bounces=1, bounciness=0.4, fuse='3s'", floor)
	a.Origin, a.Direction = geom.Vec{Y: 760}, geom.Vec{Y: -1}
	path := a.Predict()
	if path.Len() != 3 {
		t.Fatalf("it flew %v", path)
	}
	first, second := path.Leg(1).Flight.Seconds(), path.Leg(2).Flight.Seconds()
	if math.Abs(first-0.58114) > 1e-4 || math.Abs(second-first-1.26491) > 2e-4 {
		t.Errorf("it landed at %v and %v", first, second)
	}
	wantNear(t, "the rebound", path.Leg(1).Velocity, geom.Vec{Y: 632.46}, 0.1)
	top, _ := path.At(1_213_600)
	wantNear(t, "the top of the bounce", top, geom.Vec{Y: 210}, 0.1)
	position, velocity := path.At(2500 * clock.Millisecond)
	wantNear(t, "its rest", position, geom.Vec{Y: 10}, 0.01)
	wantNear(t, "its velocity there", velocity, geom.Vec{}, 0)
}

func TestAClaimedLegIsTheArcThatJoinsItsEnds(t *testing.T) {
	a := thrown(t, "gravity=1000, bounces=2, fuse='1s'", floor, faces("fence", -600))
	bounce := Turn{500_000, geom.Vec{Y: 10, Z: -500}}
	path := a.Claimed(&Claim{Origin: geom.Vec{Y: 10, Z: -750}, Flight: clock.Second, Legs: NewLegs([]Turn{bounce})})
	wantNear(t, "the first leg", path.Leg(0).Velocity, geom.Vec{Z: -1000}, 1e-9)
	wantNear(t, "the second", path.Leg(1).Velocity, geom.Vec{Y: 250, Z: -500}, 1e-9)
	top, _ := path.At(750_000)
	wantNear(t, "its top", top, geom.Vec{Y: 41.25, Z: -625}, 1e-9)

	if at, met := path.Trace(0, a.walls(0), 1); met {
		t.Errorf("the first leg meets a wall after %v s", at)
	}
	if at, met := path.Trace(1, a.walls(0), 1); !met || math.Abs(at-0.7) > 1e-6 {
		t.Errorf("the second meets the fence after %v s: %v", at, met)
	}
}

func TestLegsAreAListInJSON(t *testing.T) {
	const text = `[{"flight_us":5,"origin":[1,2.5,3]}]`
	var legs Legs
	if err := json.Unmarshal([]byte(text), &legs); err != nil || !slices.Equal(legs.Turns(), []Turn{{5, geom.Vec{X: 1, Y: 2.5, Z: 3}}}) {
		t.Errorf("got %v, %v", legs.Turns(), err)
	}
	if again, err := json.Marshal(legs); err != nil || string(again) != text {
		t.Errorf("got %s, %v", again, err)
	}
	if tooMany, _ := json.Marshal(make([]Turn, MaxLegs+1)); json.Unmarshal(tooMany, &legs) == nil {
		t.Error("more than MaxLegs were read")
	}
}

func TestDamageFallsOffByEachKindsOwnDistance(t *testing.T) {
	// The torso's surface is 500 away, and a rocket bursts its radius short of that. Half the power leaves half.
	for weapon, want := range map[string]float64{"rifle": 250, "rocket": 255} {
		r := with(t, "weapons."+weapon+".damage=1000", "weapons."+weapon+".falloff=[[0,1],[1000,0]]", "weapons.rocket.radius=10")
		a := aimed(r, weapon, 130)
		a.Power = 0.5
		hits := play(t, a, View{standing(1, 0, -500-r.Stances[0].Parts[1].Shape.Radius)})
		if len(hits) != 1 || math.Abs(hits[0].Damage-want) > 0.01 {
			t.Errorf("%s: %s, want %v", weapon, told(r, hits), want)
		}
	}
}
