package claim

import "math"

// Damage is what a hit does before it meets armour.
type Damage struct {
	Total    float64
	Piercing float64 // the share of Total that armour cannot stop
}

// Damage adds up the pellets that hit a body in the given stance.
func (a *Attack) Damage(stance uint8, parts *Parts) Damage {
	var d Damage
	hurtboxes := a.Rules.Stance(stance).Parts
	for p := range a.Pellets {
		i, hit := parts.Part(p)
		if !hit || i >= len(hurtboxes) {
			continue
		}
		part, pierce := &hurtboxes[i], a.Weapon.Pierce
		if part.Pierce != nil {
			pierce = *part.Pierce
		} else if part.Head {
			pierce = a.Weapon.HeadPierce
		}
		amount := a.Weapon.Damage * part.Multiplier.Hitscan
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

// Points rounds health, armour or damage to thousandths. Everything in the ledger is kept so, which makes sums
// independent of their order and lets ledgers be compared exactly.
func Points(f float64) float64 { return math.Round(f*1000) / 1000 }
