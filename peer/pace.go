package peer

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// longQueue is a wait in the uplink that can make a claim late.
const longQueue = 50 * clock.Millisecond

// pacing is scratch space for sharing the uplink out.
type pacing struct {
	waits []clock.Micros
	order []*remote
}

// pace reviews the uplink's budget, and gives each link its part and its view delay. Members that are far away in the game lose poses first.
func (e *Engine) pace(now, tick clock.Micros) {
	if !e.budget.Due(now) {
		return
	}
	wait, roundTrip := e.uplinkWait(now)
	if wait > longQueue {
		e.combat.Roster.QueuedAt = now
	}
	e.budget.Review(now, wait, roundTrip, tick)
	for _, r := range e.remotes {
		r.distance = e.combat.Track.Distance(r.id)
		if body := e.combat.Track.Body(r.id.Body()); body != nil {
			r.link.SetRaise(e.combat.Track.ViewDelay(body, now) - e.terms.Rules.ViewDelay)
		}
	}
	order := append(e.pacing.order[:0], e.remotes...)
	slices.SortStableFunc(order, func(a, b *remote) int { return cmp.Compare(b.distance, a.distance) })
	for i, r := range order {
		own, _ := r.link.Timing.Queueing(now, 1)
		r.link.SetPace(e.budget.Pace(i, len(order), own, tick))
	}
	clear(order)
	e.pacing.order = order
}

// uplinkWait returns the wait in queues that at least half of the links share, and their mean round trip. So one member's slow
// line, or its lies, cannot thin the poses that the others get.
func (e *Engine) uplinkWait(now clock.Micros) (wait, roundTrip clock.Micros) {
	waits := e.pacing.waits[:0]
	for _, r := range e.remotes {
		if wait, known := r.link.Timing.Queueing(now, len(e.remotes)); known {
			waits = append(waits, wait)
			roundTrip += min(r.link.Timing.Figures(now).ShortTrip, clock.Second)
		}
	}
	e.pacing.waits = waits
	if len(waits) == 0 {
		return 0, 0
	}
	slices.Sort(waits)
	return waits[(len(waits)-1)/2], roundTrip / clock.Micros(len(waits))
}
