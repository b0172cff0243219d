package child

import (
	"strings"
	"testing"
)

func TestTailKeepsTheEndWithoutControls(t *testing.T) {
	var kept tail
	for _, text := range []string{strings.Repeat("a", 2*maxTail), "\x1b[2Jpanic:\n\tboom\n"} {
		if n, err := kept.Write([]byte(text)); n != len(text) || err != nil {
			t.Fatal(n, err)
		}
	}
	if got := kept.String(); len(kept) != maxTail || !strings.HasSuffix(got, "aa[2Jpanic:\n\tboom") {
		t.Errorf("kept %d bytes: %q", len(kept), got)
	}
}
