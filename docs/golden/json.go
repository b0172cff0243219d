package golden

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Values returns a line for each value in a JSON text, such as `players[0].kills = 2`. Compared with Missing, an object
// may gain keys, but a list keeps its length.
func Values(t testing.TB, text []byte) []string {
	t.Helper()
	var root any
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return values("", root)
}

func values(path string, v any) (lines []string) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = append(lines, values(strings.TrimPrefix(path+"."+key, "."), v[key])...)
		}
	case []any:
		lines = append(lines, fmt.Sprintf("%s has %d", path, len(v)))
		for i, item := range v {
			lines = append(lines, values(fmt.Sprintf("%s[%d]", path, i), item)...)
		}
	default:
		lines = append(lines, fmt.Sprintf("%s = %#v", path, v))
	}
	return lines
}

// Field is one key of an object.
type Field struct {
	Key  string
	Type reflect.Type
}

// Keys returns a line for each key that encoding/json gives a type, such as `NAME.players[].kills integer`.
func Keys(name string, of reflect.Type) []string { return Shape(name, of, jsonFields) }

// Shape is Keys for an encoding that finds the keys of a struct in its own way.
func Shape(path string, of reflect.Type, fields func(reflect.Type) []Field) []string {
	is := func(kind string) []string { return []string{path + " " + kind} }
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return Shape(path, of.Elem(), fields)
	case reflect.PointerTo(of).Implements(reflect.TypeFor[encoding.TextMarshaler]()), kind == reflect.String:
		return is("string")
	case kind == reflect.Struct && len(fields(of)) > 0:
		var lines []string
		for _, f := range fields(of) {
			lines = append(lines, Shape(path+"."+f.Key, f.Type, fields)...)
		}
		return lines
	case kind == reflect.Struct, of.Implements(reflect.TypeFor[json.Marshaler]()):
		return is(strings.ToLower(of.Name())) // it has a form of its own, as a vector has
	case kind == reflect.Slice && of.Elem() == reflect.TypeFor[byte]():
		return is("bytes")
	case kind == reflect.Slice, kind == reflect.Array:
		return Shape(path+"[]", of.Elem(), fields)
	case kind == reflect.Map:
		return Shape(path+".*", of.Elem(), fields)
	case reflect.Zero(of).CanInt(), reflect.Zero(of).CanUint():
		return is("integer")
	case reflect.Zero(of).CanFloat():
		return is("number")
	default:
		return is(kind.String())
	}
}

func jsonFields(of reflect.Type) (fields []Field) {
	for f := range of.Fields() {
		switch key, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case key == "" && f.Anonymous && f.Type.Kind() == reflect.Pointer:
			fields = append(fields, jsonFields(f.Type.Elem())...)
		case key == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, jsonFields(f.Type)...)
		case key != "" && key != "-":
			fields = append(fields, Field{key, f.Type})
		}
	}
	return fields
}
