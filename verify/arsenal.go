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
	pickups [rules.MaxSlots]pickup
	cadence cadence
}

// slot is what has been used of one weapon's ammunition. A reload counts in full from its start, and gives back what it has
// not loaded if it is cut short.
type slot struct {
	weapon string
	spent  int // from the magazine
	drawn  int // from the reserve; negative after a pickup

	reloaded           bool // a reload has begun; the fields below are of the last one
	reloadAt, loadedAt clock.Micros
	before             int  // rounds in the magazine when the reload began
	moving             int  // rounds that it loads
	cutShort           bool // a shot or a cancel ended it early
}

// loaded returns how many rounds the last reload has put in the magazine by a time.
func (s *slot) loaded(w *rules.Weapon, t clock.Micros) int {
	switch t += earlyGrace(w.Reload); {
	case t >= s.loadedAt:
		return s.moving
	case w.ReloadRounds == 0 || w.Reload == 0:
		return 0
	}
	return min(s.moving, int(max(0, t-s.reloadAt)/w.Reload)*w.ReloadRounds)
}

// interrupt ends a reload that is still under way at a time.
func (s *slot) interrupt(w *rules.Weapon, t clock.Micros) {
	if !s.reloaded || t >= s.loadedAt {
		return
	}
	s.cutShort = s.cutShort || t+earlyGrace(w.Reload) < s.loadedAt
	left := s.moving - s.loaded(w, t)
	s.spent += left
	s.drawn -= left
	s.moving -= left
	s.loadedAt = max(t, s.reloadAt)
}

// load has the last reload take more rounds from the reserve, and works out when it ends.
func (s *slot) load(w *rules.Weapon, rounds int) {
	s.spent -= rounds
	s.drawn += rounds
	s.moving += rounds
	s.loadedAt = s.reloadAt + w.Reload
	if w.ReloadRounds > 0 {
		s.loadedAt = s.reloadAt + w.Reload*clock.Micros((s.moving+w.ReloadRounds-1)/w.ReloadRounds)
	}
}

// pickup is a weapon that a body has equipped in a slot, in this life.
type pickup struct {
	weapon, before string // the names of that weapon and of the pickup before it; empty for the loadout's
	at             clock.Micros
	replaced       slot // the ammunition of the weapon before, for shots that are dated before at
}

// Picked returns the weapon that the body had picked up in a slot at a time, or nothing.
func (a *Arsenal) Picked(slot uint8, t clock.Micros) string {
	switch {
	case int(slot) >= len(a.pickups):
		return ""
	case t < a.pickups[slot].at:
		return a.pickups[slot].before
	}
	return a.pickups[slot].weapon
}

// Equip puts a weapon in a slot, with all its ammunition. If it is there already, only its reserve is filled.
func (a *Arsenal) Equip(w *rules.Weapon, slot uint8, t clock.Micros) {
	a.pickups[slot] = pickup{weapon: w.Name, before: a.pickups[slot].weapon, at: t, replaced: a.slots[slot]}
	s := a.change(w, slot)
	s.drawn = min(s.drawn, 0)
}

// Cancel ends the slot's reload at t. The rounds that it has loaded one by one stay in the magazine.
func (a *Arsenal) Cancel(w *rules.Weapon, slot uint8, t clock.Micros) {
	a.change(w, slot).interrupt(w, t)
}

// slot returns the state of a weapon. One that is new to its slot has all its ammunition.
func (a *Arsenal) slot(w *rules.Weapon, index uint8) slot {
	return a.slots[index].of(w)
}

// of returns the state if it is a weapon's, and otherwise that weapon with all its ammunition.
func (s *slot) of(w *rules.Weapon) slot {
	if s.weapon == w.Name {
		return *s
	}
	return slot{weapon: w.Name}
}

// change returns the state of a weapon for changing.
func (a *Arsenal) change(w *rules.Weapon, index uint8) *slot {
	a.slots[index] = a.slot(w, index)
	return &a.slots[index]
}

// firedFrom returns the state that a weapon's shot at t draws on. It may still be that of another weapon.
func (a *Arsenal) firedFrom(w *rules.Weapon, index uint8, t clock.Micros) *slot {
	if p := &a.pickups[index]; t < p.at && a.slots[index].weapon != w.Name {
		return &p.replaced
	}
	return &a.slots[index]
}

// tooSoon reports whether a shot would be too close to another, from its slot or across a swap.
func (a *Arsenal) tooSoon(r *rules.Rules, w *rules.Weapon, p pull) bool {
	f := newFiring(r, w, p)
	return !a.cadence.fits(&f, r.SwapTime)
}

// Empty reports whether the slot has no round to fire at t.
func (a *Arsenal) Empty(w *rules.Weapon, slot uint8, t clock.Micros) bool {
	s := a.firedFrom(w, slot, t).of(w)
	switch {
	case w.Magazine == 0:
		return false
	case s.reloaded && t <= s.reloadAt:
		return s.before <= 0
	}
	if w.ReloadRounds > 0 {
		s.interrupt(w, t)
	}
	return (s.reloaded && w.ReloadRounds == 0 && t+earlyGrace(w.Reload) < s.loadedAt) || s.spent >= w.Magazine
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

// RoundsAt is Rounds at a time. Of a reload that goes round by round, it counts only what has been loaded.
func (a *Arsenal) RoundsAt(w *rules.Weapon, slot uint8, t clock.Micros) (magazine, reserve int) {
	s := a.slot(w, slot)
	if w.ReloadRounds > 0 {
		s.interrupt(w, t)
	}
	return max(0, w.Magazine-s.spent), max(0, w.Reserve-s.drawn)
}

// fire records a shot that passed tooSoon and Empty, and takes its round if spend is set.
func (a *Arsenal) fire(r *rules.Rules, w *rules.Weapon, p pull, spend bool) {
	f := newFiring(r, w, p)
	a.cadence.add(&f, r.SwapTime)
	if !spend {
		return
	}
	s := a.firedFrom(w, p.slot, p.time)
	*s = s.of(w)
	switch {
	case w.Magazine == 0:
	case s.reloaded && p.time <= s.reloadAt: // the reload overtook it, and so took one round too few
		s.before--
		s.spent++
		if !s.cutShort && s.drawn < w.Reserve {
			s.load(w, 1)
		}
	default:
		if w.ReloadRounds > 0 {
			s.interrupt(w, p.time)
		}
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
	changing := w.ReloadRounds == 0 && a.Reloading(w, slot, t)
	s.interrupt(w, t) // the shot that ended the last reload may have been lost
	magazine, reserve := a.Rounds(w, slot)
	if changing || a.Reloading(w, slot, t) {
		s.before = 0
	} else {
		s.before = magazine
	}
	s.spent = w.Magazine - magazine
	s.reloaded, s.cutShort = true, false
	s.reloadAt = t
	s.moving = 0
	s.load(w, min(s.spent, reserve))
}

// Stock adds rounds to the slot's reserve or, if they are negative, takes out as many as there are.
func (a *Arsenal) Stock(w *rules.Weapon, slot uint8, rounds int) {
	if _, reserve := a.Rounds(w, slot); rounds != 0 {
		a.change(w, slot).drawn -= max(rounds, -reserve)
	}
}

// restock gives the body its loadout, with every magazine and reserve full, as a spawn does.
func (a *Arsenal) restock(t clock.Micros) {
	a.slots = [rules.MaxSlots]slot{}
	for i := range a.pickups {
		a.pickups[i] = pickup{before: a.pickups[i].weapon, at: t}
	}
}
