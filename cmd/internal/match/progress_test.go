package match

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "playing\n10s\ndone\n",
		true:  "\rplaying\r5s     \r10s\rdone\r      \r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := newProgress(&out)
			p.terminal = terminal
			p.phase("playing")
			for _, text := range []string{"5s", "10s", "10s"} {
				time.Sleep(sparseInterval / 2)
				p.update(text)
			}
			p.phase("done")
			if p.clear(); out.String() != want {
				t.Errorf("terminal %v: got %q", terminal, out.String())
			}
		})
	}
}
