package recorded

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// maxBodyRecords is how many changes of owner are kept of one body, and how many removals. Each log has its own copy.
	maxBodyRecords = 4096
	// crossing is how long after a hit its shooter may hear of a removal that came before the hit reached the keeper.
	crossing = clock.Second
)

// Body is one that a member added.
type Body struct {
	ID      BodyID
	Kind    string
	Team    uint8
	Ordinal int // its place among the bodies of its kind, by ID and from 1

	epoch    uint64       // the earliest in which a log names it
	owners   []*ownership // in the order in which they had it
	knownTo  map[claim.MemberID]bool
	removals []removal
}

// ownership is the logs' word that a member has had a body.
type ownership struct {
	member    claim.MemberID
	tenure    uint64           // in which the body passed to the member; 0 if no log shows that it did
	witnesses []claim.MemberID // of the passing
}

// removal is one log's record of a body's end.
type removal struct {
	Stamp
	inPlay bool
}

// Body returns nil for a member's own body, and for one that no log names.
func (m *Match) Body(id BodyID) *Body { return m.bodies[id] }

// Kind is empty for a member's own body.
func (m *Match) Kind(id BodyID) string { return cmp.Or(m.bodies[id], &Body{}).Kind }

// Owner returns the member that moves a body and fires its weapons under some terms, which may be nil. A body passes on
// only when its owner goes, so that is the first of its owners to be in the room.
func (m *Match) Owner(id BodyID, terms *claim.Terms) claim.MemberID {
	b := m.bodies[id]
	if b == nil {
		return claim.MemberID(id)
	}
	present := func(o *ownership) bool { return terms != nil && terms.Member(o.member) != nil }
	return cmp.Or(First(b.owners, present), b.owners[0]).member
}

// BodyName returns a member's name for its own body, and for another a name such as "grunt 3 (bot1's)".
func (m *Match) BodyName(id BodyID, terms *claim.Terms) string {
	if b := m.bodies[id]; b != nil {
		return fmt.Sprintf("%s (%s's)", b.Name(), m.Name(m.Owner(id, terms)))
	}
	return m.Name(claim.MemberID(id))
}

// Name returns the body's kind and ordinal, such as "grunt 3".
func (b *Body) Name() string { return fmt.Sprint(b.Kind, " ", b.Ordinal) }

// Survives reports whether a body's book was with a member that was in the room at the end of play.
func (m *Match) Survives(id BodyID) bool {
	if b := m.bodies[id]; b != nil {
		return slices.ContainsFunc(b.owners, func(o *ownership) bool { return m.Remains(o.member) })
	}
	return m.Remains(claim.MemberID(id))
}

// RemovedAt reports whether a member logged the body's removal before the end of play.
func (b *Body) RemovedAt(id claim.MemberID) bool {
	return slices.ContainsFunc(b.removals, func(r removal) bool { return r.By == id && r.inPlay })
}

// Crossed reports whether a seen hit's target was removed while the hit was on its way.
func (m *Match) Crossed(h *Hit) bool {
	b := m.bodies[BodyID(h.Claim.Target)]
	return b != nil && slices.ContainsFunc(b.removals, func(r removal) bool {
		return r.By == h.By && r.At <= h.At+crossing
	})
}

func (b *Body) ownership(id claim.MemberID) *ownership {
	return First(b.owners, func(o *ownership) bool { return o.member == id })
}

// owned reports whether a member had a body in a tenure, by the word of those whose side of a partition won.
func (m *Match) owned(id BodyID, member claim.MemberID, tenure uint64) bool {
	b := m.bodies[id]
	if b == nil {
		return member == claim.MemberID(id)
	}
	var latest uint64
	for _, o := range b.owners {
		if o.tenure <= tenure && m.passed(o) {
			latest = o.tenure
		}
	}
	o := b.ownership(member)
	return o != nil && o.tenure == latest && (latest == 0 || m.passed(o))
}

func (m *Match) passed(o *ownership) bool {
	return slices.ContainsFunc(o.witnesses, func(id claim.MemberID) bool { return m.stands(id, o.tenure) })
}

// missedBy reports whether a member was in the room when the body was added, and its log shows that it never heard of it.
func (b *Body) missedBy(member *Member) bool {
	return member != nil && member.Log != nil && member.Log.Missed == 0 && member.Joined <= b.epoch && !b.knownTo[member.ID]
}

// addBody notes what a log says that a body is. It returns nil if there is no room, or there can be no such body.
func (f *Fold) addBody(now Stamp, who claim.Identity) *Body {
	m, id := f.match, BodyID(who.ID)
	if !who.Added() || m.members[who.Owner] == nil || m.members[who.ID.Field()] != nil {
		return nil
	}
	b, epoch := m.bodies[id], f.reader.Terms.Epoch.Number
	if b == nil {
		if !f.fits(len(m.bodies), f.options.Bodies, "added bodies") {
			return nil
		}
		b = &Body{ID: id, Kind: Clip(who.Kind), epoch: epoch, knownTo: map[claim.MemberID]bool{}}
		m.bodies[id] = b
		m.Bodies = append(m.Bodies, b)
	}
	b.Team = cmp.Or(b.Team, who.Team)
	b.epoch = min(b.epoch, epoch)
	b.knownTo[now.By] = true
	if b.ownership(who.Owner) == nil {
		b.owners = append(b.owners, &ownership{member: who.Owner})
		m.sortOwners(b)
	}
	return b
}

// sortOwners goes by standing among the owners that no log shows to have taken over, since the longest-standing does.
func (m *Match) sortOwners(b *Body) {
	slices.SortStableFunc(b.owners, func(x, y *ownership) int {
		return cmp.Or(cmp.Compare(x.tenure, y.tenure), cmp.Compare(m.members[x.member].Joined, m.members[y.member].Joined))
	})
}

// addCensus takes a record of a body's coming, passing or removal.
func (f *Fold) addCensus(now Stamp, r *record.Record) {
	switch b := f.addBody(now, r.Body); {
	case b == nil:
	case r.Type == record.TypeRemoved:
		delete(f.reader.alive, b.ID)
		if len(b.removals) < maxBodyRecords {
			b.removals = append(b.removals, removal{now, f.reader.Playing()})
		}
	case r.Member != 0:
		o := b.ownership(r.Body.Owner)
		if len(o.witnesses) < maxBodyRecords {
			o.tenure = f.reader.Terms.Tenure
			o.witnesses = append(o.witnesses, now.By)
			f.match.sortOwners(b)
		}
	}
}

// Subject returns the body that a pose, a hit or a withheld hit in the log is of.
func (l *Log) Subject(r *record.Record) BodyID {
	if r.Body.Added() {
		return BodyID(r.Body.ID)
	}
	return BodyID(l.Self)
}

func (m *Match) numberBodies() {
	slices.SortFunc(m.Bodies, func(a, b *Body) int { return cmp.Compare(a.ID, b.ID) })
	counts := map[string]int{}
	for _, b := range m.Bodies {
		counts[b.Kind]++
		b.Ordinal = counts[b.Kind]
	}
}
