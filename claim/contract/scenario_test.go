package contract

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

const examples = "../../docs/examples/contracts"

func run(text string) (Failures, error) {
	file, err := scenarioFormat.Read("s.toml", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	s, err := readScenario(file)
	if err != nil {
		return nil, err
	}
	return s.Run()
}

// asSaved returns a text as editors and shells write it.
func asSaved(text string) map[string]string {
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	return map[string]string{
		"clean": text, "BOM": "\ufeff" + text,
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE": wide(binary.LittleEndian, "\ufeff"+text), "UTF-16BE": wide(binary.BigEndian, "\ufeff"+text),
	}
}

// checkSVG draws the failures, and returns the picture if it is sound.
func checkSVG(t *testing.T, failures Failures) string {
	t.Helper()
	var svg bytes.Buffer
	if err := failures.WriteSVG(&svg); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(svg.Bytes(), new(struct{})); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(svg.String()) {
		if tag, _, _ := strings.Cut(line, ">"); strings.Contains(tag, "NaN") || strings.Contains(tag, "Inf") {
			t.Fatalf("not a number: %s", line)
		}
	}
	return svg.String()
}

func TestExamplesHold(t *testing.T) {
	files, _ := filepath.Glob(examples + "/*.toml")
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	for _, file := range files {
		s, err := Load(file)
		if err != nil {
			t.Fatal(err)
		}
		if failures, err := s.Run(); err != nil || failures != nil {
			t.Error(err, failures.Err())
		}
	}
}

const duel = `
[[attacks]]
id = 1
weapon = "sword"
frame = 100

[[targets]]
id = 7
position = [60, 0, -150]

[[targets]]
id = 8
position = [-90, 0, -150]
`

func TestScenarioFailures(t *testing.T) {
	for head, want := range map[string]Class{
		`contracts = "attack 1 hits targets 7 and 8 in frames 104–110"`:                       "",
		`contracts = "attack 1 hits targets 8 and 7"`:                                         WrongOrder,
		`contracts = "attack 1 hits target 8 in frames 100-104"`:                              WindowError,
		`contracts = "attack 1 hits target 7 on the legs"`:                                    MissedHit,
		`contracts = "attack 1 hits target 7 on the guard"`:                                   MissedHit,
		`contracts = "attack 1 hits target 7 for 19 damage"`:                                  MissedHit,
		"set = 'weapons.sword.range=50'\ncontracts = 'attack 1 hits target 7'":                MissedHit,
		"set = 'weapons.sword.rehit=1'\ncontracts = 'attack 1 hits target 7'":                 DuplicateHit,
		"buffer = 1\nset = 'weapons.sword.radius=90'\ncontracts = 'attack 1 hits target 7'":   Overflow,
		"level = 'arena'\nset = 'weapons.sword.mask=2'\ncontracts = 'attack 1 hits target 7'": MissedHit,
	} {
		for form, text := range asSaved(head + duel) {
			failures, err := run(text)
			if err != nil || classes(failures) != string(want) {
				t.Fatalf("%s, %s: %v, %v", head, form, err, failures.Err())
			}
			if want != "" && failures[0].Line != strings.Count(head, "\n")+1 {
				t.Errorf("%s, %s: line %d", head, form, failures[0].Line)
			}
			if form == "clean" && want != "" && !strings.Contains(checkSVG(t, failures), ">target 7<") {
				t.Errorf("%s: the picture lacks the target", head)
			}
		}
	}
}

func TestMovement(t *testing.T) {
	const head = "contracts = 'attack 1 hits target 7'\n"
	const dash = head + "attacks = [{id = 1, weapon = 'sword'}]\n[[targets]]\nid = 7\n" +
		"keyframes = [{frame = 6, position = [-900, 0, -150]}, {frame = 7, position = [900, 0, -150]"
	const lunge = head + "targets = [{id = 7, position = [0, 0, -400]}]\n[[attacks]]\nid = 1\nweapon = 'sword'\n"
	for text, want := range map[string]Class{
		dash + "}]": "", dash + ", teleport = true}]": MissedHit,
		lunge: MissedHit, lunge + "velocity = [0, 0, -1400]": "",
	} {
		if failures, err := run(text); err != nil || classes(failures) != string(want) {
			t.Errorf("%s: %v, %v", text, err, failures.Err())
		}
	}
}

func TestLevelIsBesideTheFile(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"wall.obj": "v -9 -9 -1\nv 9 -9 -1\nv 0 9 -1\nf 1 2 3\n",
		"s.toml":   "level = 'wall.obj'\ncontracts = 'attack 1 never hits targets 7 and 8'" + duel,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Load(filepath.Join(dir, "s.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if failures, err := s.Run(); err != nil || failures != nil {
		t.Error(err, failures.Err())
	}
}

func TestScenarioErrorsGiveTheLineAndTheFix(t *testing.T) {
	const good = "contracts = ['attack 1 hits target 7']" + duel
	change := func(old, with string) string { return strings.Replace(good, old, with, 1) }
	for want, text := range map[string]string{
		"s.toml: contracts is missing":                    "",
		"s.toml: the contracts have nothing to check":     "contracts = ['attack 1 hits target 7']",
		"s.toml: larger than 256 KiB":                     strings.Repeat("#\n", 1<<17+1),
		":1: there is nothing to check":                   "contracts = []",
		":1: samples record no part":                      "contracts = ['attack 1 hits target 7 on the head']",
		":1: samples are checked as they are":             "samples = 'x.jsonl'\n" + good,
		":1: there is no target 70":                       change("target 7", "target 70"),
		`:1: the rules have no part "hed"; they have h`:   change("target 7", "target 7 on the hed"),
		":1: there is no attack 2":                        change("attack 1", "attack 2"),
		":1: none.toml: cannot read":                      "rules = 'none.toml'\n" + good,
		":1: buffer must be a whole number from 1":        "buffer = 0\n" + good,
		`:2: setting "health=x"`:                          "set = ['armour=1',\n'health=x']\n" + good,
		":2: cannot read the contract":                    change("7']", "7',\n'attack one']"),
		":2: weapon is missing":                           change(`weapon = "sword"`, ""),
		":4: the rules have no weapon":                    change("sword", "spoon"),
		`:4: cannot read "weapon = “sword”": use str`:     change(`"sword"`, "“sword”"),
		`:5: unknown key "frames"; the keys here are`:     change("frame", "frames"),
		`:5: frame must be a whole number`:                change("100", "1.5"),
		":5: the aim has no direction":                    change("frame = 100", "aim = [0, 0, 0]"),
		":9: position must be three numbers":              change("60, 0", "nan, 0"),
		":12: there is already a target 7":                change("id = 8", "id = 7"),
		":14: contracts belongs at the top level":         duel + "contracts = []",
		":14: the rules have no stance":                   good + "stance = 'sit'",
		":14: frame 1 does not come after 2":              good + "keyframes = [{frame = 2}, {frame = 1}]",
		":14: a body moves by a velocity or by keyfra":    good + "velocity = [1, 0, 0]\nkeyframes = [{frame = 2}]",
		":1: cannot read \"attack 1 hits target 7\": put": "attack 1 hits target 7",
		"end the file's name in .jsonl":                   `{"attack": 1}`,
		`:5: cannot read "frame = 0100"`:                  change("100", "0100"),
		`:5: cannot read "frame = 1__00"`:                 change("100", "1__00"),
		`:14: "id" is already given on line 12`:           good + "id = 9",
	} {
		if _, err := run(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestPictureEscapesText(t *testing.T) {
	const match = "<script>&\x00\xff"
	failures := Check([]Sample{{Match: match, Attack: 1}}, Hits(1, 7), Hits(2, 7).InMatch(match))
	if svg := checkSVG(t, failures); strings.Contains(svg, "<script>") || !strings.Contains(svg, "&lt;script&gt;") {
		t.Error(svg)
	}
}
