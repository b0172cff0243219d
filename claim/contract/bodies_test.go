package contract

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const brute = `"bodies.brute.stances.rear.parts.arm={from=[150,150,0], to=[210,150,0], radius=8, reach=400}",
	"bodies.brute.stances.rear.parts.pack={from=[-200,150,0], to=[-200,190,0], size=[20,120,20], reach=60}",
	"bodies.brute.stances.rear.muzzle=[0,150,0]", "bodies.door.mesh=door", "weapons.rocket.splash=1"`

func TestEveryKindOfWeaponMeetsLimbsBoxesAndMeshes(t *testing.T) {
	const (
		raised = `hurtboxes = { arm = [[150, 450, 0], [210, 450, 0]] }`
		tilted = `hurtboxes = { pack = [[-180, 154, 0], [-220, 154, 0]] }`
		door   = "[[targets]]\nid = 9\nkind = 'door'\n"
	)
	for _, weapon := range []string{"rifle", "sword", "rocket"} {
		for _, c := range []struct {
			x              int
			rest, contract string
		}{
			{190, "", "hits target 7 on the arm"},
			{190, raised, "never hits target 7"},
			{190, "keyframes = [{frame = 0, " + raised + "}, {frame = 50, stance = 'rear'}]", "never hits target 7"},
			{190, "keyframes = [{frame = 100}, {frame = 900, " + raised + "}]", "hits target 7 on the arm"},
			{-200, "", "hits target 7 on the pack"},
			{-245, tilted, "hits target 7 on the pack"},
			{190, door + "position = [190, 0, 60]", "never hits target 7"},
			{190, door, "hits target 7 on the arm"}, // where the level has it
		} {
			failures, err := run(fmt.Sprintf(`level = "arena"
				set = [%s]
				contracts = ["attack 1 %s"]
				attacks = [{id = 1, weapon = %q, frame = 100, position = [%d, 0, 150], aim_at = [%[4]d, 162, 0]}]
				[[targets]]
				id = 7
				kind = "brute"
				position = [0, 8, 0]
				%s`, brute, c.contract, weapon, c.x, c.rest))
			if err != nil || len(failures) > 0 {
				t.Errorf("%s at %d with %q: %v%v", weapon, c.x, c.rest, err, failures.Err())
			}
		}
	}
}

func TestMistakesAboutBodiesAreNamed(t *testing.T) {
	for target, want := range map[string]string{
		`kind = "ogre"`: `the rules have no kind of body "ogre"; they have brute, door`,
		`kind = "door"`: `a door carries the mesh "door", and there is no level`,
		`kind = "brute", hurtboxes = [[0, 0, 0]]`:                            "hurtboxes must be a table of parts",
		`kind = "brute", hurtboxes = {tail = []}`:                            `has no part "tail"; it has arm, pack`,
		`kind = "brute", hurtboxes = {arm = [[0, 0, 0]]}`:                    "arm must be two points",
		`kind = "brute", hurtboxes = {arm = [[0, 0], [0, 0]]}`:               "arm must be three numbers",
		`kind = "brute", hurtboxes = {arm = [[150, 650, 0], [210, 650, 0]]}`: "arm is 500 from its rest, and its reach is 400",
		`kind = "brute", stance = "crouch"`:                                  `no stance "crouch"; they have rear`,
		`position = [0, 0, 0]`:                                               `the rules have no part "arm"`,
	} {
		_, err := run(fmt.Sprintf("set = [%s]\ncontracts = ['attack 1 hits target 7 on the arm']\n"+
			"attacks = [{id = 1, weapon = 'rifle'}]\ntargets = [{id = 7, %s}]", brute, target))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", target, err, want)
		}
	}
}

func TestThePictureHasLimbsBoxesAndMeshes(t *testing.T) {
	text, err := os.ReadFile(examples + "/bodies.toml")
	if err != nil {
		t.Fatal(err)
	}
	failures, err := run(strings.ReplaceAll(string(text), "never hits", "hits"))
	if err != nil || len(failures) != 2 {
		t.Fatal(err, failures)
	}
	svg := checkSVG(t, failures)
	for _, want := range []string{"target 7 in frame 10", "door 9 in frame", `class="box"`, `class="mesh"`} {
		if !strings.Contains(svg, want) {
			t.Errorf("the picture lacks %s", want)
		}
	}
	_, err = run(strings.ReplaceAll(string(text), "never hits target 8", "never hits target 9"))
	if err == nil || !strings.Contains(err.Error(), "target 9 is only a mesh") {
		t.Errorf("a contract on a door: %v", err)
	}
}
