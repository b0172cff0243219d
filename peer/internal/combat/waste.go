package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The rules limit sound shots and their claims, but nothing limits the rest. Each refusal is a record, and an entry
// that goes to every member, so a stream of junk could fill logs and links. Past this rate it gets neither.
const (
	wasteInterval = 25 * clock.Millisecond
	wasteBurst    = 128 * wasteInterval
	// backlogBurst is for what an honest member goes on sending during an outage, which then comes all at once. It is
	// half of a link's queue, so the entries that answer it cannot fill one.
	backlogBurst = 4096 * wasteInterval
)

// mayWaste reports whether to answer a message that the rules do not limit.
func (m *member) mayWaste(now clock.Micros) bool {
	return now >= m.mutedUntil && m.wasted.Take(now, wasteInterval, wasteBurst)
}

// mayCatchUp is mayWaste for a message that an outage may have held back.
func (m *member) mayCatchUp(now clock.Micros) bool {
	return now >= m.mutedUntil && m.backlog.Take(now, wasteInterval, backlogBurst)
}

// mayMisfire is mayWaste for a shot that failed a check. It is counted apart, so as not to crowd out its own claims.
func (m *member) mayMisfire(now clock.Micros, shot *verify.KnownShot) bool {
	if shot.Fault == claim.ReasonTooOld {
		return m.mayCatchUp(now)
	}
	return now >= m.mutedUntil && m.misfired.Take(now, wasteInterval, wasteBurst)
}

// mayClaim reports whether to answer a claim.
func (m *member) mayClaim(now clock.Micros, k *verify.Case) bool {
	if k.Shot != nil && k.Shot.Fault == claim.ReasonTooOld {
		return m.mayCatchUp(now)
	}
	return !k.Unfounded() || m.mayWaste(now)
}

// mayTrickle reports whether to pass on something that matters even when it comes from a flooder.
func (m *member) mayTrickle(now clock.Micros) bool {
	return now >= m.mutedUntil || m.trickled.Take(now, wasteInterval, wasteBurst)
}

// muffles reports whether an entry is to be folded without a record or an event, because its authority is flooding the
// room. The game still needs verdicts on the claims that it has seen and the shots that it has fired, deaths and spawns.
func (c *Combat) muffles(now clock.Micros, m *member, e *claim.Entry) bool {
	authority, v := c.member(e.Authority), &e.Verdict
	if m == c.self || authority == nil || now >= authority.mutedUntil || m.findWitnessed(v.Shooter, v.Claim) != nil {
		return false
	}
	needed := e.Died || e.Kind == claim.EntrySpawn || (v.Shooter == c.self.id && v.Claim == 0 && v.Shot <= c.shots)
	return !needed || !authority.mayTrickle(now)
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
