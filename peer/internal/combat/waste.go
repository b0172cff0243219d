package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The rules limit sound shots and their claims, but nothing limits the rest. Each refusal is a record, and an entry
// that goes to every member, so a stream of junk could fill logs and links. Past this rate it gets neither.
const (
	wasteInterval = 25 * clock.Millisecond
	wasteBurst    = 128 * wasteInterval
)

// mayWaste reports whether to answer a message that the rules do not limit.
func (m *member) mayWaste(now clock.Micros) bool {
	return now >= m.mutedUntil && m.wasted.Take(now, wasteInterval, wasteBurst)
}

// mayMisfire is mayWaste for a shot that failed a check. It is counted apart, so as not to crowd out its own claims.
func (m *member) mayMisfire(now clock.Micros) bool {
	return now >= m.mutedUntil && m.misfired.Take(now, wasteInterval, wasteBurst)
}

// muffles reports whether an entry is to be folded without a record or an event: its authority is flooding the room,
// and it answers no claim that this member has seen.
func (c *Combat) muffles(now clock.Micros, m *member, e *claim.Entry) bool {
	authority := c.member(e.Authority)
	return m != c.self && authority != nil && now < authority.mutedUntil &&
		m.findWitnessed(e.Verdict.Shooter, e.Verdict.Claim) == nil
}

// Mute takes note that a member is flooding this one. Until the given time only what is sound in its messages has any
// effect. The first time, it is flagged.
func (c *Combat) Mute(now, until clock.Micros, id claim.MemberID) {
	m := c.member(id)
	if m == nil {
		return
	}
	if m.mutedUntil == -clock.Never {
		grounds := []claim.Suspicion{{Member: id, Flag: claim.FlagFlood, By: c.self.id, Bad: 1, Of: 1}}
		c.env.Log(record.Record{Type: record.TypeFlag, At: now, Member: id, Grounds: grounds})
		c.env.Flag(grounds)
	}
	m.mutedUntil = until
}
