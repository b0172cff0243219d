package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// Spawn starts a life.
func (o *Own) Spawn(now clock.Micros, given claim.Pose) error {
	p, err := o.take(now, &given)
	switch wait := o.RespawnIn(p.Time); {
	case err != nil:
		return err
	case p.Alive:
		return claim.Errorf(claim.ErrAlive, "", "cannot spawn while alive; teleport instead")
	case wait > 0:
		return claim.Errorf(claim.ErrTooSoon, "", "wait %v to spawn: respawn is %v", Wait(wait), o.Rules().Respawn)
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

// DeclareDeath tells the keeper that the game has killed the body.
func (o *Own) DeclareDeath(death *claim.Entry) {
	o.room.Broadcast(&wire.Message{Kind: wire.KindDie, Body: o.Named(), Epoch: o.room.Terms.Epoch, Entry: *death}, outbox.Reliable)
}

// StartRound ends the life of each of this member's bodies without a death, so that it may spawn at once. Scenery
// stays as it is.
func (t *Track) StartRound(now clock.Micros) {
	for o := range t.Owned {
		if o.Latest.Alive && !t.room.Terms.Rules.Body(o.Kind).Scenery() {
			o.endLife(now)
		}
		o.killed = false
	}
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
	o.still = o.Added() && p.Velocity == geom.Vec{}
	o.publish(now)
	o.room.Broadcast(o.message(wire.KindBreak, &o.Latest), outbox.Reliable)
	o.takeBreak(now, o.room.Terms, &o.Latest)
}
