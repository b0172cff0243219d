// Package percentile picks a value from a sample by its rank.
package percentile

import (
	"cmp"
	"math"
	"slices"
)

// Median is the share that picks the middle value, or the lower of two.
const Median = 0.5

// Above returns a share that picks the next value up wherever the given share falls exactly between two.
func Above(share float64) float64 { return share + 1e-12 }

// Of returns the least value that at least a share of the values do not exceed, or zero if there are none. It sorts
// its argument.
func Of[T cmp.Ordered](values []T, share float64) (value T) {
	if len(values) == 0 {
		return value
	}
	slices.Sort(values)
	rank := int(math.Ceil(share * float64(len(values))))
	return values[max(1, rank)-1]
}
