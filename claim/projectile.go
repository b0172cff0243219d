package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// projectile weapons fly (flight.go), and burst on a body, at a wall, or at the end of their fuse or range. Every hit is then
// a share of that burst: a direct hit is one at no distance.
type projectile struct{}

func (k projectile) judge(a *Attack, dst []Hit, now Moment, view View) ([]Hit, error) {
	a.fly(now.Elapsed, view)
	if !a.over {
		return dst, nil
	}
	return k.splash(a, dst, view)
}

func (k projectile) splash(a *Attack, dst []Hit, view View) ([]Hit, error) {
	c := Claim{Origin: a.path.End.Point, Flight: a.path.End.Flight, Legs: a.path.legs()}
	var (
		h     hurtboxes
		found touches
	)
	for d := range a.near(view, c.Origin, c.Origin, a.Weapon.Radius+a.Weapon.Splash+standOff*a.Rules.UnitsPerMetre) {
		h.placeDrawn(a, d)
		if part, gap := k.nearest(a, &h, &c); part >= 0 {
			found.add(touch{drawn: d, order: gap, part: part})
		}
	}
	probe := Probe{Frame: a.frame, Origin: c.Origin, Direction: a.Direction, Length: a.Weapon.Radius + a.Weapon.Splash}
	list, err := a.sorted(&found, probe)
	// A body that set the projectile off comes first, even if the shooter is nearer: its claim is the cause of the others.
	if len(list) > 1 && list[0].drawn.Target() == a.Shooter && list[1].order <= a.Weapon.Radius+standOff*a.Rules.UnitsPerMetre {
		list[0], list[1] = list[1], list[0]
	}
	for _, t := range list[:min(len(list), a.Weapon.TargetLimit())] {
		hit := Hit{Claim: Cite(t.drawn, Parts{})}
		hit.Parts.Set(0, t.part)
		hit.Origin, hit.Flight = c.Origin, c.Flight
		hit.Legs = c.Legs
		dst = append(dst, hit)

		h.placeDrawn(a, t.drawn)
		probe.Direction = h.shapes[t.part].Nearest(c.Origin).Sub(c.Origin).Unit()
		probe.Target, probe.Distance = hit.Target, t.order
		a.watch(probe)
	}
	return dst, err
}

// nearest returns the nearest part that a burst reaches, and how far off it is. The part is -1 if there is none.
func (k projectile) nearest(a *Attack, h *hurtboxes, c *Claim) (part int, gap float64) {
	if part = k.parried(a, h, c); part >= 0 {
		return part, h.shapes[part].Gap(c.Origin, 0)
	}
	gap = math.Inf(1)
	for i := range h.all {
		if g := h.shapes[i].Gap(c.Origin, 0); g < gap && k.within(a, h, c, i) && k.sees(a, h, c, i) {
			part, gap = i, g
		}
	}
	return part, gap
}

// parried returns a shield that lies across the end of the flight, or -1. A burst behind one counts as on it.
func (k projectile) parried(a *Attack, h *hurtboxes, c *Claim) int {
	back := min(c.Origin.Dist(a.Origin), a.Weapon.Speed*a.Rules.FrameTime(1).Seconds()+a.Rules.UnitsPerMetre)
	heading, line := a.heading(c), a.line()
	ray := geom.Ray{Origin: c.Origin.Sub(heading.Scale(back)), Direction: heading}
	if !a.Weapon.Straight() {
		line = ray
	}
	if part, distance := h.struck(line, ray, 0); !a.Weapon.Passes && distance < back && h.parts[part].Multiplier.Projectile == 0 &&
		k.within(a, h, c, part) && k.sees(a, h, c, part) {
		return part
	}
	return -1
}

func (k projectile) within(a *Attack, h *hurtboxes, c *Claim, part int) bool {
	return k.beyond(a, c, &h.shapes[part], h.slack(part)) <= a.Weapon.Splash
}

// beyond returns how far a part is from being touched by the projectile itself.
func (projectile) beyond(a *Attack, c *Claim, part *geom.Solid, slack float64) float64 {
	return max(0, part.Gap(c.Origin, 0)-a.Weapon.Radius-max(slack, standOff*a.Rules.UnitsPerMetre))
}

func (k projectile) sees(a *Attack, h *hurtboxes, c *Claim, part int) bool {
	return h.seen(k.source(a, c), part)
}

// fits: the part is within the splash, and no part that the burst reaches is clearly nearer.
func (k projectile) fits(a *Attack, c *Claim) bool {
	var h hurtboxes
	h.placeCited(a, c)
	named, _ := c.Parts.Part(0)
	if shield := k.parried(a, &h, c); shield >= 0 {
		return named == shield
	}
	part, gap := k.nearest(a, &h, c)
	return k.within(a, &h, c, named) && (part < 0 || h.shapes[named].Gap(c.Origin, h.slack(named)) <= gap+h.slack(part))
}

func (k projectile) sighted(a *Attack, c *Claim) bool {
	var h hurtboxes
	h.placeCited(a, c)
	named, _ := c.Parts.Part(0)
	return k.sees(a, &h, c, named)
}

func (k projectile) retest(a *Attack, c *Claim, b *Body) (parts Parts) {
	var h hurtboxes
	h.place(a, c.Target, b)
	part, _ := k.nearest(a, &h, c)
	parts.Set(0, part)
	return parts
}

func (projectile) source(a *Attack, c *Claim) geom.Vec {
	back, most := a.Origin.Sub(c.Origin), standOff*a.Rules.UnitsPerMetre
	if !a.Weapon.Straight() && c.Flight > 0 {
		back = a.heading(c).Scale(-most)
	}
	return c.Origin.Add(back.Unit().Scale(min(back.Len(), most)))
}

// strength falls in a straight line, from all at a direct hit to splash_edge at the edge. It also falls off by how far the
// burst is from the muzzle.
func (k projectile) strength(a *Attack, c *Claim, _, part int) float64 {
	placed, share := c.Solid(a.Rules, part), a.Weapon.Share(c.Origin.Dist(a.Origin))
	beyond := k.beyond(a, c, &placed, c.StanceIn(a.Rules).Parts[part].Slack)
	if beyond == 0 {
		return share
	}
	return share * (1 - (1-a.Weapon.SplashEdge)*min(1, beyond/a.Weapon.Splash))
}
