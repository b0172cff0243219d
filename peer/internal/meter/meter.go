// Package meter limits a rate.
package meter

import "github.com/hitclaim/hitclaim/claim/clock"

// Meter is a token bucket in which each thing costs a span of time, and time pays it back. The zero value has its whole
// burst in hand.
type Meter struct {
	owed, at clock.Micros
}

// Take spends a cost and reports true, unless that would owe more than burst.
func (m *Meter) Take(now, cost, burst clock.Micros) bool {
	if m.Owed(now)+cost > burst {
		return false
	}
	m.Charge(now, cost)
	return true
}

// Charge spends a cost, whatever is owed.
func (m *Meter) Charge(now, cost clock.Micros) { m.owed, m.at = m.Owed(now)+cost, now }

// Owed returns what time has yet to pay back.
func (m *Meter) Owed(now clock.Micros) clock.Micros { return max(0, m.owed-max(0, now-m.at)) }
