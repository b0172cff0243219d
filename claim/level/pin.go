package level

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// Pin returns a copy of the rules with l as their level or, if l is nil, with none. It fails if they pin another
// already, or name a mesh that l lacks.
func Pin(r *rules.Rules, l *Level) (*rules.Rules, error) {
	switch pinned := r.Level.Hash; {
	case l == nil && pinned != "":
		return nil, fmt.Errorf("the rules pin the level %s; give that level, or take level.hash out", pinned)
	case l == nil:
		return r.With("level.off=")
	case pinned != "" && pinned != l.Hash():
		return nil, fmt.Errorf("the rules pin the level %s, and %q is %s; give that level, or take level.hash out",
			pinned, l.Name(), l.Hash())
	}
	if _, err := l.PlaceFor(r); err != nil {
		return nil, err
	}
	return r.With("level.hash=" + l.Hash())
}
