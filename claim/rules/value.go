package rules

import (
	"math"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/internal/source"
)

type valueKind uint8

const (
	table valueKind = iota
	array
	quoted
	numeric
	boolean
	date
	bare // the unquoted text of a setting, whose type is that of its key
)

// A value is a piece of a file or of a setting that knows where it was written and keeps the order of its keys.
type value struct {
	kind  valueKind
	at    source.Place
	text  string
	items []*value // of an array

	names    []string // of a table, in the order written
	children map[string]*value
	declared bool // the table has had its own header or braces
}

func (v *value) is(kind valueKind) bool { return v.kind == kind || v.kind == bare }

// put adds a key to a table, or replaces it.
func (v *value) put(name string, child *value) {
	if v.children == nil {
		v.children = map[string]*value{}
	}
	if v.children[name] == nil {
		v.names = append(v.names, name)
	}
	v.children[name] = child
}

func (v *value) number() (float64, bool) {
	if !v.is(numeric) {
		return 0, false
	}
	return parseNumber(v.text)
}

// parseNumber reads a finite number in any of TOML's spellings.
func parseNumber(text string) (float64, bool) {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x, !math.IsNaN(x) && !math.IsInf(x, 0)
	}
	n, err := strconv.ParseInt(text, 0, 64)
	return float64(n), err == nil
}

// list returns the items of an array, or the pieces between the commas of a bare value.
func (v *value) list() []*value {
	if v.kind != bare {
		return v.items
	}
	var items []*value
	for piece := range strings.SplitSeq(v.text, ",") {
		items = append(items, &value{kind: bare, at: v.at, text: strings.TrimSpace(piece)})
	}
	return items
}

// String describes the value for an error.
func (v *value) String() string {
	switch v.kind {
	case table:
		return "a table"
	case array:
		return "this list"
	case quoted:
		return "the string " + quote(v.text)
	case bare:
		return quote(v.text)
	default:
		return clip(v.text) // the parser allows only letters, digits and signs here
	}
}
