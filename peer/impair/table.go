package impair

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim/source"
)

var lostWords = []string{"", "-", "lost", "loss", "timeout", "timed out", "*", "na", "n/a", "#n/a", "nan", "null"}

// row is the two cells of a line that matter.
type row struct {
	line        int
	time, delay string
}

// table is what the whole file says about how to read each cell.
type table struct {
	timeUnit, delayUnit time.Duration // from the header, or 0
	mark                string        // the decimal mark, or "" if nothing shows it
	stamps              stampReader
}

func readTable(lines []string) ([]probe, error) {
	// In a legacy code page, the "µs" of a heading would pass for seconds.
	for i, line := range lines {
		if !utf8.ValidString(line) {
			return nil, atLine(i, errors.New("not UTF-8; "+source.SaveAsUTF8))
		}
	}
	l, err := findLayout(lines)
	if err != nil {
		return nil, err
	}
	rows, err := l.rows(lines)
	if err != nil {
		return nil, err
	}
	t := survey(l, rows)
	if t.delayUnit == 0 && looksLikeSeconds(rows, t.mark) {
		return nil, atLine(rows[0].line, fmt.Errorf("delay %q has no unit and all are below 1, so they could be "+
			"s or ms; name the column rtt_s or rtt_ms", rows[0].delay))
	}
	probes := make([]probe, len(rows))
	for i, r := range rows {
		if probes[i], err = t.readDelay(r.delay); err == nil {
			probes[i].at, err = t.readTime(r.time)
		}
		if err == nil && i > 0 && (probes[i].at-probes[0].at).Abs() > maxTraceLength {
			err = fmt.Errorf("time %q is more than %d days from the first; check the value and its unit",
				r.time, maxTraceLength/day)
		}
		if err != nil {
			return nil, atLine(r.line, err)
		}
	}
	return probes, nil
}

func (l layout) rows(lines []string) ([]row, error) {
	var rows []row
	// A decimal comma in a file of commas splits a number in two, and both halves would pass for values.
	width := max(len(l.header), l.time+1, l.delay+1)
	for i := l.body; i < len(lines); i++ {
		cells := splitRow(lines[i], l.separator)
		switch {
		case len(cells) == 0 || isComment(lines[i]) || slices.Equal(cells, l.header):
			continue
		case l.separator == ',' && len(cells) > width:
			return nil, atLine(i, fmt.Errorf("%d cells where %d were expected; use decimal points, or quote "+
				"numbers that hold a comma", len(cells), width))
		case len(rows) == maxTraceProbes:
			return nil, atLine(i, errTooManyProbes)
		case len(cells) <= l.delay && strings.Count(lines[i], string(l.separator)) < l.delay:
			return nil, atLine(i, errors.New("the row has no delay column; mend or remove it"))
		}
		rows = append(rows, row{i, cellAt(cells, l.time), cellAt(cells, l.delay)})
	}
	return rows, nil
}

func survey(l layout, rows []row) table {
	t := table{timeUnit: unitOf(cellAt(l.header, l.time)), delayUnit: unitOf(cellAt(l.header, l.delay))}
	for _, r := range rows {
		if strings.Contains(r.time, ":") {
			t.stamps.survey(r.time)
		}
		for _, cell := range []string{r.time, r.delay} {
			if t.mark == "" && strings.ContainsAny(cell, ".,") {
				number, _, _ := splitQuantity(cell)
				t.mark = decimalMark(number)
			}
		}
	}
	if t.mark == "" && (l.separator == ',' || l.separator == ' ') &&
		!slices.ContainsFunc(rows, func(r row) bool { return strings.Contains(r.time+r.delay, ",") }) {
		t.mark = "."
	}
	return t
}

// unitOf takes the last unit in a heading, so that "min rtt (ms)" is not in minutes.
func unitOf(heading string) time.Duration {
	for i, word := range slices.Backward(words(heading)) {
		if unit := units[word]; unit != 0 && (word != "min" || i > 0 && !namesDelay(heading)) {
			return unit
		}
	}
	return 0
}

func namesDelay(heading string) bool { return findColumn([]string{heading}, delayWords, -1) == 0 }

func looksLikeSeconds(rows []row, mark string) bool {
	found := false
	for _, r := range rows {
		if number, unit, ok := splitQuantity(r.delay); ok {
			value, err := readNumber(number, mark)
			if err != nil || unit != 0 || value >= 1 {
				return false
			}
			found = found || value > 0
		}
	}
	return found
}

func (t *table) readDelay(cell string) (probe, error) {
	if slices.Contains(lostWords, cell) {
		return probe{lost: true}, nil
	}
	rest, below := strings.CutPrefix(cell, "<")
	number, unit, ok := splitQuantity(strings.TrimSpace(rest))
	if !ok {
		return probe{}, fmt.Errorf("delay %q is not a number; write one like 42.5 or 42.5 ms, or lost", cell)
	}
	value, err := readNumber(number, t.mark)
	if err != nil {
		return probe{}, err
	}
	if below {
		value /= 2
	}
	roundTrip, err := checkRoundTrip(cell, value*float64(cmp.Or(unit, t.delayUnit, time.Millisecond)))
	return probe{roundTrip: roundTrip}, err
}

func (t *table) readTime(cell string) (time.Duration, error) {
	number, unit, ok := splitQuantity(cell)
	if !ok {
		return t.stamps.read(cell)
	}
	value, err := readNumber(number, t.mark)
	if err != nil {
		return 0, err
	}
	if unit = cmp.Or(unit, t.timeUnit, unixUnit(value)); unit == 0 {
		return 0, fmt.Errorf("time %q has no unit; name the column time_s, time_ms or time_days", cell)
	}
	if math.Abs(value*float64(unit)) > 9e18 {
		return 0, fmt.Errorf("time %q is out of range; check the value and its unit", cell)
	}
	// A Unix time in nanoseconds has more digits than a float64 does.
	whole, fraction := math.Modf(value)
	at := time.Duration(whole)*unit + time.Duration(fraction*float64(unit))
	return at.Round(time.Microsecond), nil
}

// unixUnit returns the unit in which value is a Unix time from 2001 to 2096, or 0.
func unixUnit(value float64) time.Duration {
	for unit := time.Second; unit > 0; unit /= 1000 {
		if seconds := value * unit.Seconds(); seconds >= 1e9 && seconds < 4e9 {
			return unit
		}
	}
	return 0
}
