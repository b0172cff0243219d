package geom

import (
	"encoding/json"
	"math"
)

// Quat is a rotation as a unit quaternion. In JSON it is [x, y, z, w].
type Quat struct{ X, Y, Z, W float64 }

// Turn returns the rotation by angle about a unit axis, anticlockwise when the axis points at the viewer.
func Turn(axis Vec, angle float64) Quat {
	sin, cos := math.Sincos(angle / 2)
	return Quat{axis.X * sin, axis.Y * sin, axis.Z * sin, cos}
}

// Yaw returns the rotation of an upright body that has turned left by angle.
func Yaw(angle float64) Quat { return Turn(Vec{Y: 1}, angle) }

// Mul returns the rotation that applies r first and then q.
func (q Quat) Mul(r Quat) Quat {
	a, b := q.axis(), r.axis()
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return Quat{v.X, v.Y, v.Z, q.W*r.W - a.Dot(b)}
}

// Between returns the shortest rotation from one unit vector to another.
func Between(from, to Vec) Quat {
	axis, w := from.Cross(to), 1+from.Dot(to)
	if w < 1e-9 { // opposite: half a turn about anything square to both
		axis, _ = Across(from)
		w = 0
	}
	return Quat{axis.X, axis.Y, axis.Z, w}.Unit()
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate applies the rotation to v.
func (q Quat) Rotate(v Vec) Vec {
	t := q.axis().Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(q.axis().Cross(t))
}

// Unit returns q scaled to length 1. The zero value becomes no rotation.
func (q Quat) Unit() Quat {
	n := math.Sqrt(q.dot(q))
	if n == 0 {
		return Quat{W: 1}
	}
	return Quat{q.X / n, q.Y / n, q.Z / n, q.W / n}
}

// Lerp blends from q to r by the share f, the short way round. It normalises a straight blend, which is cheap, easy
// to repeat in any language and, over one pose interval, as good as a spherical one.
func (q Quat) Lerp(r Quat, f float64) Quat {
	g := 1 - f
	if q.dot(r) < 0 {
		f = -f
	}
	return Quat{q.X*g + r.X*f, q.Y*g + r.Y*f, q.Z*g + r.Z*f, q.W*g + r.W*f}.Unit()
}

func (q Quat) axis() Vec          { return Vec{q.X, q.Y, q.Z} }
func (q Quat) dot(r Quat) float64 { return q.axis().Dot(r.axis()) + q.W*r.W }

// MarshalJSON implements json.Marshaler.
func (q Quat) MarshalJSON() ([]byte, error) { return json.Marshal([4]float64{q.X, q.Y, q.Z, q.W}) }

// UnmarshalJSON implements json.Unmarshaler.
func (q *Quat) UnmarshalJSON(data []byte) error {
	return unmarshalFloats(data, &q.X, &q.Y, &q.Z, &q.W)
}

// Direction returns the unit vector of an aim. Yaw 0 looks along -Z and grows to the left; pitch grows upwards.
func Direction(yaw, pitch float64) Vec {
	sinYaw, cosYaw := math.Sincos(yaw)
	sinPitch, cosPitch := math.Sincos(pitch)
	return Vec{-sinYaw * cosPitch, sinPitch, -cosYaw * cosPitch}
}

// Angles is the inverse of Direction. The vector need not have length 1.
func Angles(v Vec) (yaw, pitch float64) {
	return math.Atan2(-v.X, -v.Z), math.Atan2(v.Y, math.Hypot(v.X, v.Z))
}

// Across returns the directions to the right of a unit aim, which is level, and above it.
func Across(aim Vec) (right, up Vec) {
	if right = (Vec{X: -aim.Z, Z: aim.X}).Unit(); right == (Vec{}) { // straight up or down
		right.X = 1
	}
	return right, right.Cross(aim)
}

// LerpAngle returns the angle a share f of the way from a to b, the short way round, between -π and π.
func LerpAngle(a, b, f float64) float64 {
	return math.Remainder(a+math.Remainder(b-a, 2*math.Pi)*f, 2*math.Pi)
}
