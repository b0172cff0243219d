package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hitclaim/hitclaim/claim/source"
)

// Limits on the meshes that are switched off.
const (
	maxOff      = 256
	MaxMeshName = 128 // bytes
)

// Axis is the one that points up in a level's file.
type Axis string

// The axes.
const (
	YUp Axis = "y"
	ZUp Axis = "z" // the file's (x, y, z) is the room's (x, z, -y)
)

// Level names a room's level, and says how it stands in the room.
type Level struct {
	Hash  string  // of its geometry, in hexadecimal; empty: there is no level
	Scale float64 // the room's units in one of the file's
	Up    Axis
	Off   []string // meshes that stop nothing for now
}

// SameGround reports whether the two differ in nothing but which meshes are off.
func (l *Level) SameGround(m *Level) bool {
	return l.Hash == m.Hash && (l.Hash == "" || (l.Scale == m.Scale && l.Up == m.Up))
}

// meshes is a list of names that a modelling tool gave, so they may hold any printable text.
type meshes struct{ at *[]string }

func (f meshes) want() string {
	return fmt.Sprintf("a list of up to %d meshes' names, each of 1 to %d bytes", maxOff, MaxMeshName)
}

func (f meshes) valid() bool {
	return len(*f.at) <= maxOff && !slices.ContainsFunc(*f.at, func(name string) bool {
		return name == "" || len(name) > MaxMeshName || !utf8.ValidString(name)
	})
}

func (f meshes) read(v *source.Value) bool {
	if v.Kind == source.Bare && v.Text == "" {
		*f.at = nil
		return true
	}
	return slots(f).read(v)
}

// String escapes as TOML does, which is not quite as Go does.
func (f meshes) String() string {
	names := make([]string, len(*f.at))
	for i, name := range *f.at {
		var b strings.Builder
		for _, r := range name {
			if unicode.IsPrint(r) && r != '"' && r != '\\' {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, `\U%08X`, r)
			}
		}
		names[i] = `"` + b.String() + `"`
	}
	return "[" + strings.Join(names, ", ") + "]"
}
