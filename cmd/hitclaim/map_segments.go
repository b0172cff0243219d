package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

const farthestEnd = 1e15 // of a segment, on any axis

var segmentColumns = [...]string{"x1", "y1", "z1", "x2", "y2", "z2"}

// A segmentTable reads the rows that "map trace" is given. A header says where the six columns are; without one they
// come first, and one more may follow. Other columns are ignored.
type segmentTable struct {
	columns []int // nil until a header is read
	width   int   // of the header
}

// read reports no row for a header, a comment or a line with nothing in it.
func (t *segmentTable) read(line string) (ends [2]geom.Vec, isRow bool, err error) {
	if strings.ContainsRune(line, 0) {
		return ends, false, errors.New(source.ZeroBytes)
	}
	line = strings.TrimPrefix(line, "\ufeff") // files that were joined have byte-order marks in the middle
	text := strings.TrimSpace(line)
	isComment := strings.HasPrefix(text+" ", "# ") // not a spreadsheet's #N/A, whose row must not vanish
	if strings.Trim(text, ",;\"\t ") == "" || isComment || strings.HasPrefix(text, "sep=") {
		return ends, false, nil
	}
	cells, separator := splitSegment(line)
	if t.readHeader(cells) {
		return ends, false, nil
	}
	// Decimal commas in a comma-separated row would otherwise be read as other numbers.
	width := cmp.Or(t.width, len(segmentColumns)+1)
	if len(cells) > width && strings.Join(cells[width:], "") != "" {
		return ends, false, fmt.Errorf("%d values, where at most %d belong; write decimals with a point, and name "+
			"any further columns in a header", len(cells), width)
	}
	for i, x := range [...]*float64{&ends[0].X, &ends[0].Y, &ends[0].Z, &ends[1].X, &ends[1].Y, &ends[1].Z} {
		column := i
		if t.columns != nil {
			column = t.columns[i]
		}
		if len(cells) < len(segmentColumns) || column >= len(cells) {
			return ends, false, fmt.Errorf("%.60q is too short; want x1,y1,z1,x2,y2,z2", text)
		}
		number := strings.Replace(cells[column], "\u2212", "-", 1)
		if separator == ';' { // as spreadsheets write where the comma is the decimal sign
			number = strings.Replace(number, ",", ".", 1)
		}
		if *x, err = strconv.ParseFloat(number, 64); err != nil || !(math.Abs(*x) <= farthestEnd) {
			return ends, false, fmt.Errorf("%s is %.40q; want a number such as -1.5, within ±%g",
				segmentColumns[i], cells[column], farthestEnd)
		}
	}
	return ends, true, nil
}

// readHeader takes one on any line, since files get concatenated.
func (t *segmentTable) readHeader(cells []string) bool {
	var columns []int
	for _, name := range segmentColumns {
		i := slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
		if i < 0 {
			return false
		}
		columns = append(columns, i)
	}
	t.columns, t.width = columns, len(cells)
	return true
}

// splitSegment uses the first separator that gives enough cells.
func splitSegment(line string) (cells []string, separator rune) {
	for _, separator := range ";,\t" {
		if strings.Count(line, string(separator)) < len(segmentColumns)-1 {
			continue
		}
		cells = strings.Split(line, string(separator))
		if strings.Contains(line, `"`) {
			r := csv.NewReader(strings.NewReader(line))
			r.Comma, r.TrimLeadingSpace = separator, separator != '\t'
			if unquoted, err := r.Read(); err == nil {
				cells = unquoted
			}
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		return cells, separator
	}
	return strings.Fields(line), ' '
}
