package verify

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// humanoid is a setting that gives the standing body 16 parts, each with that reach.
func humanoid(reach int) string {
	var parts []string
	add := func(name string, radius, x, fromY, toY int) {
		parts = append(parts, fmt.Sprintf("{name='%s', from=[%d,%d,0], to=[%d,%d,0], radius=%d, reach=%d}",
			name, x, fromY, x, toY, radius, reach))
	}
	add("pelvis", 18, 0, 95, 110)
	add("belly", 18, 0, 110, 130)
	add("chest", 20, 0, 130, 150)
	add("head", 12, 0, 172, 180)
	for i, side := range []string{"left", "right"} {
		x := 2*i - 1
		add(side+"_arm", 6, 27*x, 155, 125)
		add(side+"_forearm", 5, 27*x, 125, 98)
		add(side+"_hand", 5, 27*x, 98, 88)
		add(side+"_thigh", 9, 11*x, 92, 52)
		add(side+"_shin", 7, 11*x, 52, 14)
		add(side+"_foot", 6, 11*x, 14, 6)
	}
	return "stances.stand.parts=[" + strings.Join(parts, ",") + "]"
}

// sway moves every part in every pose of the target, and judges the shot again against a blend of two poses.
func (e *encounter) sway(tb testing.TB) {
	r, rigid := e.terms.Rules, e.target
	e.target = claim.History{}
	for n := uint64(1); rigid.Numbered(n) != nil; n++ {
		pose, limbs := *rigid.Numbered(n), []claim.Hurtbox{}
		for i := range r.Stances[0].Parts {
			limb := claim.AtRest(&r.Stances[0].Parts[i])
			for end := range limb {
				limb[end].Z += 10 * math.Sin(float64(n)/5+limb[end].Y/40)
			}
			limbs = append(limbs, limb)
		}
		pose.Hurtboxes = claim.NewHurtboxes(limbs)
		pose.Time -= 3 * clock.Millisecond
		e.target.Add(&pose)
	}
	drawn, _ := e.target.Draw(firedAt, r.PoseInterval())
	drawn.Member = 2
	attack := e.terms.Attack(&e.shot, nil)
	hits, err := attack.Judge(nil, claim.Moment{}, claim.View{drawn})
	if err != nil || len(hits) != 1 || hits[0].Solid(r, 0) == e.claim.Solid(r, 0) {
		tb.Fatalf("%v, %+v", err, hits)
	}
	e.claim = hits[0].Claim
	e.claim.Hurtboxes = claim.Hurtboxes{} // as it arrives
}

type blast struct {
	name string
	*encounter
}

// blasts returns the same shotgun blast, all 12 pellets of which hit, at three kinds of body.
func blasts(tb testing.TB) []blast {
	at := func(settings ...string) *encounter {
		e, _ := newEncounter(tb, nil, 0, geom.Vec{}, func(clock.Micros) geom.Vec { return geom.Vec{Z: -250} }, settings...)
		return e
	}
	animated := at(humanoid(100))
	animated.sway(tb)
	return []blast{{"3 rigid", at()}, {"16 rigid", at(humanoid(0))}, {"16 animated", animated}}
}

func TestVerifyingLimbsDoesNotAllocate(t *testing.T) {
	v, c := new(Verifier), new(Case)
	for _, b := range blasts(t) {
		var got Ruling
		n := testing.AllocsPerRun(3, func() { got = b.verify(v, c, 0) })
		if n != 0 || got.Outcome != claim.Accepted || got.Damage != 12*rules.Default().Weapon("shotgun").Damage {
			t.Errorf("%s: %v allocations for %+v", b.name, n, got.Verdict)
		}
	}
}

// BenchmarkLimbs takes a shot and its claim through every check.
func BenchmarkLimbs(b *testing.B) {
	v, c := new(Verifier), new(Case)
	for _, one := range blasts(b) {
		b.Run(one.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if one.verify(v, c, 0).Outcome != claim.Accepted {
					b.Fatal("not accepted")
				}
			}
		})
	}
}
