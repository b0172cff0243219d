package codec

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// maxEcho is how many characters of an unknown key an error repeats.
const maxEcho = 64

// A fault is an error on its way up, gathering the path to its field.
type fault struct {
	code claim.Code
	path string
	why  string
}

func invalid(format string, args ...any) *fault {
	return &fault{code: claim.ErrInvalid, why: fmt.Sprintf(format, args...)}
}

func (f *fault) under(step string) *fault {
	f.path = step + f.path
	return f
}

// Bind fills a struct from an object. Null counts as left out. The error is a *claim.Error that names the field.
func Bind[T any](v *Value, into *T) error {
	f := bind(v, reflect.ValueOf(into).Elem())
	if f == nil {
		return nil
	}
	path := strings.TrimPrefix(f.path, ".")
	return claim.Errorf(f.code, path, "%s %s", path, f.why)
}

func bind(v *Value, to reflect.Value) *fault {
	switch t := to.Type(); {
	case to.Kind() == reflect.Pointer:
		if v.kind == kindNull {
			return nil
		}
		to.Set(reflect.New(t.Elem()))
		return bind(v, to.Elem())
	case to.CanFloat():
		if v.kind != kindNumber {
			return v.isNot("a number")
		}
		if math.IsNaN(v.number) || math.IsInf(v.number, 0) {
			return invalid("must be finite")
		}
		to.SetFloat(v.number)
	case to.CanInt(), to.CanUint():
		return bindWhole(v, to)
	case to.Kind() == reflect.Bool:
		if v.kind != kindBool {
			return v.isNot("true or false")
		}
		to.SetBool(v.truth)
	case to.Kind() == reflect.String:
		if v.kind != kindText && v.kind != kindBinary {
			return v.isNot("a string")
		}
		if !utf8.ValidString(v.text) {
			return invalid("must be UTF-8")
		}
		to.SetString(v.text)
	case t == vecType, t == quatType:
		return bindAxes(v, to)
	case t == bytesType, t == extraType:
		return bindBytes(v, to)
	case t == limbsType:
		return bindHurtboxes(v, to)
	case t == labelType:
		return bindLabel(v, to.Addr().Interface().(*Label))
	case to.Kind() == reflect.Slice:
		return bindList(v, to)
	default:
		return bindObject(v, to)
	}
	return nil
}

func (v *Value) isNot(wanted string) *fault { return invalid("must be %s, not %v", wanted, v.kind) }

func bindWhole(v *Value, to reflect.Value) *fault {
	if v.kind != kindNumber {
		return v.isNot("a whole number")
	}
	least, most := int64(0), int64(min(uint64(math.MaxUint64)>>(64-to.Type().Bits()), maxWhole))
	if to.CanInt() {
		most = min(int64(math.MaxInt64)>>(64-to.Type().Bits()), maxWhole)
		least = -most
	}
	switch n, whole := v.whole(); {
	case !whole || n < least || n > most:
		return invalid("must be a whole number from %d to %d, not %v", least, most, v.number)
	case to.CanInt():
		to.SetInt(n)
	default:
		to.SetUint(uint64(n))
	}
	return nil
}

func bindLabel(v *Value, to *Label) *fault {
	switch v.kind {
	case kindNumber:
		return bind(v, reflect.ValueOf(&to.Number).Elem())
	case kindText, kindBinary:
		to.Named = true
		return bind(v, reflect.ValueOf(&to.Name).Elem())
	default:
		return v.isNot("a string or a whole number")
	}
}

// bindAxes reads [x, y, z] or, as engines serialise their vectors, {"x":…, "y":…, "z":…}; and likewise with w.
func bindAxes(v *Value, to reflect.Value) *fault {
	axes := []string{"x", "y", "z", "w"}[:to.NumField()]
	wrong := func() *fault { return invalid("must be %d numbers: [%s]", len(axes), strings.Join(axes, ", ")) }
	if len(v.items) != len(axes) {
		return wrong()
	}
	for axis, name := range axes {
		i := axis
		if v.kind == kindObject {
			if i = slices.IndexFunc(v.items, func(item Value) bool { return item.key == name }); i < 0 {
				return wrong()
			}
		}
		if f := bind(&v.items[i], to.Field(axis)); f != nil {
			return f.under(fmt.Sprintf("[%d]", axis))
		}
	}
	return nil
}

func bindHurtboxes(v *Value, to reflect.Value) *fault {
	var pairs [][]geom.Vec
	if f := bind(v, reflect.ValueOf(&pairs).Elem()); f != nil {
		return f
	}
	parts := make([]claim.Hurtbox, len(pairs))
	for i, ends := range pairs {
		if len(ends) != len(parts[i]) {
			return invalid("must be two points: [from, to]").under(fmt.Sprintf("[%d]", i))
		}
		parts[i] = claim.Hurtbox(ends)
	}
	to.Set(reflect.ValueOf(claim.NewHurtboxes(parts)))
	return nil
}

func bindBytes(v *Value, to reflect.Value) *fault {
	data := []byte(v.text)
	switch {
	case v.kind == kindText && v.encoding == JSON:
		var err error
		if data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(v.text, "=")); err != nil {
			return invalid("must be base64")
		}
	case v.kind != kindText && v.kind != kindBinary: // before 2013, msgpack had only strings
		return v.isNot("bytes")
	}
	if extra, ok := to.Addr().Interface().(*claim.Extra); !ok {
		to.SetBytes(data)
	} else if extra.Set(data) != nil {
		return invalid("may have at most %d bytes, not %d", claim.MaxExtra, len(data))
	}
	return nil
}

func bindList(v *Value, to reflect.Value) *fault {
	if v.kind != kindList && (v.kind != kindObject || len(v.items) > 0) { // Lua cannot tell an empty list from {}
		return v.isNot("a list")
	}
	to.Set(reflect.MakeSlice(to.Type(), len(v.items), len(v.items)))
	for i := range v.items {
		if f := bind(&v.items[i], to.Index(i)); f != nil {
			return f.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func bindObject(v *Value, to reflect.Value) *fault {
	if v.kind != kindObject {
		return v.isNot("an object")
	}
	fields := Fields(to.Type())
	given := make([]bool, len(fields))
	for i := range v.items {
		item := &v.items[i]
		var f *fault
		switch n := slices.IndexFunc(fields, func(f Field) bool { return f.Key == item.key }); {
		case n < 0:
			f = unknownField(fields)
		case given[n]:
			f = invalid("is given twice")
		case item.kind != kindNull:
			given[n], f = true, bind(item, to.FieldByIndex(fields[n].index))
		}
		if f != nil {
			return f.under(fmt.Sprintf(".%.*s", maxEcho, item.key))
		}
	}
	for n, f := range fields {
		if f.Required && !given[n] {
			return invalid("is missing").under("." + f.Key)
		}
	}
	return nil
}

func unknownField(fields []Field) *fault {
	if len(fields) == 0 {
		return &fault{code: ErrUnknownField, why: "is not a field; this op has none of its own"}
	}
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key
	}
	return &fault{code: ErrUnknownField, why: "is not a field; there are " + strings.Join(keys, ", ")}
}
