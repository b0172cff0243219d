package invariant

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// Survivor is a member that is in the room at the end, after the network has been sound for long enough.
type Survivor struct {
	ID     claim.MemberID
	Terms  *claim.Terms
	Ledger []claim.Score
	Bodies []claim.BodyScore
}

// WouldPass reports whether Finish would object to nothing more, and changes nothing.
func (c *Checker) WouldPass(survivors []Survivor) bool {
	trial := *c
	trial.counts, trial.violations = Counts{}, nil
	trial.Finish(survivors)
	return len(trial.violations) == 0
}

// Finish checks all that can be known only at the end.
func (c *Checker) Finish(survivors []Survivor) {
	var sides []*Survivor
	for i := range survivors {
		s := &survivors[i]
		c.counts["ledgers compared"]++
		j := slices.IndexFunc(sides, func(t *Survivor) bool { return t.Terms.Epoch == s.Terms.Epoch })
		if j < 0 {
			j = len(sides)
			sides = append(sides, s)
		}
		if !slices.Equal(s.Ledger, sides[j].Ledger) {
			c.object(Convergence, "%d has %s, and %d has %s", s.ID, brief(s.Ledger), sides[j].ID, brief(sides[j].Ledger))
		}
		c.checkCensus(s, sides[j])
	}
	if len(sides) > 1 {
		c.counts["rooms that ended as strangers' sides"]++
	}
	for i, s := range sides {
		for _, other := range sides[:i] {
			if knows(s, other) && knows(other, s) {
				c.object(Convergence, "%d ends in epoch %v, and %d in %v", s.ID, s.Terms.Epoch, other.ID, other.Terms.Epoch)
			}
		}
		line := c.lineage(s.Terms.Epoch)
		books := c.books(line)
		answered := c.checkOnce(books)
		c.checkDebts(s, answered)
		c.checkShown(books, answered)
		c.checkSums(s, books)
		c.checkWards(books)
		c.checkLiar(line, books, answered)
	}
}

func brief(ledger []claim.Score) (text string) {
	for _, s := range ledger {
		text += fmt.Sprintf("[%s: %d entries, %v]", s.Name, s.Entries, s.Tally)
	}
	return text
}

// knows reports whether one side of a room has ever heard of a daemon on another. Sides that have not cannot meet.
func knows(s, other *Survivor) bool {
	return slices.ContainsFunc(other.Terms.Members, func(m claim.Member) bool {
		return slices.ContainsFunc(s.Ledger, func(score claim.Score) bool { return score.Key == m.Key })
	})
}

// checkSums adds up the entries that count, so that ledgers cannot pass by agreeing on something else.
func (c *Checker) checkSums(s *Survivor, books []book) {
	sums := map[claim.Key]*claim.Tally{}
	byID := map[claim.MemberID]*claim.Tally{}
	for _, b := range books {
		byID[b.body] = new(claim.Tally)
		if b.key == (claim.Key{}) {
			continue
		}
		sums[b.key] = cmp.Or(sums[b.key], byID[b.body])
		byID[b.body] = sums[b.key]
	}
	for _, b := range books {
		for i, e := range slices.Concat(b.entries, b.credited) {
			var died uint64
			if e.Died {
				died = 1
			}
			target, harm := byID[e.Target], e.Verdict.Damage
			if e.Verdict.Heals {
				harm = 0
			}
			if i < len(b.entries) {
				target.Deaths, target.Taken = target.Deaths+died, target.Taken+harm
			}
			if shooter := byID[e.Verdict.Shooter]; shooter != nil && e.Verdict.Shooter != e.Target {
				shooter.Kills, shooter.Dealt = shooter.Kills+died, shooter.Dealt+harm
			}
		}
	}
	for _, score := range s.Ledger {
		c.counts["scores added up from entries"]++
		c.checkSum(s, score.Member, score.Tally, sums[score.Key])
	}
	for _, score := range s.Bodies {
		c.counts["bodies' scores added up from entries"]++
		c.checkSum(s, score.ID.Field(), score.Tally, byID[score.ID.Field()])
	}
}

func (c *Checker) checkSum(s *Survivor, of claim.MemberID, has claim.Tally, sum *claim.Tally) {
	if sum == nil || sum.Kills != has.Kills || sum.Deaths != has.Deaths ||
		math.Abs(sum.Dealt-has.Dealt) > 0.1 || math.Abs(sum.Taken-has.Taken) > 0.1 {
		c.object(Convergence, "%d has %+v for %d, but the entries add up to %+v", s.ID, has, of, sum)
	}
}
