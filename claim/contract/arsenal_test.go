package contract

import (
	"os"
	"strings"
	"testing"
)

// arsenal returns the example with one thing changed.
func arsenal(t *testing.T, old, with string) string {
	t.Helper()
	text, err := os.ReadFile(examples + "/arsenal.toml")
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("no %q in the example: %v", old, err)
	}
	return strings.Replace(string(text), old, with, 1)
}

func TestEachPartOfTheArsenalCanFail(t *testing.T) {
	for _, c := range [][3]string{
		{"power = 1.5", "power = 2", "attack 2 hit target 1 in frame 0, but on the torso for 60 damage"},
		{"[1470,0.5]", "[1470,0]", "for 20 damage"},
		{"for 10 healing", "for 10 damage", "for 10 healing"},
		{"team = 2", "team = 1", "attack 3 hit target 2"},
		{"gravity=400", "gravity=500", "bursting at [-300, 71."},
		{"after 2 bounces", "after 1 bounce", "after 2 bounces"},
		{"fuse='2s'", "fuse='1900ms'", "6 frames too early"},
		{"['enemies','self']", "['enemies']", "attack 6 did not hit target 6"},
		{"wall_depth=60", "wall_depth=45", "attack 7 did not hit target 7"},
		{"wall_depth=60", "wall_depth=75", "attack 8 hit target 8"},
	} {
		failures, err := run(arsenal(t, c[0], c[1]))
		if err != nil || len(failures) == 0 || !strings.Contains(failures[0].Message, c[2]) {
			t.Errorf("%s: got %v%v, want %s", c[1], err, failures.Err(), c[2])
		}
	}
}

func TestMistakesAboutAnArsenalAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"power = 1.5", "power = 3", "power must be a number from 1 to 2"},
		{"cone = 0.0001", "cone = 0.1", "cone must be a number from 0 to 0.05"},
		{"team = 2", "team = 256", "team must be a whole number from 0 to 255"},
		{"attacker = 6", "attacker = 60", `there is no target "60"`},
		{"attacker = 6", "attacker = 6, team = 1", "has its own team"},
		{"heals=true", "heals=true, affects=['self']", "a mender affects only its attacker"},
		{"for 30 damage", "after 2 bounces", "a carbine fires no projectile"},
		{"never hits target 8", "never hits target 8 after 1 bounce", "a hit that never comes"},
	} {
		if _, err := run(arsenal(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestASentenceAboutAFlightReadsBack(t *testing.T) {
	const text = "attack 1 hits target 2 exactly once for 2.5 healing after 1 bounce bursting at [-1, 0, 2.5] in frame 3"
	if c := MustParse(text); c.String() != text || c.FitsSamples() == nil {
		t.Errorf("%s: %v", c, c.FitsSamples())
	}
}

func TestThePictureHasBounces(t *testing.T) {
	failures, err := run(arsenal(t, "after 2 bounces", "after no bounces"))
	if err != nil || len(failures) != 1 {
		t.Fatal(err, failures)
	}
	exported := Check(failures[0].evidence.samples, Hits(5, 5).Times(0))
	for _, list := range []Failures{failures, exported} {
		// Two bounces and the landing, in each of two views, and one in the legend.
		if marks := strings.Count(checkSVG(t, list), `class="bounce"`); marks != 7 {
			t.Errorf("%d bounces are marked", marks)
		}
	}
}
