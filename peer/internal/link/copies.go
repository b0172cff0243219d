package link

import (
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// An urgent frame cannot wait a round trip to learn that it was lost, so it goes with copies. Echoes follow it at once, in
// packets of their own. Rides go in the next ticks' packets. The loss that the other end reports decides how many of each.
const (
	// Echoes are sent until the chance that all are lost is below rare, and rides until it is below negligible.
	rare       = 0.003
	negligible = 0.001
	mostEchoes = 3
	mostRides  = 12
	// After a loss, the chance of another from which bursts count as long. They swallow echoes, and outlast a tick.
	longBursts = 0.75

	echoGap = clock.Millisecond
	// urgentGap is the time between rides through long bursts, and the least between an urgent frame's resends.
	urgentGap = 32 * clock.Millisecond
	// lastChance is when a frame that is still unacknowledged has one more ride. At an ordinary ping a claim has about so long to
	// spare before the rewind cap, and a burst can come on a link that has had none.
	lastChance = 70 * clock.Millisecond
)

// assumed stands in until the other end has had time to report.
var assumed = wire.Conditions{Loss: 500, Again: 20}

// copies is those that are to follow an urgent frame, unless it is acknowledged first.
type copies struct {
	echoes, rides int
	rideGap       clock.Micros
}

// copiesFor returns the copies that suit a link. One that is short of room gets few, since they may be what fills it.
func copiesFor(c wire.Conditions, crowded bool) (plan copies) {
	allLost, again := float64(c.Loss)/10_000, float64(c.Again)/100
	if again >= longBursts {
		plan.rideGap = urgentGap
	}
	for ; allLost > rare && again < longBursts && plan.echoes < mostEchoes; allLost *= again {
		plan.echoes++
	}
	for ; allLost >= negligible && plan.rides < mostRides; allLost *= again {
		plan.rides++
	}
	plan.rides = max(plan.rides, 1) // a clean link has a first loss, and a resend would take that claim past the cap
	if crowded {
		plan.echoes = min(plan.echoes, 1)
		plan.rides = 1
	}
	return plan
}

// reports is the exchange of Conditions. An end with nothing to report says nothing.
type reports struct {
	theirs   wire.Conditions
	heard    uint64 // packets
	theirsAt uint64 // how many had been heard when theirs came
	raise    uint8  // this end's
	told     wire.Conditions
	untold   int // packets sent since the last report
}

const (
	reportEvery = 16  // packets
	reportLife  = 128 // the same
)

// conditions returns what the other end has last said.
func (r *reports) conditions() wire.Conditions {
	switch {
	case r.heard < reportLife && r.theirs.Loss < assumed.Loss:
		return wire.Conditions{Loss: assumed.Loss, Again: assumed.Again, Spacing: r.theirs.Spacing, Raise: r.theirs.Raise}
	case r.heard > r.theirsAt+reportLife:
		return wire.Conditions{}
	}
	return r.theirs
}

// due reports whether the next packet is to carry these conditions.
func (r *reports) due(c wire.Conditions) bool {
	return c.Spacing != r.told.Spacing || c.Raise != r.told.Raise || (c != wire.Conditions{} && r.untold >= reportEvery-1)
}

// SetRaise tells the other end by how much more than view_delay its bodies are drawn behind.
func (l *Link) SetRaise(by clock.Micros) {
	const step = 4 * clock.Millisecond // coarse, since each change is reported
	l.reports.raise = uint8(min((by+step-1)/step*step/clock.Millisecond, math.MaxUint8))
}

// Raise returns what the other end has last given to SetRaise, rounded up. It is only that member's word.
func (l *Link) Raise() clock.Micros {
	return clock.Micros(l.reports.conditions().Raise) * clock.Millisecond
}
