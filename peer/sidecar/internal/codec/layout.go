package codec

import (
	"reflect"
	"sync"
)

// layout is how to print the fields of one struct type, which must not contain itself.
type layout struct {
	fields   []printedField
	optional [][]int // indexes of the pointers, which are left out when nil
}

type printedField struct {
	key   string
	index []int
	print printFunc
}

var knownLayouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := knownLayouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{}
	for _, f := range Fields(t) {
		held := f.Type
		if held.Kind() == reflect.Pointer {
			held, l.optional = held.Elem(), append(l.optional, f.index)
		}
		l.fields = append(l.fields, printedField{f.Key, f.index, printerOf(held)})
	}
	knownLayouts.Store(t, l)
	return l
}

func (l *layout) length(s reflect.Value) int {
	length := len(l.fields)
	for _, index := range l.optional {
		if s.FieldByIndex(index).IsNil() {
			length--
		}
	}
	return length
}

func (l *layout) print(p printer, s reflect.Value) {
	for i := range l.fields {
		f := &l.fields[i]
		if v := reflect.Indirect(s.FieldByIndex(f.index)); v.IsValid() {
			p.key(f.key)
			f.print(p, v)
		}
	}
}
