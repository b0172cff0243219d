package combat

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
)

// What a game hands in must be fit to send. Whether it is true is for receivers to say.

// flaw finds what is wrong with a claim that the game judged itself. It takes the pellets, so shot should be a copy.
func flaw(shot *verify.KnownShot, cl *claim.Claim) (field, why string) {
	switch {
	case cl.Frame != 0:
		return "frame", "must be 0 for a hitscan weapon"
	case cl.Flight != 0:
		return "flight_us", "must be 0 for a hitscan weapon"
	case cl.Parts.Len() == 0:
		return "parts", "names no hit"
	case cl.Parts.Len() > shot.Weapon.Pellets:
		return "parts", fmt.Sprintf("names more than the weapon's %d pellets", shot.Weapon.Pellets)
	}
	for pellet := range cl.Parts.Len() {
		if part, _ := cl.Parts.Part(pellet); part >= len(shot.Terms.Rules.Stance(cl.Stance).Parts) {
			return "parts", "names a part that the stance lacks"
		}
	}
	if !shot.Take(cl) {
		return "target", "has been claimed for this shot already, or one of these pellets has"
	}
	return unsendable(cl)
}

// unsendable finds what in a cited pose a receiver could not read.
func unsendable(cl *claim.Claim) (field, why string) {
	switch q := cl.Orientation; {
	case !inRange(cl.Position):
		return "position", "is not finite, or too large"
	case !claim.InRange(q.X, q.Y, q.Z, q.W):
		return "orientation", "is not finite, or too large"
	case cl.Time < -clock.Max || cl.Time > clock.Max:
		return "time_us", "is out of range"
	}
	return "", ""
}

// tidy returns a body as a receiver will have it.
func tidy(b claim.Body) claim.Body {
	b.Orientation = b.Orientation.Unit()
	return b.Rounded()
}
