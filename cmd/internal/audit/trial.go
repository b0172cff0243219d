package audit

import (
	"cmp"
	"math"
	"sort"

	"github.com/hitclaim/hitclaim/claim"
)

// significance is the most often that a player at the very edge of honest play fails one trial.
const significance = 1e-5

// count is so many bad samples of so many.
type count struct{ bad, of uint64 }

// samples is a count, with its first few bad samples.
type samples struct {
	count
	examples []Example
}

func (s *samples) add(bad bool, e Example) {
	if s.of++; !bad {
		return
	}
	if s.bad++; len(s.examples) < maxExamples {
		s.examples = withExample(s.examples, e)
	}
}

func (c count) share() float64 { return float64(c.bad) / float64(max(1, c.of)) }

// surprise is minus the logarithm of the chance of so many bad samples or more, if each is bad at that rate. The
// binomial's tail is bounded by a geometric series, which is close wherever the chance is small.
func (c count) surprise(rate float64) float64 {
	if c.share() <= rate {
		return 0
	}
	bad, good := float64(c.bad), float64(c.of-c.bad)
	ways := logFactorial(bad+good) - logFactorial(bad) - logFactorial(good)
	first := ways + bad*math.Log(rate) + good*math.Log1p(-rate)
	return max(0, math.Log1p(-good*rate/((bad+1)*(1-rate)))-first)
}

func logFactorial(n float64) float64 {
	log, _ := math.Lgamma(n + 1)
	return log
}

func (c count) exceeds(rate float64) bool { return c.surprise(rate) >= -math.Log(significance) }

// trial asks whether a count is beyond the rate that the best honest play reaches.
type trial struct {
	samples
	flag claim.Flag
	what string
	rate float64
}

// finding returns nil unless it is.
func (t *trial) finding() *Finding {
	if !t.exceeds(t.rate) {
		return nil
	}
	least := sort.Search(int(t.bad), func(bad int) bool { return count{uint64(bad), t.of}.exceeds(t.rate) })
	return &Finding{
		flag: t.flag, What: t.what, Bad: t.bad, Of: t.of, Examples: t.examples,
		Threshold: Threshold{Bad: uint64(least), Among: t.of},
	}
}

// byTarget is samples that a target has a say in. One can stand still to be hit, or tell each member a different pose.
type byTarget struct {
	samples
	targets map[claim.Key]count
}

func (b *byTarget) add(target claim.Key, bad bool, e Example) {
	if b.targets == nil {
		b.targets = map[claim.Key]count{}
	}
	c := b.targets[target]
	if c.of++; bad {
		c.bad++
	}
	b.targets[target] = c
	b.samples.add(bad, e)
}

// trial leaves out the target that most incriminates, so that no one target can make a finding. The writer of the log
// is never left out: the finding is its own word already.
func (b *byTarget) trial(writer claim.Key, flag claim.Flag, rate float64, what string) trial {
	t := trial{samples: b.samples, flag: flag, what: what, rate: rate}
	for target, c := range b.targets {
		rest := count{b.bad - c.bad, b.of - c.of}
		weaker := cmp.Or(cmp.Compare(rest.surprise(rate), t.surprise(rate)), cmp.Compare(rest.of, t.of)) < 0
		if weaker && target != writer {
			t.count, t.what = rest, what+" (one target left out)"
		}
	}
	return t
}
