package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

// wallshotGap is how long after any shot wallshot fires at a wall. A bot in a fight fires sooner, and is left to it.
const wallshotGap = 400 * ms

// snap turns a pose to the nearest head in sight, in no time.
func (c *Client) snap(p *claim.Pose) {
	muzzle := p.Muzzle(c.terms.Rules)
	if d := c.nearest(muzzle, false); d != nil {
		_, head := c.head(d)
		p.Yaw, p.Pitch = geom.Angles(head.Sub(muzzle))
		p.Orientation = geom.Yaw(p.Yaw)
	}
}

func (c *Client) shootOnSight() { c.shootHead(false) }

func (c *Client) shootThroughWalls() {
	if c.now >= c.firedAt+wallshotGap {
		c.shootHead(true)
	}
}

// shootHead fires at the nearest head that is behind a wall, or is not.
func (c *Client) shootHead(walled bool) {
	muzzle := c.pose.Muzzle(c.terms.Rules)
	if d := c.nearest(muzzle, walled); d != nil {
		c.shootFrom(muzzle, d)
	}
}

// shootFrom fires at a head.
func (c *Client) shootFrom(muzzle geom.Vec, d *claim.Drawn) {
	_, head := c.head(d)
	c.shootPoint(muzzle, head)
}

// shootPoint fires with the tightest gun that is ready.
func (c *Client) shootPoint(muzzle, at geom.Vec) {
	var gun *rules.Weapon
	f := peer.Fire{Direction: at.Sub(muzzle), View: c.view}
	for i, slot := range c.status.Slots {
		w := c.terms.Rules.Weapon(slot.Weapon)
		if slot.Ready && c.isGun(w) && w.Range > at.Dist(muzzle) && (gun == nil || w.Cone <= gun.Cone) {
			gun, f.Slot = w, uint8(i)
		}
	}
	if gun != nil {
		_ = c.Fire(f, new(peer.Fired)) // it may have died since the frame began
	}
}
