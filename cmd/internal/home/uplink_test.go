package home

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// limit returns a change that gives the watched member an uplink.
func limit(uplink func(played clock.Micros) impair.Uplink) func(clock.Micros, *sim.World, []*sim.Member) {
	return func(played clock.Micros, _ *sim.World, members []*sim.Member) {
		members[watched].Connection().Set(impair.Profile{Uplink: uplink(played)})
	}
}

func TestOneSlowUplinkThinsPosesAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		impair.Uplink
		mismatched float64
	}{
		"500 kbit, 1 s":    {kbit(500, time.Second), 1},
		"300 kbit, 300 ms": {kbit(300, 300*time.Millisecond), 1},
		"200 kbit, 1 s":    {kbit(200, time.Second), 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := play(t, eight(t), limit(func(clock.Micros) impair.Uplink { return c.Uplink }))
			o.wantMismatchedUnder(t, c.mismatched)
			if o.queueAt(0.5) > 40*ms || o.queueAt(0.9) > 100*ms {
				t.Errorf("the queue was %v at the median and %v at p90", o.queueAt(0.5), o.queueAt(0.9))
			}
			if packets := slices.Sorted(maps.Values(o.packets)); 2*packets[0] < packets[len(packets)-1] {
				t.Errorf("the links got %d packets", packets)
			}
		})
	}
}

func TestEveryoneOnASlowUplink(t *testing.T) {
	for name, c := range map[string]struct {
		impair.Uplink
		jitter     time.Duration
		loss       float64
		mismatched float64
	}{
		"500 kbit":           {kbit(500, time.Second), 0, 0, 1},
		"200 kbit":           {kbit(200, time.Second), 0, 0, 3},
		"300 kbit and lossy": {kbit(300, time.Second), 15 * time.Millisecond, 0.05, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := eight(t)
			m.Link.Uplink, m.Link.Jitter, m.Link.Loss = c.Uplink, c.jitter, c.loss
			play(t, m, nil).wantMismatchedUnder(t, c.mismatched)
		})
	}
}

func TestTheQueueEmptiesSoonAfterADip(t *testing.T) {
	t.Parallel()
	const from, until = 5 * clock.Second, 7 * clock.Second
	free := play(t, eight(t), nil)
	o := play(t, eight(t), limit(func(played clock.Micros) impair.Uplink {
		if from <= played && played < until {
			return kbit(100, 7*time.Second) // as many bytes
		}
		return kbit(700, time.Second)
	}))
	if worst := slices.Max(o.queue[(until+clock.Second)/poll:]); worst > 30*ms || slices.Max(o.queue) < 300*ms {
		t.Errorf("the queue reached %v, and %v from a second after the dip", slices.Max(o.queue), worst)
	}
	if later := until + 7*clock.Second; 10*o.meanKbits(later) < 8*free.meanKbits(later) {
		t.Errorf("it came back to %d kbit/s of %d", o.meanKbits(later), free.meanKbits(later))
	}
}

func TestOutagesLoseNothing(t *testing.T) {
	t.Parallel()
	m := eight(t)
	m.Link.Outage = impair.Outage{Length: 150 * time.Millisecond, Every: 3 * time.Second}
	play(t, m, nil).wantMismatchedUnder(t, 1)
}

func TestLossAndJitterThinNoPoses(t *testing.T) {
	for name, c := range map[string]struct {
		jitter time.Duration
		loss   float64
	}{"lossy": {15 * time.Millisecond, 0.2}, "jittery": {45 * time.Millisecond, 0.05}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := eight(t)
			m.Peers = 4
			m.Link = impair.Profile{Delay: 75 * time.Millisecond, Jitter: c.jitter, Loss: c.loss}
			// A living member sends each of three others five or six packets between polls.
			if o := play(t, m, nil); percentile.Of(o.sent, percentile.Above(0.05)) < 3*5 {
				t.Errorf("it sent %d packets", o.sent)
			}
		})
	}
}

func TestASlowUplinkAtEveryPoseRate(t *testing.T) {
	for _, rate := range []string{"10", "128"} {
		t.Run(rate, func(t *testing.T) {
			t.Parallel()
			m := eight(t)
			var err error
			if m.Rules, err = m.Rules.With("pose_rate=" + rate); err != nil {
				t.Fatal(err)
			}
			if o := play(t, m, limit(func(clock.Micros) impair.Uplink { return kbit(200, time.Second) })); o.queueAt(0.5) > 40*ms {
				t.Errorf("the queue was %v at the median", o.queueAt(0.5))
			}
		})
	}
}
