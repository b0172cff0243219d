package cheat

import (
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/peer/impair"
)

func TestTheLagSwitchChangesOnlyTheDelay(t *testing.T) {
	usual := impair.Profile{
		Uplink: impair.Uplink{Rate: 500_000, Queue: time.Second},
		Outage: impair.Outage{Length: 150 * time.Millisecond, Every: 3 * time.Second},
	}
	line := impair.New(usual, 1)
	c := New(LagSwitch, Options{}, Uplink{Usual: usual, Set: line.Set})
	c.throwSwitch()
	held := usual
	held.Delay = holdTimes[0].Duration()
	if got := line.Profile(); got != held {
		t.Errorf("while it is on, the line is %+v", got)
	}
	c.Release()
	if got := line.Profile(); got != usual {
		t.Errorf("afterwards the line is %+v", got)
	}
}
