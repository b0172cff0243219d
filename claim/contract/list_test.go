package contract

import (
	"slices"
	"strings"
	"testing"
)

func TestReadListsOfSamples(t *testing.T) {
	const one = `{"match":"}\"\\","attack":1,"frame":2,"origin":[0,0,0],"hit_distance":NaN}`
	for text, count := range map[string]int{
		"[]": 0, `{"ok":true,"samples":null}`: 0,
		"[" + one + "," + one + "]":                                        2,
		`{"op": "samples", "ok": true, "samples": [` + one + `], "id": 4}`: 1,
		"\n{\n \"a\": {\"b\": [1]},\n \"Samples\": [\n" + one + "\n ]\n}":  1,
		strings.Repeat(`{"samples":[`+one+"]}\n", 3):                       3,
		`{"samples":[` + strings.Repeat(one+",", 1999) + one + "]}":        2000, // longer than a line may be
		`{"samples":[7],` + one[1:]:                                        1,    // itself a sample
	} {
		want := slices.Repeat([]Sample{{Match: `}"\`, Attack: 1, Frame: 2}}, count)
		for form, saved := range asSaved(text) {
			if got, err := ReadSamples("s.json", strings.NewReader(saved)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%.60s, %s: %d samples, %v", text, form, len(got), err)
			}
		}
	}
}

func TestListErrorsGiveThePlace(t *testing.T) {
	const one = `{"attack":1,"frame":2}`
	for text, want := range map[string]string{
		"[" + one + ",\r\n" + `{"attack":1}]`: "s.json:2: sample 2: the sample has no frame",
		"[" + one:                             "cut short",
		`{"samples":[` + one + "]":            "cut short",
		"[" + one + one + "]":                 "where ',' belongs",
		"[" + one + ",]":                      "a value is missing",
		"[7]":                                 `sample 1: "7" is not a sample`,
		`{"samples":"run.jsonl"}`:             "where '[' belongs",
		"[]\n" + one:                          `s.json:2: the object has no "samples" list`,
		strings.Repeat("[", 2*maxLine):        "longer than 64 KiB",
		`{"op":"samples","ok":false}`:         "a refusal",
	} {
		_, err := ReadSamples("s.json", strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v", text, err)
		}
	}
}
