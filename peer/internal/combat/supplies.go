package combat

import (
	"math"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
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
	case c.self.Arsenal.Reloading(w, slot, now):
		return errReloading
	case magazine == w.Magazine:
		return nil
	case reserve == 0:
		return errNoReserve
	}
	c.announceSupply(now, wire.Message{Kind: wire.KindReload, Slot: slot})
	return nil
}

// Adjust changes the member's own vitals and spare rounds.
func (c *Combat) Adjust(now clock.Micros, change claim.Vitals, slot uint8, rounds int, cause string) error {
	if err := c.checkAdjust(now, change, slot, rounds, cause); err != nil {
		return err
	}
	if !c.mayAnnounce(now) {
		return errTooOften
	}
	c.announceSupply(now, wire.Message{Kind: wire.KindSupply, Slot: slot, Rounds: rounds, Change: change, Cause: cause})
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
	}
	trial := c.self.Gains
	if kind := trial.Take(c.terms.Rules, change, slot, rounds, now); kind != "" {
		return claim.Errorf(claim.ErrTooSoon, kind, "gains of %s must be adjust.interval = %v apart", kind, bounds.Interval)
	}
	return nil
}

func (c *Combat) announceSupply(now clock.Micros, m wire.Message) {
	m.Epoch, m.Time = c.terms.Epoch, now
	c.broadcast(m, Reliable)
	c.supply(now, c.self, c.terms, &m)
}

// supply applies a reload, or a change of spare rounds and vitals. The member and its receivers all do so here, and so
// agree. A gain that the rules do not allow is ignored.
func (c *Combat) supply(now clock.Micros, to *member, terms *claim.Terms, m *wire.Message) {
	link, arsenal, bounds := c.env.Link(to.id), &to.Arsenal, &terms.Rules.Adjust
	t, w := to.Believe(m.Time, &link), terms.Weapon(to.id, m.Slot)
	const rounding = 1.000001 // of the change, on the wire
	switch {
	case w == nil:
		return
	case m.Kind == wire.KindReload:
		arsenal.Reload(w, m.Slot, t)
		return
	case m.Rounds > bounds.Rounds || m.Change.Health > bounds.Health*rounding || m.Change.Armour > bounds.Armour*rounding:
		return
	}
	if to.Gains.Take(terms.Rules, m.Change, m.Slot, m.Rounds, t) != "" {
		return
	}
	arsenal.Stock(w, m.Slot, m.Rounds)
	// Stamps can be saved up, so a referee holds gains of health and armour to the interval on its own clock too.
	paced := func(gain float64, gains *meter.Meter) bool {
		return gain <= 0 || gains.Take(now, bounds.Interval, 2*bounds.Interval)
	}
	if c.keeps(to) &&
		(to == c.self || (to.mayCatchUp(now) && paced(m.Change.Health, &to.healed) && paced(m.Change.Armour, &to.armoured))) {
		c.enterAdjust(now, to, m.Change, m.Cause)
	}
}

// A game's adjustments and teleports are held below the rate at which they are believed.
const (
	announceInterval = clock.Second / 32
	announceBurst    = 64 * announceInterval
)

var errTooOften = claim.Errorf(claim.ErrLimit, "",
	"at most 32 adjustments and teleports a second: add up damage over time, and give it less often")

func (c *Combat) mayAnnounce(now clock.Micros) bool {
	return c.announced.Take(now, announceInterval, announceBurst)
}
