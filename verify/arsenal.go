package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Arsenal follows one member's weapons on that member's clock. The member keeps one for itself and every receiver keeps
// another, so an honest member never fires a shot that a receiver would refuse. It counts what has been used, not what
// is left: a receiver that joined late or missed a shot errs in the shooter's favour, and rules may change under it.
//
// Slots must be below rules.MaxSlots. The zero value is fully loaded.
type Arsenal struct {
	slots    [rules.MaxSlots]slot
	recent   [32]firing // a ring; shots that are sent once can arrive in any order
	fired    uint64
	nextGain clock.Micros
	gained   bool
}

type slot struct {
	spent int // from the magazine
	drawn int // from the reserve; negative after a pickup

	reloaded           bool
	reloadAt, loadedAt clock.Micros
	before             int // rounds in the magazine when the reload began
}

type firing struct {
	slot      uint8
	time, due clock.Micros // due: when the slot can fire again
}

// TooSoon reports whether a shot at t would be too close to another, from this slot or across a swap.
func (a *Arsenal) TooSoon(r *rules.Rules, w *rules.Weapon, slot uint8, t clock.Micros) bool {
	if size := uint64(len(a.recent)); a.fired >= size && t < a.recent[a.fired%size].time {
		return true // older than anything remembered
	}
	for _, f := range a.remembered() {
		switch {
		case f.slot != slot:
			if (t - f.time).Abs() < r.SwapTime-earlyGrace(r.SwapTime) {
				return true
			}
		case t >= f.time:
			if t < f.due-earlyGrace(w.Interval) {
				return true
			}
		case f.time-t < w.Interval-earlyGrace(w.Interval):
			return true
		}
	}
	return false
}

// Empty reports whether the slot has no round to fire at t.
func (a *Arsenal) Empty(w *rules.Weapon, slot uint8, t clock.Micros) bool {
	s := &a.slots[slot]
	switch {
	case w.Magazine == 0:
		return false
	case s.reloaded && t <= s.reloadAt:
		return s.before <= 0
	}
	return a.Reloading(slot, t+earlyGrace(w.Reload)) || s.spent >= w.Magazine
}

// Reloading reports whether the slot's last reload is still unfinished at t.
func (a *Arsenal) Reloading(slot uint8, t clock.Micros) bool {
	return a.slots[slot].reloaded && t < a.slots[slot].loadedAt
}

// Rounds returns what is in the slot's magazine, counting a reload under way as done, and what is in its reserve.
func (a *Arsenal) Rounds(w *rules.Weapon, slot uint8) (magazine, reserve int) {
	return max(0, w.Magazine-a.slots[slot].spent), max(0, w.Reserve-a.slots[slot].drawn)
}

// fire records a shot that passed TooSoon and Empty, and takes its round if spend is set.
func (a *Arsenal) fire(w *rules.Weapon, shot *claim.Shot, spend bool) {
	start := shot.Time
	for _, f := range a.remembered() {
		if f.slot == shot.Slot && f.time <= shot.Time {
			start = max(start, f.due)
		}
	}
	a.recent[a.fired%uint64(len(a.recent))] = firing{slot: shot.Slot, time: shot.Time, due: start + w.Interval}
	a.fired++

	switch s := &a.slots[shot.Slot]; {
	case !spend || w.Magazine == 0:
	case s.reloaded && shot.Time <= s.reloadAt: // the reload overtook it, and so took one round too few
		s.before--
		s.drawn++
	default:
		s.spent++
	}
}

// Reload starts to fill the slot's magazine from its reserve at t. A reload cannot be dated before the slot's last shot.
func (a *Arsenal) Reload(w *rules.Weapon, slot uint8, t clock.Micros) {
	for _, f := range a.remembered() {
		if f.slot == slot {
			t = max(t, f.time)
		}
	}
	s := &a.slots[slot]
	magazine, reserve := a.Rounds(w, slot)
	if a.Reloading(slot, t) {
		s.before = 0
	} else {
		s.before = magazine
	}
	moved := min(w.Magazine-magazine, reserve)
	s.spent, s.drawn = w.Magazine-magazine-moved, s.drawn+moved
	s.reloaded, s.reloadAt, s.loadedAt = true, t, t+w.Reload
}

// MayGain reports whether enough time has passed since the member last gave itself anything.
func (a *Arsenal) MayGain(t clock.Micros) bool { return !a.gained || t >= a.nextGain }

// Gain records that the member gave itself something at t, and adds rounds, if any, to the slot's reserve.
func (a *Arsenal) Gain(r *rules.Rules, slot uint8, rounds int, t clock.Micros) {
	a.gained, a.nextGain = true, t+r.Adjust.Interval
	a.slots[slot].drawn -= rounds
}

// Drop takes rounds out of the slot's reserve.
func (a *Arsenal) Drop(w *rules.Weapon, slot uint8, rounds int) {
	_, reserve := a.Rounds(w, slot)
	a.slots[slot].drawn += min(rounds, reserve)
}

// restock fills every magazine and reserve, as a spawn does.
func (a *Arsenal) restock() { a.slots = [rules.MaxSlots]slot{} }

func (a *Arsenal) remembered() []firing { return a.recent[:min(a.fired, uint64(len(a.recent)))] }
