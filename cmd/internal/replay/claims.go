package replay

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Unanswered is the outcome of a claim to which these logs hold no authority's verdict.
const Unanswered claim.Outcome = "unanswered"

// maxShotClaims bounds the search for one of a shot's claims.
const maxShotClaims = 256

// Claim is what one shot did to one target, by both accounts. In a mode where the authority judges the shot itself,
// it may be damage that the shooter never saw.
type Claim struct {
	At      clock.Micros   `json:"at_us"` // of the shot or, if it was never announced, of the first word of it
	Shooter claim.MemberID `json:"shooter"`
	Shot    uint64         `json:"shot"`
	Number  uint64         `json:"number"` // 0 if the logs hold no claim
	Target  claim.MemberID `json:"target"`
	Outcome claim.Outcome  `json:"outcome"`
	Reason  claim.Reason   `json:"reason"`
	Shown   *float64       `json:"shown"` // damage; nil unless the shooter logged a hit
	Applied float64        `json:"applied"`

	Fired *claim.Shot  `json:"-"` // nil if no log has it
	Epoch *Epoch       `json:"-"` // the same
	Cited *claim.Claim `json:"-"` // the same
	Parts claim.Parts  `json:"-"` // of the verdict

	target   *Member
	ruled    bool // the verdict is from the authority's own log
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

func (c *Claim) answer(v *claim.Verdict) {
	c.Outcome, c.Reason, c.Applied, c.Parts = brief(v.Outcome), brief(v.Reason), v.Damage, v.Parts
}

type shotID struct {
	shooter claim.MemberID
	number  uint64
}

type shot struct {
	fired   *claim.Shot
	epoch   claim.Epoch
	heard   stamp
	claims  []*Claim
	outcome claim.Outcome // with reason, a referee's answer for every target that it did not name
	reason  claim.Reason
}

// shot finds or starts the notes on a shot. It returns nil if there is no room, or no such shooter.
func (r *reading) shot(now stamp, id shotID, epoch claim.Epoch) *shot {
	s := r.shots[id]
	if s == nil {
		if r.members[id.shooter] == nil || !r.fits(len(r.shots), r.limits.shots, "shots") {
			return nil
		}
		s = &shot{heard: now}
		r.shots[id] = s
	}
	s.epoch = cmp.Or(s.epoch, epoch)
	return s
}

// claim finds or starts one of a shot's claims. A verdict on the shot itself has number 0, and answers the first.
func (r *reading) claim(s *shot, target claim.MemberID, number uint64) *Claim {
	if s == nil || r.members[target] == nil {
		return nil
	}
	for _, c := range s.claims {
		if c.Target == target && (c.Number == number || c.Number == 0 || number == 0) {
			c.Number = max(c.Number, number)
			return c
		}
	}
	if !r.fits(len(s.claims), maxShotClaims, "claims of a shot") || !r.fits(r.claims, r.limits.claims, "claims") {
		return nil
	}
	c := &Claim{Number: number, Target: target, Outcome: Unanswered, target: r.members[target]}
	s.claims = append(s.claims, c)
	r.claims++
	return c
}

// addShot prefers a receiver's copy, since a modified client may log one shot and send another.
func (r *reading) addShot(now stamp, fired *claim.Shot) {
	s := r.shot(now, shotID{fired.Shooter, fired.Number}, fired.Epoch)
	if s != nil && plausible(fired.Time) && (s.fired == nil || now.by.ID != fired.Shooter) {
		s.fired = new(*fired)
	}
}

func (r *reading) addHit(now stamp, rec *record.Record) {
	s := r.shot(now, shotID{now.by.ID, rec.Claim.Shot}, claim.Epoch{})
	if c := r.claim(s, rec.Claim.Target, rec.Claim.Number); c != nil {
		c.Shown, c.Cited = new(rec.Damage), cmp.Or(c.Cited, new(rec.Claim))
	}
}

func (r *reading) addRuling(now stamp, rec *record.Record) {
	v := &rec.Ruling.Verdict
	s := r.shot(now, shotID{v.Shooter, v.Shot}, v.Epoch)
	if s != nil && rec.As == record.Authority && rec.Claim.Target == 0 {
		s.outcome, s.reason = brief(v.Outcome), brief(v.Reason)
	}
	c := r.claim(s, rec.Claim.Target, v.Claim)
	if c == nil {
		return
	}
	if v.Claim != 0 && !c.ruled { // as with a shot, what arrived is what was judged
		c.Cited = new(rec.Claim)
	}
	if rec.As == record.Authority && !c.ruled {
		c.answer(v)
		c.ruled, c.judgedAt = true, rec.Ruling.Figures.JudgedAt
	}
}

// addEntry stands in for the ruling of an authority whose log is missing.
func (r *reading) addEntry(now stamp, e *claim.Entry) {
	if v := &e.Verdict; e.Kind == claim.EntryVerdict {
		if c := r.claim(r.shot(now, shotID{v.Shooter, v.Shot}, v.Epoch), e.Target, v.Claim); c != nil && !c.ruled {
			c.answer(v)
		}
	}
}

// listClaims leaves out the misses on which shooter and authority agree.
func (r *reading) listClaims() {
	all := []*Claim{}
	for id, s := range r.shots {
		when := s.heard
		if shooter := r.members[id.shooter]; s.fired != nil && shooter.aligned {
			if fired := (stamp{shooter, s.fired.Time}); (fired.inMatch() - when.inMatch()).Abs() <= 2*leap {
				when = fired
			} else {
				r.warn("shots of %q that are dated far from their records are shown when logged", shooter.Name)
			}
		}
		for _, c := range s.claims {
			c.At = min(max(0, when.inMatch()), r.match.Duration)
			c.Shooter, c.Shot, c.Fired, c.Epoch = id.shooter, id.number, s.fired, r.epochs[s.epoch]
			if c.Outcome == Unanswered && s.outcome != "" {
				c.Outcome, c.Reason = s.outcome, s.reason
			}
			if c.Number != 0 || c.Applied > 0 {
				all = append(all, c)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Claim) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Shooter, b.Shooter), cmp.Compare(a.Shot, b.Shot),
			cmp.Compare(a.Number, b.Number), cmp.Compare(a.Target, b.Target))
	})
	r.match.Claims = all
}
