package contract

import (
	"slices"
	"strings"
	"testing"
)

func classes(failures Failures) string {
	var words []string
	for _, f := range failures {
		words = append(words, string(f.Class))
	}
	return strings.Join(words, " ")
}

func TestCheck(t *testing.T) {
	samples := []Sample{
		{Attack: 1, Frame: 12, Target: 8}, // out of order
		{Attack: 1, Frame: 10},
		{Attack: 1, Frame: 11, Target: 7},
		{Attack: 1, Frame: 12, Target: 7, Duplicate: true},
		{Attack: 1, Frame: 12, Target: 6},
		{Attack: 1, Frame: 13, Target: 5, Duplicate: true},
		{Attack: 1, Frame: 14, Target: 8},
		{Attack: 2, Frame: 20, Target: 7},
		{Attack: 2, Frame: 21, Overflow: true},
		{Match: "a", Attack: 3, Frame: 1, Target: 7},
		{Match: "b", Attack: 3, Frame: 2, Target: 7},
		{Attack: 4, Frame: 1, Target: 7},
		{Attack: 4, Frame: 1, Target: 7},
	}
	for _, c := range []struct {
		sentence string
		class    Class
		frames   []int
		says     string
	}{
		{sentence: "attack 1 hits target 7 exactly once in frames 11-11"},
		{sentence: "attack 1 hits target 8 twice in frames 12-14"},
		{sentence: "attack 1 hits targets 7, 8 and 6 at least once"},
		{sentence: "attack 1 hits target 9 at most once"},
		{sentence: "attack 1 never hits targets 5 and 9"},
		{sentence: "attack 1 never hits target 8 in frame 13"},
		{sentence: "attack 3 hits target 7 once"},
		{sentence: "in match b, attack 3 hits target 7 in frame 2"},
		{"attack 1 hits target 9", MissedHit, []int{10, 14}, "it hit only targets 7, 8 and 6"},
		{"attack 1 hits target 9 in frames 30-31", MissedHit, []int{30, 31}, "swept only in frames 10-14"},
		{"attack 1 hits target 5", MissedHit, []int{10, 14}, "frame 13 were suppressed"},
		{"attack 1 hits target 7 twice", MissedHit, []int{10, 14}, "only once"},
		{"attack 1 hits target 7 on the head", MissedHit, nil, "no part"},
		{"attack 9 never hits target 7", MissedHit, nil, "samples of attacks 1, 2, 3 and 4"},
		{"in match c, attack 3 never hits target 7", MissedHit, nil, `only in matches "a" and "b"`},
		{"attack 1 hits target 8 at most once", DuplicateHit, []int{12, 14}, "made 2 hits"},
		{"attack 4 hits target 7", DuplicateHit, []int{1, 1}, "in frame 1,"},
		{"attack 1 hits target 7 in frames 12-14", WindowError, []int{11}, "1 frame too early"},
		{"attack 1 hits target 8 twice in frames 10-12", WindowError, []int{14}, "2 frames too late"},
		{"attack 1 never hits target 7", WindowError, []int{11}, "must not"},
		{"attack 1 never hits target 8 in frames 13-20", WindowError, []int{14}, "must not"},
		{"attack 3 hits target 7 in frame 1", WindowError, []int{2}, `(match "b")`},
		{"attack 1 hits targets 6 and 7 in order", WrongOrder, []int{11, 12}, "target 7 before target 6"},
		{"attack 1 hits targets 6 then 8 at least once", WrongOrder, []int{12, 12}, "the order was 8, 6"},
		{"attack 2 hits target 7", Overflow, []int{21}, "enlarge"},
		{"attack 2 never hits target 8", Overflow, []int{21}, "not known"},
	} {
		got := Check(samples, MustParse(c.sentence))
		if classes(got) != string(c.class) ||
			got != nil && (!slices.Equal(got[0].Frames, c.frames) || !strings.Contains(got[0].Error(), c.says)) {
			t.Errorf("%s: got %#v", c.sentence, got)
		}
	}
}

func TestParse(t *testing.T) {
	const minusFive = 1<<64 - 5
	for sentence, want := range map[string]Contract{
		"attack 42 hits target 7 exactly once in frames 120–126": Hits(42, 7).InFrames(120, 126),
		" Attack 42  hits 7 in frames 120 to 126, once. ":        Hits(42, 7).InFrames(120, 126),
		"attack 1 hits target 7 3 times":                         Hits(1, 7).Times(3),
		"attack 1 hits target 7 then target 8 twice each":        Hits(1, 7, 8).Times(2),
		"attack 1 hits targets 7,8,9 in that order":              Hits(1, 7, 8, 9),
		"attack 1 hits target -5 at least 2 times in frame -1":   Hits(1, minusFive).AtLeast(2).InFrames(-1, -1),
		"attack 1 hits target 7 at most twice":                   Hits(1, 7).AtMost(2),
		"attack 1 hits target 7 never":                           Hits(1, 7).Times(0),
		`in match "a, \"b\"", attack 1 misses target 7`:          Hits(1, 7).Times(0).InMatch(`a, "b"`),
		"attack 1 hits target 7 in match m-1.":                   Hits(1, 7).InMatch("m-1"),
	} {
		for _, text := range []string{sentence, want.String()} {
			if got, err := Parse(text); err != nil || got.String() != want.String() {
				t.Errorf("%s: got %q, %v", text, got, err)
			}
		}
	}
	for sentence, want := range map[string]string{
		"":                                        `ends where it needs "attack"`,
		"attack 1 hit target 7":                   `"hits" or "never hits"`,
		"attack 1 hits target 7 and":              "a target's ID",
		"attack 1 hits target 0":                  "not be 0",
		"attack 1 hits targets 7 and 7":           "named twice",
		"attack 1 never hits target 7 twice":      `at "twice"`,
		"attack 1 hits target 7 in frames 9-3":    "write frames 3-9",
		"attack 1 never hits target 7 on the arm": "leave them out",
		"attack 1 hits \x1b[2J":                   `\x1b`,
	} {
		if _, err := Parse(sentence); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", sentence, err)
		}
	}
}

func TestABlockedBlowIsAHitInSamples(t *testing.T) {
	s, err := Load(examples + "/guard.toml")
	if err != nil {
		t.Fatal(err)
	}
	if err := Check(s.stage.play()[1][0].samples, Hits(1, 7)).Err(); err != nil {
		t.Error(err)
	}
}
