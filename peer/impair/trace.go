package impair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Trace is a recording of a link's round trips. It never changes, so any number of Lines can share one.
// The zero Trace is a perfect link.
type Trace struct {
	probes []probe // in order of time, the first at 0
	length time.Duration
}

// probe is one measurement. It holds until the next.
type probe struct {
	at, roundTrip time.Duration
	lost          bool
}

// newTrace takes probes in any order, with times from any origin.
func newTrace(probes []probe) (*Trace, error) {
	if !slices.ContainsFunc(probes, func(p probe) bool { return !p.lost }) {
		return nil, errors.New("no round trip found; a trace is the output of ping, or a table of time and delay")
	}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(a.at, b.at) })
	first, last := probes[0].at, probes[len(probes)-1].at
	if span := last - first; span < 0 || span > maxTraceLength {
		return nil, fmt.Errorf("the times span more than %d days; check their unit", maxTraceLength/day)
	}
	var gaps []time.Duration
	for i := range probes {
		probes[i].at -= first
		if i > 0 && probes[i].at > probes[i-1].at {
			gaps = append(gaps, probes[i].at-probes[i-1].at)
		}
	}
	if len(gaps) == 0 && len(probes) > 1 {
		return nil, errors.New("every row has the same time; save the times with more digits")
	}
	// Nothing says how long the last probe holds, so it gets the usual gap.
	hold := time.Second
	if len(gaps) > 0 {
		hold = median(gaps)
	}
	t := &Trace{probes: probes, length: last - first + hold}
	t.spreadTies(hold)
	return t, nil
}

// spreadTies spaces out probes that a coarse clock gave one time, since otherwise only one of them would play.
func (t *Trace) spreadTies(hold time.Duration) {
	for rest := t.probes; len(rest) > 0; {
		n, room := 1, hold
		for n < len(rest) && rest[n].at == rest[0].at {
			n++
		}
		if n < len(rest) {
			room = min(room, rest[n].at-rest[0].at)
		}
		for i := range n {
			rest[i].at += room / time.Duration(n) * time.Duration(i)
		}
		rest = rest[n:]
	}
}

// median sorts values, of which there must be at least one.
func median(values []time.Duration) time.Duration {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// Len returns the number of probes, lost ones included.
func (t *Trace) Len() int { return len(t.probes) }

// Duration returns how long the Trace plays before it loops.
func (t *Trace) Duration() time.Duration { return t.length }

// At returns the round trip of the latest probe at a time since the start, looping at the end. A lost probe's is 0.
func (t *Trace) At(elapsed time.Duration) (roundTrip time.Duration, lost bool) {
	if t.length == 0 {
		return 0, false
	}
	i, exact := slices.BinarySearchFunc(t.probes, max(0, elapsed)%t.length, func(p probe, at time.Duration) int {
		return cmp.Compare(p.at, at)
	})
	if !exact {
		i--
	}
	return t.probes[i].roundTrip, t.probes[i].lost
}
