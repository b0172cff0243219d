package contract

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestBurstsAreDrawnAsSuch(t *testing.T) {
	const scene = "level = 'arena'\ncontracts = 'attack 1 hits target 7 twice'\n" +
		"targets = [{id = 7, position = [120, 0, 920]}]\n[[attacks]]\nid = 1\n"
	for attack, want := range map[string]struct{ staged, exported bool }{
		"weapon = 'rocket'\naim = [0, 0, 1]":                          {true, true},
		"weapon = 'rocket'\naim_at = [120, 140, 920]":                 {true, true},
		"weapon = 'rocket'\naim = [1, 0, 0]":                          {true, false}, // no splash to tell it by
		"weapon = 'rifle'\naim_at = [120, 140, 920]":                  {},
		"weapon = 'sword'\nposition = [120, 0, 780]\naim = [0, 0, 1]": {},
	} {
		staged, err := run(scene + attack)
		if err != nil || len(staged) != 1 {
			t.Fatal(attack, err, staged)
		}
		exported := Check(staged[0].evidence.samples, Hits(1, 7).Times(2))
		if strings.Contains(checkSVG(t, staged), ">burst<") != want.staged ||
			strings.Contains(checkSVG(t, exported), ">burst<") != want.exported {
			t.Errorf("%s: want bursts %+v", attack, want)
		}
		p := exported[0].panel()
		if last := p.Sweeps[len(p.Sweeps)-1]; want.exported && (!last.Splash || last.To != p.Marks[0].At) {
			t.Errorf("%s: the splash does not end at the body: %+v", attack, last)
		}
	}
}

func TestCaptionsKeepClear(t *testing.T) {
	for _, frame := range []int{0, 20, 40} {
		samples := []Sample{{Attack: 1}, {Attack: 1, Frame: 40}}
		svg := checkSVG(t, Check(samples, Hits(1, 7).InFrames(frame, frame)))
		find := func(pattern string) float64 {
			n, _ := strconv.ParseFloat(regexp.MustCompile(pattern).FindStringSubmatch(svg)[1], 64)
			return n
		}
		top, height := find(`<clipPath.* y="(\d+)"`), find(`<clipPath.* height="(\d+)"`)
		if find(`y="([\d.]+)".*>from above`) >= top || find(`y="([\d.]+)".* units<`)-12 <= top+height {
			t.Error("a wall could cross the caption or the ruler")
		}
		box, wide := find(`x="([\d.]+)".*#dce9fc`), find(`width="([\d.]+)".*#dce9fc`)
		if word := find(`x="([\d.]+)".*>window<`); word < box+wide && word+52 > box || word+52 > 1000 {
			t.Errorf("frame %d: the label at %g crosses its box at %g, or the edge", frame, word, box)
		}
	}
}
