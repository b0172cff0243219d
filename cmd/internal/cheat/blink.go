package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	// blinkGap is how long after any shot blink strikes.
	blinkGap = 500 * ms
	// blinkRange is how many metres from its target it appears.
	blinkRange = 1.5
)

// ambush moves a pose to beside the nearest enemy that is behind a wall, if it is time to, and returns that enemy.
func (c *Client) ambush(p *claim.Pose) *claim.Drawn {
	r := c.terms.Rules
	d := c.nearest(p.Muzzle(r), true)
	if d == nil || c.now < c.firedAt+blinkGap {
		return nil
	}
	beside := p.Body
	beside.Position = d.Position.Add(p.Position.Sub(d.Position).Unit().Scale(blinkRange * r.UnitsPerMetre))
	if beside.Position.Dist(p.Position) < 1.5*r.OriginTolerance { // any shot may start nearly that far off
		return nil
	}
	_, head := c.head(d)
	if c.walls(d).Blocked(beside.Muzzle(r), head) || !c.squarelyWalled(c.pose.Chest(r), beside.Chest(r)) {
		return nil
	}
	p.Body = beside
	target := *d
	return &target
}

// squarelyWalled reports whether a wall lies between two points, and not just its edge.
func (c *Client) squarelyWalled(from, to geom.Vec) bool {
	right, _ := geom.Across(to.Sub(from).Unit())
	aside, scene := right.Scale(c.terms.Rules.UnitsPerMetre/2), c.terms.Level
	return scene.Blocked(from, to) && scene.Blocked(from.Add(aside), to) && scene.Blocked(from.Sub(aside), to)
}

// blink fires from beside an enemy. It teleports there and back within this frame or, unannounced, has stood there for
// this frame's pose. A call that fails leaves it where it was, which is as good.
func (c *Client) blink() {
	there, target := c.pose, c.blinked
	if !c.options.Unannounced {
		if target = c.ambush(&there); target == nil || c.Teleport(there) != nil {
			return
		}
		defer func() { _ = c.Teleport(c.pose) }()
	}
	if target != nil {
		c.setTaint(1)
		c.shootFrom(there.Muzzle(c.terms.Rules), target)
		c.setTaint(0)
		c.firedAt = c.now // even if no gun was ready
	}
}
