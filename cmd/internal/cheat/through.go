package cheat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

// throughMemory is how long through remembers what it drew, to tell the size of its lies.
const throughMemory = 2 * clock.Second

// shootThroughBodies fires at any part of an enemy that is behind another enemy.
func (c *Client) shootThroughBodies() {
	muzzle := c.pose.Muzzle(c.terms.Rules)
	for i := range c.enemies {
		d := &c.enemies[i]
		for part := range d.StanceIn(c.terms.Rules).Parts {
			solid := d.Solid(c.terms.Rules, part)
			right, _ := geom.Across(solid.Centre().Sub(muzzle).Unit())
			for _, aside := range [...]float64{0, -0.7, 0.7} {
				at := solid.Centre().Add(right.Scale(aside * solid.Radius))
				if c.screened(muzzle, at, d) && !c.walls(d).Blocked(muzzle, at) {
					c.shootPoint(muzzle, at)
					return
				}
			}
		}
	}
}

// screened reports whether another enemy lies between two points.
func (c *Client) screened(from, to geom.Vec, but *claim.Drawn) bool {
	ray := geom.Ray{Origin: from, Direction: to.Sub(from).Unit()}
	for i := range c.enemies {
		d := &c.enemies[i]
		for part := range d.StanceIn(c.terms.Rules).Parts {
			if solid := d.Solid(c.terms.Rules, part); d != but && solid.Hit(ray, 0) < from.Dist(to) {
				return true
			}
		}
	}
	return false
}

// claimFurthest claims the furthest enemy that the shot reaches when those before it are left out of the view.
func (c *Client) claimFurthest(a claim.Attack, result *peer.Fired) (claimed bool) {
	honest := judge(a, c.enemies...)
	var furthest claim.Hit
	for i := range c.enemies {
		hit := strike(a, &c.enemies[i])
		skipped := !slices.ContainsFunc(honest, func(h claim.Hit) bool { return h.Target == hit.Target })
		if hit.Damage > 0 && skipped && (furthest.Damage == 0 || hit.Position.Dist(a.Origin) > furthest.Position.Dist(a.Origin)) {
			furthest = hit
		}
	}
	if furthest.Damage == 0 {
		return false
	}
	var lie Forgery
	for _, hit := range honest {
		lie.Honest += hit.Damage
		lie.By = max(lie.By, c.inTheWayFor(a, &hit).Millis())
	}
	result.Hits, _ = c.Claim(result.Shot.Number, []claim.Claim{furthest.Claim}, result.Hits) // its round may have ended
	if len(result.Hits) > 0 {
		lie.Claim = result.Hits[0].Number
		c.options.Forged(lie)
	}
	return true
}

// inTheWayFor returns for how long the body of a hit has been drawn where the attack hits the same parts of it.
func (c *Client) inTheWayFor(a claim.Attack, hit *claim.Hit) (span clock.Micros) {
	for _, m := range slices.Backward(c.past) {
		if m.Target() != hit.Target {
			continue
		}
		if strike(a, &m.Drawn).Parts != hit.Parts {
			break
		}
		span = hit.Time - m.Time
	}
	return span
}
