package impair

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
)

func TestAnUplinkQueuesAndThenDrops(t *testing.T) {
	// 125 bytes with headers take 10 ms at 100 kbit/s.
	line := New(Profile{Uplink: Uplink{Rate: 100_000, Queue: 25 * time.Millisecond}}, 1)
	for _, step := range []struct {
		at, wait clock.Micros
		lost     bool
	}{{0, 10, false}, {0, 20, false}, {0, 30, false}, {0, 0, true}, {10, 30, false}, {100, 10, false}} {
		if wait, lost := line.Depart(step.at*clock.Millisecond, 125-udpHeaders); wait != step.wait*clock.Millisecond || lost != step.lost {
			t.Errorf("got %v, %v for %+v", wait, lost, step)
		}
	}
	if got := line.Backlog(104 * clock.Millisecond); got != 6*clock.Millisecond {
		t.Errorf("the backlog is %v", got)
	}
}

func TestOutagesComeOnTimeAndNotTogether(t *testing.T) {
	starts := map[int]bool{}
	for seed := range uint64(8) {
		line := New(Profile{Outage: Outage{Length: 150 * time.Millisecond, Every: 3 * time.Second}}, seed)
		var lost []int
		for ms := range 6000 {
			if _, gone := line.Depart(clock.Micros(ms)*clock.Millisecond, 1); gone {
				lost = append(lost, ms)
			}
		}
		if len(lost) != 300 || lost[150] != lost[0]+3000 {
			t.Fatalf("seed %d lost %v", seed, lost)
		}
		starts[lost[0]] = true
	}
	if len(starts) < 7 {
		t.Errorf("eight lines had their outages at %v", starts)
	}
}

func TestBurstsHaveTheLossAndLengthOfTheirChain(t *testing.T) {
	const packets = 400_000
	line := New(Profile{Bursts: Bursts{Enter: 0.01, Leave: 0.25}}, 1)
	losses, bursts, was := 0.0, 0.0, false
	for range packets {
		_, lost := line.Pass(0)
		if lost {
			losses++
		}
		if lost && !was {
			bursts++
		}
		was = lost
	}
	if math.Abs(losses/packets-0.01/0.26) > 0.003 || math.Abs(losses/bursts-4) > 0.2 {
		t.Errorf("%v of packets were lost, in bursts of %v", losses/packets, losses/bursts)
	}
}

func TestImpossibleConnectionsAreRefused(t *testing.T) {
	for want, p := range map[string]Profile{
		"500 bit/s":      {Uplink: Uplink{Rate: 500, Queue: time.Second}},
		"queue is 0s":    {Uplink: Uplink{Rate: 500_000}},
		"3s every 150ms": {Outage: Outage{Length: 3 * time.Second, Every: 150 * time.Millisecond}},
		"0.1 and 0":      {Bursts: Bursts{Enter: 0.1}},
	} {
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}
