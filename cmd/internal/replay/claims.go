package replay

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
)

// Unanswered is the outcome of a claim to which these logs hold no verdict that counts.
const Unanswered claim.Outcome = "unanswered"

// Claim is what one shot did to one target, by both accounts. In a mode where the keeper judges the shot itself,
// it may be damage that the shooter never saw.
type Claim struct {
	At      clock.Micros    `json:"at_us"` // of the shot or, if it was never announced, of the first word of it
	Shooter recorded.BodyID `json:"shooter"`
	Shot    uint64          `json:"shot"`
	Number  uint64          `json:"number"` // 0 if the logs hold no claim
	Target  recorded.BodyID `json:"target"`
	Outcome claim.Outcome   `json:"outcome"`
	Reason  claim.Reason    `json:"reason"`
	Shown   *float64        `json:"shown"` // damage; nil unless the shooter logged a hit
	Applied float64         `json:"applied"`
	Heals   bool            `json:"heals,omitempty"` // both are health given
	Power   float64         `json:"power,omitempty"` // see claim.Shot

	Fired *claim.Shot  `json:"-"` // nil if no log has it
	Epoch *Epoch       `json:"-"` // the same
	Cited *claim.Claim `json:"-"` // the same
	Parts claim.Parts  `json:"-"` // of the verdict

	target   *track
	judgedAt clock.Micros
}

// Judged returns the body that the verdict rests on. It is nil if there is none, or the logs do not show it.
func (c *Claim) Judged() *claim.Body {
	switch {
	case c.Outcome == claim.Accepted && c.Cited != nil:
		return &c.Cited.Body
	case c.Outcome == claim.Rejudged && c.judgedAt != 0:
		return c.target.bodyAt(c.judgedAt)
	}
	return nil
}

// listClaims returns the claims of a match, in order of time.
func (r *reading) listClaims(match *recorded.Match) []*Claim {
	all := []*Claim{}
	for _, s := range match.Shots {
		epoch := recorded.First(r.match.Epochs, func(e *Epoch) bool { return e.Terms == s.Terms })
		for _, c := range s.Claims {
			applied, _ := c.Applied()
			target := r.trackOf(c.Target, s.OwnerOf(c.Target))
			if target == nil || (c.Number == 0 && applied == 0) {
				continue
			}
			r.body(s.Shooter, s.Owner) // so that it has a name, even without its owner's log
			shown := &Claim{
				At: r.inMatch(c.Stamp), Shooter: s.Shooter, Shot: s.Number, Number: c.Number, Target: c.Target,
				Outcome: Unanswered, Applied: applied, Heals: s.Heals(), Epoch: epoch, Cited: c.Cited, target: target,
			}
			if s.Fired != nil && plausible(s.Fired.Time) && !c.Early {
				shown.Fired = s.Fired
				shown.Power = s.Fired.Power
				shown.At = r.firedAt(s)
			}
			shown.At = min(max(0, shown.At), r.match.Duration)
			if c.Hit != nil {
				shown.Shown = &c.Hit.Damage
			}
			shown.answer(c)
			all = append(all, shown)
		}
	}
	slices.SortFunc(all, func(a, b *Claim) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Shooter, b.Shooter), cmp.Compare(a.Shot, b.Shot),
			cmp.Compare(a.Number, b.Number), cmp.Compare(a.Target, b.Target))
	})
	return all
}

// firedAt returns a shot's time in the match.
func (r *reading) firedAt(s *recorded.Shot) clock.Micros {
	shooter, heard := r.member(s.Owner), r.inMatch(s.Stamp)
	if !shooter.aligned {
		return heard
	}
	if fired := s.Fired.Time + shooter.shift; (fired - heard).Abs() <= 2*leap {
		return fired
	}
	r.fold.Warn("shots of %q that are dated far from their records are shown when logged", shooter.Name)
	return heard
}

// answer takes the verdict that counts. Only a ruling that gave the same verdict can say which pose was judged.
func (c *Claim) answer(from *recorded.Claim) {
	v := from.Verdict()
	if v == nil {
		return
	}
	c.Outcome = recorded.Clip(v.Outcome)
	c.Reason = recorded.Clip(v.Reason)
	c.Parts = v.Parts
	if r := recorded.First(from.Rulings, func(r *recorded.Ruling) bool { return r.Verdict == *v }); r != nil {
		c.judgedAt = r.Figures.JudgedAt
	}
}
