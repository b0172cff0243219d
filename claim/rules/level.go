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
		return name == "" || !mesh{&name}.valid()
	})
}

func (f meshes) read(v *source.Value) bool {
	if v.Kind == source.Bare && v.Text == "" {
		*f.at = nil
		return true
	}
	return slots(f).read(v)
}

func (f meshes) String() string {
	names := make([]string, len(*f.at))
	for i := range names {
		names[i] = mesh{&(*f.at)[i]}.String()
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// A mesh is one such name, or empty.
type mesh struct{ at *string }

func (f mesh) absent() bool              { return *f.at == "" }
func (f mesh) valid() bool               { return len(*f.at) <= MaxMeshName && utf8.ValidString(*f.at) }
func (f mesh) want() string              { return fmt.Sprintf("a mesh's name of up to %d bytes", MaxMeshName) }
func (f mesh) read(v *source.Value) bool { return label(f).read(v) }

// String escapes as TOML does, which is not quite as Go does.
func (f mesh) String() string {
	var b strings.Builder
	for _, r := range *f.at {
		if unicode.IsPrint(r) && r != '"' && r != '\\' {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return `"` + b.String() + `"`
}
