// Package clock holds the one unit of time that hitclaim uses. It reads no clock.
package clock

import (
	"math"
	"time"
)

// Micros is a count of microseconds: an instant on one member's monotonic clock, or the span between two instants.
// Each member's clock has its own origin, so instants of different members cannot be compared.
type Micros int64

// Common spans.
const (
	Millisecond Micros = 1000
	Second             = 1000 * Millisecond
)

// Max bounds every instant and span that is read from outside. It is 142 years: sums of a few such values cannot
// overflow, and each is exact as a JSON number.
const Max Micros = 1 << 52

// Never is later than any instant.
const Never Micros = math.MaxInt64 / 2

// Of converts a duration, dropping what is below a microsecond.
func Of(d time.Duration) Micros { return Micros(d / time.Microsecond) }

// Duration converts a span. It saturates, so that a timer can be set to Never.
func (m Micros) Duration() time.Duration {
	return time.Duration(min(max(m, -Max), Max)) * time.Microsecond
}

// Seconds returns the span in seconds.
func (m Micros) Seconds() float64 { return float64(m) / float64(Second) }

// Millis returns the span in milliseconds.
func (m Micros) Millis() float64 { return float64(m) / float64(Millisecond) }

// Abs returns the span without its sign.
func (m Micros) Abs() Micros { return max(m, -m) }

// String formats the span as a duration, such as "250ms".
func (m Micros) String() string { return m.Duration().String() }
