package roster

import (
	"maps"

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
	// Indirect is when it was refused on the word of a third member: the owner of a body in the way, of a body that a projectile
	// met, or of the shooter's carrier. That member can do this to an honest shooter, so even this member's own claims need a
	// second shooter's, and those must be Indirect too, or the third member could be that shooter.
	Indirect
	// Denied is when it was disputed, or said never to have come.
	Denied
	// Blatant is when nothing that a shooter can do would lead an honest keeper to this.
	Blatant
)

const (
	// Each grievance adds its weight to a sum that drains with time. A shooter's are proven when the sum exceeds grievanceLimit:
	// after two denied claims in 20 s, or three others in 10 s.
	grievanceLimit  = 20 * clock.Second
	deniedWeight    = 20 * clock.Second
	excusableWeight = 10 * clock.Second
	// episode is the span within which grievances count as one, as those of a stall all come together.
	episode = 500 * clock.Millisecond
	// grievanceMemory is how long one shooter's proven grievances wait for those of a second shooter.
	grievanceMemory = 60 * clock.Second
)

// complainant names a series of grievances. A shooter's Indirect ones are counted apart.
type complainant struct {
	shooter  claim.MemberID
	indirect bool
}

// grievances is what a keeper has done to one shooter's claims.
type grievances struct {
	weight      meter.Meter
	nextAt      clock.Micros // when another counts
	provenUntil clock.Micros
}

// Blame counts a grievance against a member that keeps its own books. shooter is the owner of the body that made the claim, and
// may be nil.
func (r *Roster) Blame(now clock.Micros, keeper, shooter *Member, g Grievance, d record.Doubt) {
	if keeper == r.Self || keeper.accused || r.Terms.Authority(keeper.ID) != keeper.ID {
		return
	}
	if g == Blatant || (shooter != nil && r.addGrievance(now, keeper, shooter, g)) {
		keeper.accused = true
		r.Out.Log(&record.Record{Type: record.TypeAccusation, At: now, Member: keeper.ID, Doubt: d})
		r.Out.Accused = append(r.Out.Accused, keeper.ID)
	}
}

// addGrievance counts a grievance, and reports whether there are now enough.
func (r *Roster) addGrievance(now clock.Micros, keeper, shooter *Member, g Grievance) bool {
	who := complainant{shooter.ID, g == Indirect}
	one := keeper.grievances[who]
	if one == nil {
		one = &grievances{nextAt: now, provenUntil: now}
		keeper.grievances[who] = one
	}
	if now < one.nextAt {
		return false
	}
	one.nextAt = now + episode
	if one.weight.Charge(now, g.weight()); one.weight.Owed(now) <= grievanceLimit {
		return false
	}
	one.provenUntil = now + grievanceMemory
	for second, other := range keeper.grievances {
		if second.shooter != who.shooter && second.indirect == who.indirect && now < other.provenUntil {
			return true
		}
	}
	return !who.indirect && (shooter == r.Self || shooter == keeper)
}

// Disputes reports whether a verdict with this grievance is disputed, and so counts towards a flag as well.
func (g Grievance) Disputes() bool { return g >= Denied }

func (g Grievance) weight() clock.Micros {
	if g.Disputes() {
		return deniedWeight
	}
	return excusableWeight
}

// forgive drops the grievances of a member that has gone, or it could come back and count as a second shooter. The Indirect ones
// go too, since it may have caused them, and could come back to cause another shooter's.
func (r *Roster) forgive(id claim.MemberID) {
	for _, m := range r.Others {
		maps.DeleteFunc(m.grievances, func(who complainant, _ *grievances) bool { return who.shooter == id || who.indirect })
	}
}
