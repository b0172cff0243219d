package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// fold pulls each part as far into the body as its reach allows: a head into the thickest part, and the rest onto the line
// through the middle of that.
func (c *Client) fold(p *claim.Pose) {
	parts := p.StanceIn(c.terms.Rules).Parts
	if len(parts) == 0 {
		return
	}
	trunk := &parts[0].Shape
	for i := range parts {
		if parts[i].Shape.Radius > trunk.Radius {
			trunk = &parts[i].Shape
		}
	}
	middle := trunk.A.Lerp(trunk.B, 0.5)
	folded := make([]claim.Hurtbox, len(parts))
	for i := range parts {
		rest := claim.AtRest(&parts[i])
		pulled := claim.Hurtbox{{X: middle.X, Y: rest[0].Y, Z: middle.Z}, {X: middle.X, Y: rest[1].Y, Z: middle.Z}}
		if parts[i].Head {
			down := geom.Vec{Y: middle.Y - (rest[0].Y+rest[1].Y)/2}
			pulled = claim.Hurtbox{pulled[0].Add(down), pulled[1].Add(down)}
		}
		folded[i] = claim.Fit(&parts[i], pulled)
	}
	p.Hurtboxes = claim.NewHurtboxes(folded)
}
