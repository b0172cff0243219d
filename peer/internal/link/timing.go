package link

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// StampInterval is the time between the Stamps that each end sends.
const StampInterval = 100 * clock.Millisecond

const (
	offsetSamples = 50 // α = 0.02
	pingInterval  = clock.Second
	// assumedRoundTrip stands in until one has been measured.
	assumedRoundTrip = 200 * clock.Millisecond

	// A clock has jumped, as on a machine that slept, once this many stamps in a row are off by this much.
	jumpSamples = 10
	jumpSize    = clock.Second

	// The other clock's lead is the least seen over one or two of these spans. Forgetting lets a jump heal. It gives a
	// clock that runs fast at most clockSlack and a round trip in each span, which is about 1%.
	leadSpan   = 15 * clock.Second
	clockSlack = 100 * clock.Millisecond
)

// Timing measures a link from the Stamps that cross it. The zero value has measured nothing.
type Timing struct {
	last    wire.Stamps // the newest received
	lastAt  clock.Micros
	samples clock.Micros

	offset, deviation clock.Micros
	jumped            int

	measured                  bool
	roundTrip, roundTripSwing clock.Micros
	lastPing, lastPingAt      clock.Micros

	lead   [2]clock.Micros // upper bounds on the other clock less this one: in this span, and in the last
	leadAt clock.Micros
}

// Stamps returns what to send now.
func (t *Timing) Stamps(now clock.Micros) wire.Stamps {
	if t.samples == 0 {
		return wire.Stamps{Sent: now, Hold: -1}
	}
	return wire.Stamps{Sent: now, Echo: t.last.Sent, Hold: now - t.lastAt}
}

// Note takes Stamps that have just arrived.
func (t *Timing) Note(now clock.Micros, s wire.Stamps) {
	t.last, t.lastAt = s, now
	t.noteOffset(s.Sent - now)
	if roundTrip := now - s.Echo - s.Hold; s.Hold >= 0 && roundTrip >= 0 {
		// The echoed stamp cannot have arrived before it was sent, which bounds how far ahead the other clock is.
		t.noteRoundTrip(now, roundTrip, s.Sent-s.Hold-s.Echo)
	}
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

func (t *Timing) noteRoundTrip(now, roundTrip, lead clock.Micros) {
	if !t.measured {
		t.measured, t.roundTrip, t.lastPingAt = true, roundTrip, now-pingInterval
		t.lead, t.leadAt = [2]clock.Micros{lead, lead}, now
	}
	t.roundTripSwing += ((roundTrip - t.roundTrip).Abs() - t.roundTripSwing) / 4
	t.roundTrip += (roundTrip - t.roundTrip) / 8
	if now-t.lastPingAt >= pingInterval-StampInterval/2 {
		t.lastPing, t.lastPingAt = roundTrip, now
	}
	if now-t.leadAt >= leadSpan {
		t.lead, t.leadAt = [2]clock.Micros{lead, t.lead[0]}, now
	}
	t.lead[0] = min(t.lead[0], lead)
}

// Figures returns the measurements as they stand.
func (t *Timing) Figures(now clock.Micros) verify.Link {
	figures := verify.Link{
		Offset: t.offset, LastPing: t.lastPing, RoundTrip: t.roundTrip, ClockLimit: clock.Never,
		Jitter: t.deviation * 5 / 4, // the mean deviation of a normal spread is 0.8 σ
	}
	if t.measured {
		figures.ClockLimit = now + min(t.lead[0], t.lead[1]) + clockSlack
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
