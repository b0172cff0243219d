package claim

import "github.com/hitclaim/hitclaim/claim/clock"

const (
	lagSamples = 50                      // the mean follows about this many poses
	lagClip    = 100 * clock.Millisecond // no pose counts as later than this
	lagBurst   = 8 * clock.Millisecond   // of very late poses this close together, only the first counts

	// The need rises by needStep with each pose that needed more, and falls by a part of that with each other. So it settles
	// where one pose in needOdds+1 needs more.
	needStep = 2 * clock.Millisecond
	needOdds = 19
	mostNeed = 600 * clock.Millisecond // the greatest view_delay, and the most that it is raised by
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
	newest   clock.Micros // of the poses' times
	need     clock.Micros
	lastNeed clock.Micros // when it last rose
}

// Add takes one sample.
func (l *Lag) Add(arrival, poseTime clock.Micros) {
	l.noteNeed(arrival, poseTime)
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

// noteNeed finds how far behind a view had to be, not to run out of poses before this one came.
func (l *Lag) noteNeed(arrival, poseTime clock.Micros) {
	switch {
	case l.samples == 0:
	case poseTime <= l.newest:
		return
	case (arrival - l.lastNeed).Abs() < lagBurst: // a stall counts once, however many poses it has held back
	case arrival-l.mean-l.newest > l.need:
		l.need = min(l.need+needStep, mostNeed)
		l.lastNeed = arrival
	default:
		l.need = max(0, l.need-needStep/needOdds)
	}
	l.newest = poseTime
}

// Need returns the view delay with which 19 poses in 20 come before they are due to be drawn. Jitter, loss and thinned poses
// all raise it.
func (l *Lag) Need() clock.Micros { return l.need }
