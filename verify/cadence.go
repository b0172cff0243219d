package verify

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A game fires on its frames, so a shot that its own timer had due is late by up to a frame, and one long frame may
// release several. Each shot is therefore taken to have been due as early as its frame allows, and the weapon's
// interval is counted from then. Shots that are on time on average pass, and no way of spacing them gains over time.

// timerWobble is how late a shot may be at any frame rate. Recorded play has timers that are off by nearly this much.
const timerWobble = 40 * clock.Millisecond

// pull is one pull of a trigger.
type pull struct {
	number   uint64 // of the shot
	slot     uint8
	time     clock.Micros
	slowness clock.Micros // see Shooter.Slowness
}

// firing is a shot as the fire rate sees it.
type firing struct {
	pull
	earliest clock.Micros // that it can have been due
	weapon   *rules.Weapon
}

func newFiring(r *rules.Rules, w *rules.Weapon, p pull) firing {
	frame := max(r.PoseInterval()+p.slowness, timerWobble)
	return firing{pull: p, earliest: p.time - max(0, frame-earlyGrace(w.Quickest())), weapon: w}
}

// earlyGrace is how far ahead of its due time a shot may be, because a game's timers are not exact. The next shot is
// due no sooner for it.
func earlyGrace(interval clock.Micros) clock.Micros { return min(interval/4, longestGrace) }

const longestGrace = 20 * clock.Millisecond

// schedule is when each slot may fire next. The zero value lets any fire at any time.
type schedule struct {
	last    uint64 // number of the last shot taken
	slot    uint8  // of that shot
	firedAt clock.Micros
	slots   [rules.MaxSlots]pace
}

// pace is when one slot may fire next. A shot holds back the next by the weapon's quickest time, and the shot a whole volley
// later by its interval. Nothing depends on which shot began a volley, since a receiver may have missed that shot.
type pace struct {
	weapon *rules.Weapon // of the last shot
	shots  uint64
	next   clock.Micros
	ends   [rules.MaxVolley]clock.Micros // of the intervals that the latest shots began; shot n is at n % MaxVolley
}

// due returns when the slot's next shot is due. It must have fired before.
func (p *pace) due(w *rules.Weapon) clock.Micros {
	if volley := uint64(max(1, w.Volley)); p.shots >= volley {
		return max(p.next, p.ends[(p.shots-volley)%rules.MaxVolley])
	}
	return p.next
}

// lastEnd returns when the interval of the slot's last shot is over. It must have fired before.
func (p *pace) lastEnd() clock.Micros { return p.ends[(p.shots-1)%rules.MaxVolley] }

func (p *pace) add(w *rules.Weapon, at clock.Micros) {
	end := at + w.Interval
	if p.shots > 0 { // the slot may have held a slower weapon
		end = max(end, p.lastEnd())
	}
	p.weapon = w
	p.ends[p.shots%rules.MaxVolley] = end
	p.next = at + w.Quickest()
	p.shots++
}

// afterPickups returns the earliest that a weapon may fire from a slot, given that pickups can move between slots, and the pickup
// that it waits for. A pickup's interval holds back the same weapon in any other slot, and any other weapon in the same slot.
//
// The grace is the same for every weapon, so that a receiver which has missed a shot never waits longer than the shooter.
func (s *schedule) afterPickups(w *rules.Weapon, slot uint8) (until clock.Micros, pickup *rules.Weapon) {
	until = -clock.Never
	for i := range s.slots {
		p := &s.slots[i]
		if p.shots == 0 || !p.weapon.Pickup {
			continue
		}
		sameSlot, sameWeapon := i == int(slot), p.weapon.Name == w.Name
		if end := p.lastEnd() - longestGrace; sameSlot != sameWeapon && end > until {
			until, pickup = end, p.weapon
		}
	}
	return until, pickup
}

// take adds the next shot, and reports whether it was in time.
func (s *schedule) take(f *firing, swapTime clock.Micros) (inTime bool) {
	free, _ := s.afterPickups(f.weapon, f.slot)
	at := max(f.earliest, free)
	inTime = f.time >= free
	pace := &s.slots[f.slot]
	if pace.shots > 0 {
		due := pace.due(f.weapon)
		at = max(at, due)
		inTime = inTime && f.time >= due-earlyGrace(f.weapon.Quickest())
	}
	if s.last > 0 && s.slot != f.slot {
		swapped := s.firedAt + swapTime - earlyGrace(swapTime)
		at = max(at, swapped)
		inTime = inTime && f.time >= swapped
	}
	s.last = f.number
	s.slot = f.slot
	s.firedAt = max(min(at, f.time), f.time-timerWobble) // no long frame makes up for a swap
	pace.add(f.weapon, at)
	return inTime
}

// cadence holds a member's latest shots in order, since those that are sent once can arrive in any.
type cadence struct {
	before schedule // after the shots that are no longer held
	recent [32]firing
	count  int
}

// fits reports whether a shot is in time, and leaves the later ones so.
func (c *cadence) fits(f *firing, swapTime clock.Micros) bool {
	s, at := c.before, c.place(f)
	for i := range c.recent[:at] {
		s.take(&c.recent[i], swapTime)
	}
	inTime := f.number > c.before.last && s.take(f, swapTime)
	for i := at; inTime && i < c.count; i++ {
		inTime = s.take(&c.recent[i], swapTime)
	}
	return inTime
}

func (c *cadence) add(f *firing, swapTime clock.Micros) {
	at := c.place(f)
	copy(c.recent[at+1:], c.recent[at:c.count])
	c.recent[at] = *f
	if c.count++; c.count == len(c.recent) {
		c.before.take(&c.recent[0], swapTime)
		c.count = copy(c.recent[:], c.recent[1:])
	}
}

func (c *cadence) place(f *firing) int {
	at := c.count
	for at > 0 && c.recent[at-1].number > f.number {
		at--
	}
	return at
}
