package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A claim can outrun the poses that it names, so a witness waits a little for them.
const (
	poseWait   = 100 * clock.Millisecond
	maxWaiting = 256
)

// Each refusal is an entry that goes to every member, so a stream of junk claims could fill its target's links. Past this
// rate, unfounded claims are dropped without one.
const (
	wasteInterval = 25 * clock.Millisecond
	wasteBurst    = 128
)

func (m *member) mayWaste(now clock.Micros) bool {
	next := max(m.wastedUntil, now-wasteBurst*wasteInterval) + wasteInterval
	if next <= now {
		m.wastedUntil = next
	}
	return next <= now
}

type waiting struct {
	verify.Case
	shooter claim.MemberID
	arrival clock.Micros
}

func (c *Combat) receiveShot(now, arrival clock.Micros, from *member, shot *claim.Shot, once bool) {
	link := c.env.Link(from.id)
	known, repeat := from.Shot(shot, c.termsOf(from, shot), &link)
	if known == nil {
		c.env.Repeat()
		return
	}
	c.checkRound(from, known)
	if !repeat {
		c.env.Log(record.Record{Type: record.TypeShot, At: arrival, Shot: *shot, Fault: known.Fault})
		if known.Fault == "" {
			c.env.Shot(*shot, arrival-launchedBy(known, arrival, &link))
		}
	}
	// In shadow mode a shot comes twice, and only the copy that was sent once is judged, as it would be in victim mode.
	switch mode, judged := modeOf(known), &from.judged[shot.Number%uint64(len(from.judged))]; {
	case once && mode.targetJudges() && *judged != shot.Number:
		*judged = shot.Number
		c.judgeShot(now, arrival, known, link, from, mode.judge)
	case repeat && (once || !mode.targetJudges()):
		c.env.Repeat()
	}
}

// judgeShot is the target's own judgement of a shot.
func (c *Combat) judgeShot(now, arrival clock.Micros, k *verify.KnownShot, l verify.Link, from *member, j verify.Judge) {
	switch {
	case c.self.History.Newest() == nil: // no body
	case k.Fault == "" && k.Weapon.Kind != rules.Hitscan:
		c.incoming = append(c.incoming, lasting{
			attack: *c.attackOf(k), shooter: from, shot: k.Number, start: launchedBy(k, arrival, &l), judgedAt: now,
		})
	default:
		c.openCase(arrival, from, k, &claim.Claim{Target: c.self.id})
		c.applyOwn(now, c.verifier.Shot(&c.current, j))
	}
}

// answerBlow is the same for what a swing or a flight has hit.
func (c *Combat) answerBlow(now clock.Micros, l *lasting, k *verify.KnownShot, hit *claim.Claim) {
	l.answered = true
	c.openCase(now, l.shooter, k, hit)
	c.applyOwn(now, c.verifier.Blow(&c.current))
}

func (c *Combat) openCase(arrival clock.Micros, from *member, k *verify.KnownShot, cl *claim.Claim) {
	c.current = verify.Case{
		Claim: *cl, Shot: k, Target: &c.self.History, Arrival: arrival, Link: c.env.Link(from.id), Acks: &from.acks,
	}
}

// applyOwn logs a ruling that no claim asked for. Only damage is entered in the ledger.
func (c *Combat) applyOwn(now clock.Micros, ruling verify.Ruling) {
	c.logRuling(c.current.Arrival, record.Authority, &c.current, &ruling)
	if ruling.Damage > 0 {
		c.enter(now, c.self.book.Judge(c.self.id, c.self.id, ruling.Verdict, ruling.Piercing), true)
	}
}

func (c *Combat) receiveClaim(now, arrival clock.Micros, from *member, cl *claim.Claim) {
	c.current = verify.Case{Claim: *cl, Link: c.env.Link(from.id)}
	k := &c.current
	if from.Admit(k) {
		c.env.Repeat()
		return
	}
	if k.Shot != nil {
		c.checkRound(from, k.Shot)
	}
	target := c.member(cl.Target)
	switch {
	case target == nil:
	case !modeOf(k.Shot).claims, k.Unfounded() && !from.mayWaste(now):
		c.env.Stray()
	case target == c.self:
		k.Target, k.Arrival, k.Acks = &target.History, arrival, &from.acks
		c.answer(now, arrival, from.id, k)
	default:
		// A pose stamped lag ago would be arriving now, and the target's clock is one way ahead of that.
		lag, _ := target.lag.Mean()
		k.Target, k.Arrival = &target.History, arrival-lag+c.env.Link(target.id).RoundTrip/2
		if k.Ready() || from == c.self || len(c.waiting) == maxWaiting {
			c.witness(arrival, from.id, k)
		} else {
			c.waiting = append(c.waiting, waiting{Case: *k, shooter: from.id, arrival: arrival})
		}
	}
}

// answer is the authority's verdict on a claim. The damage has landed before anything travels back.
func (c *Combat) answer(now, arrival clock.Micros, shooter claim.MemberID, k *verify.Case) {
	ruling := c.verify(shooter, k)
	if modeOf(k.Shot).targetJudges() {
		c.logRuling(arrival, record.Second, k, &ruling)
		return
	}
	c.logRuling(arrival, record.Authority, k, &ruling)
	c.enter(now, c.self.book.Judge(c.self.id, c.self.id, ruling.Verdict, ruling.Piercing), false)
}

// witness verifies a claim against another member, and keeps the result in case that member never answers.
func (c *Combat) witness(arrival clock.Micros, shooter claim.MemberID, k *verify.Case) {
	target := c.member(k.Claim.Target)
	if target == nil {
		return
	}
	ruling := c.verify(shooter, k)
	if shooter != c.self.id {
		standing := record.Witness
		if !k.Ready() {
			standing = record.Abstained
		}
		c.logRuling(arrival, standing, k, &ruling)
	}
	if !modeOf(k.Shot).targetJudges() && (ruling.Damage > 0 || shooter == c.self.id) {
		target.keepOpen(openClaim{Verdict: ruling.Verdict, piercing: ruling.Piercing, life: k.Claim.Life})
	}
}

func (c *Combat) resumeWaiting(now clock.Micros) {
	c.waiting = slices.DeleteFunc(c.waiting, func(w waiting) bool {
		if c.current = w.Case; !c.current.Ready() && now < w.arrival+poseWait {
			return false
		}
		c.witness(w.arrival, w.shooter, &c.current)
		return true
	})
}

func (c *Combat) verify(shooter claim.MemberID, k *verify.Case) verify.Ruling {
	ruling := c.verifier.Claim(k)
	var shot *claim.Shot
	if k.Shot != nil {
		shot = &k.Shot.Shot
	}
	ruling.Shooter, ruling.Digest = shooter, c.codec.Digest(shot, &k.Claim)
	return ruling
}

func (c *Combat) logRuling(arrival clock.Micros, as record.Standing, k *verify.Case, ruling *verify.Ruling) {
	c.env.Log(record.Record{Type: record.TypeRuling, At: arrival, As: as, Claim: k.Claim, Ruling: *ruling})
}
