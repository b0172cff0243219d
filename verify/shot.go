package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Shot checks a shot and remembers it for its claims. terms are those of the shot's epoch, or nil if that epoch is
// unknown or over for this shooter. A repeat changes nothing, and returns the shot as it was first announced; one too
// old to remember returns nil.
func (s *Shooter) Shot(shot *claim.Shot, terms *claim.Terms, link *Link) (known *KnownShot, repeat bool) {
	if k := s.Known(shot.Number); k != nil || shot.Number == 0 || shot.Number+keptShots <= s.newestShot {
		return k, true
	}
	s.newestShot = max(s.newestShot, shot.Number)
	k := &s.shots[shot.Number%keptShots]
	*k = KnownShot{Shot: *shot, Terms: terms}
	if terms != nil {
		k.Weapon = terms.Weapon(shot.Shooter, shot.Slot)
		k.slowness = s.Slowness(terms.Rules, shot.Time)
	}
	if k.Fault = s.checkTrigger(k, link); k.Fault != "" {
		return k, false
	}
	// Members can differ on where a shot was fired from, but must not differ on the rounds that are left.
	s.Arsenal.fire(k.Terms.Rules, k.Weapon, k.pull(), k.Life == s.lives[0].number)
	if k.Fault = s.checkPlace(k); k.Fault == "" {
		s.stamp, s.stamped = s.Believe(k.Time, link), true
	}
	return k, false
}

func (k *KnownShot) pull() Pull {
	return Pull{Number: k.Number, Slot: k.Slot, Time: k.Time, Slowness: k.slowness}
}

// checkTrigger runs the checks on whether the weapon could fire.
func (s *Shooter) checkTrigger(k *KnownShot, link *Link) claim.Reason {
	switch {
	case s.unknownShot(k):
		return claim.ReasonUnknownShot
	case k.Terms == nil:
		return claim.ReasonEpoch
	case k.Weapon == nil:
		return claim.ReasonWeapon
	case s.fireRate(k, link):
		return claim.ReasonFireRate
	case s.ammo(k):
		return claim.ReasonAmmo
	case s.shooterDead(k.Life, k.Time):
		return claim.ReasonShooterDead
	}
	return ""
}

// checkPlace runs the checks on where it was fired from.
func (s *Shooter) checkPlace(k *KnownShot) claim.Reason {
	switch {
	case s.unseen(k):
		return claim.ReasonTooOld
	case s.Misplaced(k.Terms, k.Time, k.Number):
		return claim.ReasonMovement
	}
	if k.placement = s.place(k.Terms, k.Time, k.Number, k.Origin); k.placement.origin(k.Terms) {
		return claim.ReasonOrigin
	}
	return ""
}

// unknownShot: the shooter's own poses do not bear the shot out. Those strictly later must count it and those strictly
// earlier must not, so a shot cannot be slipped in before a pose that has already been sent. Nor can it be before an
// earlier shot.
func (s *Shooter) unknownShot(k *KnownShot) bool {
	previous, next := s.sound(k.Number, -1), s.sound(k.Number, 1)
	if (previous != nil && previous.Time > k.Time) || (next != nil && next.Time < k.Time) {
		return true
	}
	earlier, _ := s.History.Around(k.Time - 1)
	_, later := s.History.Around(k.Time)
	return (earlier != nil && earlier.Shots >= k.Number) || (later != nil && later.Shots < k.Number)
}

// fireRate: the shot comes too soon after another. That is judged on the shooter's stamps, so that packets bunched by
// a stall pass; the stamps themselves fail only by running ahead of the receiver's clock.
func (s *Shooter) fireRate(k *KnownShot, link *Link) bool {
	return k.Time > link.ClockLimit || s.Arsenal.TooSoon(k.Terms.Rules, k.Weapon, k.pull()) || s.skipsAhead(k)
}

// skipsAhead reports whether more numbers have passed since the last sound shot than could have been fired. A number
// decides a spread, so a shooter must not be able to run through them for a tight one.
func (s *Shooter) skipsAhead(k *KnownShot) bool {
	previous := s.sound(k.Number, -1)
	if previous == nil || previous.Terms != k.Terms || k.Number == previous.Number+1 {
		return false
	}
	r := k.Terms.Rules
	least := r.SwapTime
	for _, name := range k.Terms.Loadout(k.Shooter) {
		least = min(least, r.Weapon(name).Interval)
	}
	had := k.Time - previous.Time + max(r.PoseInterval()+previous.slowness, timerWobble) // the earlier shot may have been due that long
	return had < clock.Micros(k.Number-previous.Number)*(least-earlyGrace(least))
}

// ammo: the magazine was empty or being changed. A straggler from the previous life is spared, since that life's
// magazines are gone.
func (s *Shooter) ammo(k *KnownShot) bool {
	return k.Life == s.lives[0].number && s.Arsenal.Empty(k.Weapon, k.Slot, k.Time)
}

// shooterDead: the shot was fired, or the blade struck, outside the life that it names.
func (s *Shooter) shooterDead(life uint32, t clock.Micros) bool {
	if p, _ := s.History.Around(t - 1); p != nil && !p.Alive && p.Life >= life { // nobody draws it, so nobody can hit it
		return true
	}
	for _, l := range s.lives {
		if l.number == life && l.number > 0 {
			return t < l.from || t > l.until
		}
	}
	return true
}

// unseen: the shooter's poses had stopped for so long that every claim on it is too old. Whether that is the network's
// doing or its own, it cannot hit while it cannot be hit.
func (s *Shooter) unseen(k *KnownShot) bool {
	limit := k.Terms.Rules.MaxRewind + k.Terms.Rules.PoseInterval()
	before, after := s.History.Around(k.Time)
	return (before == nil || k.Time-before.Time > limit) && (after == nil || after.Time-k.Time > limit)
}
