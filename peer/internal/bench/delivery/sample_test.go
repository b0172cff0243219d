package delivery

import (
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
)

// never is the time taken by a claim that did not arrive.
const never = time.Duration(math.MaxInt64)

// sample is the times that some claims took, in any order.
type sample []time.Duration

// percentile returns the least time that p percent of the claims did not exceed.
func (s sample) percentile(p int) time.Duration {
	if len(s) == 0 {
		return never
	}
	return slices.Sorted(slices.Values(s))[max(1, (len(s)*p+99)/100)-1]
}

func (s sample) missing() (n int) {
	for _, took := range s {
		if took == never {
			n++
		}
	}
	return n
}

// stopwatch times one shooter's claims. It is safe for concurrent use.
type stopwatch struct {
	mu      sync.Mutex
	fired   []time.Time
	took    sample
	skipped int // how many at the start are not counted
	refused []claim.Reason
}

// start returns the claim's number.
func (w *stopwatch) start(now time.Time, counted bool) uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fired, w.took = append(w.fired, now), append(w.took, never)
	if !counted {
		w.skipped = len(w.took)
	}
	return uint64(len(w.took))
}

func (w *stopwatch) stop(number uint64, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.took[number-1] = min(w.took[number-1], now.Sub(w.fired[number-1]))
}

func (w *stopwatch) refuse(reason claim.Reason) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.refused = append(w.refused, reason)
}

func (w *stopwatch) refusals() []claim.Reason {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.refused)
}

func (w *stopwatch) sample() sample {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.took[w.skipped:])
}

func TestClaimThatNeverArrivesIsInfinitelyLate(t *testing.T) {
	var (
		w    stopwatch
		zero time.Time
	)
	w.start(zero, false)
	for took := range time.Duration(98) {
		w.stop(w.start(zero, true), zero.Add(98-took))
	}
	w.start(zero, true)
	w.start(zero, true)
	s := w.sample()
	for p, want := range map[int]time.Duration{0: 1, 50: 50, 98: 98, 99: never} {
		if got := s.percentile(p); got != want {
			t.Errorf("p%d is %v, want %v", p, got, want)
		}
	}
	if s.missing() != 2 {
		t.Errorf("%d are missing, want 2", s.missing())
	}
}
