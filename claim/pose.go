package claim

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// MaxCoordinate bounds the size of every coordinate, speed and angle.
const MaxCoordinate = 1e9

// Body is the part of a pose that places its hurtboxes.
type Body struct {
	Position    geom.Vec  `json:"position"` // of the feet, with the default stances
	Orientation geom.Quat `json:"orientation"`
	Stance      uint8     `json:"stance"` // index into the stances of its kind
	// Kind is empty for a member's own body. It is filled in for a game.
	Kind      string    `json:"kind,omitempty"`
	Hurtboxes Hurtboxes `json:"hurtboxes,omitzero"`
}

// StanceIn returns the body's stance.
func (b *Body) StanceIn(r *rules.Rules) *rules.Stance { return r.Of(b.Kind).Stance(b.Stance) }

// Place turns a point of a stance into a point of the world.
func (b *Body) Place(point geom.Vec) geom.Vec { return b.Position.Add(b.Orientation.Rotate(point)) }

// Muzzle returns where the body's shots start.
func (b *Body) Muzzle(r *rules.Rules) geom.Vec { return b.Place(b.StanceIn(r).Muzzle) }

// Chest returns the point of the body's upright axis that is level with its muzzle. Unlike a muzzle that sticks out, it
// is on the body's own side of any wall.
func (b *Body) Chest(r *rules.Rules) geom.Vec {
	return b.Place(geom.Vec{Y: b.StanceIn(r).Muzzle.Y})
}

// Rounded returns the body as a receiver will decode it. Bodies are rounded before they are judged, so that sender and
// receiver test the very same numbers.
func (b Body) Rounded() Body {
	q := b.Orientation
	b.Position = roundVec(b.Position)
	b.Orientation = geom.Quat{X: round(q.X), Y: round(q.Y), Z: round(q.Z), W: round(q.W)}
	return b
}

// Pose is one body at one instant of its owner's clock. A game fills in the Body, Velocity, Yaw, Pitch, Extra and On, and
// Time if it has one; the rest is counted for it.
type Pose struct {
	Number uint64       `json:"number"` // counts the poses that have been sent of the body, from 1
	Time   clock.Micros `json:"time_us"`
	Life   uint32       `json:"life"`   // spawns so far
	Breaks uint32       `json:"breaks"` // spawns, deaths and teleports so far; nothing is blended across one
	Alive  bool         `json:"alive"`
	Shots  uint64       `json:"shots"` // shots fired so far
	// Held marks a pose that the daemon repeated, at rest, because its game had stopped giving frames.
	Held bool `json:"held,omitempty"`
	Body
	Velocity geom.Vec `json:"velocity"`
	Yaw      float64  `json:"yaw"` // of the aim; see geom.Direction
	Pitch    float64  `json:"pitch"`
	Extra    Extra    `json:"extra,omitzero"`
	// On is the body that this one rides, or 0. Position and Velocity are in the world's frame all the same.
	On BodyID `json:"on,omitempty"`
}

// Rounded returns the pose as a receiver will decode it.
func (p Pose) Rounded() Pose {
	p.Body = p.Body.Rounded()
	p.Velocity = roundVec(p.Velocity)
	p.Yaw, p.Pitch = round(p.Yaw), round(p.Pitch)
	return p
}

// InRange reports whether every number is finite and within MaxCoordinate.
func InRange(numbers ...float64) bool {
	for _, f := range numbers {
		if !(math.Abs(f) <= MaxCoordinate) { // true for NaN as well
			return false
		}
	}
	return true
}

func round(f float64) float64 { return float64(float32(f)) }

func roundVec(v geom.Vec) geom.Vec { return geom.Vec{X: round(v.X), Y: round(v.Y), Z: round(v.Z)} }
