package impair

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var units = map[string]time.Duration{
	"ns": time.Nanosecond, "nanoseconds": time.Nanosecond,
	"us": time.Microsecond, "usec": time.Microsecond, "micros": time.Microsecond, "microseconds": time.Microsecond,
	"ms": time.Millisecond, "msec": time.Millisecond, "millis": time.Millisecond, "milliseconds": time.Millisecond,
	"s": time.Second, "sec": time.Second, "secs": time.Second, "seconds": time.Second,
	"min": time.Minute, "minutes": time.Minute, "h": time.Hour, "hours": time.Hour, "days": day,
}

var (
	quantity = regexp.MustCompile(`^([-+]?[.,]?\d[\d.,' ]*?(?:e[-+]?\d+)?) ?([a-z]*)$`)
	// thousands is a whole number in groups of three. With one point or comma it could be a fraction as well.
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:[.,' ]\d{3})+$`)
	ungroup   = strings.NewReplacer(".", "", ",", "", "'", "", " ", "")
)

// splitQuantity takes a cell in lower case.
func splitQuantity(cell string) (number string, unit time.Duration, ok bool) {
	m := quantity.FindStringSubmatch(cell)
	if m == nil {
		return "", 0, false
	}
	unit, known := units[m[2]]
	return m[1], unit, known || m[2] == ""
}

// decimalMark returns the mark that a number proves its file uses, or "".
func decimalMark(number string) string {
	i := strings.LastIndexAny(number, ".,")
	if i < 0 {
		return ""
	}
	mark := number[i : i+1]
	if strings.Count(number, mark) > 1 || thousands.MatchString(number) && !strings.ContainsAny(number[:i], ".,' ") {
		return ""
	}
	return mark
}

// readNumber uses the file's decimal mark, if it has one, to settle the likes of 1,234.
func readNumber(number, fileMark string) (float64, error) {
	mark := decimalMark(number)
	if mark == "" && strings.Count(number, ".")+strings.Count(number, ",") == 1 {
		if fileMark == "" {
			return 0, fmt.Errorf("%q could be a fraction or thousands; save numbers without a thousands separator, "+
				"and fractions with other than three decimals", number)
		}
		mark = fileMark
	}
	whole, fraction := number, ""
	if mark != "" {
		if before, after, found := strings.Cut(number, mark); found {
			whole, fraction = before, "."+after
		}
	}
	if thousands.MatchString(whole) {
		whole = ungroup.Replace(whole)
	}
	value, err := strconv.ParseFloat(whole+fraction, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", number)
	}
	return value, nil
}

func checkRoundTrip(text string, nanoseconds float64) (time.Duration, error) {
	if nanoseconds < 0 || nanoseconds > float64(2*MaxDelay) {
		return 0, fmt.Errorf("round trip %q must be from 0 to %v (%v each way); check the value and its unit",
			text, 2*MaxDelay, MaxDelay)
	}
	return time.Duration(math.Round(nanoseconds)), nil
}
