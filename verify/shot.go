package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Shot checks a shot and remembers it for its claims. terms are those of the shot's epoch, or nil if that epoch is
// unknown or over for this shooter. A repeat changes nothing, and returns the shot as it was first announced; one too
// old to remember returns nil.
func (s *Shooter) Shot(shot *claim.Shot, terms *claim.Terms, link *Link) (known *KnownShot, repeat bool) {
	if k := s.Known(shot.Number); k != nil || shot.Number == 0 || shot.Number+keptShots <= s.newestShot {
		return k, true
	}
	s.newestShot = max(s.newestShot, shot.Number)
	k := s.slotFor(shot.Number)
	shot.Weapon = s.Arsenal.Picked(shot.Slot, shot.Time)
	*k = KnownShot{Shot: *shot, Terms: terms, team: s.Team}
	if terms != nil {
		k.Weapon = terms.WeaponFired(shot)
		k.slowness = s.Slowness(terms.Rules, shot.Time)
	}
	a := announcement{KnownShot: k, by: s, link: *link}
	k.Fault = failedShot(Trigger, a)
	if k.Fault != "" {
		return k, false
	}
	// Members can differ on where a shot was fired from, but must not differ on the rounds that are left.
	s.Arsenal.fire(k.rules(), k.Weapon, k.pull(), k.Life == s.lives[0].number)
	k.Fault = failedShot(Muzzle, a)
	if k.Fault == "" {
		s.stamp = s.Believe(k.Time, link)
		s.stamped = true
	}
	return k, false
}

// Referee runs the further checks of a referee that is about to judge a sound shot for itself.
func (k *KnownShot) Referee(arrival clock.Micros, link *Link) {
	k.Fault = failedShot(Refereeing, announcement{KnownShot: k, link: *link, arrival: arrival})
}

func (k *KnownShot) pull() pull {
	return pull{number: k.Number, slot: k.Slot, time: k.Time, slowness: k.slowness}
}

// announcement is a shot that is being checked. Each of its methods is a check, and reports whether the shot fails.
type announcement struct {
	*KnownShot
	by      *Shooter
	link    Link
	arrival clock.Micros // set only for a referee
}

// outOfOrder: the shooter's own poses do not bear the shot out. Those strictly later must count it and those strictly
// earlier must not, so a shot cannot be slipped in before a pose that has already been sent. Nor can it be before an
// earlier shot.
func (a announcement) outOfOrder() bool {
	previous, next := a.by.sound(a.Number, -1), a.by.sound(a.Number, 1)
	if (previous != nil && previous.Time > a.Time) || (next != nil && next.Time < a.Time) {
		return true
	}
	earlier, _ := a.by.History.Around(a.Time - 1)
	_, later := a.by.History.Around(a.Time)
	return (earlier != nil && earlier.Shots >= a.Number) || (later != nil && later.Shots < a.Number)
}

func (a announcement) unknownEpoch() bool { return a.Terms == nil }

func (a announcement) emptySlot() bool { return a.Weapon == nil }

// tooSoon: the shot comes too soon after another. That is judged on the shooter's stamps, so that packets bunched by
// a stall pass; the stamps themselves fail only by running ahead of the receiver's clock.
func (a announcement) tooSoon() bool {
	return a.Time > a.link.ClockLimit || a.by.tooSoon(a.rules(), a.Weapon, a.pull()) || a.skipsAhead()
}

// skipsAhead reports whether more numbers have passed since the last sound shot than could have been fired. A number
// decides a spread, so a shooter must not be able to run through them for a tight one.
func (a announcement) skipsAhead() bool {
	previous := a.by.sound(a.Number, -1)
	if previous == nil || previous.Terms != a.Terms || a.Number == previous.Number+1 {
		return false
	}
	r := a.rules()
	least := r.SwapTime
	for i := range r.Weapons {
		if w := &r.Weapons[i]; w.Pickup || slices.Contains(a.Terms.LoadoutOf(a.By()), w.Name) {
			least = min(least, w.Quickest())
		}
	}
	due := previous.Time - max(r.PoseInterval()+previous.slowness, timerWobble) // at the earliest
	return a.Time-due < clock.Micros(a.Number-previous.Number)*(least-earlyGrace(least))
}

// noAmmo: the magazine was empty or being changed. A straggler from the previous life is spared, since that life's
// magazines are gone.
func (a announcement) noAmmo() bool {
	return a.Life == a.by.lives[0].number && a.by.Arsenal.Empty(a.Weapon, a.Slot, a.Time)
}

// overpowered: the shot's power is outside the weapon's, or more than it can have charged to. Or it breaks into the charge of a
// later shot, which was sent first.
func (a announcement) overpowered() bool {
	least, _ := a.Weapon.Powers()
	next := a.by.sound(a.Number, 1)
	return a.Scale() < least*(1-rounding) || a.by.overcharged(a.KnownShot) || (next != nil && a.by.overcharged(next))
}

func (s *Shooter) overcharged(k *KnownShot) bool {
	return k.Scale() > s.Charged(k.rules(), k.Weapon, k.Number, k.Time)*(1+rounding)+LeastPower
}

// LeastPower is what a shot has in place of a power of 0, which would stand for 1. It does no damage.
const LeastPower = 1e-12

// Charged returns the most power that the numbered shot can have at a time. Charging starts no sooner than the shooter's last
// shot, which its game's timer may have had due a frame earlier, or than its spawn. Time that one shot has used to charge
// is not there for the next, so slow frames gain nothing over a run of shots.
func (s *Shooter) Charged(r *rules.Rules, w *rules.Weapon, shot uint64, t clock.Micros) float64 {
	least, most := w.Powers()
	if w.Charge == 0 {
		return most
	}
	life := &s.lives[0]
	if t < life.from {
		life = &s.lives[1]
	}
	since := life.from
	if life.midway {
		since = min(since, t-w.Charge)
	}
	wobble := max(r.Of(s.Kind).PoseInterval(), timerWobble)
	var used clock.Micros // to charge the shots after k
	for n := shot - 1; n > 0 && n+keptShots > shot; n-- {
		k := s.Known(n)
		if k == nil {
			continue
		}
		if k.Time+used <= since && k.Fault == "" { // only a sound shot is sure to be later than those before it
			break
		}
		// A shot in a slow frame can have been due before an earlier shot, which may be the last that a receiver has.
		since = max(since, k.Time-k.slowness+used)
		used += max(0, k.chargeTime()-wobble)
	}
	charged := t - since + wobble
	return least + (most-least)*max(0, min(1, charged.Seconds()/w.Charge.Seconds()))
}

// chargeTime returns how long the shot's power takes to reach.
func (k *KnownShot) chargeTime() clock.Micros {
	if k.Weapon == nil || k.Weapon.Charge == 0 {
		return 0
	}
	least, most := k.Weapon.Powers()
	return clock.Micros(float64(k.Weapon.Charge) * max(0, min(1, (k.Scale()-least)/(most-least))))
}

// offCone: the shot names a spread outside the weapon's.
func (a announcement) offCone() bool {
	w := a.Weapon
	return a.Cone != 0 && (a.Cone < w.Cone*(1-rounding) || a.Cone > max(w.Cone, w.MaxCone)*(1+rounding))
}

func (a announcement) firedDead() bool { return a.by.deadAt(a.Life, a.Time) }

// unseen: the shooter's poses had stopped for so long that every claim on it is too old. Whether that is the network's
// doing or its own, it cannot hit while it cannot be hit.
func (a announcement) unseen() bool {
	limit := a.Terms.Rules.MaxRewind + a.rules().PoseInterval()
	before, after := a.by.History.Around(a.Time)
	return (before == nil || a.Time-before.Time > limit) && (after == nil || after.Time-a.Time > limit)
}

func (a announcement) misplaced() bool { return a.by.Misplaced(a.Terms, a.Time, a.Number) }

// offMuzzle: the shot starts too far from the muzzle, or on the far side of a wall. The measurement is kept for the
// figures of its claims.
func (a announcement) offMuzzle() bool {
	a.placement = a.by.place(a.Terms, a.Time, a.Number, a.Origin)
	return a.placement.fails(a.Terms)
}

// late: the shot took so long to reach a referee that the view it was fired at is more than max_rewind old. The stamp
// can only count against the shot: it never moves the time that the shot is judged at.
func (a announcement) late() bool {
	overdue := a.arrival - (a.Time - a.link.Offset)
	return overdue+ViewDelay(a.Terms.Rules, &a.link, &a.link) > a.Terms.Rules.MaxRewind
}
