package combat

import (
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// mode is all that differs between the modes.
type mode struct {
	// judge is how an authority judges each shot for itself. With no judge, claims decide.
	judge verify.Judge
	// once has the shot and the damage sent only once, as in the classic scheme.
	once bool
	// claims are sent, reliably and with their shots, and verified. Beside a judge they give a second answer, which is
	// only logged.
	claims bool
}

var modes = map[rules.Mode]mode{
	rules.Lead:    {judge: verify.Present, once: true},
	rules.Victim:  {judge: verify.Rewound, once: true},
	rules.Shadow:  {judge: verify.Rewound, once: true, claims: true},
	rules.Shooter: {claims: true},
	rules.Server:  {judge: verify.Rewound},
}

func (m mode) judges() bool { return m.judge != 0 }

// modeOf returns the mode that a shot was fired in. A claim whose shot or epoch is unknown is still owed a refusal.
func modeOf(shot *verify.KnownShot) mode {
	if shot == nil || shot.Terms == nil {
		return modes[rules.Shooter]
	}
	return modes[shot.Terms.Mode()]
}
