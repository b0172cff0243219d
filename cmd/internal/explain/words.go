package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hitclaim/hitclaim/claim/clock"
)

func subject(claimNumber uint64) string {
	if claimNumber == 0 {
		return "the shot"
	}
	return fmt.Sprint("claim ", claimNumber)
}

func times(n int) string {
	return cmp.Or(map[int]string{1: "once", 2: "twice"}[n], fmt.Sprint(n, " times"))
}

func ms(span clock.Micros) string { return fmt.Sprintf("%.0f ms", span.Millis()) }

// number keeps a thousandth, which is the least damage, and a millimetre in a game that measures in metres.
func number(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.3f", value), "0"), ".")
}
