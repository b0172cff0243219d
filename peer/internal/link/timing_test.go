package link

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

func TestAFirstStampThatWaitedLongDoesNotHoldTheClockBack(t *testing.T) {
	var timing Timing
	const now = 100 * clock.Second // on both clocks
	timing.Note(now, wire.Stamps{Sent: now - 12*clock.Second})
	timing.Note(now+clock.Second, wire.Stamps{Sent: now + clock.Second, Echoes: true, Echo: now + clock.Second})
	if limit := timing.Figures(now + clock.Second).ClockLimit; limit < now+clock.Second {
		t.Errorf("the other clock is held to %v", limit)
	}
}
