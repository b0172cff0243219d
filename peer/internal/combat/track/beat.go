package track

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A beat takes the newest pose of each of this member's bodies to every other member. The poses of its own body drive the
// beats, and a timer fills in when there are none.
//
// An added body at rest gains a pose in every beat, the same as the last but for its number and time. Once a receiver has
// acknowledged one of those, the body is left out of its beats, and it repeats the pose for itself.

const (
	// poseCopies is how many beats carry each pose to a referee or a custodian, which must be able to rebuild any view.
	poseCopies = 3
	// oldestBase is how many poses back a base may be. The receiver's history still holds that one.
	oldestBase = claim.HistorySize / 2
)

// pulse is the state of this member's beats.
type pulse struct {
	beats    uint32
	beatAt   clock.Micros
	nextBeat clock.Micros
	grain    wire.Grain
	writer   wire.BeatWriter
	reader   wire.BeatReader

	moving, resting []*Own // reused space
}

// Advance keeps this member's bodies' poses coming while its game gives none.
func (t *Track) Advance(now clock.Micros) {
	t.Own.hold(now)
	interval := t.room.Terms.Rules.PoseInterval()
	if len(t.added) > 0 && now >= t.nextBeat-interval/4 {
		next := max(t.nextBeat, now-interval/4) + interval
		t.beat(now, now)
		t.nextBeat = next
	}
}

// Acknowledge answers a member's beats, unless one of this member's is about to. The Engine calls it as it sends each status.
func (t *Track) Acknowledge(now clock.Micros, to *roster.Member) {
	if f := t.feed(to); f != nil && f.unacked && now >= t.nextBeat+t.room.Terms.Rules.PoseInterval() {
		t.writer.Begin(f.buffer, f.acknowledge())
		t.send(f, false)
	}
}

// Distance returns how far another member's body is from this member's, which says how well it can do with fewer poses. A
// member that keeps this one's books needs every pose that any other gets, and one with no living body needs them least.
func (t *Track) Distance(id claim.MemberID) float64 {
	if id == t.room.Terms.Authority(t.room.Self.ID) {
		return -1
	}
	if b := t.Body(id.Body()); b != nil {
		if newest := b.History.Newest(); newest != nil && newest.Alive {
			return newest.Position.Dist(t.Own.Latest.Position)
		}
	}
	return math.Inf(1)
}

// beat sends a beat that is stamped with a time.
func (t *Track) beat(now, at clock.Micros) {
	t.beats++
	t.beatAt = max(at, t.beatAt+1)
	if t.beats == 1 {
		t.beatAt = at
	}
	t.nextBeat = now + t.room.Terms.Rules.PoseInterval()*3/2
	for _, o := range t.added {
		o.repeat(now, t.beatAt)
	}
	for _, f := range t.feeds {
		if !f.member.TakesPoses(now) {
			continue
		}
		head := f.acknowledge()
		head.Timed, head.Number = true, uint16(t.beats)
		head.Time, head.Grain = t.beatAt, t.grain
		t.writer.Begin(f.buffer, head)
		if t.Own.unsent(f) {
			t.listPose(f, t.Own, 0)
		}
		complete := t.listAdded(now, f)
		if f.member.ID == t.room.Terms.Authority(t.room.Self.ID) {
			t.listCopies(f)
		}
		t.send(f, complete)
	}
}

func (t *Track) send(f *feed, complete bool) {
	f.buffer = t.writer.End(complete)
	t.room.Out.Send(f.member.ID, outbox.Tick, &wire.Message{Kind: wire.KindBeat, Data: f.buffer})
}

// unsent reports whether a member is still to be sent a body's newest pose. A pose of another grain would arrive changed.
func (o *Own) unsent(f *feed) bool {
	newest := o.History.Newest()
	return newest != nil && newest.Number >= o.firstBase && !o.acksOf(f).Carried(newest.Number)
}

// listPose lists a body with its newest pose, and reports whether that fitted with so many bits to spare.
func (t *Track) listPose(f *feed, o *Own, spare int) bool {
	newest := o.History.Newest()
	if !t.writer.List(o.Named(), newest, t.base(f, o), spare) {
		return false
	}
	o.acksOf(f).Carry(newest.Number, t.beats)
	return true
}

// base returns the pose that a member is sure to have of a body, or nil if that is too old.
func (t *Track) base(f *feed, o *Own) *claim.Pose {
	p := o.acksOf(f).NewestHeld(&o.History, clock.Never)
	if p == nil || p.Number < o.firstBase || p.Number+oldestBase < o.History.Newest().Number ||
		(t.beatAt-p.Time).Abs() > wire.OldestBase {
		return nil
	}
	return p
}

// listAdded lists each added body that a member must not take to be at rest, and reports whether there was room.
func (t *Track) listAdded(now clock.Micros, f *feed) (complete bool) {
	t.sortAdded(now, f)
	if !t.listMoving(f) {
		return false
	}
	for _, o := range t.resting {
		o.acksOf(f).Carry(o.History.Newest().Number, t.beats)
	}
	return true
}

// sortAdded divides the added bodies into those that a member knows to be at rest and the others, in their turn. A removed
// body is among the others until the member has acknowledged all that was sent up to its removal.
func (t *Track) sortAdded(now clock.Micros, f *feed) {
	t.moving = t.moving[:0]
	t.resting = t.resting[:0]
	for i := range t.added {
		o := t.added[(f.turn+i)%len(t.added)]
		if o.History.Newest() == nil {
			continue
		}
		if base := t.base(f, o); o.restsFrom != 0 && base != nil && base.Number >= o.restsFrom {
			t.resting = append(t.resting, o)
		} else {
			t.moving = append(t.moving, o)
		}
	}
	delivered := f.member.Delivered(now)
	for _, b := range t.Bodies {
		if b.Own != nil && b.Gone != "" && b.GoneAt >= delivered {
			t.moving = append(t.moving, b.Own)
		}
	}
}

// listMoving lists the bodies that do not rest, and reports whether there was room. The first pose may take all the room, so
// that the bodies never stop taking turns. Later poses leave enough to list the rest bare, and the next beat starts with the
// first that could not.
func (t *Track) listMoving(f *feed) (complete bool) {
	bare := 0
	for i := 1; i < len(t.moving); i++ {
		bare += wire.BareBits(t.moving[i-1].ID, t.moving[i].ID)
	}
	posed, full := false, false
	complete, f.turn = true, 0
	for i, o := range t.moving {
		if i > 0 {
			bare -= wire.BareBits(t.moving[i-1].ID, o.ID)
		}
		switch {
		case full || o.Gone != "" || !o.unsent(f):
		case !posed:
			if posed = t.listPose(f, o, 0); posed {
				continue
			}
		case t.listPose(f, o, bare):
			continue
		default:
			full, f.turn = true, slices.Index(t.added, o)
		}
		complete = complete && t.writer.List(o.ID, nil, nil, 0)
	}
	return complete
}

// listCopies lists the poses of the last few beats again, as far as there is room.
func (t *Track) listCopies(f *feed) {
	t.listCopiesOf(f, t.Own)
	for _, o := range t.added {
		t.listCopiesOf(f, o)
	}
}

func (t *Track) listCopiesOf(f *feed, o *Own) {
	newest := o.History.Newest()
	if newest == nil || o.restsFrom != 0 || !o.acksOf(f).CarriedBy(newest.Number, t.beats) {
		return
	}
	base := t.base(f, o)
	for n := newest.Number - 1; n+poseCopies > newest.Number && n >= o.firstBase; n-- {
		if p := o.History.Numbered(n); p == nil || (base != nil && n <= base.Number) || !t.writer.List(o.Named(), p, base, 0) {
			return
		}
	}
}
