// Package tamper makes a member a modified client, to test receivers against it. It is importable only so that the
// project's own commands and tests can share it, and is not part of the promised API.
package tamper

import "github.com/hitclaim/hitclaim/claim"

// Hooks is how a member is modified. The zero value leaves it honest.
type Hooks struct {
	// Filter, if set, sees each outgoing message of combat. It may change the message, add to it, or return false to drop it.
	// It runs inside the Engine, and must not call its Game.
	Filter func(*Outgoing) bool
	// Reckless makes the Engine claim whatever its game gives it, even what it can tell will be refused.
	Reckless bool
	// Verdict, if set, sees each verdict on a claim that the member is about to enter for a body of its own. It may change the
	// verdict, or return false to forget that the claim came. The same holds for it as for Filter.
	Verdict func(*claim.Verdict) bool
	// Mute keeps the member from telling a witness that a claim never came. It needs a Filter.
	Mute bool
	// Undead lets the bodies of the member act while they are dead.
	Undead bool
}

// Install modifies the member of a *peer.Game from now on. Package peer sets it.
var Install func(game any, h Hooks)

// Accuse has the member of a *peer.Game accuse another, with no evidence. Package peer sets it.
var Accuse func(game any, accused claim.MemberID)

// Reincarnate ends the lives of the bodies of a *peer.Game with no death, and lets them spawn at once. Package peer sets it.
var Reincarnate func(game any)

// Outgoing is a copy of a message on its way to one member, as a filter sees it. One of the pointers is set.
type Outgoing struct {
	To        claim.MemberID
	Body      claim.BodyID // the added body that the pose, shot or claim is of; 0: the member's own
	Pose      *claim.Pose
	Break     bool // the pose is a spawn, a death or a teleport, and goes reliably
	Shot      *claim.Shot
	Claim     *claim.Claim
	Entry     *claim.Entry
	Suspicion *claim.Suspicion

	// Then is for the filter to fill: further messages for the same member, sent reliably and at once after this one,
	// even if this one is dropped. Their To and Then are ignored, and a Pose goes as a break.
	Then []Outgoing
}
