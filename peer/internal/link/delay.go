package link

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
)

const (
	// swingSamples is about how many samples give the jitter. It is unknown before leastSamples.
	swingSamples = 32
	leastSamples = 10
	// A delay of over standingQueue that has not fallen for so long is the path's own. Few paths grow by more than longDetour.
	standingQueue = 20 * clock.Millisecond
	detourAfter   = 4 * clock.Second
	longDetour    = 300 * clock.Millisecond
	// staleAfter is how long a sample speaks for the present.
	staleAfter = clock.Second
)

// queueing measures how long this end's packets wait in queues on their way. Each sample is a one-way delay plus the difference
// of two clocks, so only its rise over the least of them means anything. The zero value has no samples.
type queueing struct {
	samples       clock.Micros
	latest, prior clock.Micros
	at            clock.Micros // when the latest came
	smoothed      clock.Micros
	base          clock.Micros // the least that smoothed has been, rising as a clock may drift
	jitter        clock.Micros // a standard deviation

	// The wait has not been below standingLevel since standingSince.
	standingSince, standingLevel clock.Micros
}

func (q *queueing) note(now, sample clock.Micros) {
	switch {
	case q.samples == 0:
		*q = queueing{latest: sample, prior: sample, at: now, smoothed: sample, base: sample, standingSince: now}
	case sample == q.latest && now < q.at+StampInterval/2:
		return
	}
	q.samples = min(q.samples+1, swingSamples)
	// A queue that fills or empties moves the samples in a straight line, which the second difference leaves out. For
	// jitter, its mean size is twice the standard deviation.
	bend := min((sample - 2*q.latest + q.prior).Abs(), 2*StampInterval)
	q.jitter += (bend/2 - q.jitter) / q.samples
	q.smoothed += (sample - q.smoothed) / min(q.samples, 4)
	q.base = min(q.base+(now-q.at)/driftShare, q.smoothed)
	if q.samples <= leastSamples { // the first few may all have been quick
		q.base = q.smoothed
	}
	q.prior, q.latest = q.latest, sample
	q.at = now
	q.followDetour(now)
}

// followDetour takes a delay for the path's own once sending less has long done nothing for it. It may be a longer route, or a
// queue that somebody else keeps full.
func (q *queueing) followDetour(now clock.Micros) {
	wait, patience := q.wait(now), detourAfter
	if wait > longDetour {
		patience *= 8
	}
	switch {
	case wait < standingQueue || wait < q.standingLevel-2*q.jitter:
		q.standingSince, q.standingLevel = now, 0
	case now > q.standingSince+patience:
		q.base = q.smoothed
	default:
		q.standingLevel = max(q.standingLevel, wait/2)
	}
}

func (q *queueing) known(now clock.Micros) bool {
	return q.samples >= leastSamples && now <= q.at+staleAfter
}

// wait returns the delay that jitter does not explain.
func (q *queueing) wait(now clock.Micros) clock.Micros { return q.waitAmong(now, 1) }

// waitAmong is wait for a link that is one of several, of which the median will be taken. That evens jitter out, so less of it
// need be allowed for. One sample is quicker to show a queue than the mean is, but must stand out further.
func (q *queueing) waitAmong(now clock.Micros, links int) clock.Micros {
	if !q.known(now) {
		return 0
	}
	// The base is about one deviation below the mean.
	rise, noise := q.latest-q.base-q.jitter, clock.Micros(float64(q.jitter)/math.Sqrt(float64(links)))
	return max(0, rise-4*noise, min(rise, q.smoothed-q.base-q.jitter)-noise)
}

// noteOneWay takes a sample for queueing. No packet waits for longer than its whole round trip, so a sample that says otherwise is
// of a clock that has jumped, or a lie. Then the measure starts afresh.
func (t *Timing) noteOneWay(now, sample, roundTrip clock.Micros) {
	if sample-t.queueing.base > roundTrip+standingQueue {
		t.queueing = queueing{}
	}
	t.queueing.note(now, sample)
}

// Queueing returns how long this end's packets have lately waited in queues, and false if that is not known. links is how many
// the caller will take the median of.
func (t *Timing) Queueing(now clock.Micros, links int) (clock.Micros, bool) {
	return t.queueing.waitAmong(now, links), t.queueing.known(now)
}

// Rerouted says that packets now take another path, with a delay of its own.
func (t *Timing) Rerouted() { t.queueing = queueing{} }
