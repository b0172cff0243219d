package source

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// maxNumber is claim.MaxCoordinate, which cannot be imported from here.
const maxNumber = 1e9

// Value is a part of a TOML file. One that is wrong reads as if it were absent, and leaves its fault for Err.
type Value struct {
	doc   *document
	kind  unstable.Kind // Invalid: absent
	name  string
	line  int
	text  string
	items []*Value // of a list, or of a table in the file's order
	keys  map[string]*Value
}

// Err returns the first fault found anywhere in the file.
func (v *Value) Err() error { return v.doc.err }

// Place returns where the value is or, if it is absent, where its table is.
func (v *Value) Place() Place { return Place{v.doc.file, v.line} }

// Fail records a fault in the value.
func (v *Value) Fail(format string, args ...any) {
	if v.doc.err == nil {
		v.doc.err = v.Place().Errorf(format, args...)
	}
}

// Given reports whether the file has the value.
func (v *Value) Given() bool { return v.kind != unstable.Invalid }

func (v *Value) want(what string) {
	switch {
	case !v.Given():
	case v.kind == unstable.Table || v.kind == unstable.Array:
		v.Fail("%s must be %s", v.name, what)
	default:
		v.Fail("%s must be %s, not %s", v.name, what, Quote(v.text))
	}
}

// Key returns one of a table's values, which may be absent.
func (v *Value) Key(name string) *Value {
	if child := v.keys[name]; child != nil {
		return child
	}
	return &Value{doc: v.doc, name: name, line: v.line}
}

// Need is Key for a value that has no default.
func (v *Value) Need(name, example string) *Value {
	child := v.Key(name)
	if !child.Given() {
		v.Fail("%s is missing; add it, as in %s = %s", name, name, example)
	}
	return child
}

// Only fails a table that has any other key. top is the file's top-level keys, which are easily put too low.
func (v *Value) Only(known, top []string) {
	for _, child := range v.items {
		switch {
		case slices.Contains(known, child.name):
		case slices.Contains(top, child.name):
			child.Fail("%s belongs at the top level; move it above the first [[table]]", child.name)
		default:
			child.Fail("unknown key %s; the keys here are %s", Quote(child.name), strings.Join(known, ", "))
		}
	}
}

// Tables returns the tables of a list.
func (v *Value) Tables(most int) []*Value {
	return v.list(unstable.Table, most, "a list of tables, each under [["+v.name+"]] or in braces")
}

// Texts returns the strings of a list. A lone string is a list of one.
func (v *Value) Texts(most int) []*Value {
	if v.kind == unstable.String {
		return []*Value{v}
	}
	return v.list(unstable.String, most, "a list of strings in quotes")
}

func (v *Value) list(of unstable.Kind, most int, what string) []*Value {
	if v.kind != unstable.Array {
		v.want(what)
		return nil
	}
	if len(v.items) > most {
		v.items[most].Fail("%s has %d entries, and the limit is %d", v.name, len(v.items), most)
		return nil
	}
	if i := slices.IndexFunc(v.items, func(item *Value) bool { return item.kind != of }); i >= 0 {
		v.items[i].want(what)
		return nil
	}
	return v.items
}

// Text returns a string, or "".
func (v *Value) Text() string {
	if v.kind != unstable.String {
		v.want("a string in quotes")
		return ""
	}
	return v.text
}

// Bool returns a flag, or false.
func (v *Value) Bool() bool {
	if v.kind != unstable.Bool {
		v.want("true or false")
	}
	return v.text == "true"
}

func (v *Value) number() (float64, bool) {
	if v.kind == unstable.Integer {
		n, err := strconv.ParseInt(v.text, 0, 64)
		return float64(n), err == nil
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(v.text, "_", ""), 64)
	return f, err == nil && v.kind == unstable.Float
}

// Int returns a whole number within limits, or the fallback.
func (v *Value) Int(least, most, fallback int) int {
	f, ok := v.number()
	if !ok || f != math.Trunc(f) || f < float64(least) || f > float64(most) {
		v.want("a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most) + ", without quotes")
		return fallback
	}
	return int(f)
}

// Vec returns [x, y, z], or zeros.
func (v *Value) Vec() geom.Vec {
	var xyz []float64
	for _, item := range v.items {
		if f, ok := item.number(); ok && math.Abs(f) <= maxNumber {
			xyz = append(xyz, f)
		}
	}
	if v.kind != unstable.Array || len(v.items) != 3 || len(xyz) != 3 {
		v.want("three numbers within ±1e9, as in [0, 0, -150]")
		return geom.Vec{}
	}
	return geom.Vec{X: xyz[0], Y: xyz[1], Z: xyz[2]}
}
