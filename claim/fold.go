package claim

import (
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// leastStacked is the fewest buried parts that make a fold, if none of them is a head.
const leastStacked = 3

// Fold is how far an animation has put a body's parts inside one another. A part is buried if no more than a quarter of
// its width shows outside one other part, and its stance does not have it there.
type Fold struct {
	Buried int // parts
	Limit  int // how many may be; 0 if one is a head
}

// Folded reports whether a head is buried, or more than half of the parts that can move.
func (f Fold) Folded() bool { return f.Buried > f.Limit }

// Fold measures the body's hurtboxes.
func (b *Body) Fold(r *rules.Rules) (f Fold) {
	if !b.Animated(r) {
		return f
	}
	var shapes [rules.MaxParts]geom.Solid
	var spheres [rules.MaxParts]sphere
	parts, moving, head := b.StanceIn(r).Parts, 0, false
	upright := Body{Orientation: geom.Yaw(0), Hurtboxes: b.Hurtboxes}
	for i := range parts {
		upright.solid(&shapes[i], parts, i)
		spheres[i] = sphere{shapes[i].Centre(), shapes[i].Bound()}
	}
	for i := range parts {
		if !parts[i].Damageable {
			continue
		}
		if parts[i].Reach > 0 {
			moving++
		}
		if buried(parts, shapes[:], spheres[:], i) {
			f.Buried++
			head = head || parts[i].Head
		}
	}
	if !head {
		f.Limit = max(leastStacked-1, moving/2)
	}
	return f
}

// sphere is the one round a part. Most parts lie outside most others', which is cheap to see.
type sphere struct {
	centre geom.Vec
	radius float64
}

func buried(parts []rules.Part, shapes []geom.Solid, spheres []sphere, i int) bool {
	for j := range parts {
		if apart := spheres[i].centre.Sub(spheres[j].centre); apart.Dot(apart) > spheres[j].radius*spheres[j].radius {
			continue
		}
		if j == i || !parts[j].Damageable || (parts[i].Head && parts[j].Head) || !sunk(&shapes[i], &shapes[j], 0.5) {
			continue
		}
		var inner, outer geom.Solid
		resting := Body{Orientation: geom.Yaw(0)}
		resting.solid(&inner, parts, i)
		resting.solid(&outer, parts, j)
		if !sunk(&inner, &outer, 0) {
			return true
		}
	}
	return false
}

// sunk reports whether both ends of one solid's axis lie below another's surface, by a share of the first one's radius.
func sunk(inner, outer *geom.Solid, share float64) bool {
	radius := inner.Radius
	if inner.IsBox() {
		radius = max(inner.Half.X, inner.Half.Y, inner.Half.Z)
	}
	grown := -share * radius
	return outer.Gap(inner.A, grown) == 0 && outer.Gap(inner.B, grown) == 0
}

// Unfold has the body's parts placed at rest if its hurtboxes are folded. They keep their values, since later poses are
// sent as differences from them. Every member unfolds each pose that it keeps, so all place the parts alike.
func (b *Body) Unfold(r *rules.Rules) Fold {
	b.Hurtboxes.void = false
	f := b.Fold(r)
	b.Hurtboxes.void = f.Folded()
	return f
}
