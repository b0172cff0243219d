package audit

import (
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
)

// An owner answers for its added bodies: their claims, verdicts and faults are its own. Aim and timing are tested only
// between members' own bodies. A game's code aims its enemies, and an enemy or a barrel is easier to hit than a player.

// keptBodies is how many added bodies a witness remembers. It is well above those that can be named at one time.
const keptBodies = 8 * rules.MaxBodies

func (w *witness) addBody(who claim.Identity) {
	if w.bodies == nil {
		w.bodies, _ = simplelru.NewLRU[claim.BodyID, claim.Identity](keptBodies, nil) // fails only for a size below 1
	}
	// A log that called a member's own body another's would otherwise move the blame.
	if w.present[who.ID.Field()] == nil {
		who.Kind = recorded.Clip(who.Kind)
		w.bodies.Add(who.ID, who)
	}
}

// identify returns what the log has said that a body is.
func (w *witness) identify(body claim.MemberID) claim.Identity {
	if w.bodies != nil {
		if who, added := w.bodies.Get(body.Body()); added {
			return who
		}
	}
	return body.Identity()
}

// owner returns the member that answers for a body, or nil if it is not in the room.
func (w *witness) owner(body claim.MemberID) *incarnation { return w.present[w.identify(body).Owner] }

// shotOf returns an example that names a body's shot. It is empty if the body's owner is not in the room.
func (w *witness) shotOf(body claim.MemberID, number uint64) (e Example) {
	if m := w.owner(body); m != nil {
		e.shooter = m.Key
		e.number = number
	}
	if who := w.identify(body); who.Added() {
		e.body = who.ID
	}
	return e
}
