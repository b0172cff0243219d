package room

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Levels never travel between members. The rules pin one by its hash, and each member must hold it already.

// place returns the level that some rules pin, as they place it, or nil if they pin none.
func (r *Room) place(pinned *rules.Level) (*level.Scene, error) {
	if pinned.Hash == "" {
		if len(pinned.Off) > 0 {
			return nil, claim.Errorf(claim.ErrInvalid, "rules", "level.off names meshes, but the rules pin no level")
		}
		return nil, nil
	}
	held := r.held(pinned.Hash)
	if held == nil {
		return nil, r.lacksLevel(pinned.Hash)
	}
	scene, err := held.Place(*pinned)
	if err != nil {
		return nil, claim.Errorf(claim.ErrInvalid, "rules", "%v", err)
	}
	return scene, nil
}

// held returns the level with a hash, or nil. The one last played on stays, even if the library has let it go.
func (r *Room) held(hash string) *level.Level {
	if r.level != nil && r.level.Hash() == hash {
		return r.level
	}
	return r.config.Levels.Find(hash)
}

func (r *Room) lacksLevel(hash string) error {
	holds := "only the built-in arena"
	if levels := r.config.Levels.Levels(); len(levels) > 0 {
		latest := levels[len(levels)-1]
		holds = fmt.Sprintf("%q, which is %s", latest.Name(), latest.Hash())
		if len(levels) > 1 {
			holds += fmt.Sprintf(", and %d more", len(levels)-1)
		}
	}
	return claim.Errorf(claim.ErrWrongLevel, "", "the rules pin the level %q, and this member holds %s; "+
		"give it the file with that geometry as its map", hash, holds)
}
