package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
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

// choose returns the tightest limits that the sample shows to keep a share. If it is too small for that, they keep all
// of it and reach out along its tails, and the promise is of the lesser share that it does show.
func (s *sample) choose(keep float64) (limits, promise) {
	// A witness has other links than the authority, so its figures can widen a limit but are no ground for a promise.
	burst := s.burstiness()
	n := int(float64(len(s.firstHand)) / burst)
	p := promise{share: keep, needed: int(math.Ceil(burst * float64(claimsNeeded(int(knobs), 1-keep))))}
	blocks, floors := mostBlocks(n, 1-keep), s.floors()
	if p.enough = blocks >= int(knobs); p.enough {
		return s.settle(s.peel(blocks, floors), floors), p
	}
	p.share = min(keep, 1-leastLoss(n, int(knobs)))
	var l, needed limits
	for k := range knobs {
		var needs []float64
		for _, h := range s.neediest(k) {
			needs = append(needs, h.need[k])
		}
		l[k], needed[k] = extrapolate(needs, (1-keep)/tails), needs[0]
	}
	// No tail foretells an outage that the sample lacks, and a claim beyond max_rewind is not even rejudged.
	floors[maxRewind] = max(floors[maxRewind], s.rules.MaxRewind.Millis())
	return s.restrain(s.settle(l, floors), needed, floors), p
}

// restrain stops a margin from loosening a limit that kept every claim. The promise rests on the claims alone.
func (s *sample) restrain(l, needed, floors limits) limits {
	now := limitsOf(s.rules)
	for k := range knobs {
		if needed[k] <= now[k] {
			l[k] = min(l[k], max(now[k], s.roundUp(k, floors[k])))
		}
	}
	l[rewindCap] = min(l[rewindCap], l[maxRewind])
	return l
}

// burstiness returns how many of the oldest claims came in each burst. Those of one stall are one observation.
func (s *sample) burstiness() float64 {
	if len(s.firstHand) < 2 {
		return 1
	}
	oldest := s.neediest(maxRewind)
	tail, usual := tailOf(len(oldest)), oldest[len(oldest)/2].Age+s.rules.PoseInterval()
	late := slices.DeleteFunc(oldest[:tail], func(h honest) bool { return h.Age <= usual })
	slices.SortFunc(late, func(a, b honest) int { return cmp.Or(cmp.Compare(a.By, b.By), cmp.Compare(a.At, b.At)) })
	bursts := tail
	for i := 1; i < len(late); i++ {
		if late[i].By == late[i-1].By && late[i].At-late[i-1].At <= burstSpan {
			bursts--
		}
	}
	return float64(tail) / float64(bursts)
}

// neediest returns the claims that have a say in a knob, in falling order of what they need of it.
func (s *sample) neediest(k knob) []honest {
	return slices.SortedStableFunc(slices.Values(s.measuring(k)), func(a, b honest) int {
		return cmp.Compare(b.need[k], a.need[k])
	})
}

// peel cuts off blocks. The knobs take turns to come down to the neediest claim that is left, until they reach their
// floors. Whose turn it is depends only on the claims already cut, which the bound requires.
func (s *sample) peel(blocks int, floors limits) limits {
	var orders [knobs][]honest
	for k := range knobs {
		orders[k] = s.neediest(k)
	}
	l, cut := ceilings, map[*answer]bool{}
	for turned := true; turned; {
		turned = false
		for k := range knobs {
			if blocks == 0 || l[k] <= floors[k] {
				continue
			}
			for cut[orders[k][0].answer] { // there are no more blocks than first-hand claims
				orders[k] = orders[k][1:]
			}
			h := &orders[k][0]
			l[k], cut[h.answer], blocks, turned = h.need[k], true, blocks-1, true
		}
	}
	return l
}

// floors returns the least limits that are safe whatever the claims need, because a limit has other effects too.
func (s *sample) floors() limits {
	r := s.rules
	interval := r.PoseInterval()
	var crouch float64 // a change of stance moves the muzzle at once, and the verifier allows only for a fall
	for _, a := range r.Stances {
		for _, b := range r.Stances {
			crouch = max(crouch, a.Muzzle.Dist(b.Muzzle)-r.Movement.Fall*interval.Seconds())
		}
	}
	l := limits{
		maxRewind: (r.ViewDelay + interval).Millis(), rewindCap: (r.ViewDelay + interval).Millis(),
		backtrackSlack: r.BacktrackSlack.Millis(),
		// A view that is carried on for a pose interval can be this far wrong.
		tolerance: r.Movement.Run * interval.Seconds(),
		// Fire refuses an origin beyond it, with no allowance for movement.
		originTolerance: s.reach + crouch + max(r.Movement.Run, r.Movement.Dash)*interval.Seconds(),
	}
	if len(s.firstHand) > 0 { // an exact view may be no older than the slack, whatever the jitter
		usual := make([]clock.Micros, len(s.firstHand))
		for i, h := range s.firstHand {
			usual[i] = h.Figures.Backtrack
		}
		l[backtrackSlack] = (max(0, percentile.Of(usual, percentile.Above(percentile.Median))) + interval).Millis()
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

// roundUp goes to a whole millisecond, or to the power of ten of the room's units that is at most a centimetre.
func (s *sample) roundUp(k knob, value float64) float64 {
	if k.isTime() {
		return math.Ceil(value)
	}
	steps := math.Pow(10, math.Ceil(2-math.Log10(s.rules.UnitsPerMetre)-1e-9))
	return math.Round(math.Ceil(value*steps-1e-9)/steps*1e6) / 1e6
}

// settings returns the limits as KEY=VALUE, with the policies that they were chosen under.
func (s *sample) settings(l limits) []string {
	set := func(k knob) string { return keys[k] + "=" + k.format(l[k]) }
	most := min(s.roundUp(tolerance, l[tolerance]*s.proportion()), ceilings[tolerance])
	return []string{
		set(tolerance), "max_tolerance=" + tolerance.format(most), set(originTolerance), set(backtrackSlack),
		set(rewindCap), set(maxRewind),
		fmt.Sprint("past_cap=", s.rules.PastCap), fmt.Sprint("exact_view=", s.exactView),
	}
}
