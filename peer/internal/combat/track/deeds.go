package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A deed is a pickup, a cancelled reload or swing, or an impulse. A body's owner and its receivers all apply deeds through Do,
// and so agree. What the rules do not allow is ignored; an honest owner does not announce it.

// WeaponIn returns what a body has in a slot now, or nil.
func (b *Body) WeaponIn(terms *claim.Terms, slot uint8) *rules.Weapon {
	if picked := b.Arsenal.Picked(slot, clock.Never); picked != "" {
		return terms.Rules.Weapon(picked)
	}
	return terms.WeaponOf(b.Identity(), slot)
}

// Slots returns how many slots a body has filled.
func (b *Body) Slots(terms *claim.Terms) uint8 {
	n := uint8(rules.MaxSlots)
	for n > 0 && b.WeaponIn(terms, n-1) == nil {
		n--
	}
	return n
}

// Do applies an equip, a cancel or an impulse, and logs it.
func (t *Track) Do(now clock.Micros, b *Body, terms *claim.Terms, m *wire.Message) {
	link := b.Owner.Link(now)
	deed := record.Deed{Time: b.Believe(m.Time, &link), Slot: m.Slot, Weapon: m.Weapon, Velocity: m.Velocity}
	switch m.Kind {
	case wire.KindEquip:
		deed.Kind = record.Equip
		// Believe moves a pickup up to the body's last break. A newcomer is sent that break first, even if the pickup is older,
		// so the slot's timer starts from the pickup's own stamp, though by at most one interval earlier.
		timed := max(min(m.Time, deed.Time), deed.Time-terms.Rules.Adjust.Interval)
		deed.Ignored = b.checkEquip(terms, m.Slot, m.Weapon) != nil || !b.Gains.TakeWeapon(terms.Rules, m.Slot, timed)
		if !deed.Ignored {
			b.Arsenal.Equip(terms.Rules.Weapon(m.Weapon), m.Slot, deed.Time)
		}
	case wire.KindCancel:
		deed.Kind = record.Cancel
		for slot := range b.Slots(terms) {
			if w := b.WeaponIn(terms, slot); w != nil && (m.Slot == slot || m.Slot == wire.AnySlot) {
				b.Arsenal.Cancel(w, slot, deed.Time)
			}
		}
	default:
		deed.Kind = record.Impulse
		deed.Time = min(m.Time, deed.Time) // a newcomer hears of it after a later break too
		_, deed.Ignored = b.CheckImpulse(terms.Rules, m.Velocity, deed.Time)
		b.Push(terms.Rules, m.Velocity, deed.Time)
	}
	if b.Own != nil || b.Owner.TakeBacklog(now) {
		t.room.Out.Log(&record.Record{Type: record.TypeDeed, At: now, Member: b.ID.Field(), Deed: deed})
	}
}

// checkEquip reports a weapon that is no pickup, or that the body has in another slot.
//
// For another member's body, only its other pickups count. A newcomer hears of those slot by slot, so the loadout's copy of
// the weapon may be one that the next message replaces.
func (b *Body) checkEquip(terms *claim.Terms, slot uint8, name string) error {
	w := terms.Rules.Weapon(name)
	switch {
	case w == nil:
		return claim.Errorf(claim.ErrInvalid, "weapon", "the rules have no weapon %.64q", name)
	case !w.Pickup:
		return claim.Errorf(claim.ErrForbidden, "weapon", "a %s cannot be picked up; set weapons.%[1]s.pickup = true", name)
	case b.WeaponIn(terms, slot) == w:
		return nil
	}
	for other := range b.Slots(terms) {
		if b.WeaponIn(terms, other) == w && (b.Own != nil || b.Arsenal.Picked(other, clock.Never) != "") {
			return claim.Errorf(claim.ErrForbidden, "slot", "slot %d has a %s already; equip it there for its ammunition", other, name)
		}
	}
	return nil
}

// Equip puts a weapon in a slot until the body's next spawn.
func (o *Own) Equip(now clock.Micros, slot uint8, weapon string) error {
	terms, trial := o.room.Terms, o.Gains
	if err := o.CheckAlive(); err != nil {
		return err
	}
	if free := min(o.Slots(terms), rules.MaxSlots-1); slot > free {
		return claim.Errorf(claim.ErrInvalid, "slot", "the slot must be from 0 to %d", free)
	}
	if err := o.checkEquip(terms, slot, weapon); err != nil && !o.track.Modified {
		return err
	}
	if !trial.TakeWeapon(terms.Rules, slot, max(now, o.stamp)) && !o.track.Modified {
		return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v for another pickup in this slot: adjust.interval is %v",
			Wait(trial.Next("weapon", slot)-now), terms.Rules.Adjust.Interval)
	}
	return o.announceDeed(now, &wire.Message{Kind: wire.KindEquip, Slot: slot, Weapon: weapon}, outbox.Reliable)
}

// Cancel ends the reload of a slot, or of any. It is announced only if there is one, or the body is swinging.
func (o *Own) Cancel(now clock.Micros, slot uint8, swinging bool) error {
	if err := o.CheckAlive(); err != nil {
		return err
	}
	if _, err := o.Weapon(slot); err != nil && slot != wire.AnySlot {
		return err
	}
	busy := swinging
	for s := range o.Slots(o.room.Terms) {
		w := o.WeaponIn(o.room.Terms, s)
		busy = busy || (w != nil && (slot == s || slot == wire.AnySlot) && o.Arsenal.Reloading(w, s, now))
	}
	if !busy {
		return nil
	}
	return o.announceDeed(now, &wire.Message{Kind: wire.KindCancel, Slot: slot}, outbox.Reliable)
}

// Impulse announces a push. It goes urgently, since the poses that it explains are on their way too.
func (o *Own) Impulse(now clock.Micros, velocity geom.Vec) error {
	if err := o.CheckAlive(); err != nil {
		return err
	}
	if !InRange(velocity) {
		return OutOfRange("velocity")
	}
	velocity = claim.Body{Position: velocity}.Rounded().Position
	switch t, forbidden := o.CheckImpulse(o.Rules(), velocity, max(now, o.stamp)); {
	case !forbidden || o.track.Modified:
		return o.announceDeed(now, &wire.Message{Kind: wire.KindImpulse, Velocity: velocity}, outbox.Urgent)
	case t.Key == verify.KeyImpulseInterval:
		return tooSoonFor("impulse", t)
	default:
		o.warn(now, t)
		return claim.Errorf(claim.ErrForbidden, "velocity", "the impulse is %.6g units a second, and the rules allow %.6g; raise %s",
			t.Measured, t.Limit, t.Key)
	}
}

// announceDeed stamps a deed so that no later shot can be dated before it.
func (o *Own) announceDeed(now clock.Micros, m *wire.Message, how outbox.Delivery) error {
	if err := o.track.paceAnnouncement(now); err != nil {
		return err
	}
	m.Body, m.Epoch = o.Named(), o.room.Terms.Epoch
	m.Time = max(now, o.stamp)
	if m.Kind != wire.KindImpulse {
		o.stamp = m.Time
	}
	if m.Kind == wire.KindEquip {
		o.equippedAt[m.Slot] = m.Time
	}
	o.room.Broadcast(m, how)
	o.track.Do(now, o.Body, o.room.Terms, m)
	return nil
}

// introduceDeeds sends a member the pickups and the impulses that still count.
func (o *Own) introduceDeeds(to claim.MemberID) {
	m := wire.Message{Kind: wire.KindEquip, Body: o.Named(), Epoch: o.room.Terms.Epoch}
	for slot := range uint8(rules.MaxSlots) {
		if m.Slot, m.Weapon = slot, o.Arsenal.Picked(slot, clock.Never); m.Weapon != "" {
			m.Time = o.equippedAt[slot]
			o.room.Out.Send(to, outbox.Reliable, &m)
		}
	}
	m.Kind = wire.KindImpulse
	for m.Time, m.Velocity = range o.Impulses(o.Rules(), o.stamp) {
		o.room.Out.Send(to, outbox.Reliable, &m)
	}
}
