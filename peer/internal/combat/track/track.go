// Package track follows every body: its poses, its lives, its weapons and its owner's clock.
//
// poses.go takes in what others announce of their bodies, and view.go draws those. own.go announces this member's own
// body, and motion.go and supplies.go hold its game to the rules.
package track

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/verify"
)

// Track is the bodies of a room.
type Track struct {
	Own    *Own
	Bodies []*Body // this member's first, and then in the order in which they came

	room *roster.Roster
}

// Body is something that can be hit, as this member has it.
type Body struct {
	ID    claim.BodyID
	Owner *roster.Member
	verify.Shooter

	// LastBreak is the first pose after its latest spawn, death or teleport. BreakRound is the round that was announced in.
	LastBreak  claim.Pose
	BreakRound uint64

	// The rest is unused for this member's own body.
	Lag      claim.Lag
	acks     verify.Acks  // its owner's, of this member's poses
	drawnAt  clock.Micros // the latest time that it has been drawn at, on its owner's clock
	arrivals arrivals
}

// New returns a track with only this member's body. A modified client does not hold its own game to the rules.
func New(room *roster.Roster, modified bool) *Track {
	t := &Track{room: room}
	t.Own = &Own{Body: t.Add(room.Self), Modified: modified, track: t, room: room, nextSend: -clock.Never}
	return t
}

// Add returns the new body of a member.
func (t *Track) Add(owner *roster.Member) *Body {
	b := &Body{ID: owner.ID.Body(), Owner: owner, drawnAt: -clock.Never}
	t.Bodies = append(t.Bodies, b)
	return b
}

// Remove forgets a body.
func (t *Track) Remove(b *Body) {
	t.Bodies = slices.DeleteFunc(t.Bodies, func(other *Body) bool { return other == b })
}

// Body returns the body with an ID, or nil.
func (t *Track) Body(id claim.BodyID) *Body {
	for _, b := range t.Bodies {
		if b.ID == id {
			return b
		}
	}
	return nil
}

// Others returns the bodies of the other members.
func (t *Track) Others() []*Body { return t.Bodies[1:] }

// Owns reports whether a body is this member's.
func (t *Track) Owns(b *Body) bool { return b.Owner == t.room.Self }

// Clock estimates what the clock of a body's owner read at a time on this member's. A pose stamped a lag ago was arriving
// then, and the owner's clock was one way ahead of that. An owner can make its round trip as long as it likes, and must
// not so make every claim on its body look old.
func (t *Track) Clock(b *Body, at clock.Micros) clock.Micros {
	if t.Owns(b) {
		return at
	}
	lag, _ := b.Lag.Mean()
	return at - lag + min(b.Owner.Link(at).RoundTrip, t.room.Terms.Rules.RewindCap)/2
}

// Locate fills in where the target of a case is, as this member knows it.
func (t *Track) Locate(c *verify.Case, arrival clock.Micros, shooter, target *Body) {
	c.Target = &target.History
	c.Arrival = t.Clock(target, arrival)
	c.Heard = arrival
	if t.Owns(target) {
		c.Acks = &shooter.acks
	}
}
