package verify

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Holder is a rule that can hold a shot back. This file explains a too_soon to the game; cadence.go decides it.
type Holder uint8

// The holders.
const (
	ByInterval    Holder = iota // the weapon's interval
	ByVolley                    // the weapon's volley_interval
	BySwap                      // swap_time
	ByRemovedBody               // the interval of a body that this one has replaced
	ByPickup                    // the interval of a pickup that has since been moved or replaced
)

// Hold is what a slot's next shot waits for.
type Hold struct {
	By     Holder
	Until  clock.Micros  // the first time at which the shot passes the fire rate
	Weapon *rules.Weapon // whose last shot it waits for; after a pickup that is no longer the one in the slot
}

// Held returns the longest of the waits before a weapon's next shot from a slot.
func (s *Shooter) Held(r *rules.Rules, w *rules.Weapon, slot uint8) Hold {
	c, hold := &s.Arsenal.cadence, Hold{Until: -clock.Never, Weapon: w}
	fired := c.before
	for i := range c.recent[:c.count] {
		fired.take(&c.recent[i], r.SwapTime)
		if c.recent[i].slot == slot {
			hold.Weapon = c.recent[i].weapon
		}
	}
	wait := func(by Holder, until clock.Micros) {
		if until > hold.Until {
			hold.By, hold.Until = by, until
		}
	}
	if p, grace := &fired.slots[slot], earlyGrace(w.Quickest()); p.shots > 0 {
		if hold.Weapon.Volley > 1 {
			wait(ByVolley, p.next-grace)
		}
		wait(ByInterval, p.due(w)-grace)
	}
	if until, pickup := fired.afterPickups(w, slot); until > hold.Until {
		hold = Hold{By: ByPickup, Until: until, Weapon: pickup}
	}
	if fired.last > 0 && fired.slot != slot {
		wait(BySwap, fired.firedAt+r.SwapTime-earlyGrace(r.SwapTime))
	}
	if s.waits.started {
		wait(ByRemovedBody, s.waits.until)
	}
	return hold
}

// ReloadEnds returns when the slot's last reload has a round to fire, and when it is over.
func (a *Arsenal) ReloadEnds(w *rules.Weapon, slot uint8) (first, last clock.Micros) {
	s := a.slot(w, slot)
	return s.reloadAt + w.Reload - earlyGrace(w.Reload), s.loadedAt
}
