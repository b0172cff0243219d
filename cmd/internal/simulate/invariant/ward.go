package invariant

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// An honest member's health is the same with custody as without. A member in custody, a ward, still rules on each claim
// against its bodies, by the same checks as when it kept their books. So its rulings are what would have been entered.

// checkWards compares the entries that custodians wrote about honest members' bodies with those members' own rulings.
func (c *Checker) checkWards(books []book) {
	debts := map[numbered]*debt{}
	for i := range c.owed {
		debts[c.owed[i].numbered] = &c.owed[i]
	}
	for _, b := range books {
		for i, e := range b.entries {
			then := c.answers[e]
			if then.ward == nil || !c.honest(then.ward) || i == 0 {
				continue
			}
			c.checkWardsVitals(then.ward, b.entries[i-1], e)
			if d := debts[numbered{e.Verdict.Shooter, e.Verdict.Claim}]; d != nil && d.honest() && e.Kind == claim.EntryVerdict {
				c.checkWardsVerdict(then, b.entries[i-1], e, d)
			}
		}
	}
}

// checkWardsVitals objects to a loss that no verdict explains, as a cut could cause.
func (c *Checker) checkWardsVitals(ward *incarnation, before, e *claim.Entry) {
	c.counts["entries about an honest member in custody"]++
	lost := before.Health + before.Armour - e.Health - e.Armour
	switch {
	case e.Kind == claim.EntryVerdict && lost > e.Verdict.Harm()+0.01:
		c.object(SameHealth, "%d lost %g in entry %d, for %g damage", e.Target, lost, e.Number, e.Verdict.Harm())
	case e.Kind == claim.EntryAdjust && e.Died && e.Cause == "gave up its life" && !ward.figure(e.Target).killed[e.Life]:
		c.object(SameHealth, "%d was charged a death in entry %d, and had not died", e.Target, e.Number)
	}
}

func (c *Checker) checkWardsVerdict(then circumstances, before, e *claim.Entry, d *debt) {
	v := &e.Verdict
	own, ruled := then.ward.opinions[d.numbered]
	// The entry of a killing blow can reach the ward before its claim does.
	overtaken := own.dead && own.at > then.at && then.ward.figure(e.Target).killed[own.life]
	if !ruled || own.target != e.Target || overtaken {
		return
	}
	c.counts["custodians' verdicts compared with an honest member's own"]++
	if math.Abs(own.Damage-v.Damage) <= 0.01 {
		return
	}
	way := "less"
	if v.Harm() > own.Harm() || (v.Heals || own.Heals) && v.Damage < own.Damage {
		way = "more"
	}
	if excuse := c.excuseWard(then, before, v, &own, d); excuse != "" {
		c.counts["custodians' verdicts that hurt "+way+" "+excuse]++
		return
	}
	c.object(SameHealth, "claim %d of %d on %d was given %g (%s %s, %v old) by the custodian %d, and %g (%s %s, %v old) by its target",
		d.number, d.shooter, e.Target, v.Damage, v.Outcome, v.Reason, v.Age, e.Authority, own.Damage, own.Outcome, own.Reason, own.Age)
}

// excuseWard returns why a custodian and its ward could not rule alike, or nothing.
func (c *Checker) excuseWard(then circumstances, before *claim.Entry, v *claim.Verdict, own *opinion, d *debt) string {
	late := func(v *claim.Verdict) bool {
		return v.Age > d.shot.terms.Rules.RewindCap &&
			slices.Contains([]claim.Reason{claim.ReasonTooOld, claim.ReasonCovered, claim.ReasonRewindCap, claim.ReasonEpoch}, v.Reason)
	}
	switch {
	case v.Reason == claim.ReasonWrongLife && (before.Health == 0 || before.Life != own.life):
		return "because the target had yet to hear of its death"
	case v.Reason == claim.ReasonWrongLife && then.removed:
		return "because the target had been removed by the time that the custodian ruled"
	case own.Reason == claim.ReasonWrongLife && own.dead:
		return "because the target's game or a new round had ended the life, and the custodian had yet to hear"
	case late(v) && late(&own.Verdict):
		return "because they reached both past the cap, at different times"
	case late(v) || late(&own.Verdict):
		return "because they reached one of the two past the cap"
	case math.Abs(v.Damage-d.shown) > 0.01 && then.excuse(v) != "",
		math.Abs(v.Damage-d.shown) <= 0.01 && own.then.excuse(&own.Verdict) != "":
		return "because one of the two had an excuse for differing from the shooter"
	}
	return ""
}
