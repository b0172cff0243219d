package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Testimony is a receiver's verdict on a claim, with what it needs to hold the authority's against it.
type Testimony struct {
	claim.Verdict
	// Sure is set if the receiver had the cited poses, and found that the claim does damage as it stands.
	Sure bool

	adjacent                    bool // no pose lies between the two, so the target's history is the same as the copy
	cited, rewindCap, maxRewind clock.Micros
}

// Testimony returns what a ruling on the case is worth.
func (c *Case) Testimony(r *Ruling) Testimony {
	t := Testimony{Verdict: r.Verdict, cited: c.Claim.Time, adjacent: c.Claim.To-c.Claim.From <= 1}
	if r.Damage > 0 && c.Ready() && r.Outcome == claim.Accepted {
		t.Sure, t.rewindCap, t.maxRewind = true, r.Figures.RewindCap, c.Shot.Terms.Rules.MaxRewind
	}
	return t
}

// Disputes reports whether the authority's verdict is clearly wrong. It goes by the verdict's age, of which a witness
// has only an estimate. lives says that the cited life still lasts, by the target's own account.
// latest is the most that the target's clock can read.
func (t *Testimony) Disputes(v *claim.Verdict, lives bool, latest clock.Micros) bool {
	if !t.Sure || v.Digest != t.Digest || v.Damage >= t.Damage {
		return false
	}
	possible := v.Age <= latest-t.cited
	switch v.Reason {
	case claim.ReasonTooOld:
		return v.Age <= t.maxRewind || !possible
	case claim.ReasonRewindCap, claim.ReasonCovered:
		return v.Age <= t.rewindCap || !possible
	case claim.ReasonWrongLife:
		return lives
	case claim.ReasonTolerance, claim.ReasonExactView:
		return t.adjacent
	default:
		// A few reasons rest on what the authority alone has measured. They are disputed all the same, or a liar would
		// pick one; no honest authority finds them in two honest shooters at a rate.
		return true
	}
}
