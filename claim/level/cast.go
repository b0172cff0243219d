package level

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// A goal says which face a cast is content with.
type goal bool

const (
	nearest goal = false
	first   goal = true
)

// A probe is a ray, with what every box and triangle test needs worked out once.
type probe struct {
	origin, step geom.Vec
	inverse      geom.Vec // of each part of step; always finite
	nx, ny, nz   int      // which side of a box the ray meets first, on each axis
	across, up   geom.Vec // both square to step
}

// cast returns a face that origin + t·step touches for t from 0 to limit, and that t. It skips parts that are off.
func (t *tree) cast(origin, step geom.Vec, limit float64, off []bool, want goal) (found *face, at float64) {
	var p probe
	if !(limit >= 0) || !p.aim(origin, step) {
		return nil, 0
	}
	var (
		stack [maxDepth]link
		depth int
	)
	limit = math.Abs(limit) // -0 would be ordered below 0
	for next := t.root; ; {
		if next.faces() == 0 {
			n := &t.nodes[next.index()]
			enter0, enter1, meets0, meets1 := p.enter(n, limit)
			switch {
			case meets0 && meets1:
				near := 0
				if enter1 < enter0 {
					near = 1
				}
				next, stack[depth] = n.children[near], n.children[1-near]
				depth++
				continue
			case meets0:
				next = n.children[0]
				continue
			case meets1:
				next = n.children[1]
				continue
			}
		}
		for i := range next.faces() {
			f := &t.faces[next.index()+i]
			if off != nil && off[f.part] {
				continue
			}
			// A tie goes to the first name, so that the answer does not depend on the tree's shape.
			if d, ok := p.touch(&f.Triangle); ok && (d < limit || d == limit && (found == nil || f.part < found.part)) {
				if found, limit = f, d; want == first {
					return found, limit
				}
			}
		}
		if depth == 0 {
			return found, limit
		}
		depth--
		next = stack[depth]
	}
}

// aim reports false for a ray that has no length or is not finite.
func (p *probe) aim(origin, step geom.Vec) bool {
	x, y, z := math.Abs(step.X), math.Abs(step.Y), math.Abs(step.Z)
	if size := x + y + z; size == 0 || !(size+math.Abs(origin.X)+math.Abs(origin.Y)+math.Abs(origin.Z) < 1e100) {
		return false
	}
	p.origin, p.step = origin, step
	p.inverse.X, p.nx = invert(step.X)
	p.inverse.Y, p.ny = invert(step.Y)
	p.inverse.Z, p.nz = invert(step.Z)
	switch {
	case x >= y && x >= z:
		p.across, p.up = geom.Vec{X: -step.Y, Y: step.X}, geom.Vec{X: -step.Z, Z: step.X}
	case y >= z:
		p.across, p.up = geom.Vec{Y: -step.X, X: step.Y}, geom.Vec{Y: -step.Z, Z: step.Y}
	default:
		p.across, p.up = geom.Vec{Z: -step.X, X: step.Z}, geom.Vec{Z: -step.Y, Y: step.Z}
	}
	return true
}

// invert avoids infinity, which would make NaN of a ray that starts on a box's side and runs along it.
func invert(x float64) (inverse float64, side int) {
	if math.Abs(x) < 1e-150 {
		return 1e150, 0
	}
	return 1 / x, int(math.Float64bits(x) >> 63)
}

// enter tests both of a node's boxes. Distances are compared as integers, which needs no branch: the order is the same
// for those from 0 up, and all the others are below them.
func (p *probe) enter(n *node, limit float64) (enter0, enter1 int64, meets0, meets1 bool) {
	const slack = 16 // units in the last place, for the rounding in reach
	a, b, end := &n.boxes[0], &n.boxes[1], int64(math.Float64bits(limit))

	near, o, k := p.nx&1, p.origin.X, p.inverse.X
	enter0, enter1 = max(0, reach(a[0][near], o, k)), max(0, reach(b[0][near], o, k))
	leave0, leave1 := min(end, reach(a[0][near^1], o, k)), min(end, reach(b[0][near^1], o, k))

	near, o, k = p.ny&1, p.origin.Y, p.inverse.Y
	enter0, enter1 = max(enter0, reach(a[1][near], o, k)), max(enter1, reach(b[1][near], o, k))
	leave0, leave1 = min(leave0, reach(a[1][near^1], o, k)), min(leave1, reach(b[1][near^1], o, k))

	near, o, k = p.nz&1, p.origin.Z, p.inverse.Z
	enter0, enter1 = max(enter0, reach(a[2][near], o, k)), max(enter1, reach(b[2][near], o, k))
	leave0, leave1 = min(leave0, reach(a[2][near^1], o, k)), min(leave1, reach(b[2][near^1], o, k))

	return enter0, enter1, enter0 <= leave0+slack, enter1 <= leave1+slack
}

func reach(side float32, origin, inverse float64) int64 {
	return int64(math.Float64bits((float64(side) - origin) * inverse))
}

// touch looks along the ray and asks on which side of each edge it passes (after Woop, Benthin and Wald, "Watertight
// Ray/Triangle Intersection", 2013). Two triangles work out the same number for the edge that they share, so no ray
// slips between them. A ray in the triangle's own plane misses.
func (p *probe) touch(t *Triangle) (float64, bool) {
	a, b, c := t[0].Sub(p.origin), t[1].Sub(p.origin), t[2].Sub(p.origin)
	ax, ay := dot(a, p.across), dot(a, p.up)
	bx, by := dot(b, p.across), dot(b, p.up)
	cx, cy := dot(c, p.across), dot(c, p.up)
	u, v, w := cross(ax, ay, bx, by), cross(bx, by, cx, cy), cross(cx, cy, ax, ay)
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) || u+v+w == 0 {
		return 0, false
	}
	normal := t.normal()
	d := dot(a, normal) / dot(p.step, normal)
	// At a grazing angle the plane's distance is mostly rounding, so it is held to the triangle's own span.
	da, db, dc, square := dot(a, p.step), dot(b, p.step), dot(c, p.step), dot(p.step, p.step)
	d = min(max(d, min(da, db, dc)/square), max(da, db, dc)/square)
	return math.Abs(d), d >= 0
}

// dot and cross round each product. That forbids fused multiply-add, so every CPU gets the same bits.
func dot(v, w geom.Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

func cross(ax, ay, bx, by float64) float64 { return float64(ax*by) - float64(ay*bx) }
