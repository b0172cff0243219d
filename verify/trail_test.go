package verify

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// A member that has heard of a door first may walk through where the others still have a wall.
func TestAMeshThatComesToBeCarriedChangesTheLevel(t *testing.T) {
	with := func(bodies ...rules.Body) *rules.Rules { return &rules.Rules{Bodies: bodies} }
	door, grunt := rules.Body{Name: "door", Mesh: "gate"}, rules.Body{Name: "grunt"}
	if sameLevel(with(), with(door)) || sameLevel(with(door), with()) || !sameLevel(with(door), with(grunt, door)) {
		t.Error("only a change of the carried meshes is a change of level")
	}
}
