package bench

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer/impair"
)

// poor is each direction of a link with 100 ms of ping.
var poor = impair.Profile{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

// rogueRate is how many frames a second the clips are sampled at.
const rogueRate = 60

// rogueClips are played in turn. Each cuts to the next with no blend, which is harder than any game would be.
var rogueClips = []string{
	"Running_A", "Running_A", "Dodge_Left", "1H_Melee_Attack_Chop", "Running_B", "Dodge_Forward", "Running_Strafe_Left",
	"Dodge_Right", "2H_Melee_Attack_Spin", "Running_Strafe_Right", "Dodge_Backward", "Unarmed_Melee_Attack_Kick",
}

// bone is a part between two joints, with a radius in centimetres.
type bone struct {
	name, from, to string
	radius         float64
}

func rogueBones() []bone {
	bones := []bone{
		{"pelvis", "hips", "spine", 16}, {"belly", "spine", "chest", 17}, {"chest", "chest", "head", 17},
		{"head", "head", "crown", 22},
	}
	for _, side := range []string{"l", "r"} {
		for _, b := range []bone{
			{"upper_arm", "upperarm", "lowerarm", 7}, {"forearm", "lowerarm", "wrist", 6}, {"hand", "wrist", "handslot", 6},
			{"thigh", "upperleg", "lowerleg", 9}, {"shin", "lowerleg", "foot", 7}, {"foot", "foot", "toes", 6},
		} {
			bones = append(bones, bone{b.name + "_" + side, b.from + "." + side, b.to + "." + side, b.radius})
		}
	}
	return bones
}

// rogue is an animated character of 16 parts.
type rogue struct {
	rules  *rules.Rules // in which every stance is its bind pose, and each reach is what the clips need
	frames []claim.Hurtboxes
}

func loadRogue(tb testing.TB, settings ...string) *rogue {
	tb.Helper()
	s, bones := loadSkeleton(tb, testenv.Data(tb, "models/Rogue.glb")), rogueBones()
	rest, reach := hurtboxesOf(bones, s.joints(new(clip), 0)), make([]float64, len(bones))
	g := new(rogue)
	for _, name := range rogueClips {
		c := s.clip(tb, name)
		for frame := range int(s.seconds(c) * rogueRate) {
			parts := hurtboxesOf(bones, s.joints(c, float64(frame)/rogueRate))
			for i := range parts {
				reach[i] = max(reach[i], parts[i].Dist(rest[i]))
			}
			g.frames = append(g.frames, claim.NewHurtboxes(parts))
		}
	}
	point := func(v geom.Vec) string { return fmt.Sprintf("[%.2f,%.2f,%.2f]", v.X, v.Y, v.Z) }
	var parts []string
	for i, b := range bones {
		parts = append(parts, fmt.Sprintf("{name=%q, from=%s, to=%s, radius=%g, reach=%g, head=%t}",
			b.name, point(rest[i][0]), point(rest[i][1]), b.radius, math.Ceil(reach[i]), b.name == "head"))
	}
	for _, stance := range rules.Default().Stances {
		settings = append(settings, "stances."+stance.Name+".parts=["+strings.Join(parts, ",")+"]")
	}
	var err error
	g.rules, err = rules.Default().With(settings...)
	check(tb, err)
	return g
}

// hurtboxesOf converts from the model, which is in metres and faces +Z.
func hurtboxesOf(bones []bone, joints map[string]joint) (parts []claim.Hurtbox) {
	head := joints["head"]
	joints["crown"] = joint{at: head.at.Add(head.turn.Rotate(geom.Vec{Y: 0.4}))}
	place := func(name string) geom.Vec { return geom.Yaw(math.Pi).Rotate(joints[name].at).Scale(100) }
	for _, b := range bones {
		parts = append(parts, claim.Hurtbox{place(b.from), place(b.to)})
	}
	return parts
}

func (g *rogue) at(t clock.Micros) claim.Hurtboxes {
	return g.frames[int(math.Round(t.Seconds()*rogueRate))%len(g.frames)]
}
