package track

import (
	"math"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A game's adjustments, teleports and deeds are held below the rate at which receivers believe them.
const (
	announceInterval = clock.Second / 32
	announceBurst    = 64 * announceInterval
)

// A game may meet these every frame while a button is held, so they are made once.
var (
	errNoReserve = claim.Errorf(claim.ErrNoAmmo, "slot", "there are no spare rounds for that slot")
	errTooOften  = claim.Errorf(claim.ErrLimit, "",
		"at most 32 adjustments, teleports, pickups, cancels and impulses a second: add up damage over time, and give it less often")
)

// Supply applies a reload, or a change of spare rounds and vitals. The owner and its receivers all do so here, and so
// agree. It reports whether the body's book is to be adjusted; a gain that the rules do not allow is ignored.
func (b *Body) Supply(now clock.Micros, terms *claim.Terms, m *wire.Message) (adjust bool) {
	const rounding = 1.000001 // of the change, on the wire
	link, most := b.Owner.Link(now), &terms.Rules.Adjust
	t, w := b.Believe(m.Time, &link), b.WeaponIn(terms, m.Slot)
	switch {
	case w == nil && (m.Kind == wire.KindReload || m.Rounds != 0):
		return false
	case m.Kind == wire.KindReload:
		b.Arsenal.Reload(w, m.Slot, t)
		return false
	case m.Rounds > most.Rounds || m.Change.Health > most.Health*rounding || m.Change.Armour > most.Armour*rounding:
		return false
	}
	if tooSoon := b.Gains.Take(terms.Rules, m.Change, m.Slot, m.Rounds, t); tooSoon != "" {
		return false
	}
	if w != nil {
		b.Arsenal.Stock(w, m.Slot, m.Rounds)
	}
	return true
}

// Reload starts a reload. That of a full magazine does nothing.
func (o *Own) Reload(now clock.Micros, slot uint8) error {
	w, err := o.Weapon(slot)
	if err != nil {
		return err
	}
	switch magazine, reserve := o.Arsenal.Rounds(w, slot); {
	case o.Arsenal.Reloading(w, slot, now):
		_, end := o.Arsenal.ReloadEnds(w, slot)
		return Reloading(w, end-now)
	case magazine == w.Magazine:
		return nil
	case reserve == 0:
		return errNoReserve
	}
	o.announceSupply(now, &wire.Message{Kind: wire.KindReload, Slot: slot})
	return nil
}

// Adjust announces a change of the body's vitals and spare rounds.
func (o *Own) Adjust(now clock.Micros, change claim.Vitals, slot uint8, rounds int, cause string) error {
	if err := o.checkAdjust(now, change, slot, rounds, cause); err != nil {
		return err
	}
	if err := o.track.paceAnnouncement(now); err != nil {
		return err
	}
	o.announceSupply(now, &wire.Message{Kind: wire.KindSupply, Slot: slot, Rounds: rounds, Change: change, Cause: cause})
	return nil
}

func (o *Own) checkAdjust(now clock.Micros, change claim.Vitals, slot uint8, rounds int, cause string) error {
	unarmed := o.Latest.Alive && slot == 0 && rounds == 0 // a body with no weapons can still be hurt and healed
	if _, err := o.Weapon(slot); err != nil && !unarmed {
		return err
	}
	r := o.room.Terms.Rules
	tooMuch := func(field string, most float64) error {
		return claim.Errorf(claim.ErrForbidden, field, "one gain is at most adjust.%s = %g", field, most)
	}
	switch {
	case r.Body(o.Kind).Scenery():
		return claim.Errorf(claim.ErrForbidden, "body", "a %s is scenery, and has no health; remove it to take its mesh away", o.Kind)
	case cause == "" || len(cause) > wire.MaxCause || !utf8.ValidString(cause):
		return claim.Errorf(claim.ErrInvalid, "cause", "give a cause of 1 to %d bytes of text", wire.MaxCause)
	case !claim.InRange(change.Health):
		return OutOfRange("health")
	case !claim.InRange(change.Armour):
		return OutOfRange("armour")
	case rounds < -math.MaxInt32:
		return OutOfRange("rounds")
	case change.Health > r.Adjust.Health:
		return tooMuch("health", r.Adjust.Health)
	case change.Armour > r.Adjust.Armour:
		return tooMuch("armour", r.Adjust.Armour)
	case rounds > r.Adjust.Rounds:
		return tooMuch("rounds", float64(r.Adjust.Rounds))
	}
	trial := o.Gains
	if kind := trial.Take(r, change, slot, rounds, now); kind != "" {
		return claim.Errorf(claim.ErrTooSoon, kind, "wait %v for another gain of %s: adjust.interval is %v",
			Wait(trial.Next(kind, slot)-now), kind, r.Adjust.Interval)
	}
	return nil
}

func (o *Own) announceSupply(now clock.Micros, m *wire.Message) {
	m.Body = o.Named()
	m.Epoch = o.room.Terms.Epoch
	m.Time = now
	o.room.Broadcast(m, outbox.Reliable)
	o.Supply(now, o.room.Terms, m)
}

func (t *Track) paceAnnouncement(now clock.Micros) error {
	if !t.announced.Take(now, announceInterval, announceBurst) {
		return errTooOften
	}
	return nil
}
