package cheat

import "github.com/hitclaim/hitclaim/claim"

// overpowerBy is how many times stronger, or tighter, overpower makes a shot.
const overpowerBy = 1.5

// overpower tightens the cone of a shot that has one, and raises the power of any other. The caller holds mu.
func (c *Client) overpower(shot *claim.Shot) {
	w := c.terms.WeaponFired(shot)
	if w == nil {
		return
	}
	c.taint = overpowerBy
	if w.Cone > 0 {
		shot.Cone = w.Cone / overpowerBy
		return
	}
	_, most := w.Powers()
	shot.Power = most * overpowerBy
}
