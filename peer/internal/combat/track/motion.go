package track

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/verify"
)

// A member checks its own movement as the others will, and tells its game which rule is in the way.

const (
	// A game hears of one rule again after warningGap if it has gone clearly further, and otherwise once it has kept to
	// the rule for warningLife.
	warningGap     = clock.Second
	warningLife    = 5 * clock.Second
	clearlyFurther = 1.1
)

// warning is the last that the game was told of one rule.
type warning struct {
	measured       float64
	toldAt, seenAt clock.Micros
}

// Teleport breaks the history without ending the life.
func (o *Own) Teleport(now clock.Micros, given claim.Pose) error {
	p, err := o.take(now, &given)
	switch {
	case err != nil:
		return err
	case !p.Alive:
		return errDead
	}
	if err := o.checkTeleport(now, &p); err != nil {
		return err
	}
	if err := o.track.paceAnnouncement(now); err != nil {
		return err
	}
	o.announceBreak(now, p)
	return nil
}

func (o *Own) checkTeleport(now clock.Micros, to *claim.Pose) error {
	t, forbidden := o.CheckTeleport(o.room.Terms.Rules, to.Time, to.Position.Dist(o.Latest.Position))
	if !forbidden || o.track.Modified || o.TakingPlace(to.Time) {
		return nil
	}
	if t.Key == verify.KeyTeleportInterval { // as much a part of play as firing too soon
		return tooSoonFor("teleport", t)
	}
	o.warn(now, t)
	if t.Key == verify.KeyTeleportRange {
		return claim.Errorf(claim.ErrForbidden, "position", "that is %.6g away, and %s is %.6g", t.Measured, t.Key, t.Limit)
	}
	return claim.Errorf(claim.ErrForbidden, "", "the rules have %s = false; set it to true to allow teleports", t.Key)
}

// takesPlace reports whether a pose is the jump to where a round starts, which then counts as a teleport.
func (o *Own) takesPlace(p *claim.Pose) bool {
	r, last := o.Rules(), &o.Latest
	reach := (p.Time-last.Time).Seconds()*max(r.Movement.Ground(), r.Movement.Fall) + r.OriginTolerance
	return p.Alive && o.TakingPlace(p.Time) && p.Position.Dist(last.Position) > reach
}

// Armed reports whether a shot fired now would pass the checks on the body's movement.
func (o *Own) Armed(now clock.Micros) bool {
	return o.track.Modified || !o.Misplaced(o.room.Terms, max(now, o.stamp), math.MaxUint64)
}

func (o *Own) checkMovement(now clock.Micros) {
	r, p := o.Rules(), &o.Latest
	scenery := o.room.Terms.Rules.Body(o.Kind).Scenery()
	if !scenery {
		if t, found := o.Pass(o.room.Terms, p); found {
			o.warn(now, t)
		}
	}
	t, found := o.Move(r, p)
	if !found || (t.Flag == claim.FlagTeleport && scenery) {
		return
	}
	if t.Key == verify.KeyTeleport && r.Movement.Teleport { // the game may have jumped although its teleport was refused
		if refusal, forbidden := o.CheckTeleport(r, p.Time, t.Measured); forbidden {
			t = refusal
		}
	}
	if excess, stacked := o.Stacked(r, p.Time); stacked && t.Flag == claim.FlagSpeed {
		t = excess
	}
	o.warn(now, t)
}

func (o *Own) warn(now clock.Micros, t verify.Trespass) {
	last, told := o.track.warnings[t.Key]
	further := now >= last.toldAt+warningGap && t.Measured > last.measured*clearlyFurther
	if !told || further || now >= last.seenAt+warningLife {
		last = warning{measured: t.Measured, toldAt: now}
		o.room.Out.Tell(&outbox.Event{Kind: outbox.BeyondRules, Member: o.ID.Field(), Trespass: t})
	}
	last.seenAt = now
	o.track.warnings[t.Key] = last
}
