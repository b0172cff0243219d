package rules

import (
	"math"
	"strings"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// A span is a time: a number of milliseconds, or a string with a unit.
type span struct {
	at       *clock.Micros
	min, max clock.Micros
}

func (f span) valid() bool    { return *f.at >= f.min && *f.at <= f.max }
func (f span) want() string   { return "a time from " + spanText(f.min) + " to " + spanText(f.max) }
func (f span) String() string { return spanText(*f.at) }

func (f span) read(v *value) bool {
	millis, ok := v.number()
	if !ok && v.is(quoted) {
		text := strings.TrimSpace(v.text)
		if d, err := time.ParseDuration(strings.Replace(text, " ", "", 1)); err == nil && oneNumber(text) {
			*f.at = clock.Of(d.Round(time.Microsecond))
			return true
		}
		millis, ok = parseNumber(text)
	}
	// A number below 1 was probably meant as seconds, so it must have its unit.
	if !ok || millis < 0 || millis > clock.Max.Millis() || millis > 0 && millis < 1 {
		return false
	}
	*f.at = clock.Micros(math.Round(millis * float64(ms)))
	return true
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
