package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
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

// warnings holds the last that the game was told of each rules key.
type warnings map[string]warning

type warning struct {
	verify.Trespass
	toldAt, seenAt clock.Micros
}

func (c *Combat) checkOwnMovement(now clock.Micros) {
	r, p := c.terms.Rules, &c.body.pose
	t, found := c.self.Move(r, p)
	if !found {
		return
	}
	if t.Key == verify.KeyTeleport && r.Movement.Teleport { // the game may have jumped although its teleport was refused
		if refusal, forbidden := c.self.CheckTeleport(r, p.Time, t.Measured); forbidden {
			t = refusal
		}
	}
	c.warn(now, t)
}

func (c *Combat) checkOwnTeleport(now clock.Micros, to *claim.Pose) error {
	t, forbidden := c.self.CheckTeleport(c.terms.Rules, to.Time, to.Position.Dist(c.body.pose.Position))
	if !forbidden || c.modified || c.self.TakingPlace(to.Time) {
		return nil
	}
	if t.Key == verify.KeyTeleportInterval { // as much a part of play as firing too soon
		return claim.Errorf(claim.ErrTooSoon, "", "teleports must be %s = %gms apart", t.Key, t.Limit)
	}
	c.warn(now, t)
	if t.Key == verify.KeyTeleportRange {
		return claim.Errorf(claim.ErrForbidden, "position", "that is %.6g away, and %s is %.6g", t.Measured, t.Key, t.Limit)
	}
	return claim.Errorf(claim.ErrForbidden, "", "the rules have %s = false; set it to true to allow teleports", t.Key)
}

func (c *Combat) warn(now clock.Micros, t verify.Trespass) {
	last, told := c.warnings[t.Key]
	further := now >= last.toldAt+warningGap && t.Measured > last.Measured*clearlyFurther
	if !told || further || now >= last.seenAt+warningLife {
		last = warning{Trespass: t, toldAt: now}
		c.env.BeyondRules(t)
	}
	last.seenAt = now
	c.warnings[t.Key] = last
}
