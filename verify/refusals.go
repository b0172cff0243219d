package verify

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The checks that refuse a claim. Each reports whether the claim fails it.

// weapon: the claim takes more than the weapon gives. It names no pellet or one that the weapon lacks, is one too many
// for its shot, or has what only another kind of weapon has.
func (q *inquiry) weapon() bool {
	c, w := &q.Claim, q.Shot.Weapon
	pellets := c.Parts.Len()
	return q.overclaimed || pellets == 0 || pellets > w.Pellets ||
		(c.Frame != 0 && w.Kind != rules.Melee) || (c.Flight != 0 && w.Kind != rules.Projectile) ||
		(c.Origin != geom.Vec{} && w.Kind == rules.Hitscan)
}

// window: a blade's hit lies outside its active frames, or in one that the shooter's clock has not reached.
func (q *inquiry) window() bool {
	frame, w := int(q.Claim.Frame), q.Shot.Weapon
	return w.Kind == rules.Melee && (frame < w.FirstFrame || frame > w.LastFrame || q.moment() > q.Link.ClockLimit)
}

// path: a projectile's impact does not fit its flight. It is not where the flight time puts it, or is past a wall, or
// has not happened yet, or has no cause.
func (q *inquiry) path() bool {
	c, w := &q.Claim, q.Shot.Weapon
	if w.Kind != rules.Projectile {
		return false
	}
	f, figures := q.attack.Flown(c, q.rules.OriginTolerance), &q.ruling.Figures
	figures.Path, figures.Aside, figures.Walled = f.Along, f.Aside, figures.Walled || f.Walled
	// With no level, the game may have walls that the room knows nothing of.
	q.caused = f.Stopped || q.struck || w.Airburst || q.attack.Level == nil
	rounding := q.rules.UnitsPerMetre/100 + c.Origin.Len()*rounding
	if c.Flight < 0 || c.Flight > q.rules.Lasts(w) || q.moment() > q.Link.ClockLimit ||
		f.Along > q.rules.OriginTolerance+rounding || f.Aside > rounding || f.Walled {
		return true
	}
	figures.Uncaused = !q.caused && !q.attack.Direct(c)
	return figures.Uncaused
}

// friendly: under the shot's epoch, this shooter does this target no damage.
func (q *inquiry) friendly() bool { return !q.Shot.Terms.MayDamage(q.Shot.Shooter, q.Claim.Target) }

// wrongLife: the target is not, or no longer, in that life. A referee goes by the ledger, whatever the target's poses say.
func (q *inquiry) wrongLife(life uint32) bool {
	present := q.Target.Newest()
	if q.Fatal && present != nil {
		return present.Life != life
	}
	if q.Referee != nil {
		return present == nil || !q.Referee.Alive || life < q.Referee.Life
	}
	return present == nil || !present.Alive || present.Life != life
}

// future: the claim cites a time that the target has not reached, or one well after the hit itself. The second would
// let a shooter save up shots under old stamps and spend them on fresh views.
func (q *inquiry) future() bool {
	reached := q.Target.Newest().Time + q.rules.PoseInterval()
	if q.Acks == nil { // a copy of the history may be behind
		return q.Claim.Time > max(reached, q.Arrival)
	}
	return q.Claim.Time > reached || q.Claim.Time > q.moment()-q.Link.Offset+q.rules.MaxRewind
}

// geometry: the attack does not hit the cited pose in the cited parts.
func (q *inquiry) geometry() bool {
	// The tolerance must not carry a hand past a guard.
	return !q.attack.Fits(&q.Claim) || (q.placement.off > 0 && q.attack.Parried(&q.Claim, q.placement.chest))
}

// lineOfSight: the level lies between the muzzle, the hand or the burst, and the hit.
func (q *inquiry) lineOfSight() bool { return !q.attack.Sighted(&q.Claim) }

// tooOld: the claim took longer than anything is rewound. It is the network's fault, and no evidence against anyone.
// A target makes no claims on a member whose link is too long for any, so it takes none from that member either.
func (q *inquiry) tooOld() bool {
	return q.ruling.Age > q.rules.MaxRewind || (q.Acks != nil && q.Link.OutOfReach(q.rules))
}

// covered: the claim is older than the cap, and the target was out of sight by the time that the cap reaches back to.
// The cap exists so that nobody is hit long after reaching cover; this keeps that promise without punishing distance.
func (q *inquiry) covered() bool {
	limit := q.ruling.Figures.RewindCap
	return q.ruling.Age > limit && !q.exposedAt(q.Arrival-limit)
}

func (q *inquiry) exposedAt(t clock.Micros) bool {
	was, ok := q.Target.Draw(t, q.rules.PoseInterval())
	return !ok || q.attack.Exposed(&q.Claim, &was.Body)
}

// hidden returns how long the target had been out of sight when the claim arrived, to the next pose interval.
func (q *inquiry) hidden() (span clock.Micros) {
	for span < min(q.ruling.Age, q.rules.MaxRewind) && !q.exposedAt(q.Arrival-span) {
		span += q.rules.PoseInterval()
	}
	return span
}
