package impair_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
)

var poor = impair.Profile{Delay: 80 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.2}

func TestFatesFollowTheProfile(t *testing.T) {
	const packets = 100_000
	line := impair.New(poor, 1)
	var arrived, sum, squares float64
	for range packets {
		if delay, lost := line.Pass(0); !lost {
			arrived++
			sum += delay.Millis()
			squares += delay.Millis() * delay.Millis()
		}
	}
	loss, mean := 1-arrived/packets, sum/arrived
	sigma := math.Sqrt(squares/arrived - mean*mean)
	if math.Abs(loss-0.2) > 0.005 || math.Abs(mean-80) > 0.2 || math.Abs(sigma-15) > 0.2 {
		t.Errorf("loss %.3f, delay %.2f ms, jitter %.2f ms; want 0.2, 80, 15", loss, mean, sigma)
	}
}

func TestSeedDecidesFates(t *testing.T) {
	fates := func(seed uint64) (delays [32]clock.Micros) {
		line := impair.New(poor, seed)
		for i := range delays {
			delays[i], _ = line.Pass(0)
		}
		return delays
	}
	first, again, other := fates(1), fates(1), fates(2)
	if first != again || first == other {
		t.Errorf("seed 1: %v\nseed 1: %v\nseed 2: %v", first, again, other)
	}
}

func TestSetAppliesToTheNextPacket(t *testing.T) {
	line := impair.New(impair.Profile{Delay: time.Millisecond}, 1)
	if delay, lost := line.Pass(0); delay != clock.Millisecond || lost {
		t.Errorf("got %v, lost %v; want 1ms", delay, lost)
	}
	line.Set(impair.Profile{Loss: 1})
	if _, lost := line.Pass(0); !lost || line.Profile().Loss != 1 {
		t.Error("a packet passed a cut line")
	}
}

func TestDelayIsNeverNegativeAndNothingIsAllocated(t *testing.T) {
	line := impair.New(impair.Profile{Jitter: time.Second}, 1)
	allocs := testing.AllocsPerRun(1000, func() {
		if delay, _ := line.Pass(0); delay < 0 {
			t.Fatalf("delay %v", delay)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations a packet", allocs)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	if err := poor.Validate(); err != nil {
		t.Error(err)
	}
	for want, p := range map[string]impair.Profile{
		"delay is -1ms": {Delay: -time.Millisecond},
		"jitter is 1m":  {Jitter: time.Minute},
		"loss is 500%":  {Loss: 5},
		"loss is NaN":   {Loss: math.NaN()},
	} {
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", p, err, want)
		}
	}
}
