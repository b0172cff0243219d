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
		printObject(msgpackPrinter{msgpack.NewEncoder(out)}, structs...)
		return
	}
	p := jsonPrinter{out}
	printObject(p, structs...)
	p.trim()
}

func printObject(p printer, structs ...reflect.Value) {
	length := 0
	for _, s := range structs {
		for _, f := range Fields(s.Type()) {
			if f.Type.Kind() != reflect.Pointer || !s.FieldByIndex(f.index).IsNil() {
				length++
			}
		}
	}
	p.open(kindObject, length)
	for _, s := range structs {
		for _, f := range Fields(s.Type()) {
			if v := reflect.Indirect(s.FieldByIndex(f.index)); v.IsValid() {
				p.key(f.Key)
				printValue(p, v)
			}
		}
	}
	p.close(kindObject)
}

func printValue(p printer, v reflect.Value) {
	switch t := v.Type(); {
	case v.CanFloat():
		p.float(finite(v.Float()), 64)
	case v.CanInt():
		p.integer(v.Int())
	case v.CanUint():
		p.integer(int64(min(v.Uint(), math.MaxInt64)))
	case v.Kind() == reflect.Bool:
		p.boolean(v.Bool())
	case v.Kind() == reflect.String:
		p.text(v.String())
	case t == vecType, t == quatType: // members exchange them as float32, so more digits would be noise
		p.open(kindList, v.NumField())
		for i := range v.NumField() {
			p.float(finite(float64(float32(v.Field(i).Float()))), 32)
		}
		p.close(kindList)
	case t == extraType:
		extra, _ := reflect.TypeAssert[claim.Extra](v)
		p.binary(extra.Bytes())
	case t == bytesType:
		p.binary(v.Bytes())
	case t == partsType:
		parts, _ := reflect.TypeAssert[claim.Parts](v)
		printParts(p, &parts)
	case t == labelType:
		if label, _ := reflect.TypeAssert[Label](v); label.Named {
			p.text(label.Name)
		} else {
			p.integer(label.Number)
		}
	case v.Kind() == reflect.Array: // IDs, keys and digests
		text, _ := v.Interface().(encoding.TextMarshaler).MarshalText()
		p.text(string(text))
	case v.Kind() == reflect.Slice:
		p.open(kindList, v.Len())
		for i := range v.Len() {
			printValue(p, v.Index(i))
		}
		p.close(kindList)
	default:
		printObject(p, v)
	}
}

func printParts(p printer, parts *claim.Parts) {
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
