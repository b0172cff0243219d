package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Gains times what one member gives itself. Health, armour and each slot's rounds have a timer of their own. The zero
// value allows any gain.
type Gains struct {
	health, armour cooldown
	rounds         [rules.MaxSlots]cooldown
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
