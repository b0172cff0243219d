package claim

import (
	"fmt"
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// faces is a mesh of upright sheets that cross the Z axis, 40 m wide and 4 m high.
func faces(name string, at ...float64) level.Mesh {
	mesh := level.Mesh{Name: name}
	for _, z := range at {
		a, b, up := geom.Vec{X: -2000, Z: z}, geom.Vec{X: 2000, Z: z}, geom.Vec{Y: 400}
		mesh.Triangles = append(mesh.Triangles, level.Triangle{a, b, b.Add(up)}, level.Triangle{a, b.Add(up), a.Add(up)})
	}
	return mesh
}

// built places meshes that are in centimetres.
func built(t *testing.T, r *rules.Rules, meshes ...level.Mesh) *level.Scene {
	t.Helper()
	l, err := level.New("built", meshes)
	if err != nil {
		t.Fatal(err)
	}
	r.Level.Scale = 1
	scene, err := l.PlaceFor(r)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func TestAPelletPassesSoMuchWallInAll(t *testing.T) {
	var leaves []float64
	for i := range 2 * (maxWalls + 1) {
		leaves = append(leaves, float64(-100-i))
	}
	for name, c := range map[string]struct {
		depth, yaw float64
		faces      []float64
		goes       float64 // of 1000
	}{
		"no depth":           {0, 0, []float64{-100, -101}, 100},
		"a thin wall":        {30, 0, []float64{-100, -129}, 1000},
		"a wall as thick":    {30, 0, []float64{-100, -130}, 1000},
		"a thick wall":       {30, 0, []float64{-100, -131}, 100},
		"two walls":          {30, 0, []float64{-100, -120, -300, -309}, 1000},
		"two that add up":    {30, 0, []float64{-100, -120, -300, -311}, 300},
		"20 at 45° is 28":    {30, math.Pi / 4, []float64{-100, -120}, 1000},
		"20 at 60° is 40":    {30, math.Pi / 3, []float64{-100, -120}, 200},
		"a lone face":        {30, 0, []float64{-100}, 100},
		"a wall, and a face": {30, 0, []float64{-100, -110, -500}, 500},
		"too many walls":     {30, 0, leaves, 100 + 2*maxWalls},
	} {
		r := with(t, fmt.Sprint("weapons.rifle.wall_depth=", c.depth))
		a := aimed(r, "rifle", 130)
		a.Level, a.Direction = built(t, r, faces("wall", c.faces...)), geom.Direction(c.yaw, 0)
		a.Pellets[0] = a.Direction
		ray := geom.Ray{Origin: a.Origin, Direction: a.Direction}
		if got := a.walls(0).clear(ray, 1000); math.Abs(got-c.goes) > 0.01 {
			t.Errorf("%s: it goes %v, want %v", name, got, c.goes)
		}
		// The shooter's judge and a receiver's line of sight agree.
		view := View{standing(1, ray.At(900).X, ray.At(900).Z)}
		claimed := Cite(&view[0], Parts{2})
		if hit, sighted := len(play(t, a, view)) == 1, a.Sighted(&claimed); hit != (c.goes == 1000) || sighted != hit {
			t.Errorf("%s: hit %v, and sighted %v", name, hit, sighted)
		}
	}
}

func TestACarriedMeshCountsTowardsTheDepth(t *testing.T) {
	r := with(t, "bodies.door={mesh='door', pivot=[0,0,0]}")
	scene := built(t, r, faces("wall", -100, -120), faces("door", -300, -315))
	door := Mesh{FirstAdded, level.Moved{Carried: scene.Carried("door"), Position: geom.Vec{Z: -50}, Orientation: geom.Yaw(0)}}
	for name, c := range map[string]struct {
		walls Walls
		goes  float64
	}{
		"too little for both": {Walls{Depth: 34}, 350},
		"enough":              {Walls{Depth: 36}, 1000},
		"at the door's body":  {Walls{Depth: 21, But: door.Body}, 1000},
	} {
		c.walls.Level, c.walls.Meshes = scene, []Mesh{door}
		ray := geom.Ray{Origin: geom.Vec{Y: 130}, Direction: geom.Vec{Z: -1}}
		got, blocked := c.walls.clear(ray, 1000), c.walls.Blocked(ray.Origin, ray.At(1000))
		if math.Abs(got-c.goes) > 0.01 || blocked != (c.goes < 1000) {
			t.Errorf("%s: it goes %v, want %v; blocked: %v", name, got, c.goes, blocked)
		}
	}
}
