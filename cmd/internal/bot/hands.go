package bot

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// slowWeapon is the interval from which it pays to swap to a second weapon of the same kind after each shot.
	slowWeapon = 600 * ms
	// lullTime without an enemy in sight is a lull.
	lullTime = 1500 * ms
	// vaultChance is how often a healthy bot makes its next rocket a rocket jump.
	vaultChance = 0.6
)

type hands struct {
	slot       int
	swapAt     clock.Micros // when to take up another weapon
	fireAt     clock.Micros
	pickupAt   clock.Micros
	low        bool         // it aims the next projectile at the feet
	vaultUntil clock.Micros // it aims the next at its own
	findAt     clock.Micros // when it comes upon a weapon; 0 until it has begun to look
	holdsFind  bool         // the weapon in hand has just been picked up, out of turn
	laidDown   int          // the slot that was in hand before that
	trigger    trigger
}

// turn returns the slot that the round of weapons has come to.
func (h *hands) turn() int {
	if h.holdsFind {
		return h.laidDown
	}
	return h.slot
}

// weapon returns the one in hand, or nil.
func (b *Bot) weapon() *rules.Weapon {
	if b.hands.slot >= len(b.status.Slots) {
		return nil
	}
	return b.rules().Weapon(b.status.Slots[b.hands.slot].Weapon)
}

func (b *Bot) fight(elapsed clock.Micros) {
	h, slots := &b.hands, b.status.Slots
	if b.pickUp() || len(slots) == 0 {
		return
	}
	if !b.sees() && h.swapAt > b.now {
		h.swapAt += elapsed // a weapon's turn is not spent on the way to a fight
	}
	if h.slot < len(slots) && !b.loaded(h.slot) {
		b.plan.wantsCover = true
	}
	b.resupply(b.now > b.eyes.seeUntil+lullTime)
	if (b.now >= h.swapAt && h.trigger.volley == 0) || h.slot >= len(slots) || !b.usable(h.slot) {
		b.chooseSlot()
	}
	w := b.weapon()
	if w == nil || !slots[h.slot].Ready {
		return
	}
	aimed := b.eyes.aimed && b.inReach()
	if sideOf(b.rules(), w) == rules.Self {
		aimed = b.usable(h.slot)
	}
	// A volley that has begun runs on, wherever the aim is.
	if h.trigger.volley > 0 || (aimed && b.now >= h.fireAt && !b.holds(guard) && h.trigger.charged(w, b.now) >= h.trigger.draw) {
		b.fire(w)
	}
}

func (b *Bot) fire(w *rules.Weapon) {
	h, slots, r := &b.hands, b.status.Slots, b.rules()
	shot := peer.Fire{Slot: uint8(h.slot), View: b.view}
	h.trigger.shape(&shot, w, b.now, b.legs.moved.Len()/max(1, r.Movement.Run/r.UnitsPerMetre))
	if b.game.Fire(shot, &b.fired) != nil {
		return
	}
	h.trigger.pulled(w, b.now, b.random)
	h.low = b.random.Float64() < 0.6
	h.vaultUntil = 0
	if vaults(r, w) && !b.rooted && b.status.Health > hurtShare*r.Health && b.random.Float64() < vaultChance {
		h.vaultUntil = b.now + w.Interval + clock.Second/2
	}
	if w.Interval < slowWeapon || h.trigger.volley > 0 {
		return
	}
	for step := 1; step < len(slots); step++ {
		if twin := (h.slot + step) % len(slots); slots[twin].Weapon == w.Name && b.loaded(twin) {
			h.slot, h.fireAt = twin, b.after(250*ms, 450*ms)
			return
		}
	}
}

// inReach reports whether the weapon in hand can get to the target, from a muzzle that is not through a wall.
func (b *Bot) inReach() bool {
	p, r := b.pose(), b.rules()
	return b.eyes.distance <= reachOf(b.weapon()) && !b.walls(0).Blocked(p.Chest(r), p.Muzzle(r))
}

// ranges returns the distances, in metres, between which the weapon in hand is best used.
func (b *Bot) ranges() (near, far float64) {
	const usual, spread = 10.0, 0.7 // metres: to the target, and from the centre of a cone to its edge
	w := b.weapon()
	if w == nil {
		return usual / 2, usual
	}
	far = min(usual, 0.75*rangeOf(w)/b.rules().UnitsPerMetre)
	if w.Kind == rules.Hitscan && w.Cone > 0 {
		far = min(far, spread/w.Cone)
	}
	return far / 2, far
}

// chooseSlot takes up the next usable weapon, if there is one. Going round in order gives every weapon its turn.
func (b *Bot) chooseSlot() {
	h, slots := &b.hands, len(b.status.Slots)
	last, before := h.turn()%slots, b.weapon()
	held := h.slot % slots
	h.holdsFind = false
	for step := 1; step <= slots; step++ {
		h.slot = (last + step) % slots
		if b.usable(h.slot) && (b.status.Slots[h.slot].Weapon != b.status.Slots[last].Weapon || !b.usable(last)) {
			break
		}
	}
	h.swapAt = b.after(1500*ms, 3000*ms)
	h.vaultUntil = 0
	h.trigger.takeUp(b.now)
	if h.slot != held && before != nil && before.ReloadRounds > 0 && b.status.Slots[held].Reloading {
		_ = b.game.Cancel(uint8(held)) // shells go in only while the weapon is in hand
	}
	w := b.weapon()
	if w == nil {
		return
	}
	if falls(before) || falls(w) || sideOf(b.rules(), before) != sideOf(b.rules(), w) {
		b.eyes.aimed = false // the aim was for the other weapon
	}
	h.swapAt += h.trigger.chooseDraw(w, b.random)
	switch w.Kind {
	case rules.Melee:
		h.swapAt += clock.Second // for closing in
	case rules.Projectile:
		h.swapAt += 2 * clock.Second // its shots are few, and easy to dodge
	case rules.Hitscan:
	}
}

func (b *Bot) loaded(slot int) bool {
	s := &b.status.Slots[slot]
	w := b.rules().Weapon(s.Weapon)
	return w != nil && (!s.Reloading || w.ReloadRounds > 0) && (s.Magazine > 0 || w.Magazine == 0)
}

// usable reports whether a slot is worth holding: it is loaded or loads shell by shell, and there is someone to use it on.
func (b *Bot) usable(slot int) bool {
	s, r := &b.status.Slots[slot], b.rules()
	w := r.Weapon(s.Weapon)
	if w == nil || (!b.loaded(slot) && (w.ReloadRounds == 0 || s.Reserve == 0)) {
		return false
	}
	switch sideOf(r, w) {
	case rules.Team:
		return slices.ContainsFunc(b.view, func(d claim.Drawn) bool { return b.isPatient(&d) })
	case rules.Self:
		return w.Heals && b.status.Health < r.Health
	default:
		return true
	}
}

// resupply reloads what is empty and, in a lull, whatever is not full. A slot with no rounds at all gets a pickup.
// A weapon that loads shell by shell does so only in hand, and also between shots.
func (b *Bot) resupply(lull bool) {
	r := b.rules()
	for i := range b.status.Slots {
		s := &b.status.Slots[i]
		w := r.Weapon(s.Weapon)
		if w == nil {
			continue
		}
		byShell := w.ReloadRounds > 0
		switch topUp := lull || (byShell && (!b.sees() || s.Magazine < w.Magazine-w.ReloadRounds)); {
		case s.Reloading || s.Magazine == w.Magazine || (s.Magazine > 0 && !topUp):
		case s.Reserve > 0 && byShell && i != b.hands.slot:
		case s.Reserve > 0:
			s.Reloading = b.game.Reload(uint8(i)) == nil
		case s.Magazine == 0 && r.Adjust.Rounds > 0 && b.now >= b.hands.pickupAt:
			b.hands.pickupAt = b.after(r.Adjust.Interval+50*ms, r.Adjust.Interval+500*ms)
			_ = b.game.Adjust(peer.Adjustment{Slot: uint8(i), Rounds: r.Adjust.Rounds, Cause: "pickup"})
		}
	}
}
