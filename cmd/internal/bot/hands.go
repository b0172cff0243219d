package bot

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer"
)

// slowWeapon is the interval from which it pays to swap to a second weapon of the same kind after each shot.
const slowWeapon = 600 * ms

type hands struct {
	slot     int
	swapAt   clock.Micros // when to take up another weapon
	fireAt   clock.Micros
	pickupAt clock.Micros
}

func (b *Bot) fight(target *claim.Drawn) {
	h, slots := &b.hands, b.status.Slots
	if len(slots) == 0 {
		return
	}
	b.resupply(target == nil)
	if b.now >= h.swapAt || h.slot >= len(slots) || !b.loaded(h.slot) {
		b.chooseSlot()
	}
	if !b.eyes.aimed || b.now < h.fireAt || !slots[h.slot].Ready {
		return
	}
	if b.game.Fire(peer.Fire{Slot: uint8(h.slot), View: b.view}, &b.fired) != nil {
		return
	}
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

// chooseSlot takes up a loaded weapon at random, if there is one.
func (b *Bot) chooseSlot() {
	h, slots := &b.hands, len(b.status.Slots)
	first := b.random.IntN(slots)
	for step := range slots {
		if h.slot = (first + step) % slots; b.loaded(h.slot) {
			break
		}
	}
	h.swapAt = b.after(1500*ms, 3500*ms)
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
