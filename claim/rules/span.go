package rules

import (
	"math"
	"strings"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/source"
)

// A span is a time: a number of milliseconds, or a string with a unit.
type span struct {
	at       *clock.Micros
	min, max clock.Micros
	// leastBare is the least time, other than 0, that may be written without a unit. A smaller number was probably
	// meant as seconds.
	leastBare clock.Micros
}

func (f span) valid() bool    { return *f.at >= f.min && *f.at <= f.max }
func (f span) want() string   { return "a time from " + spanText(f.min) + " to " + spanText(f.max) }
func (f span) String() string { return spanText(*f.at) }

func (f span) read(v *source.Value) bool {
	if millis, ok := unitless(v); ok {
		if millis < 0 || millis > clock.Max.Millis() || f.ambiguous(v) {
			return false
		}
		*f.at = clock.Micros(math.Round(millis * float64(ms)))
		return true
	}
	text := strings.TrimSpace(v.Text)
	d, err := time.ParseDuration(strings.Replace(text, " ", "", 1))
	*f.at = clock.Of(d.Round(time.Microsecond))
	return v.Is(source.String) && err == nil && oneNumber(text)
}

// ambiguous reports whether the value is a number that makes no sense as milliseconds.
func (f span) ambiguous(v *source.Value) bool {
	millis, ok := unitless(v)
	return ok && millis > 0 && millis < f.leastBare.Millis()
}

// unitless returns a value that is only a number, in quotes or not.
func unitless(v *source.Value) (float64, bool) {
	if v.Is(source.String) {
		return source.ParseNumber(strings.TrimSpace(v.Text))
	}
	return v.Float()
}

// oneNumber reports whether the space in a time, if it has one, stands before the unit and not between digits.
func oneNumber(text string) bool {
	_, unit, _ := strings.Cut(text, " ")
	return !strings.ContainsAny(unit, ".0123456789")
}

func spanText(t clock.Micros) string {
	if t != 0 && t%clock.Second == 0 {
		return `"` + decimal(t.Seconds()) + `s"`
	}
	return `"` + decimal(float64(t)/float64(ms)) + `ms"`
}
