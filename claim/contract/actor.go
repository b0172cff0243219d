package contract

import (
	"math"
	"sort"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/claim/source"
)

var keyframeKeys = []string{"frame", "position", "facing", "stance", "hurtboxes", "teleport"}

// actor is a body in a scenario, and how it moves.
type actor struct {
	id        uint64
	team      int        // 0: everyone's enemy
	keyframes []keyframe // at least one, in order
	step      geom.Vec   // a frame; only with one keyframe
}

type keyframe struct {
	frame  int
	breaks uint32 // teleports so far
	claim.Body
}

func (s *stage) readActor(v *value) actor {
	r := s.rules
	a := actor{id: uint64(v.Key("id").Int(1, maxID, 0)), team: v.Key("team").Int(0, math.MaxUint8, 0)}
	k := readKeyframe(v, r, keyframe{Body: s.readKind(v.Key("kind"))})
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
	a.animate(r)
	return a
}

// readKind returns a body of the kind, at the origin or, if it carries a mesh, where the level has that.
func (s *stage) readKind(v *value) claim.Body {
	body := claim.Body{Orientation: geom.Quat{W: 1}}
	if !v.Given() {
		return body
	}
	kind := s.rules.Body(v.Text())
	if kind == nil {
		var names []string
		for _, b := range s.rules.Bodies {
			names = append(names, b.Name)
		}
		v.Fail("the rules have no kind of body %s; they have %s", source.Quote(v.Text()), orNone(names))
		return body
	}
	body.Kind = kind.Name
	if mesh := s.scene.Carried(kind.Name); mesh != nil {
		body.Position = mesh.Home()
	} else if kind.Mesh != "" && s.scene == nil {
		v.Fail(`a %s carries the mesh %q, and there is no level; name one with level = "FILE"`, kind.Name, kind.Mesh)
	}
	return body
}

func (a *actor) kind() string { return a.keyframes[0].Kind }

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
		index, known := r.Of(k.Kind).StanceIndex(stance.Text())
		if index != k.Stance {
			k.Stance = index
			k.Hurtboxes = claim.Hurtboxes{}
		}
		if !known {
			var names []string
			for _, s := range r.Of(k.Kind).Stances {
				names = append(names, s.Name)
			}
			stance.Fail("the rules have no stance %s; they have %s",
				source.Quote(stance.Text()), strings.Join(names, ", "))
		}
	}
	if hurtboxes := v.Key("hurtboxes"); hurtboxes.Given() {
		k.Hurtboxes = readHurtboxes(hurtboxes, r, &k.Body)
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

// pose returns the keyframe as a pose whose times are frames.
func (k keyframe) pose() *claim.Pose {
	return &claim.Pose{Number: uint64(k.frame), Time: clock.Micros(k.frame), Body: k.Body}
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
		k.Hurtboxes = claim.BlendHurtboxes(k.pose(), to.pose(), clock.Micros(frame))
	}
	k.Body = k.Rounded()
	return k
}
