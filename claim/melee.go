package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// melee weapons sweep a blade through a window of fixed frames. Games animate blades in their own ways, so a receiver
// does not repeat the sweep: it checks that the part was within the hand's reach, and not behind a guard or a wall.
type melee struct{}

func (m melee) judge(a *Attack, dst []Hit, now Moment, view View) (_ []Hit, err error) {
	s := &a.swing
	if s.passed = now.Elapsed - s.last.Elapsed; a.frame == 0 {
		s.last.Muzzle, s.hand = a.Origin, a.Origin
	}
	for ; !a.over && err == nil && a.Rules.FrameTime(a.frame) <= now.Elapsed; a.frame++ {
		if s.share = 1; s.passed > 0 {
			s.share = float64(a.Rules.FrameTime(a.frame)-s.last.Elapsed) / float64(s.passed)
		}
		hand := s.last.Muzzle.Lerp(now.Muzzle, s.share)
		if a.frame >= a.Weapon.FirstFrame {
			from, to := a.bladeAt(a.frame-1, s.hand), a.bladeAt(a.frame, hand)
			dst, err = m.cut(a, dst, &from, &to, view)
		}
		a.over = a.frame == a.Weapon.LastFrame
		s.endFrame(hand, view)
	}
	s.endCall(now, view)
	return dst, err
}

// cut judges one frame.
func (m melee) cut(a *Attack, dst []Hit, from, to *blade, view View) ([]Hit, error) {
	probe := func(s stroke) Probe {
		return Probe{Frame: a.frame, Origin: s.Origin, Direction: s.Direction, Length: s.length}
	}
	var (
		h     hurtboxes
		found touches
	)
	for i := range view {
		d := &view[i]
		moved := a.swing.shift(d)
		swept := geom.Capsule{A: from.hand.Add(moved.from), B: to.hand.Add(moved.to), Radius: a.Weapon.Range + 2*a.Weapon.Radius}
		if !d.Alive || d.Target() == a.Shooter || swept.Gap(d.Position) > d.Bound(a.Rules) {
			continue
		}
		h.placeDrawn(a, d)
		if t := m.firstTouch(&h, from, to, moved); t.order <= 1 {
			t.drawn = d
			found.add(t)
		}
	}
	list, err := a.sorted(&found, probe(strokeOf(from, to, a.Weapon.Points-1, shift{})))
	var watched [rules.MaxPoints]bool
	for _, t := range list {
		s := strokeOf(from, to, t.point, a.swing.shift(t.drawn))
		c, lands := m.blow(a, t, to.hand, s.At(t.order*s.length))
		if !lands {
			continue
		}
		p := probe(s)
		p.Target, p.Distance, p.Duplicate = c.Target, t.order*s.length, !a.swing.toll.Take(a.Weapon, &c)
		if !p.Duplicate {
			dst = append(dst, Hit{Claim: c})
		} else if a.swing.toll.find(c.Target) < 0 {
			continue // past the weapon's limit
		}
		watched[t.point] = true
		a.watch(p)
	}
	for point := 0; a.Watcher != nil && err == nil && point < a.Weapon.Points; point++ {
		if !watched[point] {
			a.watch(probe(strokeOf(from, to, point, shift{})))
		}
	}
	return dst, err
}

// firstTouch returns the earliest contact of any point with any part. Its order is the share of the frame gone by.
func (melee) firstTouch(h *hurtboxes, from, to *blade, moved shift) touch {
	first := touch{order: math.Inf(1)}
	for point := range h.weapon.Points {
		s := strokeOf(from, to, point, moved)
		for part := range h.all {
			share := to.sweep(s.Ray, &h.shapes[part])
			if share > 0 {
				share /= s.length
			}
			if point == 0 && h.shapes[part].Gap(to.hand, 0) == 0 { // bodies overlap, and no point is as near as the hand
				share = min(share, 1)
			}
			if share < first.order {
				first = touch{order: share, part: part, point: point}
			}
		}
	}
	return first
}

// blow turns a touch into a claim. A blade comes at a body from the side, but the blow is from the hand: it lands on
// the first part between the hand and the place touched. So a guard stops what comes from its front, and only that.
func (m melee) blow(a *Attack, t touch, hand, contact geom.Vec) (c Claim, lands bool) {
	var h hurtboxes
	h.placeDrawn(a, t.drawn)
	ray := geom.Ray{Origin: hand, Direction: m.aim(&h, t.part, hand, contact).Sub(hand).Unit()}
	part, distance := h.first(ray, 0)
	if math.IsInf(distance, 1) || h.walls.Blocked(hand, ray.At(distance)) {
		return c, false
	}
	c = Cite(t.drawn, Parts{})
	c.Parts.Set(0, part)
	// A body that was touched early in the frame may be out of reach by its end. The claim then puts the hand where it
	// was, relative to the body, at the touch; origin_tolerance bounds how far that can be.
	c.Frame, c.Origin = uint16(a.frame), hand
	if short := h.shapes[part].Gap(hand, 0) - reach(a.Weapon); short > 0 {
		c.Origin = hand.Add(h.shapes[part].Nearest(hand).Sub(hand).Unit().Scale(short * (1 + 1e-3)))
	}
	c.Origin = roundVec(c.Origin)
	return c, !h.walls.Blocked(hand, c.Origin) && m.reaches(a, &h, c.Origin, part)
}

// aim returns the place that a blow is meant for. A blade that brushes a shield was meant for what is behind it.
func (melee) aim(h *hurtboxes, touched int, hand, contact geom.Vec) geom.Vec {
	aim, least := h.shapes[touched].Nearest(contact), math.Inf(1)
	for i := range h.all {
		if h.parts[touched].Multiplier.Melee == 0 && h.parts[i].Multiplier.Melee > 0 {
			abreast := hand.Add(contact.Sub(hand).Unit().Scale(h.shapes[i].Nearest(contact).Dist(hand)))
			if p := h.shapes[i].Nearest(abreast); p.Dist(abreast) < least {
				aim, least = p, p.Dist(abreast)
			}
		}
	}
	return aim
}

// reaches reports whether a hand can strike a part: it is near enough, and there is a way to it past every part that
// takes less damage, and past the walls.
func (melee) reaches(a *Attack, h *hurtboxes, hand geom.Vec, part int) (open bool) {
	if h.shapes[part].Gap(hand, h.slack(part)) > reach(a.Weapon) {
		return false
	}
	h.approaches(hand, part, func(ray geom.Ray, length float64) bool {
		open = !h.shielded(part, ray, length)
		return !open
	})
	return open
}

// Parried reports whether a shield lies between a point and the hand of a blade's claim.
func (a *Attack) Parried(c *Claim, from geom.Vec) bool {
	if a.Weapon.Kind != rules.Melee {
		return false
	}
	var h hurtboxes
	h.placeCited(a, c)
	named, _ := c.Parts.Part(0)
	return h.shielded(named, geom.Ray{Origin: from, Direction: c.Origin.Sub(from).Unit()}, from.Dist(c.Origin))
}

// shielded reports whether a ray meets a part that takes less from a blade than the given one, within a length.
func (h *hurtboxes) shielded(part int, ray geom.Ray, length float64) bool {
	for i := range h.all {
		if h.parts[i].Multiplier.Melee < h.parts[part].Multiplier.Melee && h.surely(i, ray) < length {
			return true
		}
	}
	return false
}

func (m melee) check(a *Attack, c *Claim, walls bool) bool {
	var h hurtboxes
	h.placeCited(a, c)
	part, _ := c.Parts.Part(0)
	if !walls {
		h.walls = Walls{}
	}
	return m.reaches(a, &h, c.Origin, part)
}

func (m melee) fits(a *Attack, c *Claim) bool    { return m.check(a, c, false) }
func (m melee) sighted(a *Attack, c *Claim) bool { return m.check(a, c, true) }

// retest aims the blow at the same part of the other pose, or at the nearest if its stance has none of that name.
func (m melee) retest(a *Attack, c *Claim, b *Body) (parts Parts) {
	var h hurtboxes
	h.place(a, c.Target, b)
	named, _ := c.Parts.Part(0)
	aimed, nearest := -1, math.Inf(1)
	for i := range h.all {
		gap := h.shapes[i].Gap(c.Origin, 0)
		if h.parts[i].Name == c.StanceIn(a.Rules).Parts[named].Name {
			gap = -1
		}
		if gap < nearest {
			aimed, nearest = i, gap
		}
	}
	if aimed >= 0 && m.reaches(a, &h, c.Origin, aimed) {
		parts.Set(0, aimed)
	}
	return parts
}

func (melee) source(_ *Attack, c *Claim) geom.Vec { return c.Origin }

// strength falls off by how far the part is from the hand.
func (melee) strength(a *Attack, c *Claim, _, part int) float64 {
	if a.Weapon.Falloff == nil {
		return 1
	}
	placed := c.Solid(a.Rules, part)
	return a.Weapon.Share(placed.Gap(c.Origin, 0))
}
