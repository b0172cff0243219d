package invariant

import (
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/verify/record"
)

// figure is a body under one owner, as that owner has logged it. After a partition a body can have two at once.
type figure struct {
	id     claim.MemberID
	owner  *incarnation
	poses  []sighting
	held   []uint64 // the numbers of those that its daemon repeated for want of a frame
	fired  map[uint64]*fired
	lost   uint32       // its latest life that an entry has ended
	lostAt clock.Micros // when that was written, in the world's time

	life   uint32          // its latest
	round  uint64          // in which that life began
	lived  sighting        // its last living pose
	killed map[uint32]bool // the lives that its owner has seen an entry end
	early  earlyLife
}

// acquaintance is an added body as some member has logged it. Its times are the world's.
type acquaintance struct {
	claim.Identity
	metIn     uint64       // the number of the epoch in which it first came
	since     clock.Micros // under this owner
	passed    bool
	epoch     uint64       // in which it came under this owner
	removedAt clock.Micros // clock.Never while it exists
	// passedRemoved is set if it has passed since its last removal.
	passedRemoved bool
	// again is set if the member has forgotten it, and been told of it afresh.
	again bool
}

func (m *incarnation) figure(id claim.MemberID) *figure {
	if m.figures[id] == nil {
		m.figures[id] = &figure{id: id, owner: m, killed: map[uint32]bool{}, fired: map[uint64]*fired{}}
	}
	return m.figures[id]
}

// figure returns a body under the owner that a member knows it to have, or nil.
func (c *Checker) figure(to *incarnation, id claim.MemberID) *figure {
	owner := id
	if b := to.known[id]; b != nil {
		owner = b.Owner
	}
	if c.members[owner] == nil {
		return nil
	}
	return c.members[owner].figure(id)
}

// meet takes a body record.
func (w *Watcher) meet(r *record.Record) {
	self, id, passed := w.logging, r.Body.ID.Field(), r.Member != 0
	b := self.known[id]
	if b != nil && !passed {
		b.again = true
	}
	if b == nil {
		b = &acquaintance{metIn: self.terms.Epoch.Number, removedAt: clock.Never}
		self.known[id] = b
		self.tenures[id] = self.terms.TenureOf(r.Body.Owner)
		if r.Body.Kind == w.Door.Kind {
			self.doors = append(self.doors, id)
		}
	}
	b.Identity, b.passed = r.Body, passed
	b.passedRemoved = passed && b.removedAt != clock.Never
	b.since, b.epoch = w.Now(), self.terms.Epoch.Number
	switch {
	case r.Body.Owner != self.id:
	case passed:
		w.epochs[self.terms.Epoch].passed[id] = true
	default:
		w.counts["bodies added"]++
		self.added = append(self.added, r.Body)
	}
}

// revive undoes a removal that the host had not heard of when the body passed to it. Only the event tells of that.
func (b *acquaintance) revive(e *peer.Event) {
	if e.Kind == peer.EventBodyPassed && b.passedRemoved {
		b.removedAt = clock.Never
	}
}

// lose takes a removed record.
func (w *Watcher) lose(r *record.Record) {
	b := w.logging.known[r.Body.ID.Field()]
	b.removedAt, b.passedRemoved = w.Now(), false
}

// crowded reports whether a member knows of more bodies of a kind than its rules have room for.
func (m *incarnation) crowded(kind string) bool {
	room := 0
	if k := m.terms.Rules.Body(kind); k != nil {
		room = k.Max
	}
	for _, b := range m.known {
		if b.Kind == kind && b.removedAt == clock.Never {
			room--
		}
	}
	return room < 0
}

// follow keeps the list of bodies that a game would, from its events alone.
func (w *Watcher) follow(e *peer.Event) {
	game := w.playing
	had, there := game.listed[e.Body.ID]
	switch w.counts["events about a body's coming and going"]++; {
	case there == (e.Kind == peer.EventBodyAdded):
		w.object(Census, "the game of %d was told %s of %d, and had %+v", game.id, e.Kind, e.Body.ID, had)
	case e.Kind == peer.EventBodyRemoved:
		delete(game.listed, e.Body.ID)
	default:
		game.known[e.Body.ID.Field()].revive(e)
		game.listed[e.Body.ID] = e.Body
	}
}

func identities(scores []claim.BodyScore) map[claim.BodyID]claim.Identity {
	all := map[claim.BodyID]claim.Identity{}
	for _, s := range scores {
		all[s.ID] = s.Identity
	}
	return all
}

// checkCensus holds a survivor's bodies against its game's events, against another survivor's, and against the rules.
func (c *Checker) checkCensus(s, other *Survivor) {
	all := identities(s.Bodies)
	c.counts["bodies compared"] += uint64(len(all))
	if listed := c.members[s.ID].listed; !maps.Equal(all, listed) {
		c.object(Census, "%d has %v, but its events add up to %v", s.ID, all, listed)
	}
	if theirs := identities(other.Bodies); !maps.Equal(all, theirs) {
		c.object(Census, "%d has %v, and %d has %v", s.ID, all, other.ID, theirs)
	} else if !slices.Equal(s.Bodies, other.Bodies) {
		c.object(Convergence, "%d has %+v, and %d has %+v", s.ID, s.Bodies, other.ID, other.Bodies)
	}
	alike := map[string]int{}
	for _, b := range s.Bodies {
		alike[b.Kind]++
		switch kind := s.Terms.Rules.Body(b.Kind); {
		case kind == nil || alike[b.Kind] > kind.Max:
			c.object(Limits, "%d has %d of the kind %s, and its rules have %+v", s.ID, alike[b.Kind], b.Kind, kind)
		case s.Terms.Member(b.Owner) == nil || (kind.Owner == rules.Host && b.Owner != s.Terms.Host().ID):
			c.object(Limits, "%d has %+v, which that member cannot own", s.ID, b.Identity)
		}
	}
}
