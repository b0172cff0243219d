package link

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// StampInterval is the time between the Stamps that each end sends.
const StampInterval = 100 * clock.Millisecond

// ClockSlack is how far the limit on the other end's clock is above what its stamps prove.
const ClockSlack = 100 * clock.Millisecond

const (
	offsetSamples = 50 // α = 0.02
	pingInterval  = clock.Second
	// shortTripRise is the most by which one sample lengthens the short trip. A member that is out of reach by it cannot
	// be hit, and must not be able to step in and out.
	shortTripRise = 5 * clock.Millisecond
	// echoLife is how long a stamp is echoed. Through an outage of one direction, its delay would pass for every packet's.
	echoLife = 2 * StampInterval
	// assumedRoundTrip stands in until one has been measured.
	assumedRoundTrip = 200 * clock.Millisecond

	// A clock has jumped, as on a machine that slept, once this many stamps in a row are off by this much.
	jumpSamples = 10
	jumpSize    = clock.Second

	// The bound on the other clock rises by one part in driftShare, which is ten times the drift of a poor clock.
	driftShare = 500
	// longestDelay is assumed of a first stamp whose round trip is unknown or incredible. A link dies of more.
	longestDelay = 10 * clock.Second
	// Stamps that have been over the bound for this long reset it: this machine has slept. Shots were refused all the
	// while, so there is nothing in it for a cheat.
	resetAfter = 30 * clock.Second
)

// Timing measures a link from the Stamps that cross it. The zero value has measured nothing.
type Timing struct {
	openedAt clock.Micros

	last    wire.Stamps // the newest received
	lastAt  clock.Micros
	samples clock.Micros

	offset, deviation clock.Micros
	jumped            int

	measured                  bool
	roundTrip, roundTripSwing clock.Micros
	shortTrip                 clock.Micros
	lastPing, lastPingAt      clock.Micros

	queueing queueing

	bounded  bool
	lead     clock.Micros // upper bound on the other clock less this one, as of leadAt
	leadAt   clock.Micros
	withinAt clock.Micros // when the offset was last within the bound
}

// Stamps returns what to send now.
func (t *Timing) Stamps(now clock.Micros) wire.Stamps {
	if t.samples == 0 || now > t.lastAt+echoLife {
		return wire.Stamps{Sent: now}
	}
	return wire.Stamps{Sent: now, Echoes: true, Echo: t.last.Sent + now - t.lastAt}
}

// Note takes Stamps that have just arrived.
func (t *Timing) Note(now clock.Micros, s wire.Stamps) {
	t.last, t.lastAt = s, now
	t.noteOffset(s.Sent - now)
	delay := longestDelay
	if roundTrip := now - s.Echo; s.Echoes && roundTrip >= 0 && roundTrip < longestDelay {
		t.bounded = t.bounded && t.measured // a bound that rests on an assumed delay gives way to the first true one
		t.noteRoundTrip(now, roundTrip)
		t.noteOneWay(now, s.Sent-s.Echo, roundTrip) // when the echoed stamp arrived, less when it was sent
		delay = roundTrip                           // one way cannot have taken longer than both
	} else if t.bounded {
		delay = clock.Max // it may have waited for any time, while this machine was frozen
	}
	t.bound(now, s.Sent+delay)
	if t.offset <= t.lead+ClockSlack {
		t.withinAt = now
	} else if now-t.withinAt > resetAfter {
		t.lead = t.offset + ClockSlack
	}
}

// Begin starts the offset and the bound from a shot's stamp if no Stamps have come. A shot may overtake the first of
// them, and a member must not escape the bound by sending none.
func (t *Timing) Begin(now, stamp clock.Micros) {
	if !t.bounded {
		t.offset = stamp - now
		t.bound(now, stamp+longestDelay+now-t.openedAt) // it may have been resent ever since the link opened
	}
}

// bound takes note that the other clock reads at most latest.
func (t *Timing) bound(now, latest clock.Micros) {
	if !t.bounded {
		t.bounded, t.lead, t.leadAt, t.withinAt = true, latest-now, now, now
	}
	t.lead, t.leadAt = min(t.lead+(now-t.leadAt)/driftShare, latest-now), now
}

func (t *Timing) noteOffset(sample clock.Micros) {
	if (sample - t.offset).Abs() < jumpSize {
		t.jumped = 0
	} else if t.jumped++; t.jumped == jumpSamples {
		t.samples, t.jumped = 0, 0
	}
	t.samples = min(t.samples+1, offsetSamples)
	t.offset += (sample - t.offset) / t.samples
	// Outages are left out of the jitter: they would loosen the checks long after they had ended.
	t.deviation += (min((sample-t.offset).Abs(), StampInterval) - t.deviation) / t.samples
}

func (t *Timing) noteRoundTrip(now, roundTrip clock.Micros) {
	if !t.measured {
		t.measured, t.roundTrip, t.lastPingAt = true, roundTrip, now-pingInterval
		t.shortTrip = roundTrip
	}
	t.shortTrip = min(roundTrip, t.shortTrip+shortTripRise)
	t.roundTripSwing += ((roundTrip - t.roundTrip).Abs() - t.roundTripSwing) / 4
	t.roundTrip += (roundTrip - t.roundTrip) / 8
	if now-t.lastPingAt >= pingInterval-StampInterval/2 {
		t.lastPing, t.lastPingAt = roundTrip, now
	}
}

// Figures returns the measurements as they stand.
func (t *Timing) Figures(now clock.Micros) verify.Link {
	figures := verify.Link{
		Offset: t.offset, LastPing: t.lastPing, RoundTrip: t.roundTrip, ShortTrip: t.shortTrip, ClockLimit: clock.Never,
		Jitter: t.deviation * 5 / 4, // the mean deviation of a normal spread is 0.8 σ
	}
	if t.bounded {
		figures.ClockLimit = now + t.lead + ClockSlack
	}
	return figures
}

// timeout returns a time that few round trips exceed.
func (t *Timing) timeout() clock.Micros {
	if !t.measured {
		return assumedRoundTrip
	}
	return min(t.roundTrip+2*t.roundTripSwing, clock.Second)
}
