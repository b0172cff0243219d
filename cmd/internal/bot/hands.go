package bot

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// slowWeapon is the interval from which it pays to swap to a second weapon of the same kind after each shot.
	slowWeapon = 600 * ms
	// lullTime without an enemy in sight is a lull.
	lullTime = 1500 * ms
)

type hands struct {
	slot     int
	swapAt   clock.Micros // when to take up another weapon
	fireAt   clock.Micros
	pickupAt clock.Micros
	low      bool // it aims the next projectile at the feet
}

// weapon returns the one in hand, or nil.
func (b *Bot) weapon() *rules.Weapon {
	return b.status.Terms.WeaponOf(b.status.Body, uint8(b.hands.slot))
}

func (b *Bot) fight(elapsed clock.Micros) {
	h, slots := &b.hands, b.status.Slots
	if len(slots) == 0 {
		return
	}
	if !b.sees() && h.swapAt > b.now {
		h.swapAt += elapsed // a weapon's turn is not spent on the way to a fight
	}
	if h.slot < len(slots) && !b.loaded(h.slot) {
		b.plan.wantsCover = true
	}
	b.resupply(b.now > b.eyes.seeUntil+lullTime)
	if b.now >= h.swapAt || h.slot >= len(slots) || !b.loaded(h.slot) {
		b.chooseSlot()
	}
	if !b.eyes.aimed || b.now < h.fireAt || !slots[h.slot].Ready || b.holds(guard) || !b.inReach() {
		return
	}
	if b.game.Fire(peer.Fire{Slot: uint8(h.slot), View: b.view}, &b.fired) != nil {
		return
	}
	h.low = b.random.Float64() < 0.6
	weapon := slots[h.slot].Weapon
	if b.rules().Weapon(weapon).Interval < slowWeapon {
		return
	}
	for step := 1; step < len(slots); step++ {
		if twin := (h.slot + step) % len(slots); slots[twin].Weapon == weapon && b.loaded(twin) {
			h.slot, h.fireAt = twin, b.after(250*ms, 450*ms)
			return
		}
	}
}

// inReach reports whether the weapon in hand can get to the target, from a muzzle that is not through a wall.
func (b *Bot) inReach() bool {
	p, r, w := b.pose(), b.rules(), b.weapon()
	reach := w.Range
	if w.Kind == rules.Melee {
		reach *= 1.2 // the gap closes during the swing
	}
	return b.eyes.distance <= reach && !b.walls(0).Blocked(p.Chest(r), p.Muzzle(r))
}

// ranges returns the distances, in metres, between which the weapon in hand is best used.
func (b *Bot) ranges() (near, far float64) {
	const usual, spread = 10.0, 0.7 // metres: to the target, and from the centre of a cone to its edge
	w := b.weapon()
	if w == nil {
		return usual / 2, usual
	}
	far = min(usual, 0.75*w.Range/b.rules().UnitsPerMetre)
	if w.Kind == rules.Hitscan && w.Cone > 0 {
		far = min(far, spread/w.Cone)
	}
	return far / 2, far
}

// chooseSlot takes up the next loaded weapon, if there is one. Going round in order gives every weapon its turn.
func (b *Bot) chooseSlot() {
	h, slots := &b.hands, len(b.status.Slots)
	last := h.slot % slots
	for step := 1; step <= slots; step++ {
		h.slot = (last + step) % slots
		if b.loaded(h.slot) && (b.status.Slots[h.slot].Weapon != b.status.Slots[last].Weapon || !b.loaded(last)) {
			break
		}
	}
	h.swapAt = b.after(1500*ms, 3000*ms)
	switch b.weapon().Kind {
	case rules.Melee:
		h.swapAt += clock.Second // for closing in
	case rules.Projectile:
		h.swapAt += 2 * clock.Second // its shots are few, and easy to dodge
	case rules.Hitscan:
	}
}

func (b *Bot) loaded(slot int) bool {
	s := &b.status.Slots[slot]
	return !s.Reloading && (s.Magazine > 0 || b.rules().Weapon(s.Weapon).Magazine == 0)
}

// resupply reloads what is empty and, in a lull, whatever is not full. A slot with no rounds at all gets a pickup.
func (b *Bot) resupply(lull bool) {
	r := b.rules()
	for i := range b.status.Slots {
		s := &b.status.Slots[i]
		switch full := r.Weapon(s.Weapon).Magazine; {
		case s.Reloading || s.Magazine == full || (s.Magazine > 0 && !lull):
		case s.Reserve > 0:
			s.Reloading = b.game.Reload(uint8(i)) == nil
		case s.Magazine == 0 && r.Adjust.Rounds > 0 && b.now >= b.hands.pickupAt:
			b.hands.pickupAt = b.after(r.Adjust.Interval+50*ms, r.Adjust.Interval+500*ms)
			_ = b.game.Adjust(peer.Adjustment{Slot: uint8(i), Rounds: r.Adjust.Rounds, Cause: "pickup"})
		}
	}
}
