package audit

import (
	"math"
	"sort"

	"github.com/hitclaim/hitclaim/claim"
)

// significance is the most often that a player at the very edge of honest play fails one trial.
const significance = 1e-6

// count is so many bad samples of so many.
type count struct{ bad, of uint64 }

func (c *count) add(bad bool) {
	if c.of++; bad {
		c.bad++
	}
}

func (c count) share() float64 { return float64(c.bad) / float64(max(1, c.of)) }

// surprise is minus the logarithm of Chernoff's bound on the chance of so many bad samples, if each is bad at that rate.
func (c count) surprise(rate float64) float64 {
	share := min(1, c.share())
	if share <= rate {
		return 0
	}
	divergence := share * math.Log(share/rate)
	if share < 1 {
		divergence += (1 - share) * math.Log((1-share)/(1-rate))
	}
	return float64(c.of) * divergence
}

func (c count) exceeds(rate float64) bool { return c.surprise(rate) >= -math.Log(significance) }

// trial asks whether a count is beyond the rate that the best honest play reaches.
type trial struct {
	count
	flag     claim.Flag
	what     string
	rate     float64
	examples []Example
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
	counts   map[claim.Key]count
	examples []Example
}

func (b *byTarget) add(target claim.Key, bad bool, e Example) {
	if b.counts == nil {
		b.counts = map[claim.Key]count{}
	}
	c := b.counts[target]
	c.add(bad)
	b.counts[target] = c
	if bad && len(b.examples) < maxExamples {
		b.examples = append(b.examples, e)
	}
}

func (b *byTarget) total() (all count) {
	for _, c := range b.counts {
		all = count{all.bad + c.bad, all.of + c.of}
	}
	return all
}

// weakest returns what is left of all the samples without the target that most incriminates, so that no one target can
// make a finding. The writer of the log is never left out: the finding is its own word already.
func (b *byTarget) weakest(all count, writer claim.Key, rate float64) count {
	weakest := all
	for target, c := range b.counts {
		rest := count{all.bad - c.bad, all.of - c.of}
		by := rest.surprise(rate) - weakest.surprise(rate)
		if target != writer && (by < 0 || by == 0 && rest.bad < weakest.bad) {
			weakest = rest
		}
	}
	return weakest
}

func (b *byTarget) trial(writer claim.Key, flag claim.Flag, rate float64, what string) trial {
	return trial{count: b.weakest(b.total(), writer, rate), flag: flag, what: what, rate: rate, examples: b.examples}
}
