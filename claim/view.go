package claim

import (
	"cmp"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Drawn is one body as a member draws it. The pose's Time is on the clock of the body's owner.
type Drawn struct {
	Member MemberID `json:"member"` // the owner
	ID     BodyID   `json:"body"`   // 0 in a view that a game has built means the member's own
	Pose
	From uint64 `json:"from"` // numbers of the two poses that were blended; equal if one was carried on
	To   uint64 `json:"to"`
	// Damageable is false if an attack made now would pass through the body, because no claim on it could land.
	Damageable bool `json:"damageable"`
}

// Target returns the body, as a claim names it.
func (d *Drawn) Target() MemberID { return cmp.Or(d.ID.Field(), d.Member) }

// View is the poses of the other bodies that a shooter drew in one frame. It includes the dead, who cannot be hit.
type View []Drawn

// Blend returns the pose at t between two poses or, if they are the same one, that pose carried on at its velocity.
// What cannot be blended, such as the stance, comes from the earlier. The shooter draws with Blend and the receiver
// rebuilds with it, which is what makes views exact.
func Blend(from, to *Pose, t clock.Micros) Pose {
	p := *from
	p.Time = t
	if from.Number == to.Number {
		p.Position = from.Position.Add(from.Velocity.Scale((t - from.Time).Seconds()))
		p.Orientation = from.Orientation.Unit()
		return p.Rounded()
	}
	f := float64(t-from.Time) / float64(to.Time-from.Time)
	p.Position = from.Position.Lerp(to.Position, f)
	p.Velocity = from.Velocity.Lerp(to.Velocity, f)
	p.Orientation = from.Orientation.Lerp(to.Orientation, f)
	p.Hurtboxes = BlendHurtboxes(from, to, t)
	p.Yaw = geom.LerpAngle(from.Yaw, to.Yaw, f)
	p.Pitch = from.Pitch + (to.Pitch-from.Pitch)*f
	return p.Rounded()
}

// BlendHurtboxes returns only the hurtboxes of Blend.
func BlendHurtboxes(from, to *Pose, t clock.Micros) Hurtboxes {
	if from.Number == to.Number || from.Stance != to.Stance {
		return from.Hurtboxes
	}
	return from.Hurtboxes.towards(to.Hurtboxes, float64(t-from.Time)/float64(to.Time-from.Time))
}
