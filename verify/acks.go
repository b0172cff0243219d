package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// Receipts is an owner's record of which of its beats one other member has acknowledged, and when by that member's clock.
// A beat is the poses that an owner sends at one time. The zero value is empty.
type Receipts struct {
	ring [claim.HistorySize]receipt // beat n is at n % HistorySize
}

type receipt struct {
	beat  uint32
	acked bool
	at    clock.Micros
}

// Note records that the member had a beat by a time, which is clock.Never if it did not say when.
func (r *Receipts) Note(beat uint32, at clock.Micros) {
	if slot := &r.ring[beat%claim.HistorySize]; !slot.acked || slot.beat != beat || at < slot.at {
		*slot = receipt{beat: beat, acked: true, at: at}
	}
}

// Acks tells an owner which poses of one of its bodies a shooter could have drawn. Lost acknowledgements only ever make it
// more lenient.
type Acks struct {
	*Receipts
	carried [claim.HistorySize]struct{ pose, beat uint32 } // pose n is at n % HistorySize
	newest  uint64
	lag     claim.Lag // repeats the mean that the shooter's view follows
	views   viewAges
}

// Follow measures the shooter's lag by the receipts that it has just given, at a time on its clock.
func (a *Acks) Follow(own *claim.History, at clock.Micros) {
	if p := a.NewestHeld(own, clock.Never); p != nil && p.Number > a.newest {
		a.newest = p.Number
		a.lag.Add(at, p.Time)
	}
}

// Carry notes that a beat has taken a pose to the shooter. Only the first counts.
func (a *Acks) Carry(pose uint64, beat uint32) {
	if slot := &a.carried[pose%claim.HistorySize]; slot.pose != uint32(pose) {
		slot.pose, slot.beat = uint32(pose), beat
	}
}

// Carried reports whether a pose has been sent to the shooter.
func (a *Acks) Carried(pose uint64) bool {
	return a.carried[pose%claim.HistorySize].pose == uint32(pose)
}

// CarriedBy reports whether a pose was first sent to the shooter in a given beat.
func (a *Acks) CarriedBy(pose uint64, beat uint32) bool {
	return a.Carried(pose) && a.carried[pose%claim.HistorySize].beat == beat
}

// held reports whether the shooter had acknowledged a pose by the given time.
func (a *Acks) held(pose uint64, by clock.Micros) bool {
	if !a.Carried(pose) {
		return false
	}
	beat := a.carried[pose%claim.HistorySize].beat
	slot := &a.ring[beat%claim.HistorySize]
	return slot.acked && slot.beat == beat && slot.at <= by
}

// NewestHeld returns the latest pose that the shooter had acknowledged by the given time, or nil.
func (a *Acks) NewestHeld(own *claim.History, by clock.Micros) *claim.Pose {
	p := own.Newest()
	for p != nil && !a.held(p.Number, by) {
		p = own.Numbered(p.Number - 1)
	}
	return p
}
