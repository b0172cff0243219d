package bot

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
)

const (
	strideLength = 3.2 // metres, of a step with each leg
	widestSwing  = 0.7 // radians, of a limb at a run
	// trunkShare is how much of a limb's swing a part on the body's middle line has.
	trunkShare = 0.15
	// gaitTime is the seconds that the limbs take to follow a change of speed or direction.
	gaitTime = 0.12
)

// gait swings the parts that have a reach.
type gait struct {
	phase float64  // radians
	swing geom.Vec // level, in the body's own frame: along its movement, and of length 1 at a run
}

// stride moves the gait on by the ground that the legs have covered.
func (b *Bot) stride(elapsed float64) {
	g, r := &b.gait, b.rules()
	velocity := geom.Yaw(-b.eyes.yaw).Rotate(nav.Flat(b.legs.moved))
	speed, run := velocity.Len(), max(1, r.Movement.Run/r.UnitsPerMetre)
	g.phase = math.Mod(g.phase+2*math.Pi*speed*elapsed/strideLength, 2*math.Pi)
	g.swing = g.swing.Lerp(velocity.Scale(1/max(speed, run)), 1-math.Exp(-elapsed/gaitTime))
}

// animated returns the bot's pose with its hurtboxes, if its stance has a part that moves.
func (b *Bot) animated() claim.Pose {
	p := b.pose()
	stance := b.rules().Stance(p.Stance)
	if slices.ContainsFunc(stance.Parts, func(part rules.Part) bool { return part.Reach > 0 }) {
		p.Hurtboxes = b.gait.hurtboxes(stance)
	}
	return p
}

// hurtboxes hangs each part from the one before it, if the two share a joint.
func (g *gait) hurtboxes(stance *rules.Stance) claim.Hurtboxes {
	var placed [rules.MaxParts]claim.Hurtbox
	waist := 0.6 * nav.Height(stance)
	for i := range stance.Parts {
		part := &stance.Parts[i]
		joint := part.Shape.A
		if i > 0 && joint == stance.Parts[i-1].Shape.B {
			joint = placed[i-1][1]
		}
		placed[i] = claim.Fit(part, g.swung(part, joint, waist))
	}
	return claim.NewHurtboxes(placed[:len(stance.Parts)])
}

// swung turns a part about its joint. Left swings against right, and an arm against the leg below it. A part with no
// length sways instead.
func (g *gait) swung(part *rules.Part, joint geom.Vec, waist float64) claim.Hurtbox {
	share := math.Sin(g.phase)
	switch side := part.Shape.A.X + part.Shape.B.X; {
	case side == 0:
		share *= trunkShare
	case (side < 0) != (part.Shape.A.Y > waist):
		share = -share
	}
	axis := part.Shape.B.Sub(part.Shape.A)
	if axis == (geom.Vec{}) {
		centre := joint.Add(g.swing.Scale(share * part.Reach))
		return claim.Hurtbox{centre, centre}
	}
	angle := min(widestSwing, part.Reach/axis.Len()) * share * g.swing.Len()
	turn := geom.Turn(g.swing.Cross(geom.Vec{Y: 1}).Unit(), angle)
	return claim.Hurtbox{joint, joint.Add(turn.Rotate(axis))}
}
