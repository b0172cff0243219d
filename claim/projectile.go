package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// projectile weapons fly straight, a fixed frame at a time, and burst on the first body, at the first wall or at the
// end of their range. Every hit is then a share of that burst: a direct hit is one at no distance.
type projectile struct{}

// standOff is how far, in metres, a burst is taken back along its flight before anything is sighted from it. An impact
// on a wall could otherwise be rounded to the far side.
const standOff = 0.01

func (k projectile) judge(a *Attack, dst []Hit, now Moment, view View) ([]Hit, error) {
	w, path := a.Weapon, a.line()
	for a.frame = max(a.frame, 1); a.Rules.FrameTime(a.frame) <= now.Elapsed; a.frame++ {
		flown := w.Speed * a.Rules.FrameTime(a.frame-1).Seconds()
		ray := geom.Ray{Origin: path.At(flown), Direction: a.Direction}
		step := w.Speed*a.Rules.FrameTime(a.frame).Seconds() - flown

		stop := w.Range - flown
		if wall, met := a.walls(0).Trace(ray, step+w.Radius); met {
			stop = min(stop, max(0, wall.Distance-w.Radius))
		}
		var h hurtboxes
		for d := range a.near(view, ray.Origin, ray.At(step+w.Radius), w.Radius) {
			h.placeDrawn(a, d)
			// A wide projectile must not be stopped by a body on the other side of a wall.
			if part, distance := h.struck(path, ray, w.Radius); distance < min(stop, step+w.Radius) &&
				k.sees(a, &h, &Claim{Origin: ray.At(distance)}, part) {
				stop = distance
			}
		}
		a.watch(Probe{Frame: a.frame, Origin: ray.Origin, Direction: ray.Direction, Length: min(stop, step)})
		if stop <= step {
			a.over = true
			a.burst = Burst{Point: roundVec(ray.At(stop)), Flight: clock.Micros((flown + stop) / w.Speed * 1e6)}
			return k.splash(a, dst, view)
		}
	}
	return dst, nil
}

// Burst is the end of a projectile's flight.
type Burst struct {
	Point  geom.Vec
	Flight clock.Micros
}

// Burst returns where Judge ended a projectile's flight, if it has.
func (a *Attack) Burst() (Burst, bool) { return a.burst, a.over && a.Weapon.Kind == rules.Projectile }

func (k projectile) splash(a *Attack, dst []Hit, view View) ([]Hit, error) {
	c := Claim{Origin: a.burst.Point}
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
	for _, t := range list[:min(len(list), a.Weapon.TargetLimit())] {
		hit := Hit{Claim: Cite(t.drawn, Parts{})}
		hit.Parts.Set(0, t.part)
		hit.Origin, hit.Flight = a.burst.Point, a.burst.Flight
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
	ray := geom.Ray{Origin: c.Origin.Sub(a.Direction.Scale(back)), Direction: a.Direction}
	if part, distance := h.struck(a.line(), ray, 0); distance < back && h.parts[part].Multiplier.Projectile == 0 &&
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

func (k projectile) sees(a *Attack, h *hurtboxes, c *Claim, part int) (seen bool) {
	h.approaches(k.source(a, c), part, func(geom.Ray, float64) bool {
		seen = true
		return false
	})
	return seen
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
	back := a.Origin.Sub(c.Origin)
	return c.Origin.Add(back.Unit().Scale(min(back.Len(), standOff*a.Rules.UnitsPerMetre)))
}

// strength falls in a straight line, from all at a direct hit to splash_edge at the edge.
func (k projectile) strength(a *Attack, c *Claim, part int) float64 {
	placed := c.Solid(a.Rules, part)
	beyond := k.beyond(a, c, &placed, c.StanceIn(a.Rules).Parts[part].Slack)
	if beyond == 0 {
		return 1
	}
	return 1 - (1-a.Weapon.SplashEdge)*min(1, beyond/a.Weapon.Splash)
}
