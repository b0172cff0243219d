package invariant

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// debt is a claim of shooter mode, which is owed a verdict.
type debt struct {
	numbered
	target claim.MemberID
	terms  *claim.Terms // the shooter's, when it claimed

	shot  *fired
	shown float64      // the damage
	at    clock.Micros // in the world's time
	by    *Watcher
}

// blow names what a judge finds in a mode without claims.
type blow struct {
	shot   numbered
	target claim.MemberID
	frame  uint16
}

// checkOnce returns the entry that answers each claim in the books, and objects to a claim that has two.
func (c *Checker) checkOnce(books []book) map[numbered]*claim.Entry {
	answered, judged := map[numbered]*claim.Entry{}, map[blow]bool{}
	for _, b := range books {
		for _, e := range b.entries {
			v := &e.Verdict
			if e.Kind != claim.EntryVerdict {
				continue
			}
			c.counts["verdicts that count"]++
			if id := (numbered{v.Shooter, v.Claim}); v.Claim != 0 {
				if answered[id] != nil {
					c.object(AtMostOnce, "claim %d of %d is answered again in entry %d about %d",
						v.Claim, v.Shooter, e.Number, e.Target)
				}
				answered[id] = e
			}
			// No weapon of the simulation hits one body twice, whichever mode or claim it comes by.
			if id := blowOf(v, e.Target); v.Damage > 0 {
				if judged[id] {
					c.object(AtMostOnce, "shot %d of %d does damage again in entry %d about %d",
						v.Shot, v.Shooter, e.Number, e.Target)
				}
				judged[id] = true
			}
		}
	}
	return answered
}

// checkDebts looks for the verdict on each claim whose shooter's owner has stayed: in its game always, and in the ledger if
// both bodies are still there, whatever became of the target's owner and authority.
func (c *Checker) checkDebts(s *Survivor, answered map[numbered]*claim.Entry) {
	bodies := identities(s.Bodies)
	there := func(id claim.MemberID) bool { return s.Terms.Member(id) != nil || bodies[id.Body()].ID != 0 }
	for _, d := range c.owed {
		owner := d.shot.by.owner
		if s.Terms.Member(owner.id) == nil {
			continue
		}
		if _, denied := c.lies[d.numbered]; denied || d.within(d.by.slandered) {
			c.counts["claims owed no verdict because a liar denied them, or made them in slander"]++
			continue
		}
		if c.counts["claims owed a verdict in the shooter's game"]++; !owner.told[d.numbered] {
			c.object(ExactlyOnce, "the game of %d had no verdict on claim %d of %d on %d", owner.id, d.number, d.shooter, d.target)
		}
		if !there(d.shooter) || !there(d.target) {
			continue
		}
		stranger := func(custodian claim.MemberID) bool { return d.terms.Member(custodian) == nil }
		if answered[d.numbered] == nil && slices.ContainsFunc(c.custodians[d.target], stranger) {
			c.counts["claims owed no verdict because a custodian joined after them"]++
			continue
		}
		if c.counts["claims owed a verdict in the ledger"]++; answered[d.numbered] == nil {
			c.object(ExactlyOnce, "claim %d of %d on %d, from epoch %d, has no verdict in the ledger",
				d.number, d.shooter, d.target, d.terms.Epoch.Number)
		}
	}
}
