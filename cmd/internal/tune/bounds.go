package tune

import (
	"math"
	"sort"
)

// n claims cut the space of measurements into n+1 blocks, and the next claim is as likely to fall in one as in another,
// whatever their distribution (Tukey's statistically equivalent blocks). Limits that cut off m blocks therefore lose
// more than a share p of claims to come only as often as n trials, each with chance p, have fewer than m successes.

// confidence is how often the promise is to hold, over the matches that it might have been made from.
const confidence = 0.95

// mostBlocks returns how many blocks n independent claims can cut off, and lose at most a share of those to come.
func mostBlocks(n int, loss float64) int {
	// The terms are kept as logarithms, since the first ones underflow in a large sample.
	term, sum := float64(n)*math.Log1p(-loss), 0.0
	for m := range n {
		if sum += math.Exp(term); sum > 1-confidence {
			return m
		}
		term += math.Log(float64(n-m) / float64(m+1) * loss / (1 - loss))
	}
	return n
}

// leastLoss returns the least share, in whole thousandths, that n claims can promise not to lose with some blocks.
func leastLoss(n, blocks int) float64 {
	return float64(1+sort.Search(999, func(i int) bool { return mostBlocks(n, float64(i+1)/1000) >= blocks })) / 1000
}

// maxNeeded bounds the answer of claimsNeeded.
const maxNeeded = 1 << 30

// claimsNeeded returns how many independent claims it takes to cut off some blocks.
func claimsNeeded(blocks int, loss float64) int {
	most := min(maxNeeded, 4*float64(blocks+1)/loss)
	return sort.Search(int(most), func(n int) bool { return mostBlocks(n, loss) >= blocks })
}

// minTail is the least number of measurements that a tail is judged by.
const minTail = 10

// tailOf returns how many of n measurements are taken to be their tail.
func tailOf(n int) int { return min(n-1, max(minTail, int(math.Sqrt(float64(n))))) }

// extrapolate estimates the value that a share of measurements exceed, where that is too rare to have been seen. It
// fits an exponential tail, which is that of repeated loss and errs on the wide side for jitter. The values must be in
// falling order.
func extrapolate(values []float64, share float64) float64 {
	tail := tailOf(len(values))
	if tail == 0 {
		return values[0]
	}
	var excess float64
	for _, v := range values[:tail] {
		excess += (v - values[tail]) / float64(tail)
	}
	excess *= 1 + 1/math.Sqrt(float64(tail)) // one standard error
	return max(values[0], values[tail]+excess*math.Log(float64(tail)/float64(len(values))/share))
}
