package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

// A rare field is one that most games leave at zero. It is written nowhere while it is, so their rules stay short.
type rare struct{ field }

func (f rare) absent() bool {
	if inner, ok := f.field.(optional); ok { // its zero is a value like any other
		return inner.absent()
	}
	return slices.Contains([]string{"0", `"0ms"`, "false", "[]"}, f.String())
}

func (f rare) scale(by float64) {
	if inner, ok := f.field.(scalable); ok {
		inner.scale(by)
	}
}

// unwrapped returns a field without its rarity.
func unwrapped(f field) field {
	if r, ok := f.(rare); ok {
		return r.field
	}
	return f
}

// A curve is a list of [distance, share], by rising distance.
type curve struct{ at *[][2]float64 }

// maxShare is the most by which falloff or power may scale damage. It is low enough to catch percentages.
const maxShare = 10

const notPercent = "not a percentage: 1 is the weapon's damage, and 0.5 is half of it"

func (f curve) want() string {
	return fmt.Sprintf("up to %d of [distance, share], by rising distance, as in [[1000, 1], [3000, 0.5]]; a share is 0 to %d, and %s",
		maxFalloff, maxShare, notPercent)
}

func (f curve) valid() bool {
	for i := range *f.at {
		point := &(*f.at)[i]
		if !(length{&point[0], 0}).valid() || !(number{&point[1], 0, maxShare}).valid() || (i > 0 && point[0] <= (*f.at)[i-1][0]) {
			return false
		}
	}
	return len(*f.at) <= maxFalloff
}

func (f curve) read(v *source.Value) bool {
	*f.at = nil
	for _, item := range v.Items {
		var point [2]float64
		if pair := item.Items; len(pair) != 2 || !(number{at: &point[0]}).read(pair[0]) || !(number{at: &point[1]}).read(pair[1]) {
			return false
		}
		*f.at = append(*f.at, point)
	}
	return v.Kind == source.Array
}

func (f curve) String() string {
	points := make([]string, len(*f.at))
	for i, point := range *f.at {
		points[i] = "[" + decimal(point[0]) + ", " + decimal(point[1]) + "]"
	}
	return "[" + strings.Join(points, ", ") + "]"
}

func (f curve) scale(by float64) {
	for i := range *f.at {
		length{at: &(*f.at)[i][0]}.scale(by)
	}
}

// A power scales a weapon's damage, or is unset.
type power struct{ override }

func powerAt(at **float64) power { return power{override{at, 0, maxShare}} }

func (f power) want() string { return f.override.want() + ", " + notPercent }

// An audience is the sides that a weapon affects, or unset.
type audience struct{ at *[]Side }

var allSides = []Side{Enemies, Team, Self}

func (f audience) want() string { return `a list of any of "enemies", "team" and "self"` }

func (f audience) valid() bool {
	unknown := func(s Side) bool { return !slices.Contains(allSides, s) }
	return *f.at == nil || (len(*f.at) >= 1 && len(*f.at) <= len(allSides) && !slices.ContainsFunc(*f.at, unknown))
}

func (f audience) read(v *source.Value) bool {
	names := []string{v.Text}
	ok := v.Kind == source.String || slots{&names}.read(v)
	*f.at = []Side{}
	for _, name := range names {
		*f.at = append(*f.at, Side(name))
	}
	return ok
}

func (f audience) String() string {
	var names []string
	for _, side := range *f.at {
		names = append(names, string(side))
	}
	return slots{&names}.String()
}
