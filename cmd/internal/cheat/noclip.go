package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	// ghostSpeed is a share of movement.dash.
	ghostSpeed = 0.99
	// noclip passes a wall at least ghostRadius metres from its edges, and notes whether that is wideRadius.
	ghostRadius = 0.5
	wideRadius  = 1.0
	// noclip stops so many metres clear of the last wall, and shoots from there for ghostStay.
	ghostClearance = 0.75
	ghostStay      = 600 * ms
)

// ghost is the body as noclip shows it. It leaves the bot's own to walk through a wall, and then catches up with it.
type ghost struct {
	position geom.Vec
	bornAt   clock.Micros
	posedAt  clock.Micros
	goal     *geom.Vec    // beyond a wall; nil while it follows the bot
	margin   float64      // the metres of that wall on every side of its way
	leaveAt  clock.Micros // 0 until it has reached the goal
}

// haunt moves a pose to where the ghost is.
func (c *Client) haunt(p *claim.Pose) {
	g, elapsed := &c.ghost, c.now-c.ghost.posedAt
	if elapsed > ghostStay { // it has been dead
		*g = ghost{position: p.Position, bornAt: c.now, posedAt: c.now}
		return
	}
	if g.leaveAt != 0 && c.now >= g.leaveAt {
		g.goal = nil
		g.leaveAt = 0
	}
	goal := p.Position
	if g.goal != nil {
		goal = *g.goal
	}
	way, stride := goal.Sub(g.position), ghostSpeed*c.terms.Rules.Movement.Dash*elapsed.Seconds()
	step := way.Unit().Scale(min(way.Len(), stride))
	g.position = g.position.Add(step)
	g.posedAt = c.now
	p.Position = g.position
	if elapsed > 0 {
		p.Velocity = step.Scale(1 / elapsed.Seconds())
	}
	switch {
	case c.now < g.bornAt+ghostStay: // it could as well have spawned beyond the wall
	case way.Len() > stride: // it is on its way
	case g.goal == nil:
		g.goal = c.beyondWall(p)
	case g.leaveAt == 0:
		g.leaveAt = c.now + ghostStay
	}
}

// beyondWall returns the first place in the open on the straight way to an enemy that is behind a wall, or nil.
func (c *Client) beyondWall(p *claim.Pose) *geom.Vec {
	r := c.terms.Rules
	standing := p.Body // a wall that it can shoot over is not worth passing
	standing.Stance = 0
	chest := standing.Chest(r)
	for i := range c.enemies {
		way := c.enemies[i].Position.Sub(p.Position)
		way.Y = 0
		back := geom.Ray{Origin: chest.Add(way), Direction: way.Unit().Scale(-1)}
		wall, met := c.terms.Level.Trace(back, way.Len())
		if !met {
			continue
		}
		way = way.Unit().Scale(way.Len() - max(0, wall.Distance-ghostClearance*r.UnitsPerMetre))
		if c.broadlyWalled(chest, chest.Add(way), ghostRadius) {
			c.ghost.margin = ghostRadius
			behindFace := chest.Add(way).Sub(way.Unit().Scale((ghostClearance + ghostRadius) * r.UnitsPerMetre))
			if c.broadlyWalled(behindFace, chest.Add(way), wideRadius) {
				c.ghost.margin = wideRadius
			}
			goal := p.Position.Add(way)
			return &goal
		}
	}
	return nil
}

// broadlyWalled reports whether a wall lies between two points, and not just its side or its top.
func (c *Client) broadlyWalled(from, to geom.Vec, radius float64) bool {
	right, _ := geom.Across(to.Sub(from).Unit())
	for _, side := range [...]geom.Vec{{}, right, right.Scale(-1), {Y: 1}} {
		aside := side.Scale(radius * c.terms.Rules.UnitsPerMetre)
		if c.terms.Level.Blocked(from, from.Add(aside)) || !c.terms.Level.Blocked(from.Add(aside), to.Add(aside)) {
			return false
		}
	}
	return true
}

// shootFromBeyond fires at the nearest head while the ghost stands beyond its wall.
func (c *Client) shootFromBeyond() {
	if c.ghost.leaveAt != 0 {
		c.setTaint(c.ghost.margin)
		c.shootOnSight()
		c.setTaint(0)
	}
}
