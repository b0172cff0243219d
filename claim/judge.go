package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Attack is a shot made ready for testing against bodies. It holds the hit test of the weapon's kind, which the
// shooter's judge and every receiver's judge share.
type Attack struct {
	Rules   *rules.Rules
	Weapon  *rules.Weapon
	Origin  geom.Vec
	Pellets []geom.Vec // from AppendPellets
}

// Judge is the shooter's judge. It appends a hit for each living body in the view that stops a pellet; the nearest
// part along each pellet wins. The claims' Number and Shot are left for the caller.
func (a *Attack) Judge(dst []Hit, view View) []Hit {
	var nearest [rules.MaxPellets]struct {
		drawn    *Drawn
		part     int
		distance float64
	}
	for i := range view {
		if d := &view[i]; d.Alive {
			parts, distances := a.trace(&d.Body)
			for p := range a.Pellets {
				if part, hit := parts.Part(p); hit && (nearest[p].drawn == nil || distances[p] < nearest[p].distance) {
					nearest[p].drawn, nearest[p].part, nearest[p].distance = d, part, distances[p]
				}
			}
		}
	}
	for i := range view {
		var parts Parts
		for p := range a.Pellets {
			if nearest[p].drawn == &view[i] {
				parts.Set(p, nearest[p].part)
			}
		}
		if parts.Len() > 0 {
			dst = append(dst, Hit{Claim: Cite(&view[i], parts), Damage: a.Damage(view[i].Stance, &parts).Total})
		}
	}
	return dst
}

// Test returns the part of one body that each pellet hits first.
func (a *Attack) Test(b *Body) Parts {
	parts, _ := a.trace(b)
	return parts
}

func (a *Attack) trace(b *Body) (parts Parts, distances [rules.MaxPellets]float64) {
	stance := a.Rules.Stance(b.Stance)
	for i := range stance.Parts {
		shape := b.hurtbox(&stance.Parts[i], 0)
		for p, direction := range a.Pellets {
			d := shape.Hit(geom.Ray{Origin: a.Origin, Direction: direction})
			if d <= a.Weapon.Range && (parts[p] == 0 || d < distances[p]) {
				parts.Set(p, i)
				distances[p] = d
			}
		}
	}
	return parts, distances
}

// Fits reports whether each pellet can have hit the part named for it. It can if it reaches that part, grown by its
// slack, no later than any other part shrunk by its own: a head behind a guard is not a fit.
func (a *Attack) Fits(b *Body, parts *Parts) bool {
	stance := a.Rules.Stance(b.Stance)
	for p := range parts.Len() {
		named, hit := parts.Part(p)
		if !hit {
			continue
		}
		if p >= len(a.Pellets) || named >= len(stance.Parts) {
			return false
		}
		ray := geom.Ray{Origin: a.Origin, Direction: a.Pellets[p]}
		reached := b.hurtbox(&stance.Parts[named], 1).Hit(ray)
		if reached > a.Weapon.Range {
			return false
		}
		for i := range stance.Parts {
			if i != named && b.hurtbox(&stance.Parts[i], -1).Hit(ray) < reached {
				return false
			}
		}
	}
	return true
}

// hurtbox places a part in the world, with its radius changed by a multiple of its slack.
func (b *Body) hurtbox(part *rules.Part, slacks float64) geom.Capsule {
	radius := math.Max(0, part.Shape.Radius+slacks*part.Slack)
	return geom.Capsule{A: b.Place(part.Shape.A), B: b.Place(part.Shape.B), Radius: radius}
}
