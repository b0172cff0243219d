// Package evidence turns what one member has logged about the others into suspicions, and those into flags. A member
// feeds it its own records in play, and an audit feeds it the same records from the log.
//
// No one liar may get an honest member flagged. So a flag needs two members' suspicions, or the referee's. And where an
// observation rests on a second party's word, as a cited pose does on its target's, a suspicion needs two such parties,
// unless the party is the observer itself.
package evidence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A threshold is reached by so many bad samples among so many in a row.
type threshold struct{ bad, among uint64 }

const mostBad = 8

// keptOwners is how many added bodies' owners are remembered. It is well above the bodies that can be named at one time.
const keptOwners = 8 * rules.MaxBodies

var thresholds = map[claim.Flag]threshold{
	claim.FlagForgedShots:   {8, 64},
	claim.FlagForgedClaims:  {8, 64},
	claim.FlagMovedTargets:  {3, 32},
	claim.FlagBacktrack:     {3, 32},
	claim.FlagReplay:        {4, 64},
	claim.FlagSpeed:         {8, 64},
	claim.FlagTeleport:      {4, 64},
	claim.FlagNoclip:        {4, 240},
	claim.FlagFalseVerdicts: {4, 16},
	claim.FlagUnanswered:    {4, 16},
	claim.FlagThrough:       {2, 256},
	claim.FlagFolded:        {8, 64},
	claim.FlagUndead:        {3, 16},
}

// Threshold returns the rate at which a member comes to suspect another: so many bad samples among so many in a row.
func Threshold(flag claim.Flag) (bad, among uint64) {
	return thresholds[flag].bad, thresholds[flag].among
}

type charge struct {
	member claim.MemberID
	flag   claim.Flag
}

// series is the samples about one member that rest on one party's word. The party is 0 if they rest on nobody else's.
type series struct {
	party   claim.MemberID
	of, bad uint64
	recent  [mostBad]uint64 // where the latest bad ones came
	reached bool
}

// Observer is one member's evidence. Its memory grows with the members that it has seen, and not with the records. The
// zero value is ready.
type Observer struct {
	self    claim.MemberID
	terms   *claim.Terms
	owners  *simplelru.LRU[claim.BodyID, claim.MemberID] // of the added bodies; nil until there is one
	charges map[charge][]series
	raised  []claim.Suspicion
}

// Add takes the member's next record. It returns the suspicions that this one has raised, which are good until the next
// call. Each is raised once.
func (o *Observer) Add(r *record.Record) []claim.Suspicion {
	o.raised = o.raised[:0]
	switch r.Type {
	case record.TypeTerms:
		o.self, o.terms = r.Member, r.Terms
	case record.TypeBody:
		if o.owners == nil {
			o.owners, _ = simplelru.NewLRU[claim.BodyID, claim.MemberID](keptOwners, nil) // fails only for a size below 1
		}
		o.owners.Add(r.Body.ID, r.Body.Owner)
	case record.TypeShot:
		o.sample(o.Owner(r.Shot.Shooter), claim.FlagForgedShots, 0, verify.Counts(r.Fault, claim.FlagForgedShots))
	case record.TypeHit:
		o.awaitVerdict(o.self, o.Owner(r.Claim.Target))
	case record.TypeRuling:
		o.addRuling(r)
	case record.TypeDoubt:
		d := &r.Doubt
		// A member in custody can give its custodian other poses than the witnesses, and so make true verdicts look false.
		ofVerdict := d.Flag == claim.FlagFalseVerdicts || d.Flag == claim.FlagUnanswered
		if ofVerdict && o.terms != nil && o.Owner(d.Target) != r.Member && o.terms.CustodyOf(o.Owner(d.Target)) != nil {
			break
		}
		if s := o.series(charge{r.Member, d.Flag}, o.Owner(cmp.Or(d.Shooter, d.On.Field()))); s != nil && !d.Excused {
			s.of = max(s.of, d.Stretch, s.bad+1)
			o.blame(charge{r.Member, d.Flag}, s)
		}
	default:
	}
	return o.raised
}

// Owner returns the member that answers for a body.
func (o *Observer) Owner(body claim.MemberID) claim.MemberID {
	if o.owners != nil {
		if owner, added := o.owners.Get(body.Body()); added {
			return owner
		}
	}
	return body
}

func (o *Observer) addRuling(r *record.Record) {
	v, shooter, target := &r.Ruling, o.Owner(r.Ruling.Shooter), o.Owner(r.Claim.Target)
	if v.Claim == 0 {
		return
	}
	// An animated target can give each member other hurtboxes, and so make an honest hit look like a miss.
	var party claim.MemberID
	if v.Figures.Animated {
		party = target
	}
	o.sample(shooter, claim.FlagForgedClaims, party, verify.Forged(v.Reason) && !v.Figures.Uncaused)
	o.sample(shooter, claim.FlagReplay, 0, false)
	o.addBlocked(shooter, &v.Figures)
	if v.Outcome == claim.Refused {
		return
	}
	if r.As != record.Abstained {
		o.sample(shooter, claim.FlagMovedTargets, target, verify.Counts(v.Reason, claim.FlagMovedTargets))
	}
	if target == o.self { // nobody else can tell what the shooter had to draw from
		// By the figures, since a claim that goes back past the cap has that as its reason.
		old := v.Figures.Backtrack > v.Figures.BacktrackLimit || v.Figures.Reversed
		o.sample(shooter, claim.FlagBacktrack, target, old)
	}
	if r.As == record.Witness {
		o.awaitVerdict(shooter, target)
	}
}

// addBlocked takes a claim as a sample for each member that has been in the shooter's way. Where it took several bodies to
// stop a pellet, any of their owners may have lied, so the claim is no evidence.
func (o *Observer) addBlocked(shooter claim.MemberID, f *verify.Figures) {
	var party claim.MemberID
	if f.Blockers == 1 || f.Pierced != 0 {
		party = o.Owner(cmp.Or(f.Pierced, f.Blocker).Field())
		o.sample(shooter, claim.FlagThrough, party, true)
	}
	all := o.charges[charge{shooter, claim.FlagThrough}]
	for i := range all {
		if all[i].party != party {
			all[i].of++
		}
	}
}

func (o *Observer) awaitVerdict(shooter, target claim.MemberID) {
	if o.terms != nil && o.terms.Authority(target) == target {
		o.sample(target, claim.FlagFalseVerdicts, shooter, false)
		o.sample(target, claim.FlagUnanswered, shooter, false)
	}
}

func (o *Observer) sample(member claim.MemberID, flag claim.Flag, party claim.MemberID, bad bool) {
	if s := o.series(charge{member, flag}, party); s != nil {
		if s.of++; bad {
			o.blame(charge{member, flag}, s)
		}
	}
}

// series returns nil for what is no evidence: about the observer itself or the referee, or about or from one
// who is not a member.
func (o *Observer) series(c charge, party claim.MemberID) *series {
	if o.terms == nil || c.member == o.self || c.member == o.terms.Referee() || o.terms.Member(c.member) == nil ||
		(party != 0 && o.terms.Member(party) == nil) || thresholds[c.flag].bad == 0 {
		return nil
	}
	all := o.charges[c]
	i := slices.IndexFunc(all, func(s series) bool { return s.party == party })
	if i < 0 {
		if o.charges == nil {
			o.charges = map[charge][]series{}
		}
		i, all = len(all), append(all, series{party: party})
		o.charges[c] = all
	}
	return &all[i]
}

func (o *Observer) blame(c charge, s *series) {
	s.recent[s.bad%mostBad] = s.of
	s.bad++
	t := thresholds[c.flag]
	if s.reached || s.bad < t.bad || s.of-s.recent[(s.bad-t.bad)%mostBad] >= t.among {
		return
	}
	_, already := o.suspicion(c)
	s.reached = true
	if suspicion, now := o.suspicion(c); now && !already {
		o.raised = append(o.raised, suspicion)
	}
}

func (o *Observer) suspicion(c charge) (s claim.Suspicion, held bool) {
	s = claim.Suspicion{Member: c.member, Flag: c.flag, By: o.self}
	weight := 0
	for _, one := range o.charges[c] {
		s.Bad, s.Of = s.Bad+one.bad, s.Of+one.of
		if one.reached {
			if weight++; one.party == 0 || one.party == o.self || one.party == c.member {
				weight++
			}
		}
	}
	return s, weight >= 2
}

// Suspicions returns all that have been raised, with their counts as they stand now.
func (o *Observer) Suspicions() (all []claim.Suspicion) {
	for _, c := range slices.SortedFunc(maps.Keys(o.charges), func(a, b charge) int {
		return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.flag, b.flag))
	}) {
		if s, held := o.suspicion(c); held {
			all = append(all, s)
		}
	}
	return all
}

// Forget drops the evidence about a member that has gone, and that which rests on its word. It keeps memory bounded, and
// one who comes back under a new ID from counting as two parties.
func (o *Observer) Forget(id claim.MemberID) {
	for c, all := range o.charges {
		if o.charges[c] = slices.DeleteFunc(all, func(s series) bool { return s.party == id }); c.member == id {
			delete(o.charges, c)
		}
	}
}
