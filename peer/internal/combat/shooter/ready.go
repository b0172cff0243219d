package shooter

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
)

// A game may meet errEmpty every frame while a trigger is held, so it is made once.
var errEmpty = claim.Errorf(claim.ErrNoAmmo, "slot", "the magazine is empty; reload")

// Ready reports whether the weapon in a slot can fire at a time.
func (s *Shooter) Ready(own *track.Own, t clock.Micros, w *rules.Weapon, slot uint8) bool {
	return !own.Arsenal.Empty(w, slot, t) && !own.TooSoon(s.room.Terms.Rules, w, slot, own.Shots+1, t)
}

// checkReady returns why a weapon is not Ready: what it waits for, and how long.
func (s *Shooter) checkReady(own *track.Own, t clock.Micros, w *rules.Weapon, slot uint8) error {
	switch arsenal := &own.Arsenal; {
	case s.Ready(own, t, w, slot):
		return nil
	case arsenal.Empty(w, slot, t) && arsenal.Reloading(w, slot, t):
		first, _ := arsenal.ReloadEnds(w, slot)
		return track.Reloading(w, first-t)
	case arsenal.Empty(w, slot, t):
		return errEmpty
	}
	r := s.room.Terms.Rules
	hold := own.Held(r, w, slot)
	wait := track.Wait(hold.Until - t)
	switch hold.By {
	case verify.BySwap:
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v after a shot from another slot: swap_time is %v", wait, r.SwapTime)
	case verify.ByVolley:
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v for the volley's next shot: weapons.%s.volley_interval is %v",
			wait, hold.Weapon.Name, hold.Weapon.VolleyInterval)
	case verify.ByPickup:
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v after the last shot of a %s: weapons.%[2]s.interval is %[3]v",
			wait, hold.Weapon.Name, hold.Weapon.Interval)
	case verify.ByRemovedBody:
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v for the interval of the last shot of the body that this one replaced", wait)
	default:
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v after this slot's last shot: weapons.%s.interval is %v",
			wait, hold.Weapon.Name, hold.Weapon.Interval)
	}
}
