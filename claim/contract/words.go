package contract

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// span is a run of frames, ends included.
type span struct{ first, last int }

func (s span) holds(frame int) bool { return s.first <= frame && frame <= s.last }

func (s span) String() string {
	if s.first == s.last {
		return fmt.Sprintf("frame %d", s.first)
	}
	return fmt.Sprintf("frames %d-%d", s.first, s.last)
}

// id undoes parseID. Only what fits 32 bits is shown as negative, so that a 64-bit hash looks as its engine wrote it.
func id(n uint64) string {
	if signed := int64(n); signed < 0 && signed >= math.MinInt32 {
		return strconv.FormatInt(signed, 10)
	}
	return strconv.FormatUint(n, 10)
}

// parseID takes a negative number, such as one of Unity's instance IDs, as its two's complement.
func parseID(text string) (uint64, bool) {
	if signed, err := strconv.ParseInt(text, 10, 64); err == nil {
		return uint64(signed), true
	}
	n, err := strconv.ParseUint(text, 10, 64)
	return n, err == nil
}

func ids(list []uint64) []string {
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = id(n)
	}
	return words
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprintf("%d times", n)
	}
}

func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

func amount(points float64, heals bool) string {
	if heals {
		return "for " + decimal(points) + " healing"
	}
	return "for " + decimal(points) + " damage"
}

func afterBounces(n int) string {
	if n == 1 {
		return "after 1 bounce"
	}
	return fmt.Sprintf("after %d bounces", n)
}

func burstingAt(v geom.Vec) string {
	return fmt.Sprintf("bursting at [%s, %s, %s]", decimal(v.X), decimal(v.Y), decimal(v.Z))
}

// named returns "target 7" or "targets 7, 8 and 9".
func named(noun string, words []string) string {
	if last := len(words) - 1; last > 0 {
		return noun + "s " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return noun + " " + strings.Join(words, "")
}

// few is named for a list that may be too long for a sentence.
func few(noun string, words []string) string {
	const most = 8
	if len(words) > most {
		words = append(words[:most-1:most-1], fmt.Sprintf("%d more", len(words)-most+1))
	}
	return named(noun, words)
}

func frameList(frames []int) string {
	var words []string
	for _, frame := range slices.Compact(slices.Clone(frames)) {
		words = append(words, strconv.Itoa(frame))
	}
	return few("frame", words)
}

func frameCount(n int) string {
	if n == 1 {
		return "1 frame"
	}
	return fmt.Sprintf("%d frames", n)
}
