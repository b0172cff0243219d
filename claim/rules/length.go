package rules

import (
	"strconv"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/source"
)

// A scalable field is measured in units, so it follows units_per_metre.
type scalable interface{ scale(by float64) }

// scale converts the lengths among the keys from one number of units a metre to another.
func scale(keys []key, from, to float64) {
	if from == to {
		return
	}
	for _, k := range keys {
		if f, ok := k.field.(scalable); ok {
			f.scale(to / from)
		}
	}
}

// scaled multiplies and rounds to 12 digits, so that 115 cm becomes 1.15 m and not 1.1500000000000001.
func scaled(x, by float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x*by, 'g', 12, 64), 64) // it reads all that FormatFloat writes
	return x
}

// A length is a distance or a speed.
type length struct {
	at  *float64
	min float64
}

func (f length) number() number            { return number{f.at, f.min, maxLength} }
func (f length) read(v *source.Value) bool { return f.number().read(v) }
func (f length) valid() bool               { return f.number().valid() }
func (f length) want() string              { return f.number().want() + " units" }
func (f length) String() string            { return f.number().String() }
func (f length) scale(by float64)          { *f.at = scaled(*f.at, by) }

type point struct{ at *geom.Vec }

func (f point) axes() [3]length {
	return [3]length{{&f.at.X, -maxLength}, {&f.at.Y, -maxLength}, {&f.at.Z, -maxLength}}
}

func (f point) want() string {
	return "a point [x, y, z] within " + decimal(maxLength) + " units each way"
}

func (f point) read(v *source.Value) bool {
	a, items := f.axes(), v.List()
	return len(items) == len(a) && a[0].read(items[0]) && a[1].read(items[1]) && a[2].read(items[2])
}

func (f point) valid() bool {
	a := f.axes()
	return a[0].valid() && a[1].valid() && a[2].valid()
}

func (f point) String() string {
	return "[" + decimal(f.at.X) + ", " + decimal(f.at.Y) + ", " + decimal(f.at.Z) + "]"
}

func (f point) scale(by float64) {
	for _, axis := range f.axes() {
		axis.scale(by)
	}
}

// A farEnd is the second end of a capsule, which a sphere leaves out.
type farEnd struct {
	point
	near *geom.Vec
}

func (f farEnd) absent() bool { return *f.at == *f.near }

// sides is the size of a box, which a capsule leaves out.
type sides struct{ point }

func (f sides) absent() bool { return *f.at == geom.Vec{} }
func (f sides) want() string {
	return "a size [x, y, z], each above 0 and up to " + decimal(maxLength) + " units"
}

func (f sides) valid() bool {
	return f.absent() || (f.point.valid() && min(f.at.X, f.at.Y, f.at.Z) >= minLength)
}

// A girth is the radius of a capsule, which a box leaves out.
type girth struct {
	length
	size *geom.Vec
}

func (f girth) absent() bool { return *f.size != geom.Vec{} }
func (f girth) valid() bool  { return f.absent() || f.length.valid() }
