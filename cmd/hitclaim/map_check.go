package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

// A level that is narrower or wider than these, in metres, is more likely to be in other units.
const (
	narrowestLevel = 3
	widestLevel    = 1000
)

type mapReport struct {
	OK        bool          `json:"ok"`
	File      string        `json:"file"`
	Hash      string        `json:"hash"`
	Triangles int           `json:"triangles"` // as a modelling tool counts: those with no area too
	Meshes    []level.Part  `json:"meshes"`
	Off       []string      `json:"off"`
	Bounds    mapBounds     `json:"bounds"`        // the file's units and axes
	Metres    mapBounds     `json:"bounds_metres"` // the room's axes
	Skipped   level.Skipped `json:"skipped"`
	Hints     []string      `json:"hints"`
}

type mapBounds struct {
	Min geom.Vec `json:"min"`
	Max geom.Vec `json:"max"`
}

func (b mapBounds) size() geom.Vec { return b.Max.Sub(b.Min) }

func (b mapBounds) String() string {
	point := func(v geom.Vec) string { return fmt.Sprintf("(%.6g, %.6g, %.6g)", v.X, v.Y, v.Z) }
	size := b.size()
	return fmt.Sprintf("%.6g × %.6g × %.6g, from %s to %s", size.X, size.Y, size.Z, point(b.Min), point(b.Max))
}

func checkMap(c *cli.Context) error {
	m, err := loadPlacedMap(c)
	if err != nil {
		return err
	}
	l := m.room.Level()
	report := mapReport{
		OK: true, File: c.Args().First(), Hash: l.Hash(), Meshes: l.Parts(), Skipped: l.Skipped(),
		Triangles: l.Skipped().Degenerate, Off: append([]string{}, m.rules.Level.Off...),
	}
	for _, part := range report.Meshes {
		report.Triangles += part.Triangles
	}
	report.Bounds.Min, report.Bounds.Max = m.file.Bounds()
	lo, hi := m.room.Bounds()
	report.Metres = mapBounds{lo.Scale(1 / m.rules.UnitsPerMetre), hi.Scale(1 / m.rules.UnitsPerMetre)}
	report.Hints = mapHints(m, report.Metres.size())
	if c.Bool("json") {
		return printJSON(c.App.Writer, report)
	}
	_, err = io.WriteString(c.App.Writer, report.text())
	return err
}

func (r *mapReport) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n", terminal.Escape(r.File))
	fmt.Fprintf(&b, "  hash        %s\n", r.Hash)
	fmt.Fprintf(&b, "  triangles   %d\n", r.Triangles)
	fmt.Fprintf(&b, "  file units  %s\n", r.Bounds)
	fmt.Fprintf(&b, "  metres      %s\n", r.Metres)
	fmt.Fprintf(&b, "  skipped     %s\n", r.Skipped)
	fmt.Fprintf(&b, "  meshes      %d\n", len(r.Meshes))
	for _, part := range r.Meshes {
		name := terminal.Escape(part.Name)
		switch {
		case name == "":
			name = "(no name)"
		case slices.Contains(r.Off, part.Name):
			name += " (off)"
		}
		fmt.Fprintf(&b, "  %10d  %s\n", part.Triangles, name)
	}
	for _, hint := range r.Hints {
		fmt.Fprintf(&b, "hint: %s\n", hint)
	}
	return b.String()
}

// mapHints says what looks wrong with a level of the size, in metres, under the rules.
func mapHints(m placedMap, size geom.Vec) []string {
	hints, set := []string{}, m.rules.Level
	if set.Hash != "" && set.Hash != m.room.Level().Hash() {
		hints = append(hints, "the rules pin another level: their level.hash is "+set.Hash)
	}
	if across := max(size.X, size.Y, size.Z); across < narrowestLevel || across > widestLevel {
		hints = append(hints, fmt.Sprintf("the level is %.4g m across; if that is wrong, change level.scale from %g "+
			"(%g suits a file in metres, and %g one in centimetres)",
			across, set.Scale, m.rules.UnitsPerMetre, m.rules.UnitsPerMetre/100))
	}
	if liesOnItsSide(m.room, size) {
		other := rules.ZUp
		if set.Up == rules.ZUp {
			other = rules.YUp
		}
		hints = append(hints, fmt.Sprintf("the level seems to lie on its side; if so, use --set level.up=%s", other))
	}
	return hints
}

// liesOnItsSide rests on levels being wider than they are high, and having more floor than wall facing any one way.
func liesOnItsSide(s *level.Scene, size geom.Vec) bool {
	var facingY, facingZ float64
	for t := range s.Triangles() {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
		facingY, facingZ = facingY+math.Abs(normal.Y), facingZ+math.Abs(normal.Z)
	}
	return size.Y > 2*size.Z && facingZ > facingY
}
