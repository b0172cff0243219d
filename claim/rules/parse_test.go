package rules

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hitclaim/hitclaim/claim/geom"
)

func TestFileLiesOverTheDefaults(t *testing.T) {
	same(t, parse(t, ""), Default())

	r := parse(t, sample)
	same(t, r.Mode, Victim)
	same(t, r.RewindCap, 300*ms)
	same(t, r.weaponNames(), []string{"shotgun", "revolver", "rifle", "sword", "rocket", "laser"})
	same(t, r.Weapons[2].Damage, 10)
	same(t, r.Weapons[2].Magazine, 30)
	same(t, r.Weapons[5], Weapon{
		Name: "laser", Kind: Hitscan, Damage: 2.5, Pellets: 1, Range: 100, Interval: 16667, Reload: 1500 * ms,
		Pierce: 0.5, HeadPierce: 0.5, Mask: everyLayer,
	})
	same(t, r.Stances[2], Stance{Name: "guard", Muzzle: geom.Vec{Y: 1.5}, Parts: []Part{{
		Name: "shield", Slack: 0.01, Pierce: new(0.0), Damageable: true, Multiplier: Multiplier{0, 1, 1},
		Shape: geom.Capsule{A: geom.Vec{Y: 0.5, Z: -0.4}, B: geom.Vec{Y: 1.6, Z: -0.4}, Radius: 0.3},
	}, {
		Name: "head", Slack: 0.01, Head: true, Multiplier: Multiplier{1, 1, 1}, Damageable: true,
		Shape: geom.Capsule{A: geom.Vec{Y: 1.8}, B: geom.Vec{Y: 1.8}, Radius: 0.15},
	}}})
}

func TestUnitsScaleOnlyTheDefaults(t *testing.T) {
	r := parse(t, sample)
	same(t, []float64{r.Tolerance, r.MaxTolerance, r.OriginTolerance, r.Health}, []float64{0.45, 0.6, 0.8, 100})
	same(t, r.Movement, Movement{Run: 5.5, Dash: 14, Fall: 30, Gravity: 40, TeleportRange: 100, TeleportInterval: 1000 * ms})
	same(t, []float64{r.Weapons[0].Range, r.Weapons[0].Cone}, []float64{40, 0.085})
	same(t, r.Stances[0].Muzzle, geom.Vec{Y: 1.7})
	same(t, r.Stances[0].Parts[1].Shape, geom.Capsule{A: geom.Vec{Y: 1.15}, B: geom.Vec{Y: 1.5}, Radius: 0.3})
}

func TestListedPartsReplaceAll(t *testing.T) {
	for _, text := range []string{
		"[[stances.stand.parts]]\nname='ball'\nfrom=[0,50,0]\nradius=50\n[stances.stand.parts.multiplier]\nhitscan=2",
		"stances.stand.parts = [{name='ball', from=[0,50,0], radius=50, multiplier={hitscan=2}}]",
	} {
		r := parse(t, text)
		ball := geom.Capsule{A: geom.Vec{Y: 50}, B: geom.Vec{Y: 50}, Radius: 50}
		same(t, r.Stances[0].Parts, []Part{{Name: "ball", Shape: ball, Slack: 1, Damageable: true, Multiplier: Multiplier{2, 1, 1}}})
		same(t, r.Stances[0].Muzzle, geom.Vec{Y: 170})
		same(t, r.Stances[1], Default().Stances[1])
	}
}

func TestSpellingsOfATime(t *testing.T) {
	for _, text := range []string{`240`, `240.0`, `2.4e2`, `2_40`, `2_40.0`, `"240ms"`, `'240 ms'`, `"0.24s"`, `"240"`} {
		same(t, parse(t, "rewind_cap = "+text).RewindCap, 240*ms)
	}
}

func TestEncodings(t *testing.T) {
	wide := func(text string, order binary.AppendByteOrder) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	for _, text := range []string{
		crlf, "\ufeff" + crlf, "# caf\xe9\n" + sample, strings.ReplaceAll(sample, "\n", "\r"),
		wide("\ufeff"+crlf, binary.LittleEndian), wide("\ufeff"+crlf, binary.BigEndian),
	} {
		same(t, parse(t, text), parse(t, sample))
	}
	_, err := Parse("r.toml", []byte(wide(crlf, binary.LittleEndian)))
	failsWith(t, err, "save the file as UTF-8")
}

// In the files, | stands for the end of a line.
var badFiles = map[string]string{
	`|tolerence = 3`:                     `2: unknown key "tolerence"; did you mean "tolerance"?`,
	`armor = 3`:                          `1: unknown key "armor"; did you mean "armour"?`,
	`run = 3`:                            `1: unknown key "run"; it belongs under [movement]`,
	`[movement]|mode = "lead"`:           `2: unknown key "movement.mode"; it belongs at the top level`,
	`[movement]|zzzzz = 1`:               `2: unknown key "movement.zzzzz"; the keys here are run, dash, fall`,
	`[weapon.rifle]|damage = 1`:          `1: unknown key "weapon"; did you mean "weapons"?`,
	`|[weapons.rifel]|damage = 1`:        `2: weapons.rifel is new, so it needs interval; or did you mean "rifle"?`,
	`[weapons.Rifle]`:                    `1: weapons cannot hold "Rifle"; write a name of`,
	`[[weapons]]|name = "a"`:             `1: weapons cannot be this list; write each one's keys under [weapons.NAME]`,
	`health = 1||health = 2`:             `3: "health" is already given on line 1`,
	`[adjust]|[adjust]`:                  `2: "adjust" is already given on line 1`,
	`movement = 3`:                       `1: movement cannot be 3; write its keys under [movement]`,
	`mode = "client"`:                    `1: mode cannot be the string "client"; write "lead", "victim", "shadow", "shooter" or`,
	`mode = "\u001b[2J"`:                 `1: mode cannot be the string "\x1b[2J"`,
	`health = "50"`:                      `1: health cannot be the string "50"; write a number from 0.001 to 1000000,`,
	`health = nan`:                       `1: health cannot be nan`,
	`tolerance = -1`:                     `1: tolerance cannot be -1; write a number from 0 to`,
	`pose_rate = 59.5`:                   `1: pose_rate cannot be 59.5; write a whole number from 1 to 128`,
	`damage = 1`:                         `1: damage cannot be 1; write true or false`,
	`rewind_cap = 0.25`:                  `1: rewind_cap = 0.25 needs a unit; write "0.25s" for seconds, or "0.25ms" for`,
	`rewind_cap = "2 5ms"`:               `1: rewind_cap cannot be the string "2 5ms"`,
	`|rewind_cap = 600`:                  `2: rewind_cap ("600ms") is more than max_rewind ("500ms"); lower it`,
	`|max_rewind = 100`:                  `2: rewind_cap ("250ms") is more than max_rewind ("100ms")`,
	`[weapons.rifle]|rewind_cap = 501`:   `2: weapons.rifle.rewind_cap ("501ms") is more than max_rewind`,
	`|loadout = ["riffle"]`:              `2: loadout has the unknown weapon "riffle"; did you mean "rifle"?`,
	`loadout = []`:                       `1: loadout cannot be this list; write a list of 1 to 8 weapons' names`,
	`new_key = 1|version = 2`:            `2: these rules are version 2 and this hitclaim reads up to version 1`,
	`|[stances.prone]|muzzle = [0,1,0]`:  `2: stances.prone.parts has 0 entries; give it 1 to 32`,
	`[stances.stand]|muzzle = [0, 1]`:    `2: stances.stand.muzzle cannot be this list; write a point [x, y, z]`,
	`[[stances.stand.parts]]|radius = 1`: `1: each of stances.stand.parts needs a name`,
	`[[stances.stand.parts]]|name = "a"`: `1: stances.stand.parts.a is new, so it needs from and radius`,
	`[stances.stand.parts]|name = "a"`:   `1: stances.stand.parts cannot be a table; start each part with [[`,
	`|rewind_cap = 250ms|`:               `2: cannot read "rewind_cap = 250ms": put a time that has a unit in quotes`,
	`|mode = victim`:                     `2: cannot read "mode = victim": put each word in quotes`,
	`damage = True`:                      `1: cannot read "damage = True": write true or false, in lower case`,
	`tolerance = 0,3`:                    `1: cannot read "tolerance = 0,3": write the number with no comma`,
	`|loadout = ["rifle",||`:             `2: cannot read "loadout = [\"rifle\",": not valid TOML`,
}

func TestErrorsGiveTheLineAndTheFix(t *testing.T) {
	for text, want := range badFiles {
		_, err := Parse("r.toml", []byte(strings.ReplaceAll(text, "|", "\r\n")))
		failsWith(t, err, "r.toml:"+want)
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.toml")
	_, err := Load(path)
	failsWith(t, err, path+": cannot read the rules")

	for size, fits := range map[int]bool{maxFile: true, maxFile + 1: false} {
		if err := os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, err := Load(path); fits {
			same(t, r, Default())
		} else {
			failsWith(t, err, "larger than 256 KiB")
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for text := range badFiles {
		f.Add(strings.ReplaceAll(text, "|", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse("r.toml", []byte(text))
		if err != nil {
			safe(t, err)
			return
		}
		roundTrip(t, r)
		same(t, parse(t, r.Text()), r)
	})
}

func TestAWeaponHasTheKeysOfItsKind(t *testing.T) {
	r := parse(t, "units_per_metre=1\n[weapons.rifle]\nspeed=40\nkind='projectile'\n"+
		"[weapons.axe]\nkind='melee'\ndamage=1\ninterval=900\nmask=-2")
	rifle, axe := r.Weapon("rifle"), r.Weapon("axe")
	same(t, []float64{rifle.Damage, rifle.Speed, rifle.Radius, axe.Range, axe.Radius}, []float64{14, 40, 0.1, 2.5, 0.2})
	same(t, axe.Mask, 0xfffffffe)

	for text, want := range map[string]string{
		"weapons.rifle.speed=9":        `with kind = "projectile"`,
		"weapons.sword.pellets=2":      `with kind = "hitscan"`,
		"weapons.sword.last_frame=2":   "first_frame (4) is after last_frame (2)",
		"weapons.rocket.speed=1":       "the limit is 10s",
		"weapons.sword.last_frame=601": "the limit is 10s",
		"level.hash='abc'":             "map check",
	} {
		if _, err := Parse("r.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestMeshNamesSurviveTheWire(t *testing.T) {
	r, read := Default(), new(Rules)
	r.Level.Off = []string{"Door 2", `a"b\c`, "tür\x1b\u200e\n", "門, 𠀀"}
	text, err := r.MarshalText()
	if err == nil {
		err = read.UnmarshalText(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	same(t, read, r)
	same(t, parse(t, r.Text()), r)
}
