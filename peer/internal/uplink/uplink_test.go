package uplink

import (
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const (
	ms    = clock.Millisecond
	tick  = clock.Second / 60
	links = 7
)

// through sends 100-byte packets on each link for a minute, through a bottleneck that reports its queue 200 ms late. It returns the
// last 20 s of waits, and what was sent in them as a share of the capacity.
func through(bytesASecond float64) (waits []clock.Micros, used float64) {
	b, backlog := New(0), 0.0
	for now := tick; now <= 60*clock.Second; now += tick {
		for order := range links {
			if spacing := b.Pace(order, links, 0, tick).Spacing; spacing == 0 || now%spacing == 0 {
				b.Spend(100 - overhead)
				backlog += 100
				if now > 40*clock.Second {
					used += 100 / (20 * bytesASecond)
				}
			}
		}
		backlog = max(0, backlog-bytesASecond*tick.Seconds())
		waits = append(waits, clock.Micros(backlog/bytesASecond*float64(clock.Second)))
		if b.Due(now) {
			b.Review(now, waits[max(0, len(waits)-12)], 60*ms, tick)
		}
	}
	return waits[len(waits)-1200:], used
}

func TestABudgetFillsMostOfAnUplinkAndKeepsItsQueueShort(t *testing.T) {
	for _, capacity := range []float64{12_500, 25_000, 35_000} {
		waits, used := through(capacity)
		if slices.Max(waits) > 150*ms || used < 0.7 {
			t.Errorf("at %v bytes a second: %.0f%% was used, and the queue reached %v", capacity, 100*used, slices.Max(waits))
		}
	}
}

func TestAnUplinkWithRoomIsNotHeldBack(t *testing.T) {
	if _, used := through(2 * links * 60 * 100); used < 0.499 {
		t.Errorf("%.1f%% was used, of twice what is needed", 100*used)
	}
}

func TestLinksAreThinnedInOrderAndEvenly(t *testing.T) {
	for thinning, want := range map[float64][]clock.Micros{
		0: {0, 0, 0, 0}, 0.3: {2, 0, 0, 0}, 1: {2, 2, 2, 2}, 1.5: {4, 4, 2, 2}, 3: {8, 8, 8, 8},
	} {
		b := New(0)
		b.thinning = thinning
		for order, ticks := range want {
			if got := b.Pace(order, 4, 0, tick).Spacing; got != ticks*tick {
				t.Errorf("thinning %v: link %d has %v, want %d ticks", thinning, order, got, ticks)
			}
		}
	}
}

func TestOneSlowPathIsThinnedAlone(t *testing.T) {
	b := New(0)
	if slow, other := b.Pace(0, 2, 250*ms, tick), b.Pace(1, 2, 0, tick); slow.Spacing != 4*tick || other.Spacing != 0 {
		t.Errorf("got %+v and %+v", slow, other)
	}
}

func TestAStallCostsPosesOnlyForAMoment(t *testing.T) {
	b := New(0)
	for i, wait := range []clock.Micros{0, 0, 0, 400 * ms, 400 * ms, 0, 0, 0, 0} {
		b.Spend(5000)
		b.Review(clock.Micros(i+1)*Interval, wait, 60*ms, tick)
	}
	if pace := b.Pace(0, links, 0, tick); pace.Spacing != 0 {
		t.Errorf("got %+v", pace)
	}
}
