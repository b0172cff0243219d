package level

import "github.com/hitclaim/hitclaim/claim/geom"

type tree struct{ faces []face }

func build(faces []face) tree { return tree{faces} }

type goal bool

const nearest, first goal = false, true

func (t *tree) cast(origin, step geom.Vec, limit float64, off []bool, _ goal) (best *face, _ float64) {
	for i := range t.faces {
		f := &t.faces[i]
		a, b, c := f.Triangle[0].Sub(origin), f.Triangle[1].Sub(origin), f.Triangle[2].Sub(origin)
		u, v, w := step.Dot(a.Cross(b)), step.Dot(b.Cross(c)), step.Dot(c.Cross(a))
		if (off != nil && off[f.part]) || (min(u, v, w) < 0 && max(u, v, w) > 0) || u+v+w == 0 {
			continue
		}
		if d := a.Dot(f.normal()) / step.Dot(f.normal()); d >= 0 && d <= limit {
			best, limit = f, d
		}
	}
	return best, limit
}
