package room

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// codeVersion is the local API's code for a version that the daemon does not speak.
const codeVersion claim.Code = "version"

// newerHost explains something that a host has said and that no host of this version would.
func newerHost(cause string) error {
	return claim.Errorf(codeVersion, "", "the room seems to need a newer hitclaim; upgrade to play in it: %s", cause)
}

// outgrown leaves a room whose host has signed a state that this version cannot read. To stay would be to play by other
// terms than the rest.
func (r *Room) outgrown(cause string) {
	if r.state == nil { // Leave tells only the members of a state in force
		r.env.Post(r.joining.hostID, &wire.Message{Kind: wire.KindLeave})
	}
	r.env.Excluded(newerHost(cause))
}
