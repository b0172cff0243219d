package codec

import (
	"bytes"
	"encoding"
	"math"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/hitclaim/hitclaim/claim"
)

type printer interface {
	boolean(bool)
	integer(int64)
	float(f float64, bits int)
	text(string)
	binary([]byte)
	key(string)
	open(k kind, length int)
	close(kind)
}

// Message is a struct, or a pointer to one.
type Message any

// Print appends one object with the fields of all the parts. Only nil pointers are left out, so that a game need not
// ask whether a key is there.
func Print(out *bytes.Buffer, e Encoding, parts ...Message) {
	structs := make([]reflect.Value, 0, 4)
	for _, part := range parts {
		if part != nil {
			structs = append(structs, reflect.Indirect(reflect.ValueOf(part)))
		}
	}
	if e == Msgpack {
		printObject(&msgpackPrinter{msgpack.NewEncoder(out), out}, structs...)
		return
	}
	p := jsonPrinter{out}
	printObject(p, structs...)
	p.trim()
}

func printObject(p printer, structs ...reflect.Value) {
	layouts, length := make([]*layout, 0, 4), 0
	for _, s := range structs {
		l := layoutOf(s.Type())
		layouts, length = append(layouts, l), length+l.length(s)
	}
	p.open(kindObject, length)
	for i, s := range structs {
		layouts[i].print(p, s)
	}
	p.close(kindObject)
}

// printFunc prints values of one type.
type printFunc func(printer, reflect.Value)

// printerOf chooses once for a type, since a view has hundreds of values and is printed every frame.
func printerOf(t reflect.Type) printFunc {
	switch zero := reflect.Zero(t); {
	case zero.CanFloat():
		return func(p printer, v reflect.Value) { p.float(finite(v.Float()), 64) }
	case zero.CanInt():
		return func(p printer, v reflect.Value) { p.integer(v.Int()) }
	case zero.CanUint():
		return func(p printer, v reflect.Value) { p.integer(int64(min(v.Uint(), math.MaxInt64))) }
	case t.Kind() == reflect.Bool:
		return func(p printer, v reflect.Value) { p.boolean(v.Bool()) }
	case t.Kind() == reflect.String:
		return func(p printer, v reflect.Value) { p.text(v.String()) }
	case t == vecType, t == quatType:
		return printComponents
	case t == extraType:
		return func(p printer, v reflect.Value) {
			extra, _ := reflect.TypeAssert[claim.Extra](v)
			p.binary(extra.Bytes())
		}
	case t == bytesType:
		return func(p printer, v reflect.Value) { p.binary(v.Bytes()) }
	case t == partsType:
		return printParts
	case t == limbsType:
		return printHurtboxes
	case t == labelType:
		return printLabel
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8: // IDs, keys and digests
		return func(p printer, v reflect.Value) {
			text, _ := v.Interface().(encoding.TextMarshaler).MarshalText()
			p.text(string(text))
		}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		printItem := printerOf(t.Elem())
		return func(p printer, v reflect.Value) {
			p.open(kindList, v.Len())
			for i := range v.Len() {
				printItem(p, v.Index(i))
			}
			p.close(kindList)
		}
	}
	l := layoutOf(t)
	return func(p printer, v reflect.Value) {
		p.open(kindObject, l.length(v))
		l.print(p, v)
		p.close(kindObject)
	}
}

// printComponents prints float32s, as members exchange them; more digits would be noise.
func printComponents(p printer, v reflect.Value) {
	n := v.NumField()
	p.open(kindList, n)
	for i := range n {
		p.float(finite(float64(float32(v.Field(i).Float()))), 32)
	}
	p.close(kindList)
}

func printHurtboxes(p printer, v reflect.Value) {
	parts, _ := reflect.TypeAssert[claim.Hurtboxes](v)
	p.open(kindList, parts.Len())
	for i := range parts.Len() {
		p.open(kindList, 2)
		for _, end := range parts.At(i) {
			p.open(kindList, 3)
			for _, x := range [...]float64{end.X, end.Y, end.Z} {
				p.float(finite(x), 32)
			}
			p.close(kindList)
		}
		p.close(kindList)
	}
	p.close(kindList)
}

func printLabel(p printer, v reflect.Value) {
	if label, _ := reflect.TypeAssert[Label](v); label.Named {
		p.text(label.Name)
	} else {
		p.integer(label.Number)
	}
}

func printParts(p printer, v reflect.Value) {
	parts, _ := reflect.TypeAssert[claim.Parts](v)
	p.open(kindList, parts.Len())
	for pellet := range parts.Len() {
		part, _ := parts.Part(pellet)
		p.integer(int64(part))
	}
	p.close(kindList)
}

// finite keeps a number that JSON cannot write from spoiling a whole message.
func finite(f float64) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	return f
}
