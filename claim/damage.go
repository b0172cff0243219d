package claim

import (
	"cmp"
	"math"
)

// Damage is what a hit does before it meets armour.
type Damage struct {
	Total    float64
	Piercing float64 // the share of Total that armour cannot stop
}

// Damage adds up what a claim's pellets do.
func (a *Attack) Damage(c *Claim) Damage {
	var d Damage
	parts := c.StanceIn(a.Rules).Parts
	for p := range a.Weapon.Pellets {
		i, hit := c.Parts.Part(p)
		if !hit || i >= len(parts) {
			continue
		}
		part, pierce := &parts[i], a.Weapon.Pierce
		if part.Pierce != nil {
			pierce = *part.Pierce
		} else if part.Head {
			pierce = a.Weapon.HeadPierce
		}
		amount := a.Weapon.Damage * cmp.Or(a.Power, 1) * part.Multiplier.For(a.Weapon.Kind) * a.kindFor(c).strength(a, c, p, i)
		d.Total += amount
		d.Piercing += amount * pierce
	}
	return Damage{Total: Points(d.Total), Piercing: Points(d.Piercing)}
}

// Vitals is a body's health and armour.
type Vitals struct {
	Health float64 `json:"health"`
	Armour float64 `json:"armour"`
}

// After returns the vitals that are left. Armour takes what does not pierce it, and health takes the rest, along with
// whatever the armour could not absorb.
func (v Vitals) After(d Damage) Vitals {
	absorbed := min(v.Armour, d.Total-d.Piercing)
	return Vitals{Health: Points(max(0, v.Health-(d.Total-absorbed))), Armour: Points(v.Armour - absorbed)}
}

// Healed returns the vitals with more health, up to the most. The dead stay dead.
func (v Vitals) Healed(amount, most float64) Vitals {
	if v.Health > 0 {
		v.Health = Points(max(v.Health, min(v.Health+amount, most)))
	}
	return v
}

// Points rounds health, armour or damage to thousandths. Everything in the ledger is kept so, which makes sums
// independent of their order and lets ledgers be compared exactly.
func Points(f float64) float64 { return math.Round(f*1000) / 1000 }
