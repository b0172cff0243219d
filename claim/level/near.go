package level

import (
	"iter"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// Near yields a normal of each triangle that a sphere touches.
func (s *Scene) Near(centre geom.Vec, radius float64) iter.Seq[geom.Vec] {
	return func(yield func(geom.Vec) bool) {
		if s == nil {
			return
		}
		s.level.tree.near(s.level.tree.root, s.toFile(centre), radius/s.scale, func(f *face) bool {
			return (s.off != nil && s.off[f.part]) || yield(s.upright(f.normal()).Unit())
		})
	}
}

// Touches reports whether a sphere touches the mesh.
func (m *Moved) Touches(centre geom.Vec, radius float64) bool {
	for range m.alone.Near(m.toHome(centre), radius) {
		return true
	}
	return false
}

// near visits the faces of a subtree that are within a radius of a point. It stops, and reports false, when visit does.
func (t *tree) near(from link, p geom.Vec, radius float64, visit func(*face) bool) bool {
	for i := range from.faces() {
		if f := &t.faces[from.index()+i]; f.gap(p) <= radius && !visit(f) {
			return false
		}
	}
	if from.faces() > 0 {
		return true
	}
	n := &t.nodes[from.index()]
	for i, child := range n.children {
		if n.boxes[i].gap(p) <= radius && !t.near(child, p, radius, visit) {
			return false
		}
	}
	return true
}

func (b *box) gap(p geom.Vec) float64 {
	outside := func(axis int, x float64) float64 { return max(0, float64(b[axis][0])-x, x-float64(b[axis][1])) }
	return geom.Vec{X: outside(0, p.X), Y: outside(1, p.Y), Z: outside(2, p.Z)}.Len()
}

// gap returns the distance from a point to the triangle: to its plane if the point is over it, and otherwise to an edge.
func (t *Triangle) gap(p geom.Vec) float64 {
	normal := t.normal().Unit()
	nearest, over := p.Dist(t[0]), normal != geom.Vec{}
	for i := range t {
		edge := geom.Capsule{A: t[i], B: t[(i+1)%len(t)]}
		nearest = min(nearest, edge.Gap(p))
		over = over && edge.B.Sub(edge.A).Cross(p.Sub(edge.A)).Dot(normal) >= 0
	}
	if height := p.Sub(t[0]).Dot(normal); over {
		return max(height, -height)
	}
	return nearest
}
