package main

import (
	"fmt"
	"math"
	"time"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate/invariant"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// yard is how far from the middle players go, in centimetres. It is small, so that swords reach.
const yard = 600

var modes = []rules.Mode{
	rules.Shooter, rules.Shooter, rules.Shooter, rules.Shooter, rules.Lead, rules.Victim, rules.Shadow, rules.Server,
}

func pick[T any](r *room, options ...T) T { return options[r.random.IntN(len(options))] }

func (r *room) chance(p float64) bool { return r.random.Float64() < p }

func (r *room) between(lo, hi float64) float64 { return lo + (hi-lo)*r.random.Float64() }

func (r *room) milliseconds(lo, hi float64) time.Duration {
	return time.Duration(r.between(lo, hi) * float64(time.Millisecond))
}

// drawSize favours small rooms, since a room's cost grows with the square of its size.
func (r *room) drawSize() int {
	if r.chance(0.005) {
		return 7 + r.random.IntN(10)
	}
	return pick(r, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 6)
}

func (r *room) drawLink() impair.Profile {
	return impair.Profile{
		Delay:  pick[time.Duration](r, 5, 20, 50, 50, 75, 110, 160) * time.Millisecond,
		Jitter: pick[time.Duration](r, 0, 2, 10) * time.Millisecond,
		Loss:   pick(r, 0, 0, 0.01, 0.05),
	}
}

// drawPace gives half of the players a steady frame for each pose, and the rest the frames of a real machine.
func (r *room) drawPace() pace.Pace {
	if r.chance(0.5) {
		return pace.Pace{Frame: r.frame}
	}
	r.examined["players with slow or uneven frames"]++
	return pace.Any(r.random)
}

func (r *room) drawWalls() (walls []invariant.Wall) {
	for range pick(r, 0, 1, 2, 3, 4) {
		w := r.drawWall(100, 250)
		w.Thin = r.armed && r.chance(0.5)
		walls = append(walls, w)
	}
	return walls
}

// drawWall returns one that reaches between two lengths each way from its middle.
func (r *room) drawWall(least, most float64) invariant.Wall {
	x, z := r.between(-yard, yard)*0.7, r.between(-yard, yard)*0.7
	dz, dx := math.Sincos(r.between(0, math.Pi))
	half := r.between(least, most)
	return invariant.Wall{
		A: invariant.Point{X: x - dx*half, Z: z - dz*half}, B: invariant.Point{X: x + dx*half, Z: z + dz*half},
	}
}

// drawRules returns the room's first rules, and puts their level in its library.
func (r *room) drawRules() (*rules.Rules, error) {
	settings := []string{
		fmt.Sprint("pose_rate=", pick(r, 10, 10, 15, 15, 20, 20, 30, 60)),
		fmt.Sprint("past_cap=", pick(r, rules.Auto, rules.Rejudge, rules.Exposed)),
		fmt.Sprint("movement.teleport=", r.chance(0.8)),
		fmt.Sprint("rewind_cap=", pick(r, "120ms", "250ms")),
		fmt.Sprint("exact_view=", r.chance(0.8)),
		fmt.Sprint("health=", pick(r, 100, 400)),
		fmt.Sprint("respawn=", pick(r, "300ms", "1s")),
		fmt.Sprint("weapons.rifle.interval=", pick(r, "100ms", "100ms", "100ms", "33ms")),
		fmt.Sprint("mode=", pick(r, modes[:len(modes)-1]...)),
	}
	if r.lying || r.colluding { // only claims can be denied, and a death must last to be hidden
		settings = append(settings, "mode=shooter", fmt.Sprint("respawn=", pick(r, "1s", "3s")))
	}
	if r.limbed {
		settings = append(settings, limbs...)
	}
	if r.bodied {
		for _, kind := range kindNames {
			settings = append(settings, kindSetting(kind))
		}
	}
	first, err := rules.Default().With(settings...)
	if err == nil && r.armed {
		first, err = first.With(append([]string{fmt.Sprint("game_health=", r.gameHealth)}, arsenal...)...)
	}
	meshes := r.meshes()
	if err != nil || len(meshes) == 0 {
		return first, err
	}
	ground, err := level.New("yard", meshes)
	if err != nil {
		return nil, err
	}
	if err := r.levels.Add(ground); err != nil {
		return nil, err
	}
	return level.Pin(first, ground)
}

// meshes returns those of the room's level, in metres.
func (r *room) meshes() (meshes []level.Mesh) {
	quad := func(a, b, c, d geom.Vec) []level.Triangle { return []level.Triangle{{a, b, c}, {a, c, d}} }
	upright := func(w invariant.Wall, bottom, top float64) []level.Triangle {
		corner := func(p invariant.Point, y float64) geom.Vec { return geom.Vec{X: p.X / 100, Y: y, Z: p.Z / 100} }
		return quad(corner(w.A, bottom), corner(w.B, bottom), corner(w.B, top), corner(w.A, top))
	}
	var walls []level.Triangle
	for _, w := range r.walls {
		walls = append(walls, upright(w, -100, 100)...)
		if w.Thin {
			walls = append(walls, upright(w.Beside(wallThickness), -100, 100)...)
		}
	}
	if r.armed && (len(walls) > 0 || r.bodied) { // for grenades, just under everyone's feet and the ferry
		corner := func(x, z float64) geom.Vec { return geom.Vec{X: x, Y: -0.05, Z: z} }
		walls = append(walls, quad(corner(-50, -50), corner(50, -50), corner(50, 50), corner(-50, 50))...)
	}
	if len(walls) > 0 {
		meshes = append(meshes, level.Mesh{Name: "walls", Triangles: walls})
	}
	if r.bodied {
		deck := quad(geom.Vec{X: -2, Z: -2}, geom.Vec{X: 2, Z: -2}, geom.Vec{X: 2, Z: 2}, geom.Vec{X: -2, Z: 2})
		meshes = append(meshes,
			level.Mesh{Name: "door", Triangles: upright(r.doorway, -100, doorHeight/100)}, level.Mesh{Name: "deck", Triangles: deck})
	}
	return meshes
}
