package roster

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A member accuses another that keeps its own books falsely, and two accusations put those books in custody. That takes far
// less than a flag, since it costs an honest member next to nothing. But one shooter must not be able to bring it about: it can
// tell the keeper and the witnesses different things, or hold a claim back from the keeper. So what rests on a shooter's word
// must be borne out by a second shooter, unless this member is the shooter.

// Grievance is how a keeper has failed a claim.
type Grievance uint8

const (
	// Excusable is when it did less damage for a reason that an honest keeper has now and then, such as its age, though it had reached
	// this member with time to spare.
	Excusable Grievance = iota
	// Denied is when it was disputed, or said never to have come.
	Denied
	// Blatant is when nothing that a shooter can do would lead an honest keeper to this.
	Blatant
)

const (
	// A shooter's grievances are made out when they weigh more than this, less the time that has passed. That is two denied
	// claims in 20 s, or three excusable ones in 10 s.
	grievanceLimit  = 20 * clock.Second
	deniedWeight    = 20 * clock.Second
	excusableWeight = 10 * clock.Second
	// episode is the span within which grievances count as one, as those of a stall all come together.
	episode = 500 * clock.Millisecond
	// grievanceMemory is how long one shooter's wait for another's.
	grievanceMemory = 60 * clock.Second
)

// grievances is what a keeper has done to one shooter's claims.
type grievances struct {
	weight      meter.Meter
	nextAt      clock.Micros // when another counts
	madeOutTill clock.Micros
}

// Blame counts a grievance against a member that keeps its own books. shooter is the owner of the body that made the claim, and
// may be nil.
func (r *Roster) Blame(now clock.Micros, keeper, shooter *Member, g Grievance, d record.Doubt) {
	if keeper == r.Self || keeper.accused || r.Terms.Authority(keeper.ID) != keeper.ID {
		return
	}
	if g == Blatant || (shooter != nil && r.madeOut(now, keeper, shooter, g)) {
		keeper.accused = true
		r.Out.Log(&record.Record{Type: record.TypeAccusation, At: now, Member: keeper.ID, Doubt: d})
		r.Out.Accused = append(r.Out.Accused, keeper.ID)
	}
}

// madeOut adds a grievance, and reports whether there are now enough.
func (r *Roster) madeOut(now clock.Micros, keeper, shooter *Member, g Grievance) bool {
	one := keeper.grievances[shooter.ID]
	if one == nil {
		one = &grievances{nextAt: now, madeOutTill: now}
		keeper.grievances[shooter.ID] = one
	}
	if now < one.nextAt {
		return false
	}
	one.nextAt = now + episode
	if one.weight.Charge(now, g.weight()); one.weight.Owed(now) <= grievanceLimit {
		return false
	}
	one.madeOutTill = now + grievanceMemory
	for id, other := range keeper.grievances {
		if id != shooter.ID && now < other.madeOutTill {
			return true
		}
	}
	return shooter == r.Self || shooter == keeper
}

func (g Grievance) weight() clock.Micros {
	if g == Excusable {
		return excusableWeight
	}
	return deniedWeight
}

// forgive drops the grievances of a member that has gone, or it could come back and count as a second.
func (r *Roster) forgive(id claim.MemberID) {
	for _, m := range r.Others {
		delete(m.grievances, id)
	}
}
