package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// admission is what the shooter's own past means for one of its claims.
type admission struct {
	overclaimed bool
	notBefore   clock.Micros
	placement   placement // of the shot or, for a blade, of the hand
	dead        bool      // at a blade's frame
	struck      bool      // an earlier claim has the projectile meet a body that was there
}

// Admit takes a claim's place in the shooter's order. It must see every claim once, as it comes: it reports a repeat,
// and otherwise fills in what the shooter's poses and earlier claims mean for this one. Target and Arrival
// must be set, if the claim names a member.
func (s *Shooter) Admit(c *Case) (repeat bool) {
	if c.Claim.Number <= s.lastClaim {
		return true
	}
	s.lastClaim = c.Claim.Number
	k := s.Known(c.Claim.Shot)
	if c.Shot = k; k == nil || k.Weapon == nil {
		return false
	}
	c.overclaimed, c.notBefore, c.placement = !k.Toll.Take(k.Weapon, &c.Claim), s.cite(c), k.placement
	switch k.Weapon.Kind {
	case rules.Melee:
		c.placement, c.dead = s.place(k.Terms, c.moment(), c.Claim.Origin), s.shooterDead(k.Life, c.moment())
	case rules.Projectile:
		c.struck, k.struck = k.struck, k.struck || (!c.overclaimed && c.stops())
	case rules.Hitscan:
	}
	return false
}

// LastClaim returns the number of the last claim admitted.
func (s *Shooter) LastClaim() uint64 { return s.lastClaim }

// stops reports whether a claim has its projectile touch a member, about where and when this receiver has that member.
func (c *Case) stops() bool {
	k, r := c.Shot, c.Shot.Terms.Rules
	attack := claim.Attack{Rules: r, Weapon: k.Weapon}
	if c.Target == nil || !k.Terms.MayDamage(k.Shooter, c.Claim.Target) || !attack.Direct(&c.Claim) {
		return false
	}
	was, ok := c.Target.Draw(c.Claim.Time, r.PoseInterval())
	unknown := (c.Claim.Time - was.Time).Seconds() * max(r.Movement.Run, r.Movement.Dash, r.Movement.Fall)
	return ok && (c.Arrival-c.Claim.Time).Abs() <= 2*r.MaxRewind && c.Claim.Time <= c.Arrival+r.PoseInterval() &&
		was.Position.Dist(c.Claim.Position) <= max(r.Tolerance, r.MaxTolerance)+unknown
}

// moment returns when a claim's hit happened, on the shooter's clock: at the shot, the frame or the impact.
func (c *Case) moment() clock.Micros {
	return c.Shot.Time + c.Shot.Terms.Rules.FrameTime(int(c.Claim.Frame)) + c.Claim.Flight
}

// citation is the latest time that the shooter has cited for one target.
type citation struct {
	target       claim.MemberID
	moment, time clock.Micros
}

// cite records a cited time, and returns the latest that an earlier hit cited for the same target.
func (s *Shooter) cite(c *Case) (notBefore clock.Micros) {
	last := &s.cited[0]
	for i := range s.cited {
		if s.cited[i].target == c.Claim.Target {
			last = &s.cited[i]
			break
		}
		if last.target != 0 && (s.cited[i].target == 0 || s.cited[i].moment < last.moment) {
			last = &s.cited[i]
		}
	}
	notBefore = -clock.Never
	if last.target == c.Claim.Target {
		if c.moment() < last.moment {
			return notBefore
		}
		notBefore = last.time
	}
	// The time is kept as cited, not as a running maximum, so one wild claim spoils at most the next. A swing or a flight
	// is judged against a view that may not be on the screen yet, and so sets no bound for a shot.
	if c.Shot.Weapon.Kind == rules.Hitscan && c.Shot.Fault == "" {
		*last = citation{target: c.Claim.Target, moment: c.Shot.Time, time: c.Claim.Time}
	}
	return notBefore
}
