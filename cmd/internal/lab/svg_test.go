package lab

import (
	"encoding/xml"
	"testing"

	"github.com/hitclaim/hitclaim/claim/rules"
)

func TestEachRowHasACellOfItsOwnInsideThePicture(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {1, 1}, {4, 3}, {36, 10}, {1, 60}, {80, 1}} {
		var result Result
		for _, mode := range []rules.Mode{rules.Victim, rules.Shooter} {
			for _, movement := range Movements()[:2] {
				for i := range size[0] * size[1] {
					result.Rows = append(result.Rows, Row{
						Mode: mode, Movement: movement, PingMS: float64(i % size[0]), JitterMS: float64(i / size[0]),
						MismatchPct: float64(i % 101),
					})
				}
			}
		}
		type shape struct {
			X     int    `xml:"x,attr"`
			Y     int    `xml:"y,attr"`
			W     int    `xml:"width,attr"`
			H     int    `xml:"height,attr"`
			Title string `xml:"title"`
		}
		var svg struct {
			shape
			Boxes []shape `xml:"rect"`
		}
		if err := xml.Unmarshal([]byte(result.SVG()), &svg); err != nil {
			t.Fatal(err)
		}
		cells := map[[2]int]bool{}
		for _, b := range svg.Boxes {
			if b.X < 0 || b.Y < 0 || b.W < 1 || b.H < 1 || b.X+b.W > svg.W || b.Y+b.H > svg.H {
				t.Fatalf("%v: %+v is not in a picture of %d by %d", size, b, svg.W, svg.H)
			}
			if b.Title != "" {
				cells[[2]int{b.X, b.Y}] = true
			}
		}
		if len(cells) != len(result.Rows) {
			t.Errorf("%v: %d cells for %d rows", size, len(cells), len(result.Rows))
		}
	}
}
