package verify

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Arsenal follows one member's weapons on that member's clock. The member keeps one for itself and every receiver keeps
// another, so an honest member never fires a shot that a receiver would refuse. It counts what has been used, not what
// is left: a receiver that joined late or missed a shot errs in the shooter's favour, and rules may change under it.
//
// Slots must be below rules.MaxSlots. The zero value is fully loaded.
type Arsenal struct {
	slots   [rules.MaxSlots]slot
	cadence cadence
}

// slot is what has been used of one weapon's ammunition.
type slot struct {
	weapon string
	spent  int // from the magazine
	drawn  int // from the reserve; negative after a pickup

	reloaded           bool
	reloadAt, loadedAt clock.Micros
	before             int // rounds in the magazine when the reload began
}

// slot returns the state of a weapon. One that is new to its slot has all its ammunition.
func (a *Arsenal) slot(w *rules.Weapon, index uint8) slot {
	if s := a.slots[index]; s.weapon == w.Name {
		return s
	}
	return slot{weapon: w.Name}
}

// change returns the state of a weapon for changing.
func (a *Arsenal) change(w *rules.Weapon, index uint8) *slot {
	a.slots[index] = a.slot(w, index)
	return &a.slots[index]
}

// tooSoon reports whether a shot would be too close to another, from its slot or across a swap.
func (a *Arsenal) tooSoon(r *rules.Rules, w *rules.Weapon, p pull) bool {
	f := newFiring(r, w, p)
	return !a.cadence.fits(&f, r.SwapTime)
}

// Empty reports whether the slot has no round to fire at t.
func (a *Arsenal) Empty(w *rules.Weapon, slot uint8, t clock.Micros) bool {
	s := a.slot(w, slot)
	switch {
	case w.Magazine == 0:
		return false
	case s.reloaded && t <= s.reloadAt:
		return s.before <= 0
	}
	return a.Reloading(w, slot, t+earlyGrace(w.Reload)) || s.spent >= w.Magazine
}

// Reloading reports whether the slot's last reload is still unfinished at t.
func (a *Arsenal) Reloading(w *rules.Weapon, slot uint8, t clock.Micros) bool {
	s := a.slot(w, slot)
	return s.reloaded && t < s.loadedAt
}

// Rounds returns what is in the slot's magazine, counting a reload under way as done, and what is in its reserve.
func (a *Arsenal) Rounds(w *rules.Weapon, slot uint8) (magazine, reserve int) {
	s := a.slot(w, slot)
	return max(0, w.Magazine-s.spent), max(0, w.Reserve-s.drawn)
}

// fire records a shot that passed tooSoon and Empty, and takes its round if spend is set.
func (a *Arsenal) fire(r *rules.Rules, w *rules.Weapon, p pull, spend bool) {
	f := newFiring(r, w, p)
	a.cadence.add(&f, r.SwapTime)
	if !spend {
		return
	}
	switch s := a.change(w, p.slot); {
	case w.Magazine == 0:
	case s.reloaded && p.time <= s.reloadAt: // the reload overtook it, and so took one round too few
		s.before--
		s.drawn++
	default:
		s.spent++
	}
}

// Reload starts to fill the slot's magazine from its reserve at t. A reload cannot be dated before the slot's last shot.
func (a *Arsenal) Reload(w *rules.Weapon, slot uint8, t clock.Micros) {
	for _, f := range a.cadence.recent[:a.cadence.count] {
		if f.slot == slot {
			t = max(t, f.time)
		}
	}
	s := a.change(w, slot)
	magazine, reserve := a.Rounds(w, slot)
	if a.Reloading(w, slot, t) {
		s.before = 0
	} else {
		s.before = magazine
	}
	moved := min(w.Magazine-magazine, reserve)
	s.spent = w.Magazine - magazine - moved
	s.drawn += moved
	s.reloaded = true
	s.reloadAt, s.loadedAt = t, t+w.Reload
}

// Stock adds rounds to the slot's reserve or, if they are negative, takes out as many as there are.
func (a *Arsenal) Stock(w *rules.Weapon, slot uint8, rounds int) {
	if _, reserve := a.Rounds(w, slot); rounds != 0 {
		a.change(w, slot).drawn -= max(rounds, -reserve)
	}
}

// restock fills every magazine and reserve, as a spawn does.
func (a *Arsenal) restock() { a.slots = [rules.MaxSlots]slot{} }
