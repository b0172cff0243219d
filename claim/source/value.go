package source

import (
	"math"
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds are those of TOML, and Bare.
const (
	Table Kind = iota
	Array
	String
	Number
	Bool
	Date
	Bare // the unquoted text of a KEY=VALUE setting, whose type is that of its key
)

// A Value is a piece of a file or of a setting that knows where it was written and keeps the order of its keys. The
// zero Value is an empty table.
type Value struct {
	Kind  Kind
	At    Place
	Text  string   // a string's content, or any other single value as it was written
	Items []*Value // of an array

	Names    []string // of a table, in the order written
	Children map[string]*Value
	Declared bool // the table or array has had its own header, or the table its braces
}

// Is reports whether the value can be read as that kind.
func (v *Value) Is(kind Kind) bool { return v.Kind == kind || v.Kind == Bare }

// Put adds a key to a table, or replaces it.
func (v *Value) Put(name string, child *Value) {
	if v.Children == nil {
		v.Children = map[string]*Value{}
	}
	if v.Children[name] == nil {
		v.Names = append(v.Names, name)
	}
	v.Children[name] = child
}

// Float returns the value if it is a finite number.
func (v *Value) Float() (float64, bool) {
	if !v.Is(Number) {
		return 0, false
	}
	return ParseNumber(v.Text)
}

// ParseNumber reads a finite number in any of TOML's spellings.
func ParseNumber(text string) (float64, bool) {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x, !math.IsNaN(x) && !math.IsInf(x, 0)
	}
	n, err := strconv.ParseInt(text, 0, 64)
	return float64(n), err == nil
}

// List returns the items of an array, or the pieces between the commas of a bare value.
func (v *Value) List() []*Value {
	if v.Kind != Bare {
		return v.Items
	}
	var items []*Value
	for piece := range strings.SplitSeq(v.Text, ",") {
		items = append(items, &Value{Kind: Bare, At: v.At, Text: strings.TrimSpace(piece)})
	}
	return items
}

// String describes the value for an error.
func (v *Value) String() string {
	switch v.Kind {
	case Table:
		return "a table"
	case Array:
		return "this list"
	case String:
		return "the string " + Quote(v.Text)
	case Bare:
		return Quote(v.Text)
	default:
		return Clip(v.Text) // the parser allows only letters, digits and signs here
	}
}
