package cheat_test

import (
	"cmp"
	"flag"
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
)

var figures = flag.Int("figures", 0, "print what each cheat gains over `N` matches of a minute")

func TestFigures(t *testing.T) {
	if *figures == 0 {
		t.Skip("needs -figures N")
	}
	setups := []setup{{name: "honest"}}
	for _, c := range cases {
		setups = append(setups, c.setup)
	}
	each(t, setups, func(t *testing.T, i int, referee bool) {
		fmt.Printf("%s, %v\n", t.Name(), setups[i].play(t, referee, *figures, 60*clock.Second))
	})
}

// each runs a subtest for each setup, without and with a referee.
func each(t *testing.T, setups []setup, run func(t *testing.T, i int, referee bool)) {
	for i, s := range setups {
		for _, authority := range []string{"targets", "referee"} {
			t.Run(cmp.Or(s.name, string(s.kind))+"/"+authority, func(t *testing.T) {
				t.Parallel()
				run(t, i, authority == "referee")
			})
		}
	}
}
