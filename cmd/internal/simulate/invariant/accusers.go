package invariant

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// No single liar takes an honest member's book, or changes its health.

// overdue is how long a claim must have lacked its verdict to be held against its keeper.
const overdue = clock.Second

// charge is one daemon's accusation of another.
type charge struct{ by, accused claim.Key }

// AccusesFalsely notes that one daemon accuses another with no evidence.
func (c *Checker) AccusesFalsely(by, accused claim.Key) {
	c.accused[charge{by, accused}] = true
	c.framed[accused] = true
}

// Slanders notes that for a while the process tells its victim other things than the rest. Its claims are owed nothing.
func (w *Watcher) Slanders(length clock.Micros) {
	w.Cheats(length)
	w.slandered = append(w.slandered, w.cheated[len(w.cheated)-1])
}

// checkAccusation takes an accusation record. An honest member may accuse another after faults, but not on a liar's word alone:
// the accused must have failed the claim of some honest shooter, as the accuser saw it.
func (w *Watcher) checkAccusation(id claim.MemberID) {
	self, key := w.logging, w.logging.terms.Member(id).Key
	w.accused[charge{self.key, key}] = true
	if !w.honest(self) || key == w.Liar {
		return
	}
	if slices.ContainsFunc(w.cheated, func(s span) bool { return w.Now() <= s.until+overdue }) {
		w.counts["accusations by a forger, whose Engine takes its own claims for sound"]++
	} else {
		w.counts["accusations of an honest member by another, after faults"]++
	}
	for claimed, o := range self.opinions {
		shooter, target := w.figure(self, o.Shooter), w.figure(self, o.target)
		if !o.sure && !o.Heals || shooter == nil || target == nil || !w.honest(shooter.owner) || target.owner.id != id {
			continue
		}
		given, answered := self.given[claimed]
		if !answered {
			given.at = w.Now()
		}
		if given.at > o.at+overdue || (answered && math.Abs(given.damage-o.Damage) > 0.01) {
			return
		}
	}
	w.object(NoBookTaken, "%d accused %d at %v, which had failed no honest shooter", self.id, id, w.Now())
}

// checkAccusers holds each custody that an epoch begins to two accusations that were really made.
func (c *Checker) checkAccusers(e *epoch) {
	for _, held := range e.terms.Custody {
		key := e.terms.Member(held.Member).Key
		if c.wards[key] {
			continue
		}
		c.wards[key] = true
		accusers := 0
		for made := range c.accused {
			if made.accused == key {
				accusers++
			}
		}
		switch {
		case accusers < 2:
			c.object(NoBookTaken, "%d is in custody in epoch %d, and %d have accused it", held.Member, e.terms.Epoch.Number, accusers)
		case key == c.Liar:
			c.counts["custodies of a liar"]++
		case c.accused[charge{c.Liar, key}] && accusers == 2:
			c.counts["custodies of an honest member by the liar and one accuser after faults"]++
		case c.framed[key] && c.Liar == (claim.Key{}):
			c.counts["custodies of an honest member by collusion"]++
		default:
			c.counts["custodies of an honest member after faults"]++
		}
	}
}

// checkGenuine objects to an entry that a member takes and that its authority never wrote.
func (w *Watcher) checkGenuine(e *claim.Entry) {
	if e.Authority == w.logging.id {
		return
	}
	w.counts["entries compared with their keeper's"]++
	written := w.entries[entryID{e.Target, e.Authority, e.Tenure, e.Number}]
	if written == nil || written.Died != e.Died || math.Abs(written.Health-e.Health) > 0.01 {
		w.object(NoBookTaken, "%d took entry %d about %d, which %d never wrote", w.logging.id, e.Number, e.Target, e.Authority)
	}
}
