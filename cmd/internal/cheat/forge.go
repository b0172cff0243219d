package cheat

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	// nudgeShare of the tolerance leaves room for the history's differing from what was drawn.
	nudgeShare = 0.9
	// far-origin starts a shot pointBlank from a target that is further than worthMoving. Both are metres.
	pointBlank  = 1.0
	worthMoving = 3.0
	// inflate calls a body shot a head shot if it passes within so many metres of the head's middle.
	nearHead = 0.25
)

// inflate gives each pellet that missed the part that it came nearest to, which is the lie most likely to pass.
// One that hit just below the head is given the head.
func (c *Client) inflate(a claim.Attack, d *claim.Drawn, honest *claim.Hit) (forged claim.Hit, by float64) {
	forged = *honest
	head, middle := c.head(d)
	for pellet, direction := range a.Pellets {
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		if _, hit := honest.Parts.Part(pellet); !hit {
			part, gap, _ := c.closest(ray, d)
			forged.Parts.Set(pellet, part)
			by = max(by, gap)
		} else if towards(ray, middle).Len() < nearHead*a.Rules.UnitsPerMetre {
			forged.Parts.Set(pellet, head)
		}
	}
	forged.Damage = a.Damage(&forged.Claim).Total
	return forged, by
}

// nudge moves the pose towards the line of fire, as far as the tolerance lets it: its head, or failing that
// its nearest part.
func (c *Client) nudge(a claim.Attack, d *claim.Drawn, _ *claim.Hit) (best claim.Hit, by float64) {
	ray := geom.Ray{Origin: a.Origin, Direction: a.Direction}
	_, head := c.head(d)
	_, _, nearest := c.closest(ray, d)
	for _, step := range [...]geom.Vec{towards(ray, head), nearest} {
		length, moved := min(step.Len(), nudgeShare*a.Rules.Tolerance), *d
		moved.Position = d.Position.Add(step.Unit().Scale(length))
		if hit := strike(a, &moved); worth(&a, &hit) > worth(&a, &best) {
			best, by = hit, length
		}
	}
	return best, by
}

// towards returns the shortest step from a point to a ray.
func towards(ray geom.Ray, point geom.Vec) geom.Vec {
	return ray.At(max(0, point.Sub(ray.Origin).Dot(ray.Direction))).Sub(point)
}

// closest returns the part that a ray passes nearest, how far outside it, and the step from its axis to the ray.
func (c *Client) closest(ray geom.Ray, d *claim.Drawn) (part int, gap float64, step geom.Vec) {
	gap = math.Inf(1)
	for i, p := range d.StanceIn(c.terms.Rules).Parts {
		shape := d.Solid(c.terms.Rules, i)
		onAxis, onRay := shape.A, ray.Origin
		for range 8 { // projecting each on the other converges, and fast when they are nearly square
			onRay = onAxis.Add(towards(ray, onAxis))
			onAxis = shape.Nearest(onRay)
		}
		if outside := beyond(&shape, onRay); outside < gap && p.Multiplier.Hitscan > 0 {
			part, gap, step = i, outside, onRay.Sub(onAxis)
		}
	}
	return part, gap, step
}

// beyond returns how far a point is outside a part. Inside a capsule it is negative.
func beyond(shape *geom.Solid, point geom.Vec) float64 {
	if shape.IsBox() {
		return shape.Gap(point, 0)
	}
	return point.Dist(shape.Nearest(point)) - shape.Radius
}

// memory is an enemy as it was drawn at a time on this member's clock.
type memory struct {
	claim.Drawn
	at clock.Micros
}

func (c *Client) remember() {
	c.past = slices.DeleteFunc(c.past, func(m memory) bool { return m.at < c.now-c.options.Reach })
	for _, d := range c.enemies {
		c.past = append(c.past, memory{d, c.now})
	}
}

// backtrack cites the remembered pose on which the shot does most and, between equals, the one nearest to its aim.
func (c *Client) backtrack(a claim.Attack, d *claim.Drawn, _ *claim.Hit) (best claim.Hit, by float64) {
	ray, least := geom.Ray{Origin: a.Origin, Direction: a.Direction}, math.Inf(1)
	for i := range c.past {
		if was := &c.past[i].Drawn; was.Target() == d.Target() && was.Life == d.Life && d.Time-was.Time <= c.options.Reach {
			hit, off := strike(a, was), towards(ray, c.centre(was)).Len()
			if hit.Damage > best.Damage || (hit.Damage == best.Damage && off <= least) {
				best, by, least = hit, (d.Time - was.Time).Millis(), off
			}
		}
	}
	return best, by
}

// nearTarget returns an origin from which the present aim cannot miss, or nil.
func (c *Client) nearTarget() *geom.Vec {
	r := c.terms.Rules
	muzzle, aim := c.pose.Muzzle(r), geom.Direction(c.pose.Yaw, c.pose.Pitch)
	d := c.aimedAt(muzzle, aim)
	if d == nil || c.centre(d).Dist(muzzle) < worthMoving*r.UnitsPerMetre {
		return nil
	}
	origin := c.centre(d).Sub(aim.Scale(pointBlank * r.UnitsPerMetre))
	return &origin
}

func (c *Client) moveOrigin(to *geom.Vec) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.moved = to
}

func (c *Client) fromNearby(a claim.Attack, d *claim.Drawn, _ *claim.Hit) (claim.Hit, float64) {
	if c.moved != nil {
		a.Origin = *c.moved
		return strike(a, d), 0
	}
	return claim.Hit{}, 0
}

func (c *Client) throughWalls(a claim.Attack, d *claim.Drawn, _ *claim.Hit) (forged claim.Hit, by float64) {
	open := a
	open.Level, open.Meshes = nil, nil
	forged = strike(open, d)
	for pellet, direction := range a.Pellets {
		ray := geom.Ray{Origin: a.Origin, Direction: direction}
		if part, hit := forged.Parts.Part(pellet); hit {
			shape := d.Solid(a.Rules, part)
			if wall, met := c.walls(d).Trace(ray, shape.Hit(ray, 0)); met {
				by = max(by, shape.Gap(ray.At(wall.Distance), 0))
			}
		}
	}
	return forged, by
}
