package summary

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
)

// What is kept of each kind of record, and the keys that it is kept under.

// hearing is one member's receipt of another's shots.
type hearing struct{ shooter, receiver claim.MemberID }

type shotID struct {
	shooter claim.MemberID
	shot    uint64
}

type shot struct {
	epoch claim.Epoch
	slot  uint8
}

// question is what a verdict answers: a claim or, where claim is 0, a shot at one target.
type question struct {
	shotID
	claim  uint64
	target claim.MemberID
}

func questionOf(v *claim.Verdict, target claim.MemberID) question {
	return question{shotID{v.Shooter, v.Shot}, v.Claim, target}
}

func (q question) ofShot() question { return question{shotID: q.shotID, target: q.target} }

type hit struct {
	question
	life   uint32
	damage float64
	sight  sight
}

// sight identifies a hit by what was seen, since a modified client's numbers need not be those in its log.
type sight struct {
	shooter, target claim.MemberID
	time            clock.Micros
	parts           claim.Parts
}

func sightOf(shooter claim.MemberID, c *claim.Claim) sight {
	return sight{shooter, c.Target, c.Time, c.Parts}
}

type ruling struct {
	claim.Verdict
	target claim.MemberID
	life   uint32 // the target's, when it judged
	alive  bool
}

type entryID struct {
	target, authority claim.MemberID
	tenure, number    uint64
}

type entry struct {
	claim.Entry
	made     int  // how often its authority logged it
	disputed bool // two logs have different entries under this number
}

// cut is one member's word that another has left.
type cut struct {
	member, witness claim.MemberID
	host            claim.MemberID // that made the cut
	number          uint64
}

// handover is one member's word that another's book has a new authority.
type handover struct {
	member, witness, authority claim.MemberID
	tenure, cut                uint64
}
