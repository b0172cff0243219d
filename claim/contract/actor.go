package contract

import (
	"math"
	"sort"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/claim/source"
)

var keyframeKeys = []string{"frame", "position", "facing", "stance", "teleport"}

// actor is a body in a scenario, and how it moves.
type actor struct {
	id        uint64
	keyframes []keyframe // at least one, in order
	step      geom.Vec   // a frame; only with one keyframe
}

type keyframe struct {
	frame  int
	breaks uint32 // teleports so far
	claim.Body
}

func readActor(v *value, r *rules.Rules) actor {
	a := actor{id: uint64(v.Key("id").Int(1, math.MaxInt32, 0))}
	k := readKeyframe(v, r, keyframe{Body: claim.Body{Orientation: geom.Quat{W: 1}}})
	for i, key := range v.Key("keyframes").Tables(maxKeyframes) {
		key.Only(keyframeKeys, topKeys)
		frame, last := key.Need("frame", "120"), k.frame
		if k = readKeyframe(key, r, k); i > 0 && k.frame <= last {
			frame.Fail("frame %d does not come after %d; list keyframes in the order of their frames", k.frame, last)
		}
		a.keyframes = append(a.keyframes, k)
	}
	if velocity := v.Key("velocity"); a.keyframes == nil {
		a.keyframes, a.step = []keyframe{k}, velocity.Vec().Scale(1/float64(r.FrameRate))
	} else if velocity.Given() {
		velocity.Fail("a body moves by a velocity or by keyframes; keep one of the two")
	}
	return a
}

// readKeyframe returns k changed by what the table gives.
func readKeyframe(v *value, r *rules.Rules, k keyframe) keyframe {
	k.frame = v.Key("frame").Int(0, maxFrame, 0)
	if v.Key("teleport").Bool() {
		k.breaks++
	}
	if position := v.Key("position"); position.Given() {
		k.Position = position.Vec()
	}
	if facing := v.Key("facing"); facing.Given() {
		towards := facing.Vec()
		if towards.X == 0 && towards.Z == 0 {
			facing.Fail("facing needs a direction over the ground, as in [0, 0, 1]")
		}
		k.Orientation = turnedTo(towards)
	}
	if stance := v.Key("stance"); stance.Given() {
		var known bool
		if k.Stance, known = r.StanceIndex(stance.Text()); !known {
			var names []string
			for _, s := range r.Stances {
				names = append(names, s.Name)
			}
			stance.Fail("the rules have no stance %s; they have %s",
				source.Quote(stance.Text()), strings.Join(names, ", "))
		}
	}
	return k
}

func turnedTo(direction geom.Vec) geom.Quat {
	yaw, _ := geom.Angles(direction)
	return geom.Yaw(yaw)
}

func (a *actor) face(direction geom.Vec) {
	for i := range a.keyframes {
		a.keyframes[i].Orientation = turnedTo(direction)
	}
}

// at returns the body in a frame. It waits at its first keyframe and stays at its last, and as with poses nothing is
// blended across a teleport.
func (a *actor) at(frame int) keyframe {
	next := sort.Search(len(a.keyframes), func(i int) bool { return a.keyframes[i].frame > frame })
	k := a.keyframes[max(next-1, 0)]
	k.Position = k.Position.Add(a.step.Scale(float64(frame - k.frame)))
	if next > 0 && next < len(a.keyframes) && a.keyframes[next].breaks == k.breaks {
		to := a.keyframes[next]
		share := float64(frame-k.frame) / float64(to.frame-k.frame)
		k.Position, k.Orientation = k.Position.Lerp(to.Position, share), k.Orientation.Lerp(to.Orientation, share)
	}
	k.Body = k.Rounded()
	return k
}
