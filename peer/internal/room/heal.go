package room

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// In a long partition each side removes the other and plays on. Members keep calling those that they lost, with
// beacons that weigh their side. When the calls get through, each member of the lighter side joins the heavier as a
// new incarnation and takes its ledger. Between equals, the side with the longer-standing host stays.

const (
	callInterval = clock.Second
	callFor      = 10 * 60 * clock.Second
	// replyInterval limits the beacons that other members' packets can draw.
	replyInterval = 200 * clock.Millisecond
	// rejoinLimit is how long after its last beacon the other side is still asked.
	rejoinLimit = 5 * clock.Second
)

// calls is the record of the beacons sent to one former member.
type calls struct {
	since, last clock.Micros
	givenUp     bool
}

// take reports whether an interval has passed since the last call, and if so counts a call now.
func (c *calls) take(now, interval clock.Micros) bool {
	if now < c.last+interval {
		return false
	}
	c.last = now
	return true
}

// lostList decides which former members to call, and when.
type lostList struct {
	calls      map[claim.MemberID]*calls
	strangerAt clock.Micros // when a stranger's beacon may next be answered
	changes    uint64       // counts the members given up
}

// follow keeps a record for each former member of a new state, and for no others.
func (l *lostList) follow(now clock.Micros, s *wire.State) {
	before := l.calls
	l.calls = map[claim.MemberID]*calls{}
	for _, f := range s.Former {
		l.calls[f.ID] = cmp.Or(before[f.ID], &calls{since: now, last: -clock.Never})
	}
}

// members yields the lost: those who fell silent lately and have not come back, each in its latest incarnation.
func (l *lostList) members(s *wire.State) iter.Seq[*wire.Former] {
	return func(yield func(*wire.Former) bool) {
		for i := range s.Former {
			f := &s.Former[i]
			wanted := f.Why == claim.Silent && !l.calls[f.ID].givenUp
			if wanted && seatByKey(s, f.Key) == nil && formerByKey(s, f.Key) == f && !yield(f) {
				return
			}
		}
	}
}

// due returns the lost members to call now, and gives up those that have been called for long enough.
func (l *lostList) due(now clock.Micros, s *wire.State) (due []*wire.Former) {
	for f := range l.members(s) {
		switch c := l.calls[f.ID]; {
		case now > c.since+callFor:
			c.givenUp = true
			l.changes++
		case c.take(now, callInterval):
			due = append(due, f)
		}
	}
	return due
}

// Stray takes the tag of a packet that belongs to no link. A member that does not know that it is out is told.
func (r *Room) Stray(now clock.Micros, from claim.Key, tag uint32) {
	if r.Present() != nil {
		return
	}
	f := formerByKey(r.state, from)
	if f != nil && link.Tag(r.self, f.ID) == tag && r.lost.calls[f.ID].take(now, replyInterval) {
		r.call(f)
	}
}

func (r *Room) call(f *wire.Former) {
	beacon := r.watched.beacon(r.state, r.self, f.Seen, r.env.Silence)
	beacon.Dropped, beacon.Why = f.ID, f.Why
	r.env.Tell(f.Key, &wire.Message{Kind: wire.KindBeacon, Beacon: beacon})
}

func (r *Room) receiveBeacon(now clock.Micros, from claim.Key, theirs *wire.Beacon) {
	if seat := seatByKey(r.state, from); seat != nil {
		switch {
		case theirs.Dropped != r.self || theirs.Sender != seat.ID: // perhaps from before the sender rejoined
		case theirs.Why == claim.Kicked && seat.ID == r.state.Members[0].ID:
			r.close(errKicked)
		default:
			r.watched.markGone(now, seat.ID, claim.Silent) // it is on another side now
		}
		return
	}
	sender, lost := formerByKey(r.state, from), slices.Collect(r.lost.members(r.state))
	switch {
	case slices.Contains(lost, sender):
		ours := r.watched.beacon(r.state, r.self, sender.Seen, r.env.Silence)
		if !outweighs(r.state, theirs, &ours, uint8(len(lost))) || seatByKey(r.state, theirs.Contact.Key) != nil {
			return // this side stays, or the other's host has already come over
		}
		if r.joiner.id == 0 { // this member plays on where it is until it has been admitted
			r.joiner.start(now, newID(r.config.Random), r.state.Secret)
		}
		r.joiner.deadline = now + rejoinLimit
		r.joiner.add(theirs.Contact)
	case sender == nil && theirs.Dropped != 0 && now >= r.lost.strangerAt:
		// It joined the other side during the partition, and has been left behind there.
		r.lost.strangerAt = now + replyInterval
		ours := r.watched.beacon(r.state, r.self, r.state.Epoch.Number, r.env.Silence)
		r.env.Tell(from, &wire.Message{Kind: wire.KindBeacon, Beacon: ours})
	}
}

// outweighs reports whether the other side beats this side, whose state is s. Whatever it says, the other weighs no
// more than this side has lost, so one member cannot make off with a room.
func outweighs(s *wire.State, theirs, ours *wire.Beacon, lost uint8) bool {
	joined := theirs.Joined
	if host := formerByID(s, theirs.Host); host != nil {
		joined = host.Joined
	}
	return cmp.Or(
		cmp.Compare(min(theirs.Weight, lost), ours.Weight),
		cmp.Compare(ours.Joined, joined),
		cmp.Compare(ours.Host, theirs.Host),
	) > 0
}
