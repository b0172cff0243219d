// Package codec reads and writes the local API's messages, in JSON and in msgpack, from one description: a struct.
//
// Reading has two steps. Parse turns bytes into a Value, within fixed bounds; Bind fills a struct from it, and names
// the field at fault if it cannot. Only Parse and the printers know the encodings.
//
// A field's key is its json tag. Without one it is the field's name in snake case, with "_us" after a time. The fields
// of embedded structs are promoted, and the tag `api:"required"` marks one that must be given.
package codec

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
)

// Encoding is a way to write a message.
type Encoding uint8

// The encodings.
const (
	JSON Encoding = iota
	Msgpack
)

// Limits on one message.
const (
	MaxDepth  = 16      // lists and objects inside one another
	MaxValues = 1 << 16 // keys included
)

// The codes that reading adds to those of package claim.
const (
	ErrMalformed    claim.Code = "malformed"
	ErrTooLarge     claim.Code = "too_large"
	ErrUnknownField claim.Code = "unknown_field"
)

// maxWhole is the greatest whole number that every game engine can hold: they keep numbers in a float64.
const maxWhole = 1<<53 - 1

type kind uint8

const (
	kindNull kind = iota
	kindBool
	kindNumber
	kindText
	kindBinary
	kindList
	kindObject
	kindExtension
)

func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "bytes", "a list", "an object", "an extension"}[k]
}

// Value is a parsed message, or a part of one.
type Value struct {
	kind     kind
	encoding Encoding // of text: where bytes are wanted, JSON's is base64 and msgpack's is raw
	truth    bool
	number   float64
	text     string
	key      string  // under which its object holds it
	items    []Value // of a list or an object
}

// Parse reads exactly one value.
func Parse(e Encoding, data []byte) (Value, error) {
	if e == JSON {
		return parseJSON(data)
	}
	return parseMsgpack(data)
}

// Take moves the given keys of an object into a new object.
func (v *Value) Take(keys ...string) (Value, error) {
	if v.kind != kindObject {
		return Value{}, malformed("a request is an object, not %v", v.kind)
	}
	taken, kept := Value{kind: kindObject}, v.items[:0]
next:
	for _, item := range v.items {
		for _, key := range keys {
			if item.key == key {
				taken.items = append(taken.items, item)
				continue next
			}
		}
		kept = append(kept, item)
	}
	v.items = kept
	return taken, nil
}

func (v *Value) whole() (int64, bool) {
	return int64(v.number), v.kind == kindNumber && v.number == math.Trunc(v.number) && math.Abs(v.number) <= maxWhole
}

// Label is a whole number or a string, whichever the game likes. The zero value is the number 0.
type Label struct {
	Named  bool
	Name   string
	Number int64
}

// budget counts the values of one message.
type budget int

func (b *budget) spend(depth int) error {
	if *b++; *b > MaxValues {
		return claim.Errorf(ErrTooLarge, "", "a message may hold at most %d values", MaxValues)
	}
	if depth > MaxDepth {
		return claim.Errorf(ErrTooLarge, "", "a message may nest at most %d deep", MaxDepth)
	}
	return nil
}

func malformed(format string, args ...any) error {
	return claim.Errorf(ErrMalformed, "", format, args...)
}
