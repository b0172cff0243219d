package level

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
	square  = "o door\n" + corners + "f 1 2 3 4\n"
)

func spellings() map[string]string {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return must(unicode.UTF16(order, bom).NewEncoder().String(square))
	}
	face := func(text string) string { return strings.Replace(square, "f 1 2 3 4\n", text, 1) }
	return map[string]string{
		"CRLF":              strings.ReplaceAll(square, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(square, "\n", "\r"),
		"BOM":               "\ufeff" + square,
		"UTF-16":            utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          utf16(unicode.BigEndian, unicode.UseBOM),
		"legacy comment":    "# T\xfcr\n" + square,
		"tabs":              strings.ReplaceAll(square, " ", " \t"),
		"comments":          "# C:\\maps\\\n" + strings.ReplaceAll(square, "\n", " # why\n"),
		"colours":           strings.ReplaceAll(square, " 0\n", " -0.0e0 0.5 0.5 1\n"),
		"negative indices":  face("f -4 -3 -2 -1"),
		"slashes":           face("vt 0 0\nvn 0 0 1\nf 1/1 2/1/1 3//1 4/1/\n"),
		"continued":         face("f 1 \\\r\n2 3\\\n4 \\"),
		"Windows paths":     "mtllib C:\\\n" + face("f 1 2 3\nusemtl C:\\tex\\\r\n f 1 3 4\n"),
		"stray backslashes": strings.ReplaceAll(square, "\n", " \\\n"),
		"continued list":    face("mtllib a.mtl \\\nb.mtl\nf 1 2 3 4"),
		"materials":         face("mtllib absent.mtl\ng door_Oak\nusemtl Oak\ns off\nf 1 2 3\ng door_Iron\nf 1 3 4\n"),
	}
}

func TestOBJSpellingsShareAHash(t *testing.T) {
	want := must(New("x", []Mesh{{"door", []Triangle{{{}, {X: 1}, {X: 1, Y: 1}}, {{}, {X: 1, Y: 1}, {Y: 1}}}}})).Hash()
	for name, text := range spellings() {
		if l, err := Parse(name, []byte(text)); err != nil || l.Hash() != want {
			t.Errorf("%s: another level, or %v", name, err)
		}
	}
}

func TestOBJNames(t *testing.T) {
	const f = "\nf 1 2 3\n"
	text := corners + f + "o house" + f + "g front door" + f + "g default" + f + "o Box#2" + f + "g Tür" + f
	want := []string{"", "Box#2", "Tür", "front door", "house"}
	if got := names(must(Parse("x", []byte(text)))); !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestOBJInOtherEncodingsIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		square + "g T\xfcr\n":            `line 7: the name "T\xfcr" is not UTF-8`,
		"\ufeffo T\xfcr\n" + square:      `line 1: the name "T\xfcr" is not UTF-8`,
		"v\x00 \x000\x00 \x000\x00 \x00": "text in UTF-8",
	} {
		if _, err := Parse("x", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOBJCountsWhatItSkips(t *testing.T) {
	l := must(Parse("x", []byte(square+"p 1 2 3\nl 1 2 3\nf 1 2 2\n")))
	if got := l.Skipped().String(); got != "3 points, 2 lines, 1 triangle with no area" {
		t.Error(got)
	}
}

func TestConcaveFacesKeepTheirOpenings(t *testing.T) {
	for name, c := range map[string]struct {
		ring [][2]int
		area float64
	}{
		"doorway": {[][2]int{{0, 0}, {1, 0}, {1, 2}, {2, 2}, {2, 0}, {3, 0}, {3, 3}, {2, 3}, {1, 3}, {0, 3}}, 7},
		"window":  {[][2]int{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8},
	} {
		for start := range 2 * len(c.ring) {
			if start == len(c.ring) {
				slices.Reverse(c.ring)
			}
			text, face := "", "f"
			for i, p := range c.ring {
				text += fmt.Sprintf("v %d %d 0\n", p[0], p[1])
				face += fmt.Sprint(" ", (start+i)%len(c.ring)+1)
			}
			l := must(Parse(name, []byte(text+face)))
			if math.Abs(area(l)-c.area) > 1e-9 || asIs(l).Blocked(vec(1.5, 1.5, -1), vec(1.5, 1.5, 1)) {
				t.Errorf("%s as %q: the area is %g, or the opening is shut", name, face, area(l))
			}
		}
	}
}

func TestBadOBJ(t *testing.T) {
	for tail, want := range map[string]string{
		"f 1 2 5":           "line 5: there is no vertex 5: 4 come before",
		"f 0 1 2":           "there is no vertex 0",
		"\r\nf 1 \\\n2 -5":  "line 6: there is no vertex -5",
		"f 1 2 x":           `"x" is not a vertex's index`,
		"f 1 2":             "a face needs three vertices",
		"v 1 2":             "a vertex needs three coordinates",
		"v 1 2 3 f 1 2 3":   `a vertex runs into "f"`,
		"s 1\\\ncall a.obj": `line 6: "call" includes`,
		"v 1,5 2 3":         `"1,5" is not a coordinate`,
		"v 1 nan 3":         "line 5: the coordinate NaN",
		"v 1 1e30 3":        "the coordinate 1e+30",
		"surf 0 1 0 1 1 2":  "free-form",
		"":                  "no triangles",
		"l 1 2":             "no triangles, only 1 line",
		"call other.obj 12": "includes another file",
	} {
		_, err := Parse("x", []byte(corners+tail))
		wantError(t, err, want)
	}
}

func FuzzOBJ(f *testing.F) {
	for _, text := range spellings() {
		f.Add([]byte(text))
	}
	f.Add([]byte(corners + "v .7 .5 0\nf 2 3 4 1 5\nl 1 2\np 1"))
	f.Fuzz(parsesSoundly)
}

// parsesSoundly checks that whatever is accepted can be switched, and traced through.
func parsesSoundly(t *testing.T, data []byte) {
	l, err := Parse("x", data)
	if err != nil {
		return
	}
	for _, name := range names(l) {
		if name != cleanName(name) {
			t.Errorf("the name %q does not fit the rules", name)
		}
	}
	lo, hi := asIs(l).Bounds()
	if got, hit := asIs(l).Trace(towards(lo, hi), math.Inf(1)); hit && !(got.Distance <= 2*lo.Dist(hi)) {
		t.Errorf("an impact outside the level: %v", got)
	}
}
