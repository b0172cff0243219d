package room

import (
	"bytes"
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// In a long partition each side removes the other and plays on. Members keep calling those that they lost, with beacons
// that weigh their side. When the calls get through, each member of the lighter side joins the heavier as a new
// incarnation and takes its ledger. Between equals, the side with the longer-standing host stays.

const (
	callInterval = clock.Second
	callFor      = 10 * 60 * clock.Second
	// replyInterval limits the beacons that other members' packets can draw.
	replyInterval = 200 * clock.Millisecond
	// rejoinLimit is how long after its last beacon the other side is still asked.
	rejoinLimit = 5 * clock.Second
)

// lost is this member's dealings with a former one.
type lost struct {
	at, calledAt clock.Micros
	givenUp      bool
}

// lostMembers yields those who fell silent lately and have not come back, each in its latest incarnation.
func (r *Room) lostMembers(yield func(*wire.Former) bool) {
	for i := range r.state.Former {
		f := &r.state.Former[i]
		l := r.lost[f.ID]
		if l != nil && !l.givenUp && f.Why == claim.Silent && r.seatOf(f.Key) == nil && r.formerOf(f.Key) == f && !yield(f) {
			return
		}
	}
}

func (r *Room) formerOf(key claim.Key) *wire.Former {
	return find(r.state.Former, func(f *wire.Former) bool { return f.Key == key })
}

func (r *Room) callLost(now clock.Micros) {
	for f := range r.lostMembers {
		if l := r.lost[f.ID]; now > l.at+callFor {
			l.givenUp = true
			r.contacts++
		} else {
			r.call(now, f, callInterval)
		}
	}
}

// Stray takes the tag of a packet that belongs to no link. A member that does not know that it is out is told.
func (r *Room) Stray(now clock.Micros, from claim.Key, tag uint32) {
	if r.Present() != nil {
		return
	}
	if f := r.formerOf(from); f != nil && r.lost[f.ID] != nil && link.Tag(r.self, f.ID) == tag {
		r.call(now, f, replyInterval)
	}
}

func (r *Room) call(now clock.Micros, f *wire.Former, interval clock.Micros) {
	if l := r.lost[f.ID]; now >= l.calledAt+interval {
		l.calledAt = now
		beacon := r.beacon(f.Seen)
		beacon.Dropped, beacon.Why = f.ID, f.Why
		r.env.Tell(f.Key, &wire.Message{Kind: wire.KindBeacon, Beacon: beacon})
	}
}

// lastSeen returns the last epoch that a member is known to have had. If it were a later one, this side would count for
// weight members that the other has never heard of, and each might wait for the other to yield. A member's word cannot put
// it further back than the epochs that are kept.
func (r *Room) lastSeen(now clock.Micros, id claim.MemberID) uint64 {
	return max(min(r.watched[id].epoch, r.epochAt(now-r.env.Silence(id))), r.epochs[0].terms.Epoch.Number)
}

// beacon describes this side to a member that last had the given epoch. Only members that it knew count for weight, so
// both sides compare the same two numbers.
func (r *Room) beacon(seen uint64) wire.Beacon {
	host := &r.state.Members[0]
	b := wire.Beacon{Sender: r.self, Host: host.ID, Joined: host.Joined, Contact: host.Contact}
	for _, m := range r.state.Members {
		if m.Joined <= seen && !r.missing(m.ID, silenceLimit/2) {
			b.Weight++
		}
	}
	return b
}

func (r *Room) receiveBeacon(now clock.Micros, from claim.Key, theirs *wire.Beacon) {
	if seat := r.seatOf(from); seat != nil {
		switch {
		case theirs.Dropped != r.self || theirs.Sender != seat.ID: // it may be a late one from before the sender rejoined
		case theirs.Why == claim.Kicked && seat.ID == r.state.Members[0].ID:
			r.close(errKicked)
		default:
			r.markGone(now, seat.ID, claim.Silent) // it is on another side now
		}
		return
	}
	var sender *wire.Former
	var missing uint8
	for f := range r.lostMembers {
		if missing++; f.Key == from {
			sender = f
		}
	}
	switch {
	case sender != nil && r.outweighed(sender, theirs, missing):
		r.yield(now, theirs.Contact)
	case sender == nil && theirs.Dropped != 0 && r.formerOf(from) == nil && now >= r.strangerAt:
		// It joined the other side during the partition, and has been left behind there.
		r.strangerAt = now + replyInterval
		r.env.Tell(from, &wire.Message{Kind: wire.KindBeacon, Beacon: r.beacon(r.state.Epoch.Number)})
	}
}

// outweighed compares the sides. The other can weigh no more than this one has lost, whatever it says, so one member
// cannot make off with a room.
func (r *Room) outweighed(sender *wire.Former, theirs *wire.Beacon, missing uint8) bool {
	ours, joined := r.beacon(sender.Seen), theirs.Joined
	if host := r.former(theirs.Host); host != nil {
		joined = host.Joined
	}
	return cmp.Or(
		cmp.Compare(min(theirs.Weight, missing), ours.Weight),
		cmp.Compare(ours.Joined, joined),
		cmp.Compare(ours.Host, theirs.Host),
	) > 0
}

// yield asks to join the other side. This member plays on where it is until it has been admitted.
func (r *Room) yield(now clock.Micros, host claim.Contact) {
	if r.seatOf(host.Key) != nil {
		return // it has come over to this side
	}
	if r.joining.id == 0 {
		r.joining = joining{id: r.newID(), secret: r.state.Secret, askAt: now}
	}
	r.joining.deadline = now + rejoinLimit
	r.addContact(host)
}

func (r *Room) stopYielding() {
	r.joining = joining{}
	r.contacts++
}

// breaksTie reports whether this host, which is asking to join another, should admit that one instead. After several
// partitions each of two sides can take the other for the heavier. The lower key then stays.
func (r *Room) breaksTie(other claim.Key) bool {
	return r.joining.asks(other) && bytes.Compare(r.key[:], other[:]) < 0
}
