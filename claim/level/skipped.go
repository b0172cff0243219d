package level

import (
	"errors"
	"fmt"
	"strings"
)

// Skipped counts what a file held that stops no ray.
type Skipped struct {
	Points     int `json:"points"`
	Lines      int `json:"lines"`      // segments
	Degenerate int `json:"degenerate"` // triangles with no area
	Unplaced   int `json:"unplaced"`   // glTF meshes that are not in the default scene
}

// String lists the counts that are not zero.
func (s Skipped) String() string {
	var list []string
	add := func(n int, one, many string) {
		if n == 1 {
			list = append(list, "1 "+one)
		} else if n > 1 {
			list = append(list, fmt.Sprintf("%d %s", n, many))
		}
	}
	add(s.Points, "point", "points")
	add(s.Lines, "line", "lines")
	add(s.Degenerate, "triangle with no area", "triangles with no area")
	add(s.Unplaced, "mesh outside the default scene", "meshes outside the default scene")
	if len(list) == 0 {
		return "nothing"
	}
	return strings.Join(list, ", ")
}

func (s Skipped) nothingLeft() error {
	if s == (Skipped{}) {
		return errors.New("no triangles")
	}
	return fmt.Errorf("no triangles, only %s", s)
}
