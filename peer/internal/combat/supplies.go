package combat

import (
	"math"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// A game may meet these every frame while a trigger is held, so they are made once.
var (
	errReloading = claim.Errorf(claim.ErrTooSoon, "slot", "that slot is reloading")
	errTooSoon   = claim.Errorf(claim.ErrTooSoon, "slot", "within the weapon's interval, or swap_time, of the last shot")
	errEmpty     = claim.Errorf(claim.ErrNoAmmo, "slot", "the magazine is empty; reload")
	errNoReserve = claim.Errorf(claim.ErrNoAmmo, "slot", "there are no spare rounds for that slot")
)

// Arsenal returns the state of the member's own weapons.
func (c *Combat) Arsenal() *verify.Arsenal { return &c.self.Arsenal }

// weapon returns what a living member has in a slot.
func (c *Combat) weapon(slot uint8) (*rules.Weapon, error) {
	if err := c.alive(); err != nil {
		return nil, err
	}
	w := c.terms.Weapon(c.self.id, slot)
	if w == nil {
		return nil, claim.Errorf(claim.ErrInvalid, "slot",
			"there is no slot %d: the loadout has slots 0 to %d", slot, len(c.terms.Loadout(c.self.id))-1)
	}
	return w, nil
}

func (c *Combat) alive() error {
	switch {
	case c.body.pose.Alive:
		return nil
	case c.terms.Member(c.self.id).Role != claim.Player:
		return errNoBody
	}
	return errDead
}

// Reload starts a reload. That of a full magazine does nothing.
func (c *Combat) Reload(now clock.Micros, slot uint8) error {
	w, err := c.weapon(slot)
	if err != nil {
		return err
	}
	switch magazine, reserve := c.self.Arsenal.Rounds(w, slot); {
	case c.self.Arsenal.Reloading(slot, now):
		return errReloading
	case magazine == w.Magazine:
		return nil
	case reserve == 0:
		return errNoReserve
	}
	c.announceSupply(now, wire.Message{Kind: wire.KindReload, Slot: slot})
	return nil
}

// Adjust changes the member's own vitals and spare rounds. Vitals stop at those of a spawn.
func (c *Combat) Adjust(now clock.Micros, change claim.Vitals, slot uint8, rounds int, cause string) error {
	if err := c.checkAdjust(now, change, slot, rounds, cause); err != nil {
		return err
	}
	if rounds != 0 || change.Health > 0 || change.Armour > 0 {
		c.announceSupply(now, wire.Message{Kind: wire.KindSupply, Slot: slot, Rounds: rounds})
	}
	r := c.terms.Rules
	e := c.self.book.Next(claim.EntryAdjust, c.self.id, c.self.id)
	e.Health = claim.Points(min(max(0, e.Health+change.Health), max(e.Health, r.Health)))
	e.Armour = claim.Points(min(max(0, e.Armour+change.Armour), max(e.Armour, r.Armour)))
	e.Died, e.Cause = e.Health == 0, cause
	c.enter(now, e, false)
	return nil
}

func (c *Combat) checkAdjust(now clock.Micros, change claim.Vitals, slot uint8, rounds int, cause string) error {
	if _, err := c.weapon(slot); err != nil {
		return err
	}
	bounds := &c.terms.Rules.Adjust
	tooMuch := func(field string, bound float64) error {
		return claim.Errorf(claim.ErrForbidden, field, "one gain is at most adjust.%s = %g", field, bound)
	}
	switch {
	case cause == "" || len(cause) > wire.MaxCause || !utf8.ValidString(cause):
		return claim.Errorf(claim.ErrInvalid, "cause", "give a cause of 1 to %d bytes of text", wire.MaxCause)
	case !claim.InRange(change.Health):
		return outOfRange("health")
	case !claim.InRange(change.Armour):
		return outOfRange("armour")
	case rounds < -math.MaxInt32:
		return outOfRange("rounds")
	case change.Health > bounds.Health:
		return tooMuch("health", bounds.Health)
	case change.Armour > bounds.Armour:
		return tooMuch("armour", bounds.Armour)
	case rounds > bounds.Rounds:
		return tooMuch("rounds", float64(bounds.Rounds))
	case (change.Health > 0 || change.Armour > 0 || rounds > 0) && !c.self.Arsenal.MayGain(now):
		return claim.Errorf(claim.ErrTooSoon, "", "gains must be adjust.interval = %v apart", bounds.Interval)
	}
	return nil
}

func (c *Combat) announceSupply(now clock.Micros, m wire.Message) {
	m.Epoch, m.Time = c.terms.Epoch, now
	supply(c.self, c.terms, &m, &ownLink)
	c.broadcast(m, Reliable, 0)
}

// supply applies a reload, or a change of spare rounds. The member and its receivers all do so here, and so agree. A gain
// that the rules do not allow is ignored.
func supply(to *member, terms *claim.Terms, m *wire.Message, link *verify.Link) {
	t := to.Believe(m.Time, link)
	switch w, arsenal := terms.Weapon(to.id, m.Slot), &to.Arsenal; {
	case w == nil:
	case m.Kind == wire.KindReload:
		arsenal.Reload(w, m.Slot, t)
	case m.Rounds < 0:
		arsenal.Drop(w, m.Slot, -m.Rounds)
	case m.Rounds <= terms.Rules.Adjust.Rounds && arsenal.MayGain(t):
		arsenal.Gain(terms.Rules, m.Slot, m.Rounds, t)
	}
}
