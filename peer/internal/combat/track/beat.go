package track

import (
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
	// poseCopies is how many beats carry each pose to a referee, which must be able to rebuild any view.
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
	resting  []*Own // reused space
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
		head := f.acknowledge()
		head.Timed, head.Number = true, uint16(t.beats)
		head.Time, head.Grain = t.beatAt, t.grain
		t.writer.Begin(f.buffer, head)
		t.listPose(f, t.Own, 0)
		complete := t.listAdded(f)
		if f.member.ID == t.room.Terms.Referee() {
			t.listCopies(f)
		}
		t.send(f, complete)
	}
}

func (t *Track) send(f *feed, complete bool) {
	f.buffer = t.writer.End(complete)
	t.room.Out.Send(f.member.ID, outbox.Tick, &wire.Message{Kind: wire.KindBeat, Data: f.buffer})
}

// listPose lists a body with its newest pose, and reports whether it did: the member may have been sent that already, or there
// may be no room for it and for so many more bodies.
func (t *Track) listPose(f *feed, o *Own, more int) bool {
	newest, acks := o.History.Newest(), o.acksOf(f)
	if newest == nil || acks.Carried(newest.Number) || !t.writer.List(o.Named(), newest, t.base(f, o), more) {
		return false
	}
	acks.Carry(newest.Number, t.beats)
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

// listAdded lists each added body that a member does not know to be at rest, and reports whether there was room. When the
// poses do not all fit, the next beat starts with the first that did not.
func (t *Track) listAdded(f *feed) (complete bool) {
	t.resting = t.resting[:0]
	first, complete, thinned := f.turn, true, false
	for i := range t.added {
		index := (first + i) % len(t.added)
		o := t.added[index]
		newest := o.History.Newest()
		if newest == nil {
			continue
		}
		if base := t.base(f, o); o.restsFrom != 0 && base != nil && base.Number >= o.restsFrom {
			t.resting = append(t.resting, o)
			continue
		}
		if !thinned && t.listPose(f, o, len(t.added)-1-i) {
			continue
		}
		if !thinned && !o.acksOf(f).Carried(newest.Number) {
			thinned, f.turn = true, index
		}
		complete = complete && t.writer.List(o.ID, nil, nil, 0)
	}
	for _, o := range t.resting {
		if complete {
			o.acksOf(f).Carry(o.History.Newest().Number, t.beats)
		}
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
