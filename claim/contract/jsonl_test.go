package contract

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

func TestReadSamples(t *testing.T) {
	hit := Sample{
		Match: "3", Attack: 42, Frame: 120, Origin: geom.Vec{X: 1, Y: 2, Z: 3}, Distance: claim.MaxCoordinate,
		Mask: math.MaxUint32, Target: 1<<64 - 1204, HitDistance: 2.5, Duplicate: true,
	}
	own, err := json.Marshal(hit)
	if err != nil {
		t.Fatal(err)
	}
	text := string(own) + `
{"matchId":3,"AttackID":42,"frame":120,"origin":{"x":1,"y":2,"z":3,"magnitude":3.7},"distance":Infinity,` +
		`"layerMask":-1,"target":"Orc","targetId":-1204,"hitDistance":2.5,"isDuplicate":true,"extra":{"a":[]}}

{"match":"3","attack":42.0,"frame":120.0,"origin":"(1, 2, 3)","distance":1e99999,"mask":4294967295,` +
		`"target":"-1204","hit_distance":2.5,"duplicate":1}
  {"attack":1,"frame":2,"target":null,"origin":null,"hit_distance":NaN}`
	for form, saved := range asSaved(text) {
		got, err := ReadSamples("s.jsonl", strings.NewReader(saved))
		if err != nil || !slices.Equal(got, []Sample{hit, hit, hit, {Attack: 1, Frame: 2}}) {
			t.Errorf("%s: %+v, %v", form, got, err)
		}
	}
}

func TestSampleErrorsGiveTheLineAndTheFix(t *testing.T) {
	for line, want := range map[string]string{
		`{"attack":1,"fra`:                             "the sample is cut short",
		`{"attack":1,"frame":2,"origin":{"x":1}`:       "the sample is cut short",
		`{"attack":1,"frame":2},`:                      "not valid JSON",
		`[{"attack":1,"frame":2}]`:                     "or all in one list",
		`{"attack":1}`:                                 "the sample has no frame",
		`{"attack":1,"frame":2.5}`:                     `not "2.5"`,
		`{"attack":1,"frame":2,"Frame":3}`:             "two values",
		`{"attack":1,"frame":2,"target":"Orc\u001b"}`:  `not "Orc\x1b"`,
		`{"attack":1,"frame":2,"mask":4294967296}`:     "32 bits",
		`{"attack":1,"frame":2,"origin":[1,2]}`:        "three numbers",
		`{"attack":1,"frame":2,"duplicate":"perhaps"}`: "true or false",
		"{" + strings.Repeat(" ", 2*maxLine):           "longer than 64 KiB",
	} {
		_, err := ReadSamples("s.jsonl", strings.NewReader(`{"attack":1,"frame":1}`+"\r\n\r\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "s.jsonl:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v", line, err)
		}
	}
}

func TestSamplesInOtherEncodingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\x00}\x00\n\x00":       "s:1: the line has zero bytes",
		"[\x00{\x00}\x00]\x00":   "s:1: sample 1: the line has zero bytes",
		"{\"match\":\"T\xfcr\"}": "s:1: match must be UTF-8",
	} {
		if _, err := ReadSamples("s", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
