package contract

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

// A value is a part of a file of contracts. One that is wrong reads as if it were absent, and leaves its fault for
// Err, so that whoever reads the file need check only once.
type value struct {
	node  *source.Value // if the value is absent, an empty table at the place of the table that lacks it
	name  string
	given bool
	fault *error // the first in the file
}

// Err returns the first fault found anywhere in the file.
func (v *value) Err() error { return *v.fault }

// Place returns where the value is or, if it is absent, where its table is.
func (v *value) Place() source.Place { return v.node.At }

// Fail records a fault in the value.
func (v *value) Fail(format string, args ...any) {
	if *v.fault == nil {
		*v.fault = v.Place().Errorf(format, args...)
	}
}

// Given reports whether the file has the value.
func (v *value) Given() bool { return v.given }

func (v *value) want(what string) {
	switch {
	case !v.given:
	case v.node.Kind == source.Table || v.node.Kind == source.Array:
		v.Fail("%s must be %s", v.name, what)
	default:
		v.Fail("%s must be %s, not %s", v.name, what, source.Quote(v.node.Text))
	}
}

// Key returns one of a table's values, which may be absent.
func (v *value) Key(name string) *value {
	node, given := v.node.Children[name]
	if !given {
		node = &source.Value{At: v.node.At}
	}
	return &value{node: node, name: name, given: given, fault: v.fault}
}

// Need is Key for a value that has no default.
func (v *value) Need(name, example string) *value {
	child := v.Key(name)
	if !child.Given() {
		v.Fail("%s is missing; add it, as in %s = %s", name, name, example)
	}
	return child
}

// Only fails a table that has any other key. top is the file's top-level keys, which are easily put too low.
func (v *value) Only(known, top []string) {
	for _, name := range v.node.Names {
		switch child := v.Key(name); {
		case slices.Contains(known, name):
		case slices.Contains(top, name):
			child.Fail("%s belongs at the top level; move it above the first [[table]]", name)
		default:
			child.Fail("unknown key %s; the keys here are %s", source.Quote(name), strings.Join(known, ", "))
		}
	}
}

// Tables returns the tables of a list.
func (v *value) Tables(most int) []*value {
	return v.list(source.Table, most, "a list of tables, each under [["+v.name+"]] or in braces")
}

// Texts returns the strings of a list. A lone string is a list of one.
func (v *value) Texts(most int) []*value {
	if v.node.Kind == source.String {
		return []*value{v}
	}
	return v.list(source.String, most, "a list of strings in quotes")
}

func (v *value) list(of source.Kind, most int, what string) []*value {
	if v.node.Kind != source.Array {
		v.want(what)
		return nil
	}
	var items []*value
	for i, node := range v.node.Items {
		item := &value{node: node, name: v.name, given: true, fault: v.fault}
		if i == most {
			item.Fail("%s has %d entries, and the limit is %d", v.name, len(v.node.Items), most)
			return nil
		}
		if node.Kind != of {
			item.want(what)
			return nil
		}
		items = append(items, item)
	}
	return items
}

// Text returns a string, or "".
func (v *value) Text() string {
	if v.node.Kind != source.String {
		v.want("a string in quotes")
		return ""
	}
	return v.node.Text
}

// Bool returns a flag, or false.
func (v *value) Bool() bool {
	if v.node.Kind != source.Bool {
		v.want("true or false")
	}
	return v.node.Text == "true"
}

// Int returns a whole number within limits, or the fallback.
func (v *value) Int(least, most, fallback int) int {
	f, ok := v.node.Float()
	if !ok || f != math.Trunc(f) || f < float64(least) || f > float64(most) {
		v.want("a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most) + ", without quotes")
		return fallback
	}
	return int(f)
}

// Float returns a number within limits, or the fallback.
func (v *value) Float(least, most, fallback float64) float64 {
	f, ok := v.node.Float()
	if !ok || !(least <= f && f <= most) {
		v.want("a number from " + decimal(least) + " to " + decimal(most) + ", without quotes")
		return fallback
	}
	return f
}

// Vec returns [x, y, z], or zeros.
func (v *value) Vec() geom.Vec {
	var xyz []float64
	for _, item := range v.node.Items {
		if f, ok := item.Float(); ok && math.Abs(f) <= claim.MaxCoordinate {
			xyz = append(xyz, f)
		}
	}
	if v.node.Kind != source.Array || len(v.node.Items) != 3 || len(xyz) != 3 {
		v.want("three numbers within ±1e9, as in [0, 0, -150]")
		return geom.Vec{}
	}
	return geom.Vec{X: xyz[0], Y: xyz[1], Z: xyz[2]}
}
