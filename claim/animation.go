package claim

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Hurtbox is the two ends of a part's axis, in its body's own frame.
type Hurtbox [2]geom.Vec

// Hurtboxes is where an animation has put each part of a stance. The zero value leaves every part where the stance has
// it. A value never changes, so copies share their storage. In JSON it is a list of [from, to].
type Hurtboxes struct {
	// A blend keeps both of its sides, so that drawing a body does not allocate.
	from, to *[]ends
	share    float64
	void     bool // they are folded, so the parts are at rest; see Body.Unfold
}

type ends [2][3]float32

// NewHurtboxes returns a copy of one hurtbox for each part of a stance, in the order of the rules.
func NewHurtboxes(parts []Hurtbox) Hurtboxes {
	if len(parts) == 0 {
		return Hurtboxes{}
	}
	list := make([]ends, len(parts))
	for i := range parts {
		for end, v := range parts[i] {
			list[i][end] = [3]float32{float32(v.X), float32(v.Y), float32(v.Z)}
		}
	}
	return Hurtboxes{from: &list}
}

// Len returns the number of parts, which is 0 for a body that is not animated.
func (h Hurtboxes) Len() int {
	if h.from == nil {
		return 0
	}
	return len(*h.from)
}

// At returns one part as it was given. Body.Hurtbox returns it as the rules allow it.
func (h Hurtboxes) At(part int) Hurtbox {
	a := &(*h.from)[part]
	if h.to == nil {
		return Hurtbox{widen(&a[0]), widen(&a[1])}
	}
	b := &(*h.to)[part]
	return Hurtbox{roundVec(widen(&a[0]).Lerp(widen(&b[0]), h.share)), roundVec(widen(&a[1]).Lerp(widen(&b[1]), h.share))}
}

func widen(v *[3]float32) geom.Vec {
	return geom.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

// Equal reports whether the two have every part in the same place.
func (h Hurtboxes) Equal(other Hurtboxes) bool {
	same := h.Len() == other.Len()
	for i := 0; same && h != other && i < h.Len(); i++ {
		same = h.At(i) == other.At(i)
	}
	return same
}

// towards blends two that are not blends themselves. If they do not match, the first stands.
func (h Hurtboxes) towards(next Hurtboxes, share float64) Hurtboxes {
	if h.from == next.from || h.Len() != next.Len() || h.void || next.void {
		return h
	}
	return Hurtboxes{from: h.from, to: next.from, share: share}
}

// MarshalJSON implements json.Marshaler.
func (h Hurtboxes) MarshalJSON() ([]byte, error) {
	if h.void {
		return Hurtboxes{}.MarshalJSON()
	}
	parts := make([]Hurtbox, h.Len())
	for i := range parts {
		parts[i] = h.At(i)
	}
	return json.Marshal(NewHurtboxes(parts).from)
}

// UnmarshalJSON implements json.Unmarshaler.
func (h *Hurtboxes) UnmarshalJSON(data []byte) error {
	var parts []Hurtbox
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	if len(parts) > rules.MaxParts {
		return fmt.Errorf("a body has at most %d hurtboxes, not %d", rules.MaxParts, len(parts))
	}
	*h = NewHurtboxes(parts)
	return nil
}

// Animated reports whether the body has a hurtbox for each part of its stance. Otherwise its parts are at rest.
func (b *Body) Animated(r *rules.Rules) bool {
	return !b.Hurtboxes.void && b.Hurtboxes.Len() > 0 && b.Hurtboxes.Len() == len(b.StanceIn(r).Parts)
}

// Hurtbox returns where one of the body's parts is, in the body's own frame.
func (b *Body) Hurtbox(r *rules.Rules, part int) Hurtbox { return b.hurtbox(b.StanceIn(r).Parts, part) }

// Fitted returns all the body's hurtboxes as the rules allow them, or none if it is not animated.
func (b *Body) Fitted(r *rules.Rules) Hurtboxes {
	if !b.Animated(r) {
		return Hurtboxes{}
	}
	var fitted [rules.MaxParts]Hurtbox
	parts := b.StanceIn(r).Parts
	for i := range parts {
		fitted[i] = b.hurtbox(parts, i)
	}
	return NewHurtboxes(fitted[:len(parts)])
}

func (b *Body) hurtbox(parts []rules.Part, i int) Hurtbox {
	if b.Hurtboxes.void || b.Hurtboxes.Len() != len(parts) {
		return AtRest(&parts[i])
	}
	return Fit(&parts[i], b.Hurtboxes.At(i))
}

// Solid returns one of the body's parts, placed in the world.
func (b *Body) Solid(r *rules.Rules, part int) (s geom.Solid) {
	b.solid(&s, b.StanceIn(r).Parts, part)
	return s
}

// solid fills in a zero value. A box turns with its axis, by the shortest way.
func (b *Body) solid(s *geom.Solid, parts []rules.Part, i int) {
	part, axis := &parts[i], b.hurtbox(parts, i)
	s.A, s.B = b.Place(axis[0]), b.Place(axis[1])
	s.Half = part.Size.Scale(0.5)
	if !s.IsBox() {
		s.Radius = part.Shape.Radius
		return
	}
	s.Radius, s.Turn = 0, b.Orientation
	if rest := AtRest(part); axis != rest && rest[0] != rest[1] {
		s.Turn = s.Turn.Mul(geom.Between(rest[1].Sub(rest[0]).Unit(), axis[1].Sub(axis[0]).Unit()))
	}
}

// AtRest returns where its stance puts a part.
func AtRest(part *rules.Part) Hurtbox { return Hurtbox{part.Shape.A, part.Shape.B} }

// Fit returns a hurtbox as the rules allow it: as long as its part, about the same middle, and taken back towards the
// part's rest until both ends are within its reach. Every member places a part through Fit, so all clamp it alike.
func Fit(part *rules.Part, given Hurtbox) Hurtbox {
	const halvings = 12
	rest, share := AtRest(part), 1.0
	if !rest.within(&given, part.Reach) {
		share = part.Reach / rest.Dist(given)
	}
	fitted := rest.towards(&given, share)
	if rest.within(&fitted, part.Reach*(1+1e-9)) {
		return fitted
	}
	// Restoring its length has pushed an end out.
	fitted = rest
	for low, step := 0.0, share/2; step > share/(1<<halvings); step /= 2 {
		if tried := rest.towards(&given, low+step); rest.within(&tried, part.Reach) {
			fitted, low = tried, low+step
		}
	}
	return fitted
}

// Dist returns the greater of the distances between the like ends of two hurtboxes.
func (h Hurtbox) Dist(other Hurtbox) float64 { return max(h[0].Dist(other[0]), h[1].Dist(other[1])) }

// Len returns the distance between the ends.
func (h Hurtbox) Len() float64 { return h[0].Dist(h[1]) }

func (h *Hurtbox) within(other *Hurtbox, distance float64) bool {
	a, b := other[0].Sub(h[0]), other[1].Sub(h[1])
	return a.Dot(a) <= distance*distance && b.Dot(b) <= distance*distance
}

// towards returns the hurtbox a share of the way to another, with its own length.
func (h *Hurtbox) towards(other *Hurtbox, share float64) Hurtbox {
	a, b := other[0], other[1]
	if share != 1 {
		a, b = h[0].Lerp(a, share), h[1].Lerp(b, share)
	}
	middle, half, axis := a.Lerp(b, 0.5), h[1].Sub(h[0]).Scale(0.5), b.Sub(a)
	if square := axis.Dot(axis); square > 0 {
		half = axis.Scale(math.Sqrt(half.Dot(half) / square))
	}
	return Hurtbox{middle.Sub(half), middle.Add(half)}
}
