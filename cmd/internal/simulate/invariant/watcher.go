package invariant

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Watcher follows one process, through all its incarnations.
type Watcher struct {
	*Checker
	logging   *incarnation
	playing   *incarnation           // the one whose events the game is reading, which may lag
	removed   map[claim.MemberID]cut // the cuts of the epoch that is about to be logged
	loggedAt  clock.Micros           // the world's time at its last record; a process that is paused drops nothing
	cheated   []span                 // in the world's time
	slandered []span
}

// Watch starts to follow a process.
func (c *Checker) Watch() *Watcher { return &Watcher{Checker: c} }

// Record takes the process's next record.
func (w *Watcher) Record(r *record.Record) {
	w.loggedAt = w.Now()
	switch self := w.logging; r.Type {
	case record.TypeTerms:
		w.adopt(r.Member, r.Terms)
	case record.TypeLeft:
		if w.removed == nil {
			w.removed = map[claim.MemberID]cut{}
		}
		w.removed[r.Member] = cut{self.tenures[r.Member], r.Cut, w.Now()}
	case record.TypeHandover:
		w.handOver(r)
	case record.TypeDoubt:
		if about := w.members[r.Member]; r.Doubt.Flag == claim.FlagNoclip && about != nil && !w.Clear(about.key, self.key, 0) {
			self.cornered[r.Member] = w.Now()
		}
	case record.TypeAccusation:
		w.checkAccusation(r.Member)
	case record.TypeBody:
		w.meet(r)
	case record.TypeRemoved:
		w.lose(r)
	case record.TypePose:
		f := self.figure(cmp.Or(r.Body.ID.Field(), self.id))
		f.poses = append(f.poses, sighting{r.Pose.Time, w.Now(), r.Pose.Position, r.Pose.Alive})
		if r.Pose.Held {
			f.held = append(f.held, r.Pose.Number)
		}
		if r.Pose.Life > f.life {
			f.life, f.round = r.Pose.Life, self.terms.Round
		}
		if r.Pose.Alive {
			f.lived = f.poses[len(f.poses)-1]
		}
	case record.TypeShot:
		w.hear(r)
	case record.TypeHit:
		shooter := cmp.Or(r.Body.ID.Field(), self.id)
		if shot := self.figure(shooter).fired[r.Claim.Shot]; shot.terms.Mode() == rules.Shooter {
			w.noteHit(shooter, r, shot)
			shot.hit = append(shot.hit, r.Claim.Target)
			w.owed = append(w.owed, debt{
				numbered: numbered{shooter, r.Claim.Number}, target: r.Claim.Target, terms: self.terms,
				shot: shot, shown: r.Damage, at: w.Now(), by: w,
			})
		}
	case record.TypeRuling:
		w.noteRuling(r)
		shot, target := self.heard[numbered{r.Ruling.Shooter, r.Ruling.Shot}].shot, w.figure(self, r.Claim.Target)
		if shot != nil && target != nil && shot.terms.Level != nil {
			w.checkCover(self, r, shot, target)
			w.checkDoor(self, r, shot, target)
		}
	case record.TypeEntry:
		w.noteEntry(&r.Entry)
		if e := r.Entry; e.Authority == self.id {
			w.entered(self, &e)
		}
	default:
	}
}

// handOver takes a handover record.
func (w *Watcher) handOver(r *record.Record) {
	self := w.logging
	w.cuts[cutID{r.Member, self.id, r.Tenure}] = cut{self.tenures[r.Member], r.Cut, w.Now()}
	self.tenures[r.Member] = r.Tenure
	delete(self.deaths, r.Member) // the cut may have voided it
	if f := w.figure(self, r.Member); f != nil && r.Authority == self.id && self.terms.CustodyOf(f.owner.id) != nil {
		w.custodians[r.Member] = append(w.custodians[r.Member], self.id)
	}
}

// Stops notes that the process sends no more poses.
func (w *Watcher) Stops() {
	if w.logging != nil {
		w.logging.stopped = true
	}
}

// hear takes a shot record.
func (w *Watcher) hear(r *record.Record) {
	self, shot := w.logging, &r.Shot
	heard := hearing{sound: r.Fault == "", crowded: r.Fault != "" && shot.Kind != "" && self.crowded(shot.Kind)}
	heard.foreign = !self.had[shot.Epoch]
	if owner := w.members[shot.By().Owner]; owner != nil {
		by := owner.figure(shot.Shooter)
		if owner == self {
			by.fired[shot.Number] = &fired{Shot: *shot, by: by, terms: self.terms, at: w.Now(), early: by.early.life == shot.Life}
		}
		heard.shot = by.fired[shot.Number]
		if heard.shot != nil && heard.shot.Weapon != shot.Weapon && heard.sound {
			w.object(SameWeapon, "%d took shot %d of %d for %q, not %q", self.id, shot.Number, shot.Shooter, shot.Weapon, heard.shot.Weapon)
		}
	}
	self.heard[numbered{shot.Shooter, shot.Number}] = heard
}

func (w *Watcher) adopt(id claim.MemberID, terms *claim.Terms) {
	if w.members[id] == nil {
		w.Stops() // as its last incarnation
		w.members[id] = &incarnation{
			id: id, key: terms.Member(id).Key, since: w.Now(), had: map[claim.Epoch]bool{},
			figures: map[claim.MemberID]*figure{}, known: map[claim.MemberID]*acquaintance{}, listed: map[claim.BodyID]claim.Identity{},
			heard: map[numbered]hearing{}, late: map[numbered]string{}, barred: map[blow]string{}, told: map[numbered]bool{},
			found: map[numbered]finding{}, met: map[claim.MemberID]clock.Micros{}, tenures: map[claim.MemberID]uint64{},
			opinions: map[numbered]opinion{}, given: map[numbered]answer{}, deaths: map[claim.MemberID]death{},
			cornered: map[claim.MemberID]clock.Micros{},
		}
	}
	self := w.members[id]
	self.had[terms.Epoch] = true
	for _, m := range terms.Members {
		if _, met := self.met[m.ID]; !met {
			self.met[m.ID] = w.Now()
			self.tenures[m.ID] = terms.TenureOf(m.ID)
		}
	}
	if terms.Epoch.Host == id {
		e := &epoch{terms: terms, at: w.Now(), removed: w.removed, passed: map[claim.MemberID]bool{}}
		if self.terms != nil {
			e.parent = w.epochs[self.terms.Epoch]
		}
		w.epochs[terms.Epoch] = e
		w.checkAccusers(e)
	}
	w.logging, w.removed, self.terms = self, nil, terms
}

// Event takes the next event that the process's game has read.
func (w *Watcher) Event(e *peer.Event) {
	switch v := &e.Entry.Verdict; {
	case e.Kind == peer.EventTerms:
		w.playing = w.members[e.Member]
	case e.Kind == peer.EventBodyAdded || e.Kind == peer.EventBodyRemoved || e.Kind == peer.EventBodyPassed:
		w.follow(e)
	case e.Kind == peer.EventMissed:
		w.object(Memory, "the events of member %d overflowed", w.playing.id)
	case e.Kind == peer.EventFlag && e.Flag == claim.FlagFlood && (w.members[e.Member] == nil || w.honest(w.members[e.Member])):
		w.object(NoFalseFlag, "%d reported %d", w.playing.id, e.Member)
	case e.Kind == peer.EventVerdict && v.Claim != 0:
		id := numbered{v.Shooter, v.Claim}
		if w.counts["verdicts told to a game"]++; w.playing.told[id] {
			w.object(AtMostOnce, "the game of %d had two verdicts on claim %d of %d", w.playing.id, v.Claim, v.Shooter)
		}
		w.playing.told[id] = true
	}
}
