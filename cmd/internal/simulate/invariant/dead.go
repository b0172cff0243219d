package invariant

import (
	"sort"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// A liar gains nothing by hiding a death, or by cutting one short: it is drawn dead, and its shots do no damage.

// acquainted is how long before a liar's early spawn a keeper must have met it, to know when its last life ended.
const acquainted = clock.Second

// death is the last entry in which a member saw a body die.
type death struct {
	life uint32
	at   clock.Micros // in the world's time
}

// earlyLife is one that a liar has begun before the rules allow.
type earlyLife struct {
	life  uint32
	round uint64
	due   clock.Micros // on its clock
	began clock.Micros // in the world's time
}

// Dead reports whether the process's own body has lived, and is dead by its own poses.
func (w *Watcher) Dead() bool {
	own := w.logging.figure(w.logging.id)
	return own.life > 0 && !own.poses[len(own.poses)-1].alive
}

// Early reports whether the process's own body lives before its respawn time.
func (w *Watcher) Early() bool {
	own := w.logging.figure(w.logging.id)
	return own.life == own.early.life && own.lived.at < own.early.due
}

// Reincarnates notes that the process's next life will begin without waiting for the respawn time.
func (w *Watcher) Reincarnates() {
	self := w.logging
	own := self.figure(self.id)
	if own.life == 0 {
		return
	}
	diedAt := own.lived.at
	if own.lost == own.life { // the wait runs from the entry of the death, which it may have heard of late
		diedAt -= max(0, own.lived.logged-own.lostAt)
	}
	own.early = earlyLife{own.life + 1, own.round, diedAt + self.terms.Rules.Respawn, w.Now()}
}

// Draws takes the view that the process's game has just been given.
func (w *Watcher) Draws(view claim.View) {
	self := w.logging
	for i := range view {
		d := &view[i]
		owner, died := w.members[d.Member], self.deaths[d.Target()]
		if owner == nil || w.honest(owner) || owner == self || died.life == 0 || died.life != d.Life {
			continue
		}
		// A view runs behind, so it is the drawn time that must lie after the news. The owner's poses tell when that was.
		poses, due := owner.figure(d.Target()).poses, died.at+self.terms.Rules.MaxRewind+inTransit
		after := sort.Search(len(poses), func(i int) bool { return poses[i].logged > due })
		if after == len(poses) || d.Time < poses[after].at {
			continue
		}
		if w.counts["frames with a dead liar in view"]++; d.Alive {
			w.object(NoLiarOutlives, "%d draws %d alive %v after its death", self.id, d.Target(), w.Now()-died.at)
		}
	}
}

// checkAlive holds an honest keeper's verdict on a liar's shot to the liar's deaths.
func (c *Checker) checkAlive(author *incarnation, e *claim.Entry, shot *fired) {
	if shot == nil || e.Kind != claim.EntryVerdict || c.honest(shot.by.owner) || !c.honest(author) {
		return
	}
	var when string
	switch died, early := author.deaths[shot.Shooter], shot.by.early; {
	case died.life == shot.Life && shot.at > died.at+shot.terms.Rules.MaxRewind+inTransit:
		when = "shots of a liar that had hidden its death"
	case early.life == shot.Life && shot.Time < early.due && early.round == shot.terms.Round && author.met[shot.Shooter] < early.began-acquainted:
		when = "shots of a liar that had spawned early"
	default:
		return
	}
	if c.counts[when]++; e.Verdict.Damage > 0 {
		c.object(NoLiarOutlives, "%d gave %g damage for shot %d of %d, among the %s", author.id, e.Verdict.Damage, shot.Number, shot.Shooter, when)
	}
}
