package level

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

var unit = Triangle{{}, {X: 1}, {Y: 1}}

func TestArena(t *testing.T) {
	if got := Arena().Hash(); got != "430a6c6c79c01554efb0f7ed99df97bd" {
		t.Errorf("the hash is %s; peers of different versions would no longer share the arena", got)
	}
	for yaw := 0.0; yaw < 2*math.Pi; yaw += math.Pi / 64 {
		r := geom.Ray{Origin: vec(0, 1.7, 0), Direction: geom.Direction(yaw, 0)}
		if _, hit := asIs(Arena()).Trace(r, 22); !hit {
			t.Errorf("no wall at yaw %g", yaw)
		}
	}
}

func TestHashCoversGeometryAndNames(t *testing.T) {
	other := Triangle{{}, {X: 2}, {Y: 1}}
	hash := func(meshes ...Mesh) string { return must(New("x", meshes)).Hash() }
	a, b := Mesh{"a", []Triangle{unit}}, Mesh{"b", []Triangle{other}}
	if hash(a, b) != hash(b, a, Mesh{Name: "empty"}) {
		t.Error("the order of meshes changes the hash")
	}
	if hash(a, b) == hash(Mesh{"b", a.Triangles}, Mesh{"a", b.Triangles}) || hash(a) == hash(Mesh{"a", b.Triangles}) {
		t.Error("different levels have one hash")
	}
}

func TestNamesFitTheRules(t *testing.T) {
	l := must(New("x", []Mesh{{"a" + strings.Repeat("é", 100), []Triangle{unit}}, {"b\xff", []Triangle{unit}}}))
	if got, want := names(l), []string{"a" + strings.Repeat("é", 63), "b\ufffd"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestPlace(t *testing.T) {
	l := must(New("x", []Mesh{{"a", []Triangle{{{}, {X: 1, Z: 3}, {Y: 2}}}}, {"b", []Triangle{unit}}}))
	s := must(l.Place(rules.Level{Scale: 10, Up: rules.ZUp, Off: []string{"b"}}))
	if lo, hi := s.Bounds(); lo != vec(0, 0, -20) || hi != vec(10, 30, 0) {
		t.Errorf("bounds %v to %v", lo, hi)
	}
	if got := slices.Collect(s.Triangles()); !slices.Equal(got, []Triangle{{{}, {X: 10, Y: 30}, {Z: -20}}}) {
		t.Errorf("triangles %v", got)
	}
	for want, set := range map[string]rules.Level{
		`no mesh called "Door"; did you mean "door"?`: {Scale: 1, Off: []string{"Door"}},
		`it has "crates", "door", "floor"`:            {Scale: 1, Off: []string{"hatch"}},
		"the scale is 0":                              {},
		`the up axis is "x"`:                          {Scale: 1, Up: "x"},
	} {
		_, err := Arena().Place(set)
		wantError(t, err, want)
	}
}

func TestLibrary(t *testing.T) {
	var none *Library
	if none.Remove("x"); none.Find(Arena().Hash()) != Arena() || none.Find("x") != nil || none.Levels() != nil {
		t.Error("a nil library holds more or less than the arena")
	}
	numbered := func(i int) *Level { return must(New("x", []Mesh{{strings.Repeat("a", i), []Triangle{unit}}})) }
	var b Library
	for i := range 2 * maxLevels {
		if err := b.Add(numbered(i % maxLevels)); err != nil {
			t.Fatal(err)
		}
	}
	wantError(t, b.Add(numbered(maxLevels)), "which is the limit")
	b.Remove(numbered(0).Hash())
	if b.Find(numbered(0).Hash()) != nil || b.Levels()[0] != b.Find(numbered(1).Hash()) || b.Add(numbered(99)) != nil {
		t.Error("removing a level did not free its place")
	}
}

func TestMistakenFiles(t *testing.T) {
	for data, want := range map[string]string{
		" \n":                        "the file is empty",
		"Kaydara FBX Binary  \x00":   "an FBX file",
		"BLENDER-v300":               "a .blend file",
		"\x28\xb5\x2f\xfd\x00":       ".blend files",
		lfsPrefix + ".github.com/v1": "git lfs pull",
		"\x89PNG\r\n\x1a\n\x00":      "binary data",
		`{"name": "x"}`:              "not glTF",
		"Dear diary":                 `line 1: "Dear" is not an OBJ statement`,
	} {
		_, err := Parse("map.obj", []byte(data))
		wantError(t, err, "map.obj: ")
		wantError(t, err, want)
	}
}

func TestUnreadableFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.obj")
	_, err := Load(path)
	wantError(t, err, "huge.obj: cannot read the level")
	write(t, path, nil)
	if err := os.Truncate(path, maxFileSize+1); err != nil {
		t.Fatal(err)
	}
	_, err = Load(path)
	wantError(t, err, "more than 512 MiB")
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
