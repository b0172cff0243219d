package roster

import (
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// Mode is all that differs between the modes.
type Mode struct {
	// Judge is how a keeper judges each shot for itself. It is 0 where claims decide.
	Judge verify.Judge
	// Once has the shot and the damage sent only once, as in the classic scheme.
	Once bool
	// Claims are sent, reliably and with their shots, and verified. Beside a judge they give a second answer, which is
	// only logged.
	Claims bool
}

var modes = map[rules.Mode]Mode{
	rules.Lead:    {Judge: verify.Present, Once: true},
	rules.Victim:  {Judge: verify.Rewound, Once: true},
	rules.Shadow:  {Judge: verify.Rewound, Once: true, Claims: true},
	rules.Shooter: {Claims: true},
	rules.Server:  {Judge: verify.Rewound},
}

// ModeOf returns the mode that a shot was fired in. A claim whose shot or epoch is unknown is still owed a refusal.
func ModeOf(shot *verify.KnownShot) Mode {
	if shot == nil || shot.Terms == nil {
		return modes[rules.Shooter]
	}
	return modes[shot.Terms.Mode()]
}
