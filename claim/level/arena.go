package level

import (
	"sync"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// Arena returns the built-in level: a walled yard 30 metres square with no roof, Y up and the floor at 0. Its meshes
// are "floor", "walls", "pillars", "crates", "low_walls", "screen", "gateway" and "door".
func Arena() *Level { return arena() }

// Every number is a multiple of a quarter, so no CPU rounds any of them and the hash is the same everywhere.
var arena = sync.OnceValue(func() *Level {
	const half, high, full, low = 15, 6, 3, 1.25
	nw, ne := geom.Vec{X: -half, Z: -half}, geom.Vec{X: half, Z: -half}
	sw, se := geom.Vec{X: -half, Z: half}, geom.Vec{X: half, Z: half}
	l, err := New("arena", []Mesh{
		{"floor", []Triangle{{nw, sw, se}, {nw, se, ne}}},
		{"walls", sides(-half, -half, half, half, 0, high)},
		{"pillars", block(-6.5, -6.5, -5.5, -5.5, 0, high)},
		{"pillars", block(5.5, -6.5, 6.5, -5.5, 0, high)},
		{"pillars", block(-6.5, 5.5, -5.5, 6.5, 0, high)},
		{"pillars", block(5.5, 5.5, 6.5, 6.5, 0, high)},
		{"crates", block(-12, 10, -10, 12, 0, 2.25)},
		{"crates", block(10, -12, 12, -10, 0, 2.25)},
		{"crates", block(-12, -11.5, -10.5, -10, 0, low)},
		{"crates", block(10.5, 10, 12, 11.5, 0, low)},
		{"low_walls", block(-10.5, -2, -10, 2, 0, low)},
		{"low_walls", block(10, -2, 10.5, 2, 0, low)},
		{"screen", block(-2, 10, 2, 10.5, 0, full)},
		{"gateway", block(-3, -10.5, -1, -10, 0, full)},
		{"gateway", block(1, -10.5, 3, -10, 0, full)},
		{"gateway", block(-1, -10.5, 1, -10, 2.5, full)},
		{"door", block(-1, -10.5, 1, -10, 0, 2.5)},
	})
	if err != nil {
		panic(err) // the geometry is constant, and tested
	}
	return l
})

// sides returns four upright walls, facing outwards.
func sides(x0, z0, x1, z1, bottom, top float64) []Triangle {
	ring := [...]geom.Vec{{X: x0, Z: z0}, {X: x0, Z: z1}, {X: x1, Z: z1}, {X: x1, Z: z0}}
	var out []Triangle
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		c, d := b, a
		a.Y, b.Y, c.Y, d.Y = bottom, bottom, top, top
		out = append(out, Triangle{a, b, c}, Triangle{a, c, d})
	}
	return out
}

func block(x0, z0, x1, z1, bottom, top float64) []Triangle {
	at := func(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }
	return append(sides(x0, z0, x1, z1, bottom, top),
		Triangle{at(x0, top, z0), at(x0, top, z1), at(x1, top, z1)},
		Triangle{at(x0, top, z0), at(x1, top, z1), at(x1, top, z0)},
		Triangle{at(x0, bottom, z0), at(x1, bottom, z1), at(x0, bottom, z1)},
		Triangle{at(x0, bottom, z0), at(x1, bottom, z0), at(x1, bottom, z1)})
}
