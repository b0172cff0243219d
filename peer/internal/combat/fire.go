package combat

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Fire completes and announces a shot of which the game has given the slot, direction, time and tag. The attack that it
// returns is good until the next call.
func (c *Combat) Fire(now clock.Micros, shot *claim.Shot, origin *geom.Vec) (*claim.Attack, error) {
	if err := c.aim(now, shot, origin); err != nil {
		return nil, err
	}
	c.shots++
	c.body.stamp = shot.Time
	shot.Shooter, shot.Number, shot.Epoch, shot.Life = c.self.id, c.shots, c.terms.Epoch, c.body.pose.Life
	known, _ := c.self.Shot(shot, c.terms, &ownLink)
	c.env.Log(record.Record{Type: record.TypeShot, At: now, Shot: *shot, Fault: known.Fault})

	mode := modeOf(known)
	if mode.targetJudges() {
		c.broadcast(wire.Message{Kind: wire.KindShot, Shot: *shot}, Once, 0)
	}
	if mode.claims {
		c.broadcast(wire.Message{Kind: wire.KindShot, Shot: *shot}, Reliable, 0)
	}
	return c.attackOf(known), nil
}

// aim fills in the time, origin and direction, and makes sure that no receiver will refuse the shot.
func (c *Combat) aim(now clock.Micros, shot *claim.Shot, origin *geom.Vec) error {
	w, err := c.weapon(shot.Slot)
	if err != nil {
		return err
	}
	if shot.Time, err = c.takeTime(now, shot.Time); err != nil {
		return err
	}
	pose, r := &c.body.pose, c.terms.Rules
	muzzle := pose.Muzzle(r)
	if shot.Origin = muzzle; origin != nil {
		shot.Origin = *origin
	}
	switch arsenal := &c.self.Arsenal; {
	case !inRange(shot.Origin):
		return outOfRange("origin")
	case !inRange(shot.Direction):
		return outOfRange("direction")
	case shot.Origin.Dist(muzzle) > r.OriginTolerance:
		return claim.Errorf(claim.ErrInvalid, "origin", "the origin is %.4g from the muzzle of the last pose, and "+
			"origin_tolerance is %.4g; give this frame's pose first", shot.Origin.Dist(muzzle), r.OriginTolerance)
	case arsenal.Empty(w, shot.Slot, shot.Time) && arsenal.Reloading(shot.Slot, shot.Time):
		return errReloading
	case arsenal.Empty(w, shot.Slot, shot.Time):
		return errEmpty
	case arsenal.TooSoon(r, w, shot.Slot, shot.Time):
		return errTooSoon
	}
	if shot.Direction = shot.Direction.Unit(); shot.Direction == (geom.Vec{}) {
		shot.Direction = geom.Direction(pose.Yaw, pose.Pitch)
	}
	*shot = shot.Rounded()
	return nil
}

// Judge tests a shot against the view that was drawn, claims what it hit, and appends the hits. Pellets pass through
// those whom they may not damage.
func (c *Combat) Judge(now clock.Micros, a *claim.Attack, shot uint64, view claim.View, dst []claim.Hit) []claim.Hit {
	c.enemies = c.enemies[:0]
	for _, d := range view {
		// A pose that no claim could carry is nowhere that a pellet reaches. It is no error, or a member could disarm
		// the others by announcing one.
		cited := claim.Cite(&d, claim.Parts{})
		if field, _ := unsendable(&cited); field == "" && c.terms.MayDamage(c.self.id, d.Member) {
			d.Body = tidy(d.Body)
			c.enemies = append(c.enemies, d)
		}
	}
	first := len(dst)
	dst = a.Judge(dst, c.enemies)
	for i := first; i < len(dst); i++ {
		c.announce(now, shot, &dst[i])
	}
	return dst
}

// Claim announces hits that the game judged itself, and appends them. Those on members that have left or may not be
// damaged are left out, as Judge would leave them.
func (c *Combat) Claim(now clock.Micros, shot uint64, claims []claim.Claim, dst []claim.Hit) ([]claim.Hit, error) {
	known := c.self.Known(shot)
	switch {
	case shot == 0 || shot > c.shots:
		return dst, claim.Errorf(claim.ErrInvalid, "shot", "shot %d has not been fired", shot)
	case known == nil || now > known.Time+known.Terms.Rules.MaxRewind || c.void(c.self, known):
		return dst, claim.Errorf(claim.ErrTooLate, "shot", "shot %d is older than max_rewind, or its round is over", shot)
	case len(claims) > claim.MaxMembers:
		return dst, claim.Errorf(claim.ErrLimit, "claims", "at most %d claims can be made at once", claim.MaxMembers)
	}
	trial := *known
	for i := range claims {
		if field, why := flaw(&trial, &claims[i]); field != "" {
			return dst, claim.Errorf(claim.ErrInvalid, fmt.Sprintf("claims[%d].%s", i, field), "%s %s", field, why)
		}
	}
	attack := c.attackOf(known)
	for _, cl := range claims {
		if known.Terms.MayDamage(c.self.id, cl.Target) && c.member(cl.Target) != nil {
			cl.Body = tidy(cl.Body)
			dst = append(dst, claim.Hit{Claim: cl, Damage: attack.Damage(cl.Stance, &cl.Parts).Total})
			c.announce(now, shot, &dst[len(dst)-1])
		}
	}
	return dst, nil
}

// announce numbers a hit and, in a mode with claims, sends it: at once to its authority, and with the tick to witnesses.
func (c *Combat) announce(now clock.Micros, shot uint64, hit *claim.Hit) {
	c.claims++
	hit.Number, hit.Shot = c.claims, shot
	c.env.Log(record.Record{Type: record.TypeHit, At: now, Claim: hit.Claim, Damage: hit.Damage})
	if known := c.self.Known(shot); !modeOf(known).claims {
		known.Take(&hit.Claim)
	} else {
		c.broadcast(wire.Message{Kind: wire.KindClaim, Claim: hit.Claim}, Reliable, hit.Target)
		c.receiveClaim(now, now, c.self, &hit.Claim) // the shooter is a witness too, and may be the host
	}
}

func (c *Combat) attackOf(k *verify.KnownShot) *claim.Attack {
	c.attack = k.Attack(c.pellets[:0])
	return &c.attack
}
