package bot

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

// Teams returns how many teams a match under some rules needs: 2 if bots use a weapon on team mates, and otherwise 0.
func Teams(r *rules.Rules) int {
	for i := range r.Weapons {
		if sideOf(r, &r.Weapons[i]) == rules.Team {
			return 2
		}
	}
	return 0
}

// sideOf returns whom a bot uses a weapon on. The weapon may be nil.
func sideOf(r *rules.Rules, w *rules.Weapon) rules.Side {
	switch {
	case w == nil:
		return rules.Enemies
	case r.Reaches(w, rules.Team) && (w.Heals || !r.Reaches(w, rules.Enemies)):
		return rules.Team
	case r.Reaches(w, rules.Enemies):
		return rules.Enemies
	}
	return rules.Self
}

func falls(w *rules.Weapon) bool { return w != nil && w.Kind == rules.Projectile && w.Gravity > 0 }

// vaults reports whether a weapon is good for a rocket jump.
func vaults(r *rules.Rules, w *rules.Weapon) bool {
	return r.Movement.Impulse > 0 && w.Kind == rules.Projectile && w.Splash > 0 && w.Bounces == 0 && !w.Heals
}

// reachOf returns how far off a target may be for a weapon to be worth firing.
func reachOf(w *rules.Weapon) float64 {
	switch {
	case w.Kind == rules.Melee:
		return 1.2 * w.Range // the gap closes during the swing
	case falls(w):
		return min(rangeOf(w), w.Speed*w.Speed/w.Gravity)
	}
	return rangeOf(w)
}

// rangeOf returns a weapon's range, or how far its projectile flies before its fuse ends.
func rangeOf(w *rules.Weapon) float64 {
	if w.Kind == rules.Projectile && w.Fuse > 0 {
		return w.Speed * w.Fuse.Seconds()
	}
	return w.Range
}

// lob returns the point to aim a falling projectile at, so that the lower of its two arcs meets another. If it cannot get
// that far, the aim is at 45°.
func lob(w *rules.Weapon, muzzle, point geom.Vec) geom.Vec {
	across, rise := nav.Flat(point.Sub(muzzle)), point.Y-muzzle.Y
	if w.Passes && w.Bounces > 0 {
		// No body stops it, so it must land short. Each hop is shorter than the last by the square of the bounciness.
		across = across.Scale(max(0.25, 1-w.Rebound()*w.Rebound()))
	}
	square, distance := w.Speed*w.Speed, across.Len()
	height := distance
	if spare := square*square - w.Gravity*(w.Gravity*distance*distance+2*rise*square); spare >= 0 {
		height = (square - math.Sqrt(spare)) / w.Gravity
	}
	return muzzle.Add(across).Add(geom.Vec{Y: height})
}

// pickUp now and then gives a player one of the weapons that may be picked up, and takes it in hand. A level has no items,
// so the bot finds it wherever it is. The round of the other weapons then goes on from where it was. It reports whether the slots
// have changed.
func (b *Bot) pickUp() bool {
	h, weapons, slots := &b.hands, b.rules().Weapons, b.status.Slots
	if b.status.Body.Added() || b.now < h.findAt || h.trigger.volley > 0 || h.holdsFind {
		return false
	}
	var lying []string
	for i := range weapons {
		if w := &weapons[i]; w.Pickup && !slices.ContainsFunc(slots, func(s peer.Slot) bool { return s.Weapon == w.Name }) {
			lying = append(lying, w.Name)
		}
	}
	if len(lying) == 0 {
		return false
	}
	searched := h.findAt != 0
	if searched && !h.trigger.used && b.now < h.swapAt { // the weapon in hand has yet to have its shot
		return false
	}
	h.findAt = b.after(2*clock.Second, 10*clock.Second)
	slot := min(len(slots), rules.MaxSlots-1)
	if !searched {
		return false
	}
	found := lying[b.random.IntN(len(lying))]
	if b.game.Equip(uint8(slot), found) != nil {
		return false
	}
	h.holdsFind = true
	h.laidDown = h.slot
	h.slot = slot
	h.swapAt = b.after(2*clock.Second, 4*clock.Second)
	h.trigger.takeUp(b.now)
	h.swapAt += h.trigger.chooseDraw(b.rules().Weapon(found), b.random)
	return true
}
