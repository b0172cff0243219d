package claim

import (
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// dose is a hitscan or melee weapon that is used on its own shooter, such as a medical kit. It cannot miss.
type dose struct{}

func (k dose) judge(a *Attack, dst []Hit, now Moment, view View) ([]Hit, error) {
	if a.Rules.FrameTime(a.Weapon.FirstFrame) > now.Elapsed {
		return dst, nil
	}
	a.over = true
	for i := range view {
		d := &view[i]
		if !d.Alive || d.Target() != a.Shooter {
			continue
		}
		hit := Hit{Claim: Cite(d, k.retest(a, nil, &d.Body))}
		if a.Weapon.Kind == rules.Melee {
			hit.Frame, hit.Origin = uint16(a.Weapon.FirstFrame), roundVec(now.Muzzle)
		}
		if hit.Parts.Len() > 0 {
			dst = append(dst, hit)
		}
	}
	return dst, nil
}

func (k dose) fits(a *Attack, c *Claim) bool { return c.Parts == k.retest(a, c, &c.Body) }
func (dose) sighted(*Attack, *Claim) bool    { return true }

// retest takes the first part that the weapon can affect, and that is no head if there is such a part.
func (dose) retest(a *Attack, _ *Claim, b *Body) (parts Parts) {
	for i, part := range b.StanceIn(a.Rules).Parts {
		if !a.Weapon.Hits(&part) || part.Multiplier.For(a.Weapon.Kind) == 0 {
			continue
		}
		if parts.Set(0, i); !part.Head {
			break
		}
	}
	return parts
}

func (dose) source(a *Attack, _ *Claim) geom.Vec { return a.Origin }

func (dose) strength(*Attack, *Claim, int, int) float64 { return 1 }
