package claim

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Drawn is one member as another draws it. The pose's Time is on the drawn member's clock.
type Drawn struct {
	Member MemberID `json:"member"`
	Pose
	From uint64 `json:"from"` // numbers of the two poses that were blended; equal if one was carried on
	To   uint64 `json:"to"`
	// Damageable is false if an attack made now would pass through the member, because no claim on it could land.
	Damageable bool `json:"damageable"`
}

// View is the poses of the others that a shooter drew in one frame. It includes the dead, who cannot be hit.
type View []Drawn

func (v View) living(yield func(*Drawn) bool) {
	for i := range v {
		if v[i].Alive && !yield(&v[i]) {
			return
		}
	}
}

// Blend returns the pose at t between two poses or, if they are the same one, that pose carried on at its velocity.
// What cannot be blended, such as the stance, comes from the earlier. The shooter draws with Blend and the receiver
// rebuilds with it, which is what makes views exact.
func Blend(from, to *Pose, t clock.Micros) Pose {
	p := *from
	p.Time = t
	if from.Number == to.Number {
		p.Position = from.Position.Add(from.Velocity.Scale((t - from.Time).Seconds()))
		return p.Rounded()
	}
	f := float64(t-from.Time) / float64(to.Time-from.Time)
	p.Position = from.Position.Lerp(to.Position, f)
	p.Velocity = from.Velocity.Lerp(to.Velocity, f)
	p.Orientation = from.Orientation.Lerp(to.Orientation, f)
	p.Yaw = geom.LerpAngle(from.Yaw, to.Yaw, f)
	p.Pitch = from.Pitch + (to.Pitch-from.Pitch)*f
	return p.Rounded()
}
