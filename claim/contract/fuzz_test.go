package contract

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(`in match "a", attack 42 hits targets 7 and -8 at most twice on the head for 2.5 damage in frames 120–126`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil || len(c.String()) > maxSentence {
			return
		}
		if again, err := Parse(c.String()); err != nil || again.String() != c.String() {
			t.Errorf("%q reads back as %q, %v", c, again, err)
		}
	})
}

func FuzzSamples(f *testing.F) {
	f.Add(`{"attack":1,"frame":2,"origin":[1,2,3],"direction":{"x":1,"y":0,"z":0},"distance":9,"target":7}`)
	f.Add(`{"ok":true,"samples":[{"attack":1,"frame":2,"distance":Infinity}]} [{"attack":1,"frame":3}]`)
	f.Fuzz(func(t *testing.T, text string) {
		if samples, err := ReadSamples("s.jsonl", strings.NewReader(text)); err == nil {
			checkSVG(t, Check(samples, Hits(1, 8, 7).InFrames(5, 6)))
		}
	})
}

func FuzzScenario(f *testing.F) {
	f.Add("set = ['weapons.sword.rehit=1']\ncontracts = ['attack 1 hits targets 8 and 7']" + duel +
		"keyframes = [{frame = 1}, {frame = 106, facing = [1, 0, 0], stance = 'guard'}]")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) { // it may name no file outside this directory
			t.Skip()
		}
		if failures, err := run(text); err == nil {
			checkSVG(t, failures)
		}
	})
}
