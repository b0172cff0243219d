package contract

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

const (
	// damageTolerance lets a contract give a damage to two decimals.
	damageTolerance = 0.01
	// burstTolerance is in metres. It covers the 2 cm that each bounce keeps off its wall, which a figure on paper does not.
	burstTolerance = 0.05
)

// trial holds one contract to one attack in one match.
type trial struct {
	Contract
	evidence *evidence
	failures Failures
}

func (t *trial) fail(class Class, target uint64, frames []int, format string, args ...any) {
	t.failures = append(t.failures, Failure{
		Contract: t.Contract, Class: class, Match: t.evidence.match, Attack: t.attack, Target: target,
		Frames: append([]int{}, frames...), evidence: t.evidence,
		Message: "attack " + id(t.attack) + " " + fmt.Sprintf(format, args...),
	})
}

func (t *trial) run() {
	if lost := t.evidence.frames(func(s *Sample) bool { return s.Overflow }); lost != nil {
		t.fail(Overflow, 0, lost, "lost results in %s, so its hits are not known; enlarge the sweep's result buffer, "+
			"or the recorder's samples for each attack", frameList(lost))
		return
	}
	for _, target := range t.targets {
		t.tally(target)
		if t.needsScenario() {
			t.weigh(target)
		}
	}
	if t.most > 0 {
		t.order()
	}
}

func (t *trial) hitsOn(target uint64) []int {
	return t.evidence.frames(func(s *Sample) bool { return s.hit() && s.Target == target })
}

func (t *trial) tally(target uint64) {
	hits := t.hitsOn(target)
	stray := slices.DeleteFunc(slices.Clone(hits), t.allows)
	switch {
	case t.most == 0 && len(stray) > 0:
		t.fail(WindowError, target, stray, "hit target %s in %s, where it must not", id(target), frameList(stray))
	case t.most == 0:
	case len(hits) > t.most:
		t.fail(DuplicateHit, target, hits, "made %d hits on target %s, in %s, and should hit it %s; a repeated touch "+
			"must be suppressed and marked duplicate", len(hits), id(target), frameList(hits), t.count())
	case len(stray) > 0:
		t.fail(WindowError, target, stray, "hit target %s in %s, %s %s",
			id(target), frameList(stray), t.offset(stray), t.window)
	}
	if len(hits) < t.least {
		t.missed(target, hits)
	}
}

// offset says how frames that are outside the window lie to it.
func (t *trial) offset(stray []int) string {
	switch first, last := stray[0], stray[len(stray)-1]; {
	case first != last:
		return "outside"
	case first < t.window.first:
		return frameCount(t.window.first-first) + " too early for"
	default:
		return frameCount(first-t.window.last) + " too late for"
	}
}

func (t *trial) missed(target uint64, hits []int) {
	swept := t.evidence.swept()
	awaited := swept
	if t.windowed {
		awaited = t.window
	}
	what := fmt.Sprintf("did not hit target %s in %s", id(target), awaited)
	if len(hits) > 0 {
		what = fmt.Sprintf("hit target %s only %s, in %s, and should hit it %s",
			id(target), times(len(hits)), frameList(hits), t.count())
	}
	suppressed := t.evidence.frames(func(s *Sample) bool { return s.Duplicate && s.Target == target })
	switch struck := t.evidence.struck(); {
	case suppressed != nil:
		what += "; its touches in " + frameList(suppressed) + " were suppressed as duplicates"
	case swept.last < awaited.first || swept.first > awaited.last:
		what += "; it swept only in " + swept.String()
	case len(hits) > 0:
	case struck != nil:
		what += "; it hit only " + few("target", ids(struck))
	default:
		what += "; it hit nothing, so check its aim, reach and mask, and the walls"
	}
	t.fail(MissedHit, target, slices.Compact([]int{awaited.first, awaited.last}), "%s", what)
}

// weigh checks the part, the damage and the flight of each hit.
func (t *trial) weigh(target uint64) {
	if t.evidence.stage == nil {
		t.fail(MissedHit, target, nil, "has only samples, which record no part and no damage; run it as a scenario")
	}
	for _, b := range t.evidence.blows {
		if b.target == target && !t.fits(&b) {
			t.fail(MissedHit, target, []int{b.frame}, "hit target %s in frame %d, but %s", id(target), b.frame, t.describe(&b))
			return
		}
	}
}

func (t *trial) fits(b *blow) bool {
	return (t.part == "" || slices.Contains(b.parts, t.part)) &&
		(!t.damaging || (b.heals == t.heals && math.Abs(b.damage-t.damage) <= damageTolerance)) &&
		(t.bounces == nil || b.bounces == *t.bounces) &&
		(t.burst == nil || b.burst.Dist(*t.burst) <= burstTolerance*t.evidence.stage.rules.UnitsPerMetre)
}

// describe gives a blow in a contract's words, with its flight if the contract asks about that.
func (t *trial) describe(b *blow) string {
	text := "on the " + strings.Join(b.parts, " and ") + " " + amount(b.damage, b.heals)
	if t.needsFlight() {
		at := geom.Vec{X: claim.Points(b.burst.X), Y: claim.Points(b.burst.Y), Z: claim.Points(b.burst.Z)}
		text += " " + afterBounces(b.bounces) + " " + burstingAt(at)
	}
	return text
}

// order compares the first hits of those targets that were hit at all.
func (t *trial) order() {
	got := slices.DeleteFunc(t.evidence.struck(), func(n uint64) bool { return !slices.Contains(t.targets, n) })
	want := slices.DeleteFunc(slices.Clone(t.targets), func(n uint64) bool { return !slices.Contains(got, n) })
	for i := range got {
		if got[i] != want[i] {
			frames := []int{t.hitsOn(got[i])[0], t.hitsOn(want[i])[0]}
			t.fail(WrongOrder, got[i], frames, "hit target %s before target %s, in %s; the order was %s",
				id(got[i]), id(want[i]), frameList(frames), strings.Join(ids(got), ", "))
			t.failures[len(t.failures)-1].overtaken = want[i]
			return
		}
	}
}

// unsampled fails even a "never": an attack that was not recorded proves nothing.
func (t *trial) unsampled(found archive) {
	var (
		frames []int
		others []string
	)
	if t.windowed {
		frames = slices.Compact([]int{t.window.first, t.window.last})
	}
	for _, e := range found[t.attack] {
		others = append(others, source.Quote(e.match))
	}
	hint := "there are none of any attack, so check that recording was on"
	if others != nil {
		hint = "it is only in " + strings.Replace(few("match", others), "matchs", "matches", 1)
	} else if len(found) > 0 {
		hint = "there are samples of " + few("attack", ids(slices.Sorted(maps.Keys(found))))
	}
	t.fail(MissedHit, 0, frames, "has no samples, so nothing is proved; %s", hint)
}
