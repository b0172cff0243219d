package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const (
	// burstSpan is how close together two late claims arrive if one stall delayed both.
	burstSpan = 250 * clock.Millisecond
	// tails is how many knobs share the loss in an extrapolation: age, backtrack and deviation have tails of their own.
	tails = 3
)

type promise struct {
	share  float64
	enough bool
	needed int
}

// choose returns the tightest limits that the sample shows to keep a share. If it is too small for that, they keep all of
// it and reach out along its tails, and the promise is of the lesser share that it does show.
func (s *sample) choose(keep float64) (limits, promise) {
	firstHand := slices.DeleteFunc(slices.Clone(s.claims), func(h honest) bool { return !h.firstHand })
	// A witness has other links than the authority, so its figures can widen a limit but are no ground for a promise.
	burst := burstiness(firstHand)
	n := int(float64(len(firstHand)) / burst)
	p := promise{share: keep, needed: int(math.Ceil(burst * float64(claimsNeeded(int(knobs), 1-keep))))}
	blocks, floors := mostBlocks(n, 1-keep), s.floors(firstHand)
	if p.enough = blocks >= int(knobs); p.enough {
		return s.settle(s.peel(blocks, floors), floors), p
	}
	p.share = min(keep, 1-leastLoss(n, int(knobs)))
	var l limits
	for k := range knobs {
		var needs []float64
		for _, i := range s.neediest(k) {
			if h := &s.claims[i]; h.firstHand || k != backtrackSlack {
				needs = append(needs, h.need[k])
			}
		}
		if len(needs) > 0 {
			l[k] = extrapolate(needs, (1-keep)/tails)
		}
	}
	return s.settle(l, floors), p
}

// burstiness returns how many of the oldest claims came with each burst of them. Those of one stall are one observation.
func burstiness(claims []honest) float64 {
	if len(claims) < 2 {
		return 1
	}
	late := slices.SortedStableFunc(slices.Values(claims), func(a, b honest) int { return cmp.Compare(b.age, a.age) })
	late = late[:tailOf(len(late))]
	slices.SortFunc(late, func(a, b honest) int { return cmp.Or(cmp.Compare(a.by, b.by), cmp.Compare(a.at, b.at)) })
	bursts := 1
	for i, h := range late[1:] {
		if h.by != late[i].by || h.at-late[i].at > burstSpan {
			bursts++
		}
	}
	return float64(len(late)) / float64(bursts)
}

// neediest returns the indexes of the claims, in falling order of what they need of a knob.
func (s *sample) neediest(k knob) []int {
	order := make([]int, len(s.claims))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.claims[b].need[k], s.claims[a].need[k]) })
	return order
}

// peel cuts off blocks. The knobs take turns to come down to the neediest claim that is left, until they reach their
// floors. Whose turn it is depends only on the claims already cut, which the bound requires.
func (s *sample) peel(blocks int, floors limits) limits {
	var orders [knobs][]int
	for k := range knobs {
		orders[k] = s.neediest(k)
	}
	l, cut := ceilings, make([]bool, len(s.claims))
	for turned := true; turned; {
		turned = false
		for k := range knobs {
			if blocks == 0 || l[k] <= floors[k] {
				continue
			}
			for cut[orders[k][0]] { // there are no more blocks than claims
				orders[k] = orders[k][1:]
			}
			i := orders[k][0]
			l[k], cut[i], blocks, turned = s.claims[i].need[k], true, blocks-1, true
		}
	}
	return l
}

// floors returns the least limits that are safe whatever the claims need, because a limit has other effects too.
func (s *sample) floors(firstHand []honest) limits {
	r := s.rules
	interval := r.PoseInterval()
	stride := r.Movement.Run * interval.Seconds() // how far a view that is carried on can be wrong
	l := limits{
		maxRewind: (r.ViewDelay + interval).Millis(), rewindCap: (r.ViewDelay + interval).Millis(),
		backtrackSlack: r.BacktrackSlack.Millis(), tolerance: stride,
		originTolerance: s.reach + stride, // Fire refuses an origin beyond it, with no allowance for movement
	}
	if len(firstHand) > 0 { // an exact view may be no older than the slack, whatever the jitter
		usual := make([]clock.Micros, len(firstHand))
		for i, h := range firstHand {
			usual[i] = h.figures.Backtrack
		}
		slices.Sort(usual)
		l[backtrackSlack] = (max(0, usual[len(usual)/2]) + interval).Millis()
	}
	for _, w := range r.Weapons {
		l[maxRewind] = max(l[maxRewind], w.RewindCap.Millis())
	}
	return l
}

// settle makes valid rules of limits. Times get a pose interval to spare, since frames and ticks fall differently in
// each match and a sample has seen only its own.
func (s *sample) settle(l, floors limits) limits {
	l[rewindCap] = min(l[rewindCap], l[maxRewind]) // no claim needs more cap than it is old
	for k := range knobs {
		if k.isTime() {
			l[k] += s.rules.PoseInterval().Millis()
		}
		l[k] = min(s.roundUp(k, max(l[k], floors[k])), ceilings[k])
	}
	return l
}

func (k knob) isTime() bool { return k < tolerance }

// roundUp goes to a whole millisecond, or to the power of ten of the room's units that is at most a centimetre.
func (s *sample) roundUp(k knob, value float64) float64 {
	if k.isTime() {
		return math.Ceil(value)
	}
	steps := math.Pow(10, math.Ceil(2-math.Log10(s.rules.UnitsPerMetre)-1e-9))
	return math.Round(math.Ceil(value*steps-1e-9)/steps*1e6) / 1e6
}

// format writes a value as a setting has it.
func (k knob) format(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if k.isTime() {
		return text + "ms"
	}
	return text
}

// settings returns the limits as KEY=VALUE, with the policies that they were chosen under.
func (s *sample) settings(l limits) []string {
	set := func(k knob) string { return keys[k] + "=" + k.format(l[k]) }
	most := min(s.roundUp(tolerance, l[tolerance]*s.proportion()), ceilings[tolerance])
	return []string{
		set(tolerance), "max_tolerance=" + tolerance.format(most), set(originTolerance), set(backtrackSlack),
		set(rewindCap), set(maxRewind), fmt.Sprint("past_cap=", s.rules.PastCap), fmt.Sprint("exact_view=", s.exactView),
	}
}
