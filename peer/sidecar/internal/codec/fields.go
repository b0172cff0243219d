package codec

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Types that are not written as their Go kind would be.
var (
	vecType   = reflect.TypeFor[geom.Vec]()
	quatType  = reflect.TypeFor[geom.Quat]()
	extraType = reflect.TypeFor[claim.Extra]()
	partsType = reflect.TypeFor[claim.Parts]()
	limbsType = reflect.TypeFor[claim.Hurtboxes]()
	labelType = reflect.TypeFor[Label]()
	bytesType = reflect.TypeFor[[]byte]()
)

// Field is one key of an object.
type Field struct {
	Key      string
	Type     reflect.Type
	index    []int
	Required bool
}

var knownFields sync.Map // reflect.Type to []Field

// Fields returns the keys of a struct, in order. The caller must not change them.
func Fields(t reflect.Type) []Field {
	if known, ok := knownFields.Load(t); ok {
		return known.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		if f.Anonymous || !f.IsExported() || slices.Contains([]reflect.Type{vecType, quatType, labelType}, t) {
			continue
		}
		fields = append(fields, Field{keyOf(f), f.Type, f.Index, f.Tag.Get("api") == "required"})
	}
	knownFields.Store(t, fields)
	return fields
}

func keyOf(f reflect.StructField) string {
	if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" {
		return key
	}
	var key strings.Builder
	afterLower := false
	for _, r := range f.Name {
		if unicode.IsUpper(r) && afterLower {
			key.WriteByte('_')
		}
		afterLower = unicode.IsLower(r)
		key.WriteRune(unicode.ToLower(r))
	}
	if f.Type == reflect.TypeFor[clock.Micros]() || f.Type == reflect.TypeFor[*clock.Micros]() {
		key.WriteString("_us")
	}
	return key.String()
}
