package invariant

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// No liar outlives the damage that two honest members saw: a liar that keeps denying loses its book, and the custodian gives
// it the damage that it denied. dead.go has the rest of that invariant.

const (
	// A shooter has a case once so many of its claims have been denied within caseSpan, at least caseGap apart.
	caseLies = 4
	caseSpan = 10 * clock.Second
	caseGap  = clock.Second
	// custodyLimit is how long after two shooters have a case the liar may still keep its books. A silent keeper is given 4 s,
	// and the faults of the network may hold up each step.
	custodyLimit = 12 * clock.Second
	promptly     = 5 * clock.Second
	// A custodian's cut goes back no further than these.
	cutReach   = 10 * clock.Second
	cutEntries = 63
)

// lie is a claim that the liar has refused or forgotten, though its own ruling was otherwise.
type lie struct {
	by    *incarnation
	at    clock.Micros // in the world's time
	terms *claim.Terms
}

// Denies notes that the process is falsifying its verdict on a claim.
func (w *Watcher) Denies(v *claim.Verdict) {
	w.lies[numbered{v.Shooter, v.Claim}] = lie{by: w.logging, at: w.Now(), terms: w.logging.terms}
}

// deniedHit is a lie about a claim that its honest shooter was shown, and that another honest member was sure of.
type deniedHit struct {
	*debt
	lie
}

func (c *Checker) deniedHits(line []*epoch) (hits []deniedHit) {
	for i := range c.owed {
		d := &c.owed[i]
		l, denied := c.lies[d.numbered]
		shooter := d.shot.by.owner
		if !denied || !d.honest() || !c.honest(shooter) || !shooter.opinions[d.numbered].sure || !l.by.opinions[d.numbered].sure ||
			!slices.Contains(line, c.epochs[l.terms.Epoch]) {
			continue
		}
		for _, m := range c.members {
			if m != shooter && c.honest(m) && m.opinions[d.numbered].sure {
				hits = append(hits, deniedHit{d, l})
				break
			}
		}
	}
	return hits
}

// checkLiar follows each denied hit to its end.
func (c *Checker) checkLiar(line []*epoch, books []book, answered map[numbered]*claim.Entry) {
	hits := c.deniedHits(line)
	for _, h := range hits {
		i := slices.IndexFunc(books, func(b book) bool { return b.body == h.target })
		if i < 0 {
			continue
		}
		c.counts["denied hits that two honest members saw"]++
		e := answered[h.numbered]
		if e != nil && (e.Authority != h.lie.by.id || e.Tenure != h.lie.terms.TenureOf(h.lie.by.id)) {
			c.counts["denied hits that the next keeper answered"]++
		} else if excuse := c.excuseLie(line, &books[i], h, e); excuse != "" {
			c.counts["denied hits that stood "+excuse]++
		} else {
			c.object(NoLiarOutlives, "%d denied claim %d of %d on %d at %v, and its custodian let that stand",
				h.lie.by.id, h.number, h.shooter, h.target, h.lie.at)
		}
	}
	if len(hits) > 0 {
		c.timeCustody(line, hits[0].lie)
		c.checkCase(line, hits)
	}
}

// timeCustody counts how soon a liar lost its books after the first hit that it denied.
func (c *Checker) timeCustody(line []*epoch, first lie) {
	i := slices.IndexFunc(line, func(e *epoch) bool { return e.terms.CustodyOf(first.by.id) != nil })
	switch {
	case i < 0:
		c.counts["liars that denied a hit, and kept their books"]++
	case line[i].at <= first.at+promptly:
		c.counts["liars that denied a hit, and lost their books within 5 s"]++
	default:
		c.counts["liars that denied a hit, and lost their books later"]++
	}
}

// tenureEnd returns the epoch that ends the tenure in which a lie was told, or nil.
func (c *Checker) tenureEnd(line []*epoch, l lie) *epoch {
	for _, e := range line[slices.Index(line, c.epochs[l.terms.Epoch]):] {
		if e.terms.Member(l.by.id) == nil || e.terms.TenureOf(l.by.id) != l.terms.TenureOf(l.by.id) {
			return e
		}
	}
	return nil
}

// excuseLie returns why no custodian could undo a lie, or nothing. refusal is the liar's entry, if it wrote one.
func (c *Checker) excuseLie(line []*epoch, b *book, h deniedHit, refusal *claim.Entry) string {
	liar, end := h.lie.by.id, c.tenureEnd(line, h.lie)
	if end == nil {
		return "because too few were denied to take the book" // checkCase holds the room to that
	}
	held := end.terms.CustodyOf(liar)
	if held == nil || held.Keeper == liar {
		return "because the liar left, or its book was cut for another reason first"
	}
	made, found := c.cuts[cutOf(end.terms, liar, b.body)]
	if !found {
		return "because the custodian never took the book over"
	}
	custodian := c.members[held.Keeper]
	ruled := custodian.opinions[h.numbered]
	switch {
	case !ruled.sure || ruled.at > made.at:
		return "because the custodian was not sure of them at the cut"
	case made.at > ruled.at+cutReach:
		return "because they were too old for the cut"
	case refusal == nil:
		return ""
	case slices.ContainsFunc(b.entries[refusal.Number-1:], func(e *claim.Entry) bool {
		return e.Tenure == refusal.Tenure && (e.Kind == claim.EntrySpawn || e.Died)
	}):
		return "because the life had ended before the cut"
	case slices.ContainsFunc(b.entries[refusal.Number-1:], func(e *claim.Entry) bool {
		return e.Tenure == refusal.Tenure && e.Verdict.Claim == 0 && e.Verdict.Damage > 0
	}):
		return "because a mode without claims had done damage since"
	case uint64(len(b.versions[refusal.Tenure])) >= refusal.Number+cutEntries:
		return "because they were too old for the cut"
	case couldBeLate(&refusal.Verdict, &ruled, h.shot):
		return "because they could have been late"
	}
	return ""
}

// couldBeLate reports whether a claim that a liar called too old came so late to a witness that it may have been.
func couldBeLate(refusal *claim.Verdict, witness *opinion, shot *fired) bool {
	return refusal.Reason == claim.ReasonTooOld && max(witness.Age, 0)+inTransit > shot.terms.Rules.MaxRewind
}

// checkCase objects if two honest shooters have each had a run of claims denied, and the liar has kept its books.
func (c *Checker) checkCase(line []*epoch, hits []deniedHit) {
	runs := map[*incarnation][]clock.Micros{}
	var first *incarnation
	var firstLie lie
	for _, h := range hits {
		shooter := h.shot.by.owner
		run := slices.DeleteFunc(runs[shooter], func(at clock.Micros) bool { return at < h.lie.at-caseSpan })
		if len(run) == 0 || h.lie.at >= run[len(run)-1]+caseGap {
			run = append(run, h.lie.at)
		}
		runs[shooter] = run
		switch {
		case len(run) < caseLies:
		case first == nil || firstLie.by != h.lie.by:
			first, firstLie = shooter, h.lie
		case first != shooter:
			c.checkCustody(line, h.lie, first, shooter)
			return
		}
	}
}

// checkCustody holds a room to the custody that has been due since a lie.
func (c *Checker) checkCustody(line []*epoch, l lie, shooters ...*incarnation) {
	c.counts["liars with a case against them"]++
	for _, e := range line[slices.Index(line, c.epochs[l.terms.Epoch]):] {
		gone := func(m *incarnation) bool { return e.terms.Member(m.id) == nil }
		switch {
		case e.terms.Authority(l.by.id) != l.by.id && e.at <= l.at+custodyLimit:
			return
		case gone(l.by) || slices.ContainsFunc(shooters, gone) || len(e.removed) > 0 && e.parent.terms.Epoch.Host != e.terms.Epoch.Host:
			c.counts["cases that lapsed because a party or the host went"]++
			return
		}
	}
	c.object(NoLiarOutlives, "%d still kept its books %v after %d and %d had a case against it, at %v",
		l.by.id, custodyLimit, shooters[0].id, shooters[1].id, l.at)
}
