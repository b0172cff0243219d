package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Screen finds which pellets of a hitscan claim meet another body first, in every one of a run of its poses. A pellet must
// meet the same part in all of them: parts are convex, so it then meets that part in any blend of the poses too.
type Screen struct {
	attack *Attack
	clear  [rules.MaxPellets]float64 // how far each pellet has surely gone before the claimed part; 0 if it is not claimed
	parts  [rules.MaxPellets]uint64  // a bit for each part that it has met in every pose so far
	last   hurtboxes
	at     geom.Vec // the position of the last pose
}

// Aim readies the screen for a claim that fits its attack.
func (s *Screen) Aim(a *Attack, c *Claim) {
	s.attack = a
	s.last.placeCited(a, c)
	for p, direction := range a.Pellets {
		s.clear[p] = 0
		named, hit := c.Parts.Part(p)
		if !hit {
			continue
		}
		s.clear[p] = s.last.loosely(named, geom.Ray{Origin: a.Origin, Direction: direction})
		// The target may have shown the shooter this part anywhere within its reach.
		if shape, reach := &s.last.shapes[named], s.last.parts[named].Reach; reach > 0 {
			s.clear[p] = shape.Centre().Sub(a.Origin).Dot(direction) - shape.Bound() - 2*reach
		}
	}
}

// Begin starts a run of poses, which must all have one stance. It reports whether any pellet meets the first.
func (s *Screen) Begin(b *Body) bool {
	for p := range s.attack.Pellets {
		s.parts[p] = math.MaxUint64
	}
	s.last, s.at = hurtboxes{}, b.Position
	s.last.place(s.attack, 0, b)
	return s.Add(b, 0, 0)
}

// Add takes the next pose, and reports whether any pellet has met them all. Between this pose and the last, the body may
// have strayed from the straight way by stray, and a part that moves by limbs more.
func (s *Screen) Add(b *Body, stray, limbs float64) (met bool) {
	var (
		h     hurtboxes
		inset [rules.MaxParts]float64
		seen  uint64
	)
	h.place(s.attack, 0, b)
	for i := range h.all {
		seen |= 1 << i
		swung := swungBy(&s.last.shapes[i], &h.shapes[i], b.Position.Sub(s.at))
		inset[i] = h.parts[i].Slack + stray + min(limbs, 2*h.parts[i].Reach) + swung
	}
	s.last, s.at = h, b.Position
	for p, direction := range s.attack.Pellets {
		ray := geom.Ray{Origin: s.attack.Origin, Direction: direction}
		s.parts[p] &= seen
		for i := range h.parts {
			if s.parts[p]>>i&1 != 0 && (h.shapes[i].Hit(ray, -inset[i]) >= s.clear[p] || !h.faces(ray, i)) {
				s.parts[p] &^= 1 << i
			}
		}
		met = met || s.Meets(p)
	}
	return met
}

// Meets reports whether a pellet has met every pose of the run.
func (s *Screen) Meets(pellet int) bool { return s.parts[pellet] != 0 }

// swungBy returns how far a part has moved, beyond a shift of its whole body.
func swungBy(from, to *geom.Solid, shift geom.Vec) float64 {
	if to.IsBox() {
		return max(from.Corner(0).Add(shift).Dist(to.Corner(0)), from.Corner(3).Add(shift).Dist(to.Corner(3)))
	}
	return max(from.A.Add(shift).Dist(to.A), from.B.Add(shift).Dist(to.B))
}
