package combat

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A claim can outrun the poses that it names, so a witness or a referee waits a little for them.
const (
	poseWait   = 100 * clock.Millisecond
	maxWaiting = 256
)

type waiting struct {
	verify.Case
	shooter, target *member
	arrival         clock.Micros
}

func (c *Combat) receiveShot(now, arrival clock.Micros, from *member, shot *claim.Shot, once bool) {
	link := c.env.Link(from.id)
	known, repeat := from.Shot(shot, c.termsOf(from, shot), &link)
	if known == nil {
		c.env.Repeat()
		return
	}
	c.checkRound(from, known)
	if known.Fault != "" && !from.mayMisfire(now, known) {
		c.env.Stray()
		return
	}
	if !repeat {
		c.observe(record.Record{Type: record.TypeShot, At: arrival, Shot: *shot, Fault: known.Fault})
		if known.Fault == "" {
			c.env.Shot(*shot, arrival-launchedBy(known, arrival, &link))
		}
	}
	// In shadow mode a shot comes twice, and only the copy that was sent once is judged, as it would be in victim mode.
	switch mode, judged := modeOf(known), &from.judged[shot.Number%uint64(len(from.judged))]; {
	case mode.judges() && once == mode.once && *judged != shot.Number:
		*judged = shot.Number
		c.judgeShot(now, arrival, from, known, &link)
	case repeat && (once || !mode.once):
		c.env.Repeat()
	}
}

func (c *Combat) receiveClaim(now, arrival clock.Micros, from *member, cl *claim.Claim) {
	c.current = verify.Case{Claim: *cl, Link: c.env.Link(from.id)}
	k, target := &c.current, c.member(cl.Target)
	if target != nil {
		c.place(k, arrival, from, target)
	}
	if from.Admit(k) {
		if c.env.Repeat(); from.mayWaste(now) { // a link repeats nothing, so the shooter did
			c.doubt(arrival, from.id, record.Doubt{
				Flag: claim.FlagReplay, Shot: cl.Shot, Claim: cl.Number, Target: cl.Target,
			})
		}
		return
	}
	if from.firstClaim = cmp.Or(from.firstClaim, cl.Number); k.Shot != nil {
		c.checkRound(from, k.Shot)
	}
	switch {
	case target == nil:
		if !c.env.Knows(cl.Target) && len(from.premature) < maxInbox {
			from.premature = append(from.premature, premature{cl.Target, cl.Number, cl.Shot})
		}
	case !modeOf(k.Shot).claims, !from.mayClaim(now, k):
		c.env.Stray()
	default:
		w := waiting{Case: *k, shooter: from, target: target, arrival: arrival}
		if target == c.self || from == c.self {
			c.rule(now, &w)
			return
		}
		c.waiting = append(c.waiting, w)
		c.resumeWaiting(now)
	}
}

// place fills in where a case's target is, as this member knows it.
func (c *Combat) place(k *verify.Case, arrival clock.Micros, from, target *member) {
	if k.Target, k.Arrival, k.Heard = &target.History, c.clockOf(target, arrival), arrival; target == c.self {
		k.Acks = &from.acks
	}
}

// clockOf estimates what a member's clock read at a time on this one's. A pose stamped lag ago was arriving then, and
// the member's clock was one way ahead of that. A member can make its round trip as long as it likes, and must not make
// every claim on it look old.
func (c *Combat) clockOf(m *member, t clock.Micros) clock.Micros {
	if m == c.self {
		return t
	}
	lag, _ := m.lag.Mean()
	return t - lag + min(c.env.Link(m.id).RoundTrip, c.terms.Rules.RewindCap)/2
}

func (c *Combat) viewDelay(shooter, target *member) clock.Micros {
	toShooter, toTarget := c.env.Link(shooter.id), c.env.Link(target.id)
	return verify.ViewDelay(c.terms.Rules, &toShooter, &toTarget)
}

// referee adds to a case what only a referee knows.
func (c *Combat) referee(k *verify.Case, shooter, target *member) {
	if c.terms.Referee() == c.self.id {
		toTarget := c.env.Link(target.id)
		c.refereed = verify.Refereed{
			Life: target.book.Life, Alive: target.book.Health > 0, Delay: c.viewDelay(shooter, target),
			MostDelay: verify.MostViewDelay(c.terms.Rules, &k.Link, &toTarget),
		}
		k.Referee = &c.refereed
	}
}

// resumeWaiting rules on each claim that has its poses or has waited long enough. One shooter's claims on one target
// stay in order.
func (c *Combat) resumeWaiting(now clock.Micros) {
	kept := c.waiting[:0]
	for i := range c.waiting {
		w := &c.waiting[i]
		ready := w.Ready() && (!c.keeps(w.target) || w.Claim.Life <= w.target.book.Life)
		behind := slices.ContainsFunc(kept, func(v waiting) bool { return v.shooter == w.shooter && v.target == w.target })
		if behind || (!ready && now < w.arrival+poseWait && len(c.waiting)-i <= maxWaiting) {
			kept = append(kept, *w)
		} else {
			c.rule(now, w)
		}
	}
	c.waiting = kept
}

// rule verifies a claim. If this member is the target's authority, the damage has landed before anything travels back.
func (c *Combat) rule(now clock.Micros, w *waiting) {
	c.current = w.Case
	k, target := &c.current, w.target
	c.referee(k, w.shooter, target)
	second, last := modeOf(k.Shot).judges(), target.entry(target.book.Entries)
	k.Fatal = second && last != nil && last.Died &&
		last.Verdict.Shooter == w.shooter.id && last.Verdict.Shot == k.Claim.Shot
	ruling := c.verifier.Claim(k)
	var shot *claim.Shot
	if k.Shot != nil {
		shot = &k.Shot.Shot
	}
	ruling.Shooter, ruling.Digest = w.shooter.id, c.codec.Digest(shot, &k.Claim)

	switch {
	case c.keeps(target) && second:
		c.logRuling(w.arrival, record.Second, k, &ruling)
	case c.keeps(target):
		c.logRuling(w.arrival, record.Authority, k, &ruling)
	case w.shooter == c.self:
	case k.Ready() || target == c.self:
		c.logRuling(w.arrival, record.Witness, k, &ruling)
	default:
		c.logRuling(w.arrival, record.Abstained, k, &ruling)
	}
	if second {
		return
	}
	// Just after a handover, the last authority may have answered it already.
	if answered := c.keepWitnessed(now, target, k, &ruling); c.keeps(target) && !answered {
		c.enter(now, target, c.judged(target.id, &target.book, ruling.Verdict, ruling.Piercing), false)
	}
}

func (c *Combat) logRuling(arrival clock.Micros, as record.Standing, k *verify.Case, ruling *verify.Ruling) {
	c.observe(record.Record{Type: record.TypeRuling, At: arrival, As: as, Claim: k.Claim, Ruling: *ruling})
}
