package rules

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/source"
)

const sample = `# A slower game, in metres.
mode = "victim"
rewind_cap = 300
tolerance = 0.45
loadout = ["rifle", "laser"]
units_per_metre = 1

[movement]
run = 5.5

[weapons.rifle]
damage = 10

[weapons.laser]
damage = 2.5
interval = "16.667ms"

[stances.guard]
muzzle = [0, 1.5, 0]

[[stances.guard.parts]]
name = "shield"
from = [0, 0.5, -0.4]
to = [0, 1.6, -0.4]
radius = 0.3
pierce = 0
multiplier.hitscan = 0

[[stances.guard.parts]]
name = "head"
from = [0, 1.8, 0]
radius = 0.15
head = true
`

func parse(t testing.TB, text string) *Rules {
	t.Helper()
	r, err := Parse("r.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

// roundTrip checks that marshalled rules read back as the same rules, and those as the same bytes.
func roundTrip(t testing.TB, r *Rules) {
	t.Helper()
	text, err := r.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	var back Rules
	if err := back.UnmarshalText(text); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	same(t, &back, r)
	same(t, string(back.compact()), string(text))
}

func TestTextReadsBack(t *testing.T) {
	for _, r := range []*Rules{Default(), parse(t, sample)} {
		same(t, parse(t, r.Text()), r)
		roundTrip(t, r)
		for line := range strings.Lines(r.Text()) {
			if len(line) > 120 {
				t.Errorf("long line: %s", line)
			}
		}
	}
}

func TestMarshalledRulesOweNothingToTheDefaults(t *testing.T) {
	r := Default()
	r.Weapons = []Weapon{r.Weapons[2], r.Weapons[0]}
	r.Stances = r.Stances[1:]
	r.Loadout = []string{"rifle"}
	r.UnitsPerMetre, r.Tolerance, r.ViewDelay = 39.37, 1.0/3, 1
	roundTrip(t, r)
}

func TestUnmarshalNeedsEveryKey(t *testing.T) {
	text := Default().compact()
	for line, want := range map[string]string{
		"exact_view=true\n": "exact_view is missing",
		"run=700\n":         "movement.run is missing",
		"pellets=12\n":      "weapons.shotgun.pellets is missing",
		"slack=1\n":         "stances.stand.parts.head.slack is missing",
	} {
		r := parse(t, sample)
		failsWith(t, r.UnmarshalText(bytes.Replace(text, []byte(line), nil, 1)), want)
		same(t, r, parse(t, sample))
	}
}

func FuzzUnmarshalText(f *testing.F) {
	f.Add(Default().compact())
	f.Add(parse(f, sample).compact())
	f.Fuzz(func(t *testing.T, text []byte) {
		var r Rules
		if err := r.UnmarshalText(text); err != nil {
			safe(t, err)
			return
		}
		roundTrip(t, &r)
	})
}

// safe checks that an error holds nothing that a terminal would act on.
func safe(t *testing.T, err error) {
	t.Helper()
	if text := err.Error(); source.Printable(text) != text {
		t.Errorf("unsafe error %q", text)
	}
}
