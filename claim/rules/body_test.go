package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim/geom"
)

const sampleBodies = `health = 80

[stances.stand.parts.head]
reach = 40

[bodies.grunt]
armour = 0
loadout = ["revolver"]
pose_rate = 30
stances = ["crouch", "stand"]

[bodies.turret]
owner = "any"
max = 8
health = 250.5
speed = 4000
loadout = []

[bodies.turret.stances.idle]
muzzle = [0, 90, 0]

[bodies.turret.stances.idle.parts.case]
from = [0, 50, 0]
size = [60, 100, 60]

[bodies.door]
mesh = "Tür 1"
pivot = [100, 0, -500]

[bodies.twin]
`

func TestAKindTakesWhatItLeavesOutFromAPlayer(t *testing.T) {
	parsed := parse(t, sampleBodies)
	builtInGo := *parsed
	builtInGo.ofKind = nil
	for _, r := range []*Rules{parsed, &builtInGo} {
		grunt, turret, door, twin := r.Of("grunt"), r.Of("turret"), r.Of("door"), r.Of("twin")
		same(t, []float64{grunt.Health, grunt.Armour, turret.Health, turret.Armour}, []float64{80, 0, 250.5, 100})
		same(t, []int{grunt.PoseRate, turret.PoseRate}, []int{30, 60})
		same(t, []int{len(grunt.Loadout), len(turret.Loadout), len(door.Loadout), len(twin.Loadout)}, []int{1, 0, 0, 6})
		same(t, grunt.Stances, []Stance{r.Stances[1], r.Stances[0]})
		same(t, twin.Stances, r.Stances)
		same(t, door.Stances, []Stance{{Name: "stand"}})
		same(t, turret.Stances[0].Parts[0].Size, geom.Vec{X: 60, Y: 100, Z: 60})
		same(t, grunt.Movement, r.Movement)
		same(t, []float64{turret.Movement.Run, turret.Movement.Dash, turret.Movement.Fall}, []float64{4000, 4000, 4000})
		same(t, []bool{door.Movement.Teleport, r.Body("door").Scenery(), r.Body("turret").Scenery()}, []bool{true, true, false})
		same(t, r.Body("twin"), &Body{Name: "twin", Owner: Host, Max: MaxBodies})
		same(t, r.Fastest(), 4000+4000)
		if r.Of("") != r || r.Of("ghost") != r {
			t.Error("a player, or an unknown kind, has other rules than the room's")
		}
	}
}

func TestSettingsChangeAKind(t *testing.T) {
	before := parse(t, sampleBodies)
	r := with(t, before, "health=70", "pose_rate=20", "bodies.turret.health=9", "bodies.turret.loadout=rifle,rocket",
		"bodies.turret.stances.idle.parts.case.size=1,2,3", "bodies.door.pivot=0,0,0", "bodies.door.stances=crouch",
		"bodies.grunt.loadout=", "bodies.twin.stances.crouch.parts.head.radius=40")
	same(t, []float64{r.Of("grunt").Health, r.Of("turret").Health}, []float64{70, 9})
	same(t, r.Of("grunt").PoseRate, 20)
	same(t, [][]string{r.Of("turret").Loadout, r.Of("grunt").Loadout}, [][]string{{"rifle", "rocket"}, {}})
	same(t, r.Of("turret").Stances[0].Parts[0].Size, geom.Vec{X: 1, Y: 2, Z: 3})
	same(t, r.Body("door").Pivot, &geom.Vec{})
	same(t, r.Body("door").Scenery(), false)
	crouch := Default().Stances[1]
	same(t, r.Stances[1], crouch)
	crouch.Parts[0].Shape.Radius = 40
	same(t, r.Of("twin").Stances, []Stance{crouch})
	same(t, before, parse(t, sampleBodies))
	roundTrip(t, r)
}

func TestAKindFollowsTheUnits(t *testing.T) {
	r := with(t, parse(t, sampleBodies), "units_per_metre=1")
	turret := r.Of("turret")
	same(t, []float64{turret.Movement.Dash, turret.Health, r.Of("grunt").Stances[1].Parts[0].Reach}, []float64{40, 250.5, 0.4})
	same(t, []geom.Vec{turret.Stances[0].Muzzle, turret.Stances[0].Parts[0].Size, *r.Body("door").Pivot},
		[]geom.Vec{{Y: 0.9}, {X: 0.6, Y: 1, Z: 0.6}, {X: 1, Z: -5}})
	same(t, with(t, r, "units_per_metre=100"), parse(t, sampleBodies))

	// What a file gives is in its own units, and what a kind borrows is converted once.
	imp := parse(t, "units_per_metre = 1\n[bodies.imp]\nspeed = 3\nstances.stand.parts.head.reach = 0.5").Of("imp")
	head := imp.Stances[0].Parts[0]
	same(t, []float64{imp.Movement.Run, head.Reach, head.Shape.Radius, head.Slack}, []float64{3, 0.5, 0.15, 0.01})
}

func TestKindsSurviveBeingWrittenOut(t *testing.T) {
	for _, r := range []*Rules{
		parse(t, sampleBodies),
		with(t, parse(t, sampleBodies), "units_per_metre=39.37"),
		// A kind's stance may have the name of a player's, and nothing else of it.
		parse(t, "[bodies.ball.stances.stand]\nparts = [{name='head', from=[0,9,0], size=[1,2,3]}]"),
		with(t, Default(), "stances.stand.parts.torso.size=60,80,30", "bodies.imp.speed=0"),
	} {
		roundTrip(t, r)
		same(t, parse(t, r.Text()), r)
	}
}

func TestABadKindIsNamed(t *testing.T) {
	const part = "[bodies.imp.stances.stand.parts.tail]\n"
	var crowd strings.Builder
	for i := range maxKinds + 1 {
		fmt.Fprintf(&crowd, "[bodies.kind%d]\n", i)
	}
	for text, want := range map[string]string{
		"bodies = 3":                                   `:1: bodies cannot be 3; write each one's keys under [bodies.NAME]`,
		"[bodies]\nhealth = 3":                         `:2: bodies.health cannot be 3; write each key under [bodies.NAME]`,
		"[bodies.'big imp']":                           `:1: bodies cannot hold "big imp"`,
		"[bodies.imp]\nhelth = 3":                      `did you mean "health"?`,
		"[bodies.imp]\nhealth = 0":                     `:2: bodies.imp.health cannot be 0`,
		"[bodies.imp]\nspeed = -1":                     `:2: bodies.imp.speed cannot be -1`,
		"[bodies.imp]\nmax = 257":                      `:2: bodies.imp.max cannot be 257`,
		"[bodies.imp]\nowner = 'me'":                   `:2: bodies.imp.owner cannot be the string "me"; write "host" or "any"`,
		"[bodies.imp]\npivot = [1, 2]":                 `write a point [x, y, z]`,
		"[bodies.imp]\nloadout = ['riffle']":           `:2: bodies.imp.loadout has the unknown weapon "riffle"; did you mean "rifle"?`,
		"[bodies.imp]\nstances = ['prone']":            `:2: bodies.imp.stances has the unknown stance "prone"`,
		"[bodies.imp]\nstances = []":                   `write a list of stances' names`,
		"[bodies.imp]\nstances = 'stand,stand'":        `:2: bodies.imp.stances`,
		"[bodies.imp.stances.fly]":                     `:1: bodies.imp.stances.fly is new, so it needs muzzle`,
		part + "size = [1, 1, 1]":                      `:1: bodies.imp.stances.stand.parts.tail is new, so it needs from`,
		part + "size = [1, 0, 1]":                      `each above 0`,
		part + "size = [1, 1, 1]\nradius = 5":          `:3: bodies.imp.stances.stand.parts.tail has a size, so it is a box and takes no radius`,
		"[bodies.imp.stances.fly]\nmuzzle = [0, 0, 0]": `:1: bodies.imp.stances.fly.parts has 0 entries`,
		part + "reach = -1":                            `:2: bodies.imp.stances.stand.parts.tail.reach cannot be -1`,
		crowd.String():                                 `:33: there can be at most 32 kinds of body`,
	} {
		if _, err := Parse("rules", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
