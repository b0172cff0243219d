package recorded

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// nearby is the metres by which two judges of one hit may differ on its distance. A game may measure from the eye and
// to the middle of a body, and a keeper that rewinds finds the target a step away.
const nearby = 1

// Heals reports whether the shot's damage is health given.
func (s *Shot) Heals() bool {
	if s.Weapon != nil {
		return s.Weapon.Heals
	}
	return First(s.Entries, func(e *Entry) bool { return e.Verdict.Heals }) != nil ||
		First(s.Rulings, func(r *Ruling) bool { return r.Heals }) != nil
}

// Attack returns the shot ready for testing, with no level. It is nil if the logs lack the shot, its terms or its weapon.
func (s *Shot) Attack() *claim.Attack {
	if s.Weapon == nil {
		return nil
	}
	return new(s.Terms.Attack(s.Fired, nil))
}

// Reach is how far an attack went to one part.
type Reach struct {
	Pellet   int
	Distance float64 // by which its damage falls off
}

// Reaches returns one for each pellet of a claim that hit. A hit with a blade or a burst has one, and a weapon that is
// used on its own shooter has none.
func Reaches(a *claim.Attack, c *claim.Claim) (reaches []Reach) {
	if c.Target == a.Shooter && a.Weapon.Kind != rules.Projectile {
		return nil
	}
	for pellet, direction := range a.Pellets {
		part, hit := c.Parts.Part(pellet)
		if !hit || part >= len(c.StanceIn(a.Rules).Parts) {
			continue
		}
		solid, distance := c.Solid(a.Rules, part), c.Origin.Dist(a.Origin)
		switch a.Weapon.Kind {
		case rules.Melee:
			distance = solid.Gap(c.Origin, 0)
		case rules.Hitscan:
			if distance = solid.Hit(geom.Ray{Origin: a.Origin, Direction: direction}, 0); math.IsInf(distance, 1) {
				distance = solid.Gap(a.Origin, 0)
			}
		default:
		}
		reaches = append(reaches, Reach{pellet, distance})
	}
	return reaches
}

// Alike reports whether two amounts are the same hit on a body, but for a slightly different distance under falloff.
// found is what the effect's claims came to. If the other is a game's, it may also have rounded a scaled damage to a
// whole number.
func (s *Shot) Alike(e *Effect, found, other float64, game bool) bool {
	a, other := s.Attack(), claim.Points(other)
	if a == nil || found == 0 || other == 0 {
		return found == other
	}
	least, most := found, found
	for _, c := range e.Claims {
		if c.Cited != nil && a.Weapon.Falloff != nil {
			less, more := leeway(a, c.Cited)
			least -= less
			most += more
		}
	}
	if game && (a.Weapon.Falloff != nil || s.Fired.Scale() != 1) {
		least = math.Floor(claim.Points(least))
		most = math.Ceil(claim.Points(most))
	}
	return claim.Points(least) <= other && other <= claim.Points(most)
}

// leeway returns how much less and how much more a claim would do from nearby.
func leeway(a *claim.Attack, c *claim.Claim) (less, more float64) {
	flat, weapon := *a, *a.Weapon
	weapon.Falloff = nil
	flat.Weapon = &weapon
	step := nearby * a.Rules.UnitsPerMetre
	for _, r := range Reaches(a, c) {
		one := *c
		one.Parts = claim.Parts{}
		one.Parts[r.Pellet] = c.Parts[r.Pellet]
		full, share := flat.Damage(&one).Total, a.Weapon.Share(r.Distance)
		nearer, further := a.Weapon.Share(r.Distance-step), a.Weapon.Share(r.Distance+step)
		less += full * (share - min(share, nearer, further))
		more += full * (max(share, nearer, further) - share)
	}
	return less, more
}
