package claim

import "github.com/hitclaim/hitclaim/claim/clock"

const (
	lagSamples = 50                      // the mean follows about this many poses
	lagClip    = 100 * clock.Millisecond // no pose counts as later than this
	lagBurst   = 8 * clock.Millisecond   // of very late poses this close together, only the first counts
)

// Lag is the mean of arrival time less pose time for one member's poses. The two are on different clocks, so it holds
// their offset as well as the delay: a view at time t draws the member at t - Mean - view_delay.
//
// A stall that ends in a burst of old poses barely moves it, while a lasting change of delay is followed within a
// second or two. The zero value has no samples.
type Lag struct {
	mean     clock.Micros
	samples  clock.Micros
	lastLate clock.Micros
}

// Add takes one sample.
func (l *Lag) Add(arrival, poseTime clock.Micros) {
	late := arrival - poseTime - l.mean
	if l.samples > 0 && late > lagClip {
		if (arrival - l.lastLate).Abs() < lagBurst {
			return
		}
		late, l.lastLate = lagClip, arrival
	}
	l.samples = min(l.samples+1, lagSamples)
	l.mean += late / l.samples
}

// Mean returns the mean, and false if there has been no sample.
func (l *Lag) Mean() (clock.Micros, bool) { return l.mean, l.samples > 0 }
