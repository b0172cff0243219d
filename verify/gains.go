package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Gains times what one member gives itself. Health, armour, and each slot's rounds and weapon, have a timer of their own. The zero
// value allows any gain.
type Gains struct {
	health, armour cooldown
	rounds, equips [rules.MaxSlots]cooldown
}

type cooldown struct {
	started bool
	until   clock.Micros
}

// Take starts the timer of each kind that a change gains. If one is still running it starts none, and returns that kind.
func (g *Gains) Take(r *rules.Rules, change claim.Vitals, slot uint8, rounds int, t clock.Micros) (tooSoon string) {
	kinds := [...]struct {
		name   string
		gained bool
		*cooldown
	}{
		{"health", change.Health > 0, &g.health},
		{"armour", change.Armour > 0, &g.armour},
		{"rounds", rounds > 0, &g.rounds[slot]},
	}
	for _, k := range kinds {
		if k.gained && k.started && t < k.until {
			return k.name
		}
	}
	for _, k := range kinds {
		if k.gained {
			*k.cooldown = cooldown{started: true, until: t + r.Adjust.Interval}
		}
	}
	return ""
}

// Next returns when there can be another gain of a kind that Take names or, for any other kind, of a weapon.
func (g *Gains) Next(kind string, slot uint8) clock.Micros {
	switch kind {
	case "health":
		return g.health.until
	case "armour":
		return g.armour.until
	case "rounds":
		return g.rounds[slot].until
	}
	return g.equips[slot].until
}

// TakeWeapon is Take for a weapon that is picked up. It reports whether that is in time.
func (g *Gains) TakeWeapon(r *rules.Rules, slot uint8, t clock.Micros) bool {
	if c := &g.equips[slot]; !c.started || t >= c.until {
		*c = cooldown{started: true, until: t + r.Adjust.Interval}
		return true
	}
	return false
}
