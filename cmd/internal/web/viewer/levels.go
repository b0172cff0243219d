package viewer

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/cmd/internal/replay"
)

// ground is a level as some epochs placed it.
type ground struct {
	rules  *rules.Rules
	scene  *level.Scene   // nil: open space, or a level that was not given
	meshes map[string]int // by the kind that carries each: its index in Match.carried
}

// serves reports whether other rules place the level alike, and have the same kinds carry the same meshes of it.
func (g *ground) serves(r *rules.Rules) bool {
	carriers := func(r *rules.Rules) []rules.Body {
		return recorded.Where(r.Bodies, func(b rules.Body) bool { return b.Mesh != "" })
	}
	alike := func(a, b rules.Body) bool {
		return a.Name == b.Name && a.Mesh == b.Mesh && reflect.DeepEqual(a.Pivot, b.Pivot)
	}
	return g.rules.Level.SameGround(&r.Level) && slices.Equal(g.rules.Level.Off, r.Level.Off) &&
		slices.EqualFunc(carriers(g.rules), carriers(r), alike)
}

func (m *Match) addGround(r *rules.Rules, given *level.Level) {
	g := ground{r, m.place(r, given), map[string]int{}}
	for _, kind := range r.Bodies {
		if mesh := g.scene.Carried(kind.Name); mesh != nil {
			g.meshes[kind.Name] = len(m.carried)
			m.carried = append(m.carried, mesh)
		}
	}
	m.grounds = append(m.grounds, g)
}

// placeLevels finds the ground of each epoch. It fails if a level was given that none of them pins.
func (m *Match) placeLevels(given *level.Level) error {
	var pinned []string
	for _, e := range m.replay.Epochs {
		r := e.Terms.Rules.Level
		i := slices.IndexFunc(m.grounds, func(g ground) bool { return g.serves(e.Terms.Rules) })
		if i < 0 {
			i = len(m.grounds)
			m.addGround(e.Terms.Rules, given)
		}
		m.groundOf[e] = i
		if r.Hash != "" && !slices.Contains(pinned, r.Hash) {
			pinned = append(pinned, r.Hash)
		}
	}
	switch {
	case given == nil || slices.Contains(pinned, given.Hash()):
		return nil
	case len(pinned) == 0:
		return fmt.Errorf("the match was played in open space, not on %q; leave out --map", given.Name())
	case len(pinned) == 1 && pinned[0] == level.Arena().Hash():
		return fmt.Errorf("the match was played on the built-in arena, not on %q; leave out --map", given.Name())
	}
	return fmt.Errorf("%q has the hash %s, but the logged rules pin %s", given.Name(), given.Hash(), pinned[0])
}

func (m *Match) place(all *rules.Rules, given *level.Level) *level.Scene {
	r := &all.Level
	warning := fmt.Sprintf("the level %s is not drawn; give its file with --map", r.Hash)
	for _, l := range []*level.Level{given, level.Arena()} {
		if l != nil && l.Hash() == r.Hash {
			scene, err := l.PlaceFor(all)
			if err == nil {
				return scene
			}
			warning = fmt.Sprintf("the level is not drawn: %v", err)
		}
	}
	if r.Hash != "" && !slices.Contains(m.Warnings, warning) {
		m.Warnings = append(m.Warnings, warning)
	}
	return nil
}

// walls returns what was in the way of a claim's shot: the level, and the meshes where their owners had them.
func (m *Match) walls(c *replay.Claim) claim.Walls {
	w := claim.Walls{Level: m.grounds[m.groundOf[c.Epoch]].scene, But: claim.BodyID(c.Target)}
	for _, b := range m.replay.Bodies {
		if pose, posed := b.At(c.At); posed && b.ID != c.Shooter {
			if mesh, carries := claim.MeshOf(w.Level, claim.BodyID(b.ID), &pose); carries {
				w.Meshes = append(w.Meshes, mesh)
			}
		}
	}
	return w
}
