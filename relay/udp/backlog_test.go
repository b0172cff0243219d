package udp

import (
	"testing"
	"time"
)

func TestDatagramsAreStaleUntilTheSocketIsEmptiedButNotForLong(t *testing.T) {
	var b backlog
	for _, step := range []struct {
		ms          time.Duration
		full, stale bool
	}{
		{0, true, false}, {99, true, false}, {100, true, true}, {120, false, false}, // emptied
		{130, true, false}, {230, true, true}, {329, true, true}, {330, true, false}, // a flood
	} {
		b.note(step.full, func() time.Time { return time.Unix(1, 0).Add(step.ms * time.Millisecond) })
		if b.stale != step.stale {
			t.Errorf("got %t at %+v", b.stale, step)
		}
	}
}
