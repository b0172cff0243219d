package track

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A body's poses are its owner's word, but the owner must not be able to use them to become unhittable or unchecked. A
// pose that is turned away leaves the body standing where it last was.
const (
	// Pose numbers may rise by numberSlack, and by one for each numberGap. Faster, and they would empty the history.
	numberSlack = 32
	numberGap   = 4 * clock.Millisecond
	// breakWait is how long poses may run ahead of the break that they count.
	breakWait = 3 * clock.Second
	// stallGap is the least gap between the arrivals of a living body's poses that counts as a stall.
	stallGap = 150 * clock.Millisecond
)

// arrivals is what this member has noted of how a body's poses come.
type arrivals struct {
	breaks       uint32 // that the last one counted
	heardAt      clock.Micros
	firstAt      clock.Micros // when the first came with a beat
	stalled      clock.Micros // since the last call of Stalled
	aheadSince   clock.Micros // when they began to count a break that has not come; 0 while they do not
	anchor       anchor
	folds        folds
	nextTrespass uint64 // the first stretch of movement that may be doubted again
}

// ReceivePose takes a pose that came with a beat, and so also measures the link. It reports whether the pose was new.
func (t *Track) ReceivePose(now clock.Micros, b *Body, p *claim.Pose) bool {
	if !t.admit(now, b, p) {
		return false
	}
	b.lag.Add(now, p.Time)
	a := &b.arrivals
	if gap := now - a.heardAt; p.Alive && p.Breaks == a.breaks && a.heardAt != 0 && gap > stallGap {
		a.stalled += gap
	}
	a.breaks = p.Breaks
	a.firstAt = cmp.Or(a.firstAt, now)
	a.heardAt = now
	t.checkMovement(now, b, p)
	return true
}

// ReceiveReliablePose takes a pose that may be old, and says nothing of the link.
func (t *Track) ReceiveReliablePose(now clock.Micros, b *Body, p *claim.Pose) {
	if t.admit(now, b, p) {
		t.checkMovement(now, b, p)
	}
}

// admit puts a pose in a body's history, and reports whether it is new and belongs there.
func (t *Track) admit(now clock.Micros, b *Body, p *claim.Pose) bool {
	if b.contradicts(now, p) || b.outruns(p) {
		t.room.Out.Strays++
		return false
	}
	t.unfold(now, b, p)
	return b.History.Add(p)
}

// contradicts reports whether a pose goes back on the body's last break, or has long counted one that never came.
func (b *Body) contradicts(now clock.Micros, p *claim.Pose) bool {
	last, a := &b.LastBreak, &b.arrivals
	switch {
	case p.Number <= last.Number:
		return false
	case p.Breaks <= last.Breaks:
		return p.Breaks < last.Breaks || p.Life != last.Life || p.Alive != last.Alive
	case a.aheadSince == 0:
		a.aheadSince = now
	}
	return p.Life < last.Life || now > a.aheadSince+breakWait
}

// outruns reports whether a pose's number has risen faster than time allows.
func (b *Body) outruns(p *claim.Pose) bool {
	for _, earlier := range [...]*claim.Pose{b.History.Newest(), &b.LastBreak} {
		if earlier != nil && earlier.Number > 0 && p.Number > earlier.Number+numberSlack &&
			clock.Micros(p.Number-earlier.Number-numberSlack) > (p.Time-earlier.Time)/numberGap {
			return true
		}
	}
	return false
}

// ride allows for the body that a pose is on.
func (t *Track) ride(now clock.Micros, b *Body, p *claim.Pose) {
	if on := t.Body(p.On); on != nil && on != b && !on.Barred {
		carrier := t.carrier(on, b, now)
		b.Ride(t.room.Terms, p, &carrier)
	}
}

// checkMovement skips a pose that is ahead of its break, since that may be a lawful teleport. Scenery gains nothing by speed.
func (t *Track) checkMovement(now clock.Micros, b *Body, p *claim.Pose) {
	t.ride(now, b, p)
	if p.Breaks != b.LastBreak.Breaks || t.room.Terms.Rules.Body(b.Kind).Scenery() {
		return
	}
	if trespass, found := b.Move(t.room.Terms.Rules, p); found {
		t.doubtMovement(now, b, trespass)
	}
	if trespass, found := b.Pass(t.room.Terms, p); found {
		t.doubtMovement(now, b, trespass)
	}
}

// doubtMovement logs at most one trespass in a stretch.
func (t *Track) doubtMovement(now clock.Micros, b *Body, found verify.Trespass) {
	if found.Stretch < b.arrivals.nextTrespass {
		return
	}
	b.arrivals.nextTrespass = found.Stretch + 1
	doubt := record.Doubt{
		Flag: found.Flag, Key: found.Key, Measured: found.Measured, Limit: found.Limit, Stretch: found.Stretch,
		Body: b.Named(),
	}
	// The owner of a vehicle can show it to the rider in one place and to this member in another. Any carrier can take its
	// rider through a wall.
	if on := t.Body(b.History.Newest().On); on != nil && (on.Added() || found.Flag == claim.FlagNoclip) {
		doubt.On = on.ID
	}
	t.room.Doubt(now, b.Owner.ID, doubt)
}

// ReceiveBreak takes another body's spawn, death or teleport, and reports whether it stands. quit is the life, if any,
// that the body has ended with no new round to explain it.
func (t *Track) ReceiveBreak(now clock.Micros, b *Body, terms *claim.Terms, p *claim.Pose) (stands bool, quit uint32) {
	t.unfold(now, b, p)
	if !b.admitBreak(p) {
		t.room.Out.Strays++
		return false, 0
	}
	if last := &b.LastBreak; last.Alive && (!p.Alive || p.Life > last.Life) && terms.Round <= b.BreakRound {
		quit = last.Life
	}
	if b.Resume != 0 && b.LastBreak.Number == 0 { // it stays on the screen as it passes to the host
		b.drawnAt = p.Time
	}
	if trespass, forbidden := b.takeBreak(now, terms, p); forbidden {
		t.doubtMovement(now, b, trespass)
	}
	return true, quit
}

// admitBreak puts a break in the history, and reports whether it belongs there. It may be there already, or be from
// before the history's reach.
func (b *Body) admitBreak(p *claim.Pose) bool {
	if p.Number <= b.LastBreak.Number || p.Life < b.LastBreak.Life || b.outruns(p) {
		return false
	}
	b.History.Add(p)
	if kept := b.History.Numbered(p.Number); kept != nil {
		return kept.Time == p.Time
	}
	return b.History.Newest() != nil && p.Number+claim.HistorySize <= b.History.Newest().Number
}

// takeBreak reports a teleport that the rules forbid.
func (b *Body) takeBreak(now clock.Micros, terms *claim.Terms, p *claim.Pose) (t verify.Trespass, forbidden bool) {
	b.BreakRound = max(b.BreakRound, terms.Round)
	if p.Life != b.LastBreak.Life {
		b.LifeRound = b.BreakRound
	}
	b.LastBreak = *p
	b.arrivals.aheadSince = 0
	link := b.Owner.Link(now)
	return b.Break(terms, p, &link)
}

// Stalled returns for how long the body's poses have stalled since the last call.
func (b *Body) Stalled() clock.Micros {
	span := b.arrivals.stalled
	b.arrivals.stalled = 0
	return span
}
