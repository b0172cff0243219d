package level

import (
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// doorway has a door 1 m wide and 2 m high, and a wall behind it. In a room of centimetres the door runs from x = 100 to
// 200 at z = -500, and the wall is at z = -900.
func doorway(up rules.Axis) *Level {
	at := vec
	if up == rules.ZUp {
		at = func(x, y, z float64) geom.Vec { return vec(x, -z, y) }
	}
	sheet := func(name string, left, right, z float64) Mesh {
		a, b, c, d := at(left, 0, z), at(right, 0, z), at(right, 2, z), at(left, 2, z)
		return Mesh{Name: name, Triangles: []Triangle{{a, b, c}, {a, c, d}}}
	}
	return must(New("doorway", []Mesh{sheet("door", 1, 2, -5), sheet("wall", -9, 9, -9)}))
}

func placeDoorway(up rules.Axis, settings ...string) (*Scene, error) {
	return doorway(up).PlaceFor(must(rules.Default().With(append(settings, "level.up="+string(up))...)))
}

func TestACarriedMeshIsWhereItsBodyIs(t *testing.T) {
	for _, up := range []rules.Axis{rules.YUp, rules.ZUp} {
		scene := must(placeDoorway(up, "bodies.slider.mesh=door", "bodies.swinger={mesh='door', pivot=[100,0,-500]}"))
		ahead := towards(vec(150, 100, 0), vec(150, 100, -1))
		if got, _ := scene.Trace(ahead, 1e4); got.Mesh != "wall" || scene.Carried("ghost") != nil {
			t.Errorf("%s up: the level still has %+v", up, got)
		}
		slider, swinger := scene.Carried("slider"), scene.Carried("swinger")
		if slider.Home() != vec(150, 0, -500) || swinger.Home() != vec(100, 0, -500) {
			t.Errorf("%s up: at home at %v and %v", up, slider.Home(), swinger.Home())
		}
		shut, slid := Moved{slider, slider.Home(), geom.Yaw(0)}, Moved{slider, vec(0, 50, -300), geom.Yaw(0)}
		// A quarter turn to the left about its hinge leaves it at x = 100, from z = -500 to -600.
		swung := Moved{swinger, swinger.Home(), geom.Yaw(math.Pi / 2)}
		for name, c := range map[string]struct {
			mesh     Moved
			ray      geom.Ray
			distance float64 // 0: a miss
		}{
			"shut":                  {shut, ahead, 500},
			"where it slid from":    {slid, ahead, 0},
			"where it slid to":      {slid, towards(vec(-49, 249, 0), vec(-49, 249, -1)), 300},
			"under it":              {slid, towards(vec(0, 49, 0), vec(0, 49, -1)), 0},
			"through the open door": {swung, ahead, 0},
			"across the open door":  {swung, towards(vec(0, 100, -599), vec(1, 100, -599)), 100},
			"from its other side":   {swung, towards(vec(400, 100, -501), vec(0, 100, -501)), 300},
			"past its edge":         {swung, towards(vec(0, 100, -601), vec(1, 100, -601)), 0},
		} {
			got, met := c.mesh.Trace(c.ray, 1e4)
			facing := got.Normal.Dist(c.ray.Direction.Scale(-1)) < 1e-9
			if met != (c.distance > 0) || met && (math.Abs(got.Distance-c.distance) > 1e-6 || !facing || got.Mesh != "door") {
				t.Errorf("%s up, %s: got %+v, %v", up, name, got, met)
			}
			_, early := c.mesh.Trace(c.ray, c.distance-1)
			if early || c.mesh.Blocked(c.ray.Origin, c.ray.At(c.distance-1)) || c.mesh.Blocked(c.ray.Origin, c.ray.At(1e4)) != met {
				t.Errorf("%s up, %s: a segment disagrees with the ray", up, name)
			}
		}

		corners := []geom.Vec{vec(100, 0, -500), vec(100, 0, -600), vec(100, 200, -600), vec(100, 200, -500)}
		triangles := slices.Collect(swung.Triangles())
		for _, p := range slices.Concat(triangles[0][:], triangles[1][:]) {
			isCorner := slices.ContainsFunc(corners, func(corner geom.Vec) bool { return corner.Dist(p) < 1e-6 })
			if len(triangles) != 2 || !isCorner || p.Dist(swung.Position) > swung.Bound()+1e-6 {
				t.Errorf("%s up: the open door has a corner at %v, and its bound is %v", up, p, swung.Bound())
			}
		}
	}
}

func TestACarriedMeshMustExistAndMayBeOff(t *testing.T) {
	_, err := placeDoorway(rules.YUp, "bodies.gate.mesh=doo")
	wantError(t, err, `bodies.gate.mesh: doorway has no mesh called "doo"; did you mean "door"?`)
	if must(placeDoorway(rules.YUp, "bodies.gate.mesh=door", "level.off=door")).Carried("gate") != nil {
		t.Error("a mesh that is off is carried")
	}
}
