package docket

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

const (
	// maxClaims is how many claims are kept against one body. A claim that is spent makes way; the oldest of the rest are
	// those that could still count.
	maxClaims = 1024
	// answeredRetention is how long an answered claim is kept. A cut can void its verdict for as long as a silence lasts.
	answeredRetention = 12 * clock.Second
	// successorRetention is how long a member that may take over a book keeps answered claims. It is twice the usual
	// time: a silence must first be noticed, and the cut must then reach this member.
	successorRetention = 2 * answeredRetention
	// openRetention is how long a claim that does no damage is kept without a verdict. Its refusal is owed through several
	// such silences.
	openRetention = 60 * clock.Second
)

// state is how far a claim has got since this member ruled on it. Before that it is in Docket.waiting.
type state uint8

const (
	// judged: the keeper's verdict is awaited.
	judged state = iota
	// asked: the verdict was overdue, and this member has asked the keeper about the claim.
	asked
	// unanswered: the keeper has disowned the claim, or let the question go by. Its verdict would still be taken.
	unanswered
	// answered: the verdict has come, or is in totals that took the place of entries.
	answered
	// disputed: the verdict has come, and clearly differs from this member's ruling.
	disputed
)

// judgedClaim is a claim, with this member's ruling on it.
type judgedClaim struct {
	claim.Verdict // that the ruling would give
	piercing      float64
	source        geom.Vec // of the blow: the muzzle, the hand or the burst
	life          uint32   // of the target
	own           bool     // this member made the claim
	proof         proof

	state      state
	judgedAt   clock.Micros
	askAt      clock.Micros // when it next moves on without a verdict; clock.Never if this member will not ask
	answeredAt clock.Micros
	entry      uint64 // the number of the entry with its verdict, which may be ahead of the totals
	// nearCut is set if the claim came before the last cut, or so soon after totals that they may hold its verdict.
	nearCut bool
	// openAt is one more than the book's Replacements when the claim was judged, if the book surely had no verdict on it then.
	openAt uint64
	// wasDisputed outlasts a cut, so that one claim is evidence only once.
	wasDisputed bool

	told     bool         // the game has had a verdict
	givenUp  bool         // that was a refusal of this member's own making
	giveUpAt clock.Micros // set once the totals hold the verdict on an own claim, and the game has not had it
}

// proof is what a witness needs to hold a verdict against its own ruling. It is zero unless the witness accepted the
// claim as it stands.
type proof struct {
	accepted                    bool
	sure                        bool // it also had the cited poses, and found that the claim does damage
	adjacent                    bool // no pose lies between the two cited, so the target's history is the same as the copy
	weapon                      rules.Kind
	cited, rewindCap, maxRewind clock.Micros
	heard                       clock.Micros // when the claim came, which may be long before it could be judged
}

func proofOf(c *verify.Case, r *verify.Ruling) proof {
	if r.Outcome != claim.Accepted {
		return proof{}
	}
	sure := r.Damage > 0 && c.Ready()
	return proof{
		accepted: true, sure: sure, adjacent: sure && c.Claim.To-c.Claim.From <= 1, weapon: c.Shot.Weapon.Kind,
		cited: c.Claim.Time, rewindCap: r.Figures.RewindCap, maxRewind: c.Shot.Terms.Rules.MaxRewind, heard: c.Heard,
	}
}

func (c *judgedClaim) hasVerdict() bool { return c.state >= answered }

// await puts the claim in the state judged. This member will ask after its own claims, and those that it accepted.
func (c *judgedClaim) await(now clock.Micros) {
	c.state = judged
	c.askAt = clock.Never
	if c.own || c.proof.accepted {
		c.askAt = now + askAfter
	}
}

// spent reports whether nothing hangs on the claim any more.
func (c *judgedClaim) spent() bool {
	if c.own {
		return c.hasVerdict() && c.told
	}
	return c.hasVerdict() || c.Damage == 0
}

// keep adds a claim to the file and returns it, or nil if there is no room.
func (f *file) keep(c *judgedClaim) *judgedClaim {
	if len(f.claims) == maxClaims {
		i := slices.IndexFunc(f.claims, func(c judgedClaim) bool { return c.spent() })
		if i < 0 {
			return nil
		}
		f.claims = slices.Delete(f.claims, i, i+1)
	}
	f.claims = append(f.claims, *c)
	return &f.claims[len(f.claims)-1]
}

// find returns a claim against the file's body, or nil.
func (f *file) find(shooter claim.MemberID, number uint64) *judgedClaim {
	for i := len(f.claims) - 1; i >= 0; i-- {
		if c := &f.claims[i]; c.Claim == number && c.Shooter == shooter {
			return c
		}
	}
	return nil
}

// expire drops the claims that are spent, and have been kept for long enough.
func (f *file) expire(now, retention clock.Micros) {
	old := 0
	for old < len(f.claims) && f.claims[old].judgedAt+answeredRetention < now {
		old++
	}
	left := slices.DeleteFunc(f.claims[:old], func(c judgedClaim) bool {
		if c.givenUp && c.entry == 0 && c.Damage > 0 && c.life == f.book.Totals.Life { // a host may yet settle it
			return false
		}
		if c.hasVerdict() && (!c.givenUp || c.entry != 0) { // a later keeper may still answer one that was given up
			return c.spent() && c.answeredAt+retention < now
		}
		return c.spent() && c.judgedAt+openRetention < now
	})
	f.claims = slices.Delete(f.claims, len(left), old)
}
