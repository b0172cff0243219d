package impair

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// stamp is an optional date, a time of day, and an optional zone, in lower case.
var stamp = regexp.MustCompile(`^(?:(.+?)(?:,? +|t))??(\d{1,2}):(\d\d)(?::(\d\d))?([.,]\d+)? ?([ap]m)?` +
	` ?(?:z|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?$`)

// dateLayouts are the dates with one reading. Slashes, points and hyphens have become spaces.
var dateLayouts = []string{"2006 1 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06"}

// stampReader reads a column of clock times or dates.
type stampReader struct {
	dayFirst, monthFirst bool // which order of 01/02/2024 some row proves
	numeric              string
	last                 time.Duration
}

func dateFields(date string) string {
	return strings.Join(strings.FieldsFunc(date, func(r rune) bool { return strings.ContainsRune("/.-, ", r) }), " ")
}

func parseDate(date string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, dateFields(date)); err == nil && t.Year() >= 1899 && t.Year() < 2200 {
			return t, true
		}
	}
	return time.Time{}, false
}

// read returns the time since 1970, or since the first midnight if the cell has no date.
func (r *stampReader) read(cell string) (time.Duration, error) {
	m := stamp.FindStringSubmatch(cell)
	if m == nil {
		return 0, fmt.Errorf("time %q is not a number, a time like 14:05:09.250 or a date like 2024-03-01 14:05:09",
			cell)
	}
	hours, minutes, seconds, period := decimal(m[2]), decimal(m[3]), decimal(m[4]+m[5]), day
	switch {
	case m[4] == "" && m[5] != "": // spreadsheets show times with fractions as 05:09.2
		hours, minutes, seconds, period = 0, hours, minutes+seconds, time.Hour
	case m[4] == "" && m[1] == "" && m[6] == "":
		return 0, fmt.Errorf("time %q could be hours and minutes or minutes and seconds; write it as h:mm:ss", cell)
	case m[6] != "":
		hours = float64(int(hours) % 12)
		if m[6] == "pm" {
			hours += 12
		}
	}
	if minutes >= 60 || seconds >= 61 {
		return 0, fmt.Errorf("time %q has more than 59 minutes or seconds", cell)
	}
	at := time.Duration(hours*60+minutes)*time.Minute + time.Duration(seconds*1e6+0.5)*time.Microsecond
	zone := time.Duration(decimal(m[8])*60+decimal(m[9])) * time.Minute
	if m[7] == "-" {
		zone = -zone
	}
	at -= zone
	if m[1] == "" {
		if behind := r.last - at; behind > period/2 { // the clock has gone round
			at += (behind + period/2) / period * period
		}
		r.last = at
		return at, nil
	}
	date, err := r.date(m[1])
	return time.Duration(date.UnixNano()) + at, err
}

var (
	dayFirstLayouts   = []string{"2 1 2006", "2 1 06"}
	monthFirstLayouts = []string{"1 2 2006", "1 2 06"}
)

// survey must see every cell before read sees any.
func (r *stampReader) survey(cell string) {
	if m := stamp.FindStringSubmatch(cell); m != nil && m[1] != "" {
		_, dayFirst := parseDate(m[1], dayFirstLayouts...)
		_, monthFirst := parseDate(m[1], monthFirstLayouts...)
		r.dayFirst = r.dayFirst || dayFirst && (!monthFirst || strings.Contains(m[1], "."))
		r.monthFirst = r.monthFirst || monthFirst && !dayFirst
	}
}

func (r *stampReader) date(text string) (time.Time, error) {
	if t, ok := parseDate(text, dateLayouts...); ok {
		return t, nil
	}
	layouts := dayFirstLayouts
	if r.monthFirst {
		layouts = monthFirstLayouts
	}
	t, ok := parseDate(text, layouts...)
	if !ok {
		return t, fmt.Errorf("cannot read the date %q; write it as 2024-03-01", text)
	}
	// Within one day the order makes no difference.
	if !r.dayFirst && !r.monthFirst && r.numeric != "" && r.numeric != text {
		return t, fmt.Errorf("date %q could have the day or the month first; write it as 2024-03-01", text)
	}
	r.numeric = text
	return t, nil
}
