package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// Every too_soon error says how long to wait, for what, and by which key of the rules.

// Wait rounds a wait up to whole milliseconds, for a message.
func Wait(span clock.Micros) clock.Micros {
	return max(1, (span+clock.Millisecond-1)/clock.Millisecond) * clock.Millisecond
}

// Reloading returns the error for a call that must wait for a weapon's reload.
func Reloading(w *rules.Weapon, wait clock.Micros) error {
	return claim.Errorf(claim.ErrTooSoon, "slot", "wait %v while that slot is reloading: weapons.%s.reload is %v", Wait(wait), w.Name, w.Reload)
}

// tooSoonFor returns the error for a trespass on an interval, whose figures are milliseconds.
func tooSoonFor(what string, t verify.Trespass) error {
	wait := Wait(clock.Micros((t.Limit - t.Measured) * float64(clock.Millisecond)))
	return claim.Errorf(claim.ErrTooSoon, "", "wait %v for another %s: %s is %gms", wait, what, t.Key, t.Limit)
}
