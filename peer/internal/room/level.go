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
	held := r.config.Levels.Find(pinned.Hash)
	if r.state != nil && r.Terms().Rules.Level.Hash == pinned.Hash {
		held = r.Terms().Level.Level() // the library may have let it go since
	}
	if held == nil {
		return nil, r.lacksLevel(pinned.Hash)
	}
	scene, err := held.Place(*pinned)
	if err != nil {
		return nil, claim.Errorf(claim.ErrInvalid, "rules", "%v", err)
	}
	return scene, nil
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
	return claim.Errorf(claim.ErrWrongLevel, "", "the room's level has the hash %q, and this member holds %s; "+
		"load the same geometry as the host", hash, holds)
}
