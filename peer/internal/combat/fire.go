package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Fire completes and announces a shot of which the game has given the slot, direction, time and tag. The attack that it
// returns is good until the next call. Judge follows, unless the game judges for itself.
func (c *Combat) Fire(now clock.Micros, shot *claim.Shot, origin, at *geom.Vec) (*claim.Attack, error) {
	if err := c.aim(now, shot, origin, at); err != nil {
		return nil, err
	}
	c.shots++
	c.body.stamp = shot.Time
	shot.Shooter, shot.Number, shot.Epoch, shot.Life = c.self.id, c.shots, c.terms.Epoch, c.body.pose.Life
	known, _ := c.self.Shot(shot, c.terms, &ownLink)
	c.env.Log(record.Record{Type: record.TypeShot, At: now, Shot: *shot, Fault: known.Fault})

	mode := modeOf(known)
	if mode.once {
		c.broadcast(wire.Message{Kind: wire.KindShot, Shot: *shot}, Once)
	}
	if mode.claims {
		c.broadcast(wire.Message{Kind: wire.KindShot, Shot: *shot}, Reliable)
	} else if !mode.once {
		c.broadcast(wire.Message{Kind: wire.KindShot, Shot: *shot}, Reliable, c.terms.Referee())
	}
	return c.attackOf(known), nil
}

// Shots returns how many this member has fired.
func (c *Combat) Shots() uint64 { return c.shots }

// aim fills in the time, origin and direction, and makes sure that no receiver will refuse the shot.
func (c *Combat) aim(now clock.Micros, shot *claim.Shot, origin, at *geom.Vec) error {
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
	case at != nil && !inRange(*at):
		return outOfRange("at")
	case at != nil && shot.Direction != (geom.Vec{}):
		return claim.Errorf(claim.ErrInvalid, "at", "give either a direction or a point to aim at")
	case shot.Origin.Dist(muzzle) > r.OriginTolerance:
		return claim.Errorf(claim.ErrInvalid, "origin", "the origin is %.4g from the muzzle of the last pose, and "+
			"origin_tolerance is %.4g; give this frame's pose first", shot.Origin.Dist(muzzle), r.OriginTolerance)
	case arsenal.Empty(w, shot.Slot, shot.Time) && arsenal.Reloading(w, shot.Slot, shot.Time):
		return errReloading
	case arsenal.Empty(w, shot.Slot, shot.Time):
		return errEmpty
	case c.TooSoon(shot.Time, w, shot.Slot):
		return errTooSoon
	}
	shot.Origin = unwalled(c.terms, &pose.Body, shot.Rounded().Origin)
	if at != nil {
		shot.Direction = at.Sub(shot.Origin)
	}
	if shot.Direction = shot.Direction.Unit(); shot.Direction == (geom.Vec{}) {
		shot.Direction = geom.Direction(pose.Yaw, pose.Pitch)
	}
	*shot = shot.Rounded()
	return nil
}

// TooSoon reports whether the next shot, fired from a slot at t, would fail the fire rate.
func (c *Combat) TooSoon(t clock.Micros, w *rules.Weapon, slot uint8) bool {
	return c.self.TooSoon(c.terms.Rules, w, slot, c.shots+1, t)
}

// Judge tests the shot just fired against the view that was drawn, claims what it hit, and appends the hits. A swing or
// a flight goes on from frame to frame.
func (c *Combat) Judge(now clock.Micros, view claim.View, dst []claim.Hit) []claim.Hit {
	k := c.self.Known(c.shots)
	c.attack.Watcher = c.env.Watcher(k.Number, k.Weapon)
	c.own = append(c.own, lasting{attack: c.attack, shooter: c.self, shot: k.Number, start: k.Time})
	l := &c.own[len(c.own)-1]
	if dst = c.judgeOwn(now, k.Time, l, k, view, dst); l.attack.Over() {
		c.own = c.own[:len(c.own)-1]
	}
	return dst
}

// judgeOwn plays an attack on to a moment, which is now or a frame that the game missed. The attack passes through those
// whom it cannot hurt.
func (c *Combat) judgeOwn(now, moment clock.Micros, l *lasting, k *verify.KnownShot, view claim.View,
	dst []claim.Hit,
) []claim.Hit {
	c.enemies = c.enemies[:0]
	for _, d := range view {
		// A pose that no claim could carry is nowhere that an attack reaches. It is no error, or a member could disarm
		// the others by announcing one.
		cited := claim.Cite(&d, claim.Parts{})
		if field, _ := unsendable(&cited); field == "" && c.honour(now, moment, k, &d) {
			d.Body = tidy(d.Body)
			c.enemies = append(c.enemies, d)
		}
	}
	l.judgedAt = moment
	shown := len(dst)
	dst, _ = l.attack.Judge(dst, claim.Moment{Elapsed: moment - l.start, Muzzle: c.hand(k)}, c.enemies) // a view fits
	for _, hit := range dst[shown:] {
		hit.Shot = k.Number
		if refusal := c.foresee(now, k, &hit); refusal != "" {
			c.env.Log(record.Record{Type: record.TypeWithheld, At: now, Claim: hit.Claim, Fault: refusal})
			continue
		}
		dst[shown] = hit
		c.announce(now, k.Number, &dst[shown])
		shown++
	}
	if burst, ended := l.attack.Burst(); ended {
		c.env.Burst(k.Shot, burst)
	}
	return dst[:shown]
}

// hand returns where this member's blade is held now.
func (c *Combat) hand(k *verify.KnownShot) geom.Vec {
	return unwalled(k.Terms, &c.body.pose.Body, c.body.pose.Muzzle(k.Terms.Rules))
}

// announce numbers a hit and, in a mode with claims, sends it: at once to its authority, and with the tick to witnesses.
func (c *Combat) announce(now clock.Micros, shot uint64, hit *claim.Hit) {
	c.claims++
	hit.Number, hit.Shot = c.claims, shot
	c.observe(record.Record{Type: record.TypeHit, At: now, Claim: hit.Claim, Damage: hit.Damage})
	if known := c.self.Known(shot); !modeOf(known).claims {
		known.Toll.Take(known.Weapon, &hit.Claim)
	} else {
		c.broadcast(wire.Message{Kind: wire.KindClaim, Claim: hit.Claim}, Reliable, c.terms.Authority(hit.Target))
		c.receiveClaim(now, now, c.self, &hit.Claim) // the shooter is a witness too, and may be the host
	}
}

func (c *Combat) attackOf(k *verify.KnownShot) *claim.Attack {
	c.attack = k.Terms.Attack(&k.Shot, c.pellets[:0])
	return &c.attack
}
