package invariant

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Watcher follows one process, through all its incarnations.
type Watcher struct {
	*Checker
	logging *incarnation
	playing *incarnation              // the one whose events the game is reading, which may lag
	removed map[claim.MemberID]uint64 // the cuts of the epoch that is about to be logged
	cheated []span                    // in the world's time
}

// Watch starts to follow a process.
func (c *Checker) Watch() *Watcher { return &Watcher{Checker: c} }

// Record takes the process's next record.
func (w *Watcher) Record(r *record.Record) {
	switch self := w.logging; r.Type {
	case record.TypeTerms:
		w.adopt(r.Member, r.Terms)
	case record.TypeLeft:
		if w.removed == nil {
			w.removed = map[claim.MemberID]uint64{}
		}
		w.removed[r.Member] = r.Cut
	case record.TypeHandover:
		if self.terms.Epoch.Host == self.id {
			w.epochs[self.terms.Epoch].handed[r.Member] = r.Cut
		}
	case record.TypePose:
		self.poses = append(self.poses, sighting{r.Pose.Time, flat(r.Pose.Position)})
	case record.TypeShot:
		if r.Shot.Shooter == self.id {
			self.fired[r.Shot.Number] = &fired{r.Shot, self.terms}
		}
		self.heard[numbered{r.Shot.Shooter, r.Shot.Number}] = r.Fault == ""
	case record.TypeHit:
		if self.fired[r.Claim.Shot].terms.Mode() == rules.Shooter {
			w.owed = append(w.owed, debt{
				numbered: numbered{self.id, r.Claim.Number}, target: r.Claim.Target, terms: self.terms,
				shot: self.fired[r.Claim.Shot], shown: r.Damage, at: w.Now(), by: w,
			})
		}
	case record.TypeRuling:
		w.checkCover(self, r)
	case record.TypeEntry:
		if e := r.Entry; e.Authority == self.id {
			w.entered(self, &e)
		}
	default:
	}
}

func (w *Watcher) adopt(id claim.MemberID, terms *claim.Terms) {
	if w.members[id] == nil {
		w.members[id] = &incarnation{
			id: id, key: terms.Member(id).Key, fired: map[uint64]*fired{}, had: map[claim.Epoch]bool{},
			heard: map[numbered]bool{}, late: map[numbered]string{}, told: map[numbered]bool{},
		}
	}
	self := w.members[id]
	self.had[terms.Epoch] = true
	if terms.Epoch.Host == id {
		e := &epoch{terms: terms, removed: w.removed, handed: map[claim.MemberID]uint64{}}
		if self.terms != nil {
			e.parent = w.epochs[self.terms.Epoch]
		}
		w.epochs[terms.Epoch] = e
	}
	w.logging, w.removed, self.terms = self, nil, terms
}

// Event takes the next event that the process's game has read.
func (w *Watcher) Event(e *peer.Event) {
	switch v := &e.Entry.Verdict; {
	case e.Kind == peer.EventTerms:
		w.playing = w.members[e.Member]
	case e.Kind == peer.EventMissed:
		w.object(Memory, "the events of member %d overflowed", w.playing.id)
	case e.Kind == peer.EventFlag && e.Flag == claim.FlagFlood:
		w.object(NoFalseFlag, "%d reported %d", w.playing.id, e.Member)
	case e.Kind == peer.EventVerdict && v.Claim != 0:
		id := numbered{v.Shooter, v.Claim}
		if w.counts["verdicts told to a game"]++; w.playing.told[id] {
			w.object(AtMostOnce, "the game of %d had two verdicts on claim %d of %d", w.playing.id, v.Claim, v.Shooter)
		}
		w.playing.told[id] = true
	}
}
