package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// holdAfter is how long a game may give no frame before its last pose is repeated. Any sooner, and a slow game's body
	// would stop and start between its frames.
	holdAfter = 100 * clock.Millisecond
	// poseCopies is how many ticks carry each pose to a referee, which must be able to rebuild any view.
	poseCopies = 3
)

// Own is this member's body, with what it takes to announce it.
type Own struct {
	*Body
	Latest   claim.Pose // from the game, whether or not it was sent
	Shots    uint64     // fired so far
	Modified bool       // the member is a cheat, which does not hold its game to the rules

	track *Track
	room  *roster.Roster

	givenAt  clock.Micros // when the game last gave a pose
	stamp    clock.Micros // the latest on any pose or shot
	stamped  bool
	nextSend clock.Micros
	killed   bool // in this round, so that the next spawn must wait

	warnings  map[string]warning // by rules key
	announced meter.Meter        // adjustments and teleports
}

// Pose takes the game's pose for a frame.
func (o *Own) Pose(now clock.Micros, given claim.Pose) error {
	p, err := o.complete(now, given)
	r := o.room.Terms.Rules
	switch {
	case err != nil:
		return err
	case !p.Alive && !r.ManualRespawn && o.RespawnIn(p.Time) == 0:
		o.spawn(now, p)
		return nil
	case o.takesPlace(&p):
		o.announceBreak(now, p)
		return nil
	}
	o.Latest = p
	o.givenAt = now

	// The game's frames drive the ticks, so that a pose leaves the moment it is given. A frame may be up to half an
	// interval early, or a game that runs at just the pose rate would have every other frame kept back.
	switch last := o.History.Newest(); {
	case last == nil:
	case last.Held:
		o.Latest.Time = max(p.Time, last.Time+1)
		o.nextSend = now
	case now < o.nextSend-r.PoseInterval()/2 || p.Time <= last.Time:
		return nil
	}
	o.sendPose(now)
	return nil
}

// Hold keeps a living body's poses coming while its game gives none. Otherwise every claim on it would soon be too old.
func (o *Own) Hold(now clock.Micros) {
	interval := o.room.Terms.Rules.PoseInterval()
	if !o.Latest.Alive || now <= o.stamp || now < o.givenAt+holdAfter || now < o.nextSend-interval/4 {
		return
	}
	o.Latest.Time = now
	o.Latest.Velocity = geom.Vec{}
	o.Latest.Held = true
	o.sendPose(now)
}

func (o *Own) sendPose(now clock.Micros) {
	r, out := o.room.Terms.Rules, o.room.Out
	o.nextSend = max(o.nextSend, now-r.PoseInterval()/4) + r.PoseInterval()
	o.publish(now)
	message := wire.Message{Kind: wire.KindPose, Pose: o.Latest}
	index := out.Add(&message)
	for _, b := range o.track.Others() {
		out.Sends = append(out.Sends, outbox.Send{To: b.Owner.ID, How: outbox.Tick, Message: index, Acked: b.acked()})
	}
	referee, newest := o.room.Terms.Referee(), o.Latest.Number
	for n := newest - 1; referee != 0 && n > 0 && n+poseCopies > newest; n-- {
		out.Send(referee, outbox.Tick, &wire.Message{Kind: wire.KindPose, Pose: *o.History.Numbered(n)})
	}
	if o.Leapt(r, &o.Latest) { // without this pose, the next shot would seem to come from elsewhere
		o.room.Broadcast(&message, outbox.Reliable)
	}
	o.checkMovement(now)
}

// publish numbers the latest pose and puts it in the history, which so holds exactly what others were sent.
func (o *Own) publish(now clock.Micros) {
	p := &o.Latest
	p.Number = 1
	if last := o.History.Newest(); last != nil {
		p.Number = last.Number + 1
	}
	p.Shots = o.Shots
	o.stamp, o.stamped = p.Time, true
	o.History.Add(p)
	o.room.Out.Log(&record.Record{Type: record.TypePose, At: now, Pose: *p})
}

// Introduce sends a member the last break and a recent pose. Without the pose, the next shot would seem to come from
// nowhere, or through the walls since that break.
func (o *Own) Introduce(to claim.MemberID) {
	terms, out := o.room.Terms, o.room.Out
	if o.LastBreak.Number > 0 {
		out.Send(to, outbox.Reliable, &wire.Message{Kind: wire.KindBreak, Epoch: terms.Epoch, Pose: o.LastBreak})
	}
	recent, _ := o.History.Around(o.stamp - terms.Rules.ViewDelay - terms.Rules.PoseInterval())
	if recent != nil && recent.Number > o.LastBreak.Number {
		out.Send(to, outbox.Reliable, &wire.Message{Kind: wire.KindPose, Pose: *recent})
	}
}

// Spawn starts a life.
func (o *Own) Spawn(now clock.Micros, given claim.Pose) error {
	p, err := o.complete(now, given)
	switch wait := o.RespawnIn(p.Time); {
	case err != nil:
		return err
	case p.Alive:
		return claim.Errorf(claim.ErrAlive, "", "cannot spawn while alive; teleport instead")
	case wait > 0:
		return claim.Errorf(claim.ErrTooSoon, "", "cannot spawn for another %v", wait)
	}
	o.spawn(now, p)
	return nil
}

// RespawnIn returns how long after a time a dead body may spawn.
func (o *Own) RespawnIn(t clock.Micros) clock.Micros {
	if !o.killed {
		return 0
	}
	return max(0, o.LastBreak.Time+o.room.Terms.Rules.Respawn-t)
}

func (o *Own) spawn(now clock.Micros, p claim.Pose) {
	p.Life++
	p.Alive = true
	o.killed = false
	o.announceBreak(now, p)
}

// Die ends a life that the body's book says is over, unless it has ended already.
func (o *Own) Die(now clock.Micros, life uint32) {
	if o.Latest.Alive && o.Latest.Life == life {
		o.endLife(now)
		o.killed = true
	}
}

// StartRound ends the body's life without a death, so that it may spawn at once.
func (o *Own) StartRound(now clock.Micros) {
	if o.Latest.Alive {
		o.endLife(now)
	}
	o.killed = false
}

// endLife leaves the body where it is.
func (o *Own) endLife(now clock.Micros) {
	p := o.Latest
	p.Time = max(now, o.stamp)
	p.Alive = false
	p.Velocity = geom.Vec{}
	o.announceBreak(now, p)
}

func (o *Own) announceBreak(now clock.Micros, p claim.Pose) {
	p.Breaks++
	p.Held = false
	if last := o.History.Newest(); last != nil {
		p.Time = max(p.Time, last.Time+1)
	}
	o.Latest = p
	o.givenAt = now
	o.publish(now)
	o.room.Broadcast(&wire.Message{Kind: wire.KindBreak, Epoch: o.room.Terms.Epoch, Pose: o.Latest}, outbox.Reliable)
	o.takeBreak(now, o.room.Terms, &o.Latest)
}

// CountShot notes that the body has fired at a time, and returns the shot's number.
func (o *Own) CountShot(at clock.Micros) uint64 {
	o.Shots++
	o.stamp = at
	return o.Shots
}
