package invariant

import (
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
			if id := (blow{numbered{v.Shooter, v.Shot}, e.Target, v.Frame}); v.Damage > 0 {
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

// checkDebts looks for the verdict on each claim whose shooter has stayed: in its game always, and in the ledger if the
// target has stayed too, whatever became of its authority.
func (c *Checker) checkDebts(last *claim.Terms, answered map[numbered]*claim.Entry) {
	for _, d := range c.owed {
		if last.Member(d.shooter) == nil {
			continue
		}
		if c.counts["claims owed a verdict in the shooter's game"]++; !c.members[d.shooter].told[d.numbered] {
			c.object(ExactlyOnce, "the game of %d had no verdict on its claim %d on %d", d.shooter, d.number, d.target)
		}
		if last.Member(d.target) == nil {
			continue
		}
		if c.counts["claims owed a verdict in the ledger"]++; answered[d.numbered] == nil {
			c.object(ExactlyOnce, "claim %d of %d on %d, from epoch %d, has no verdict in the ledger",
				d.number, d.shooter, d.target, d.terms.Epoch.Number)
		}
	}
}
