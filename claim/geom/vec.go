// Package geom has the vectors, rotations and shapes that hits are judged with.
//
// Coordinates are right-handed with Y up, as in glTF. An unturned body faces -Z and has +X on its right. Lengths are
// in the room's units and angles in radians.
package geom

import (
	"encoding/json"
	"fmt"
	"math"
)

// Vec is a point or a direction. In JSON it is [x, y, z]. Its methods round each product with a conversion, which
// forbids fused multiply-add, so every CPU gets the same bits.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns the cross product.
func (v Vec) Cross(w Vec) Vec {
	return Vec{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Unit returns v scaled to length 1. The zero vector stays zero.
func (v Vec) Unit() Vec {
	if n := v.Len(); n > 0 {
		return v.Scale(1 / n)
	}
	return Vec{}
}

// Lerp returns the point a share f of the way from v to w.
func (v Vec) Lerp(w Vec, f float64) Vec { return v.Add(w.Sub(v).Scale(f)) }

// MarshalJSON implements json.Marshaler.
func (v Vec) MarshalJSON() ([]byte, error) { return json.Marshal([3]float64{v.X, v.Y, v.Z}) }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Vec) UnmarshalJSON(data []byte) error { return unmarshalFloats(data, &v.X, &v.Y, &v.Z) }

func unmarshalFloats(data []byte, into ...*float64) error {
	var list []float64
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	if len(list) != len(into) {
		return fmt.Errorf("want %d numbers, got %d", len(into), len(list))
	}
	for i, f := range list {
		*into[i] = f
	}
	return nil
}
