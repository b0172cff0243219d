package viewer

import (
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/replay"
)

// ground is a level as some epochs placed it.
type ground struct {
	rules rules.Level
	scene *level.Scene // nil: open space, or a level that was not given
}

// placeLevels finds the ground of each epoch. It fails if a level was given that none of them pins.
func (m *Match) placeLevels(given *level.Level) error {
	var pinned []string
	for _, e := range m.replay.Epochs {
		r := e.Terms.Rules.Level
		i := slices.IndexFunc(m.grounds, func(g ground) bool {
			return g.rules.SameGround(&r) && slices.Equal(g.rules.Off, r.Off)
		})
		if i < 0 {
			i, m.grounds = len(m.grounds), append(m.grounds, ground{r, m.place(r, given)})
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

func (m *Match) place(r rules.Level, given *level.Level) *level.Scene {
	warning := fmt.Sprintf("the level %s is not drawn; give its file with --map", r.Hash)
	for _, l := range []*level.Level{given, level.Arena()} {
		if l != nil && l.Hash() == r.Hash {
			scene, err := l.Place(r)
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

func (m *Match) sceneOf(e *replay.Epoch) *level.Scene { return m.grounds[m.groundOf[e]].scene }
