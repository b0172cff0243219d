package rules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// A field is one kind of value, with its limits, bound to the place where it is kept.
type field interface {
	// read stores a value of the right type, whatever the limits, and reports whether it was one.
	read(v *source.Value) bool
	// valid reports whether what is stored is within the limits.
	valid() bool
	// want describes the valid values, to follow the word "write".
	want() string
	// String returns what is stored, as TOML that read takes back exactly.
	String() string
}

// An optional field can be left out of a complete file.
type optional interface{ absent() bool }

func absent(f field) bool {
	o, ok := f.(optional)
	return ok && o.absent()
}

type flag struct{ at *bool }

func (f flag) valid() bool    { return true }
func (f flag) want() string   { return "true or false" }
func (f flag) String() string { return strconv.FormatBool(*f.at) }

func (f flag) read(v *source.Value) bool {
	*f.at = v.Text == "true"
	return v.Is(source.Bool) && (*f.at || v.Text == "false")
}

type number struct {
	at       *float64
	min, max float64
}

func (f number) valid() bool    { return *f.at >= f.min && *f.at <= f.max }
func (f number) want() string   { return "a number from " + decimal(f.min) + " to " + decimal(f.max) }
func (f number) String() string { return decimal(*f.at) }

func (f number) read(v *source.Value) (ok bool) {
	*f.at, ok = v.Float()
	return ok
}

// decimal returns the shortest text that reads back as x, with an exponent only where it would be long without.
func decimal(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size > 1e15) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// An override is a number that may be unset.
type override struct {
	at       **float64
	min, max float64
}

func (f override) number() number { return number{*f.at, f.min, f.max} }
func (f override) absent() bool   { return *f.at == nil }
func (f override) valid() bool    { return f.absent() || f.number().valid() }
func (f override) want() string   { return f.number().want() }

func (f override) String() string {
	if f.absent() {
		return decimal(f.max) // an example, for a line that is commented out
	}
	return f.number().String()
}

func (f override) read(v *source.Value) bool {
	*f.at = new(float64)
	return f.number().read(v)
}

type count struct {
	at       *int
	min, max int
}

func (f count) valid() bool    { return *f.at >= f.min && *f.at <= f.max }
func (f count) want() string   { return fmt.Sprintf("a whole number from %d to %d", f.min, f.max) }
func (f count) String() string { return strconv.Itoa(*f.at) }

func (f count) read(v *source.Value) bool {
	x, ok := v.Float()
	if !ok || x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
		return false
	}
	*f.at = int(x)
	return true
}

// bits is a mask. It is also read as a signed number, as Unity prints one: -1 is every layer.
type bits struct{ at *uint32 }

func (f bits) valid() bool    { return true }
func (f bits) want() string   { return "a mask of 32 bits, such as 0b101 or 0xffffffff" }
func (f bits) String() string { return fmt.Sprintf("%#x", *f.at) }

func (f bits) read(v *source.Value) bool {
	x, ok := v.Float()
	*f.at = uint32(int64(x))
	return ok && x == math.Trunc(x) && x >= math.MinInt32 && x <= math.MaxUint32
}

type choice[T ~string] struct {
	at      *T
	options []T
}

func (f choice[T]) valid() bool    { return slices.Contains(f.options, *f.at) }
func (f choice[T]) String() string { return quote(string(*f.at)) }

func (f choice[T]) want() string {
	words := make([]string, len(f.options))
	for i, option := range f.options {
		words[i] = quote(string(option))
	}
	return series(words, "or")
}

func (f choice[T]) read(v *source.Value) bool {
	*f.at = T(v.Text)
	return v.Is(source.String)
}

const maxName = 24 // bytes

var wantName = fmt.Sprintf("a name of 1 to %d characters from a-z, 0-9, _ and -", maxName)

func validName(name string) bool {
	return name != "" && len(name) <= maxName && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

type label struct{ at *string }

func (f label) valid() bool    { return validName(*f.at) }
func (f label) want() string   { return wantName }
func (f label) String() string { return quote(*f.at) }

func (f label) read(v *source.Value) bool {
	*f.at = v.Text
	return v.Is(source.String)
}

// digits is a key or a hash in hexadecimal, or empty.
type digits struct {
	at    *string
	count int
	what  string
}

func (f digits) String() string { return quote(*f.at) }
func (f digits) want() string {
	return fmt.Sprintf(`the %d digits of %s, or "" for none`, f.count, f.what)
}

func (f digits) valid() bool {
	return *f.at == "" || (len(*f.at) == f.count && strings.Trim(*f.at, "0123456789abcdef") == "")
}

func (f digits) read(v *source.Value) bool {
	*f.at = strings.ToLower(v.Text)
	return v.Is(source.String)
}

// slots is a list of weapons' names.
type slots struct{ at *[]string }

func (f slots) valid() bool  { return len(*f.at) >= 1 && len(*f.at) <= MaxSlots }
func (f slots) want() string { return fmt.Sprintf("a list of 1 to %d weapons' names", MaxSlots) }

func (f slots) String() string {
	names := make([]string, len(*f.at))
	for i, name := range *f.at {
		names[i] = quote(name)
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (f slots) read(v *source.Value) bool {
	*f.at = nil
	for _, item := range v.List() {
		if !item.Is(source.String) {
			return false
		}
		*f.at = append(*f.at, item.Text)
	}
	return v.Is(source.Array)
}
