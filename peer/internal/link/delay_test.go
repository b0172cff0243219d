package link

import (
	"math/rand/v2"
	"testing"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// waits returns what is measured of a one-way delay, ten times a second for a minute.
func waits(delay func(now clock.Micros) clock.Micros) (all []clock.Micros) {
	const otherClock = 1000 * clock.Second
	var q queueing
	for now := clock.Micros(0); now < 60*clock.Second; now += StampInterval {
		q.note(now, otherClock+delay(now))
		all = append(all, q.wait(now))
	}
	return all
}

func TestJitterAndDriftAreNoQueue(t *testing.T) {
	for _, jitter := range []float64{0, 15, 45} {
		random, over := rand.New(rand.NewPCG(1, 2)), 0
		for _, wait := range waits(func(now clock.Micros) clock.Micros {
			return now/5000 + clock.Micros(random.NormFloat64()*jitter*float64(ms))
		}) {
			if wait > standingQueue {
				over++
			}
		}
		if over > 1 {
			t.Errorf("with %v ms of jitter, %d samples of 600 showed a queue", jitter, over)
		}
	}
}

func TestAQueueShowsAsItFills(t *testing.T) {
	got := waits(func(now clock.Micros) clock.Micros { return min(max(0, now-10*clock.Second)/2, clock.Second) })
	if got[100] != 0 || (got[104]-200*ms).Abs() > 10*ms || got[250] < 950*ms {
		t.Errorf("got %v, %v and %v", got[100], got[104], got[250])
	}
}

func TestALongerPathIsTakenForAQueueOnlyForAWhile(t *testing.T) {
	got := waits(func(now clock.Micros) clock.Micros { return min(now/(10*clock.Second), 1) * 120 * ms })
	if got[110] < 90*ms || got[150] != 0 {
		t.Errorf("got %v a second later, and %v after five", got[110], got[150])
	}
}

func TestAClockThatJumpsIsNoQueue(t *testing.T) {
	for _, jump := range []clock.Micros{200 * ms, 5 * clock.Second, -5 * clock.Second, clock.Max / 2} {
		var near, far Timing
		lead := clock.Micros(0)
		for now := clock.Micros(0); now < 20*clock.Second; now += StampInterval {
			if now == 10*clock.Second {
				lead = jump
			}
			far.Note(now+lead+30*ms, near.Stamps(now))
			near.Note(now+70*ms, far.Stamps(now+lead+40*ms))
			if wait, _ := near.Queueing(now+70*ms, 1); wait > 0 {
				t.Errorf("after a jump of %v there is a wait of %v", jump, wait)
				break
			}
		}
	}
}

// The last stamp to get through was slow, and the other end is still heard.
func TestAnOutageOfOneDirectionIsNoQueue(t *testing.T) {
	var near, far Timing
	now := clock.Micros(0)
	for ; now < 7*clock.Second; now += StampInterval {
		if now < 5*clock.Second {
			far.Note(now+10*ms, near.Stamps(now))
		} else if now == 5*clock.Second {
			far.Note(now+60*ms, near.Stamps(now))
		}
		near.Note(now+80*ms, far.Stamps(now+70*ms))
	}
	if wait, known := near.Queueing(now, 1); known {
		t.Errorf("two seconds into the outage there is a wait of %v", wait)
	}
}
