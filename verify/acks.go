package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Acks is a target's record of which of its poses one shooter has acknowledged, and when by the shooter's clock. It
// tells the target what the shooter could have drawn. Lost acknowledgements only ever make it more lenient. The zero
// value is empty.
type Acks struct {
	ring   [claim.HistorySize]ack
	newest uint64
	lag    claim.Lag // repeats the mean that the shooter's view follows
}

type ack struct {
	pose uint64
	at   clock.Micros
}

// Note records that at the given time the shooter held the pose numbered newest, and for each set bit i of earlier,
// the pose numbered newest-1-i.
func (a *Acks) Note(own *claim.History, at clock.Micros, newest uint64, earlier uint16) {
	p := own.Numbered(newest)
	if p == nil {
		return
	}
	if newest > a.newest { // while the target is dead or stalled, the same pose is acknowledged ever later
		a.newest = newest
		a.lag.Add(at, p.Time)
	}
	for n, bits := newest, uint32(earlier)<<1|1; bits != 0 && n > 0; n, bits = n-1, bits>>1 {
		if slot := &a.ring[n%claim.HistorySize]; bits&1 != 0 && (slot.pose < n || (slot.pose == n && at < slot.at)) {
			*slot = ack{pose: n, at: at}
		}
	}
}

// held reports whether the shooter had acknowledged a pose by the given time.
func (a *Acks) held(pose uint64, by clock.Micros) bool {
	slot := a.ring[pose%claim.HistorySize]
	return slot.pose == pose && slot.at <= by
}

// newestHeld returns the latest pose that the shooter had acknowledged by the given time, or nil.
func (a *Acks) newestHeld(own *claim.History, by clock.Micros) *claim.Pose {
	p := own.Newest()
	for p != nil && !a.held(p.Number, by) {
		p = own.Numbered(p.Number - 1)
	}
	return p
}
