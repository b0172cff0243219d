package room

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// levels finds the level that rules pin by its hash. Levels never travel, so each member must hold it already.
type levels struct {
	library *level.Library
	last    *level.Level // the last that this member played on
}

// place returns the level that some rules pin, as they place it, or nil if they pin none.
func (l *levels) place(r *rules.Rules) (*level.Scene, error) {
	pinned := &r.Level
	if pinned.Hash == "" {
		if len(pinned.Off) > 0 {
			return nil, claim.Errorf(claim.ErrInvalid, "rules", "level.off names meshes, but the rules pin no level")
		}
		return nil, nil
	}
	held := l.held(pinned.Hash)
	if held == nil {
		return nil, l.lacks(pinned.Hash)
	}
	scene, err := held.PlaceFor(r)
	if err != nil {
		return nil, claim.Errorf(claim.ErrInvalid, "rules", "%v", err)
	}
	return scene, nil
}

// held returns the level with a hash, or nil. The one last played on stays, even if the library has let it go.
func (l *levels) held(hash string) *level.Level {
	if l.last != nil && l.last.Hash() == hash {
		return l.last
	}
	return l.library.Find(hash)
}

func (l *levels) lacks(hash string) error {
	holds := "only the built-in arena"
	if all := l.library.Levels(); len(all) > 0 {
		latest := all[len(all)-1]
		holds = fmt.Sprintf("%q, which is %s", latest.Name(), latest.Hash())
		if len(all) > 1 {
			holds += fmt.Sprintf(", and %d more", len(all)-1)
		}
	}
	return claim.Errorf(claim.ErrWrongLevel, "", "the rules pin the level %q, and this member holds %s; "+
		"give it the file with that geometry as its map", hash, holds)
}
