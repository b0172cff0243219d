package claim

import (
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Mesh is a door, a lift or a crate, where its body has it.
type Mesh struct {
	Body BodyID
	level.Moved
}

// MeshOf returns the mesh that a living body carries, if it has one.
func MeshOf(scene *level.Scene, id BodyID, p *Pose) (m Mesh, carries bool) {
	m = Mesh{id, level.Moved{Carried: scene.Carried(p.Kind), Position: p.Position, Orientation: p.Orientation}}
	return m, m.Carried != nil && p.Alive
}

// AppendMeshes appends those that the bodies of the view carry, except the attacker's own.
func (v View) AppendMeshes(dst []Mesh, scene *level.Scene, attacker BodyID) []Mesh {
	for i := range v {
		if m, carries := MeshOf(scene, v[i].ID, &v[i].Pose); carries && m.Body != attacker {
			dst = append(dst, m)
		}
	}
	return dst
}

// Walls is all that stops an attack: the level, and the meshes that bodies carry. The zero value is open space.
type Walls struct {
	Level  *level.Scene
	Meshes []Mesh
	But    BodyID // whose mesh stops nothing, since a body's own mesh does not shield its hurtboxes
	// Depth is how much wall an attack passes through. The faces that it meets are taken in pairs, as a way in and a way out.
	Depth float64
}

// walls returns what can come between the attack and a target, which may be 0.
func (a *Attack) walls(target MemberID) Walls {
	w := Walls{Level: a.Level, Meshes: a.Meshes, But: target.Body()}
	if a.Weapon.Kind == rules.Hitscan {
		w.Depth = a.Weapon.WallDepth
	}
	return w
}

// Blocked reports whether the walls stop an attack on its way along a segment.
func (w Walls) Blocked(from, to geom.Vec) bool {
	if length := from.Dist(to); w.Depth > 0 {
		return w.clear(geom.Ray{Origin: from, Direction: to.Sub(from).Unit()}, length) < length
	}
	for i := range w.Meshes {
		if m := &w.Meshes[i]; m.Body != w.But && m.Blocked(from, to) {
			return true
		}
	}
	return w.Level.Blocked(from, to)
}

// Trace returns the nearest face along a ray, no further than limit.
func (w Walls) Trace(r geom.Ray, limit float64) (nearest level.Impact, met bool) {
	nearest, met = w.Level.Trace(r, limit)
	for i := range w.Meshes {
		if met {
			limit = nearest.Distance
		}
		if m := &w.Meshes[i]; m.Body != w.But {
			if impact, nearer := m.Trace(r, limit); nearer {
				nearest, met = impact, true
			}
		}
	}
	return nearest, met
}

// maxWalls is the most that one pellet passes through, however thin they are.
const maxWalls = 16

// clear returns how far a ray goes before a wall that stops it, or the limit.
func (w Walls) clear(r geom.Ray, limit float64) float64 {
	// Each trace starts just beyond the last face, so as not to meet that again.
	gone, left, nudge := 0.0, w.Depth, w.Depth/(1<<16)
	for walls := 0; ; walls++ {
		in, met := w.Trace(geom.Ray{Origin: r.At(gone), Direction: r.Direction}, limit-gone)
		if !met {
			return limit
		}
		gone += in.Distance
		if left <= 0 || walls == maxWalls {
			return gone
		}
		out, thin := w.Trace(geom.Ray{Origin: r.At(gone + nudge), Direction: r.Direction}, left)
		if !thin {
			return gone
		}
		left -= out.Distance
		gone += out.Distance + 2*nudge
	}
}
