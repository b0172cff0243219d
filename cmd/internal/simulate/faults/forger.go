package main

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// forger makes a player a modified client for a while. What it does to a message follows from the message's number, so
// that every receiver gets the same.
type forger struct {
	forging int // spells under way
	pasts   map[claim.BodyID]*past
}

// past is what one of the player's bodies has sent.
type past struct {
	latest, before claim.Claim
	// A claim is replayed only within an epoch. It could otherwise land in a mode that owes it no verdict.
	shots, shotsBeforeEpoch uint64
}

func (f *forger) forge(o *tamper.Outgoing) bool {
	if o.Shot == nil && o.Claim == nil {
		return true
	}
	if f.pasts[o.Body] == nil {
		f.pasts[o.Body] = new(past)
	}
	if o.Shot != nil {
		f.pasts[o.Body].shots = o.Shot.Number
	}
	switch {
	case f.forging == 0:
	case o.Shot != nil && o.Shot.Number%5 == 0:
		return false // and its claims go without it
	case o.Shot != nil && o.Shot.Number%5 == 1:
		o.Then = []tamper.Outgoing{{Body: o.Body, Shot: new(*o.Shot)}}
	case o.Claim != nil:
		f.pasts[o.Body].forgeClaim(o)
	}
	return true
}

func (f *forger) beginEpoch() {
	for _, p := range f.pasts {
		p.shotsBeforeEpoch = p.shots
	}
}

func (f *past) forgeClaim(o *tamper.Outgoing) {
	number := o.Claim.Number
	if number != f.latest.Number {
		f.before, f.latest = f.latest, *o.Claim
	}
	switch {
	case number%3 == 0:
		o.Claim.Shot += 1 << 20 // which was never fired
	case number%3 == 1:
		o.Then = []tamper.Outgoing{{Body: o.Body, Claim: new(*o.Claim)}}
	case f.before.Target == o.Claim.Target && min(f.before.Shot, o.Claim.Shot) > f.shotsBeforeEpoch:
		// the last claim again, under a new number
		*o.Claim = f.before
		o.Claim.Number = number
	}
}
