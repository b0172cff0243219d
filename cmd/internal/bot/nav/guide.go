package nav

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const (
	// Steps of a survey in one frame. Those of play take about a millisecond.
	stepsInPlay    = 250
	stepsAtLeisure = 8 * stepsInPlay
	// maxKept is how many surveys a process keeps. The largest takes about 9 MB.
	maxKept = 8
)

// Guide keeps one body's Map up with the rules. The zero value is ready.
type Guide struct {
	Space
	// Map is nil in open space, and until a new level is surveyed. After meshes are switched it is out of date for a
	// while, which can mislead a body but never lets it through a wall.
	Map *Map
	// Meshes are those that bodies carry, such as doors. They stop a body, but the Map knows nothing of them.
	Meshes []claim.Mesh

	rules   *rules.Rules
	wanted  subject
	pending *survey
	latest  subject // of pending, or else of Map
	steps   int
}

// subject is all that a Map depends on.
type subject struct {
	level string
	size  size
}

// Update does one frame's share of any survey that is due, for a player's body. The share is larger while damage is off.
func (g *Guide) Update(scene *level.Scene, r *rules.Rules) { g.UpdateFor("", scene, r) }

// UpdateFor is Update for a kind of body, which must be the same in every call.
func (g *Guide) UpdateFor(kind string, scene *level.Scene, r *rules.Rules) {
	if r != g.rules || scene != g.scene {
		if g.rules == nil || !g.rules.Level.SameGround(&r.Level) || g.size.metre != r.UnitsPerMetre {
			*g = Guide{}
		}
		g.rules, g.Space = r, newSpace(scene, r.Of(kind))
		l, off := &r.Level, slices.Clone(r.Level.Off)
		for i := range r.Bodies {
			if mesh := r.Bodies[i].Mesh; mesh != "" {
				off = append(off, mesh)
			}
		}
		slices.Sort(off)
		g.wanted = subject{fmt.Sprintf("%s %v %s %q", l.Hash, l.Scale, l.Up, off), g.size}
	}
	if scene == nil {
		return
	}
	// One under way is finished first, or a busy door would keep any from finishing.
	if g.pending == nil && g.latest != g.wanted {
		g.pending, g.latest, g.steps = shared.survey(g.wanted, g.Space), g.wanted, 0
	}
	if g.pending == nil {
		return
	}
	if r.Damage {
		g.steps += stepsInPlay
	} else {
		g.steps += stepsAtLeisure
	}
	if m := g.pending.advance(g.steps); m != nil {
		g.Map, g.pending = m, nil
	}
}

// passes is Space.passes, with the carried meshes. A body stops its own radius short of one.
func (g *Guide) passes(from, to geom.Vec) bool {
	ahead := to.Add(Flat(to.Sub(from)).Unit().Scale(g.size.radius))
	return g.Space.passes(from, to) && !g.shut(from, ahead)
}

// clearOfMeshes reports whether no carried mesh is within a body's radius of a point.
func (g *Guide) clearOfMeshes(feet geom.Vec) bool {
	x, z := geom.Vec{X: g.size.radius}, geom.Vec{Z: g.size.radius}
	return !g.shut(feet.Sub(x), feet.Add(x)) && !g.shut(feet.Sub(z), feet.Add(z))
}

// shut reports whether a carried mesh is in the way of a body's knees or muzzle.
func (g *Guide) shut(from, to geom.Vec) bool {
	walls, metre := claim.Walls{Meshes: g.Meshes}, g.size.metre
	for _, y := range [...]float64{stepHeight, g.size.muzzle} {
		if walls.Blocked(up(from, y).Scale(metre), up(to, y).Scale(metre)) {
			return true
		}
	}
	return false
}

// shelf holds the surveys last asked for, oldest first.
type shelf struct {
	mutex sync.Mutex
	kept  []shelved
}

type shelved struct {
	subject subject
	survey  *survey
}

var shared shelf

func (s *shelf) survey(of subject, space Space) *survey {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry := shelved{of, &survey{space: space}}
	if i := slices.IndexFunc(s.kept, func(e shelved) bool { return e.subject == of }); i >= 0 {
		entry = s.kept[i]
		s.kept = slices.Delete(s.kept, i, i+1)
	} else if len(s.kept) == maxKept {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	s.kept = append(s.kept, entry)
	return entry.survey
}
