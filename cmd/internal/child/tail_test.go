package child

import (
	"strings"
	"testing"
)

func TestTailKeepsTheEndWithoutControls(t *testing.T) {
	var kept tail
	for _, text := range []string{strings.Repeat("a", 2*maxTail), "\x1b[2J\x1b]0;title\a\x1b[1;31mpanic:\r\n\tboom\x1b\n"} {
		if n, err := kept.Write([]byte(text)); n != len(text) || err != nil {
			t.Fatal(n, err)
		}
	}
	if got := kept.String(); len(kept) != maxTail || !strings.HasSuffix(got, "aapanic:\n\tboom") {
		t.Errorf("kept %d bytes: %q", len(kept), got)
	}
}
