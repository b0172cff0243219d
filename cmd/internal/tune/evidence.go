package tune

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// maxHeld bounds the epochs, shots, rulings and reports that are held, together. The logs beyond are passed over.
const maxHeld = 2_000_000

// numbered names one shot, or one claim.
type numbered struct {
	shooter claim.MemberID
	number  uint64
}

// question is what one shot did to one member.
type question struct {
	shot   numbered
	target claim.MemberID
}

// firing is what a shot was fired under, and with.
type firing struct {
	terms  *claim.Terms
	weapon *rules.Weapon // nil if the slot was empty
}

// answer is one member's ruling on a claim.
type answer struct {
	question
	firing
	by        claim.MemberID
	firstHand bool         // by the claim's authority
	at, cited clock.Micros // on the clocks of by, and of the target
	life      uint32
	inexact   bool
	age       clock.Micros
	outcome   claim.Outcome
	reason    claim.Reason
	damage    float64
	figures   verify.Figures
}

// judgement is an authority's own finding on a question, as in victim mode.
type judgement struct {
	by       claim.MemberID
	damage   float64
	judgedAt clock.Micros
	life     uint32
	dead     bool
}

// evidence is the shadow play in a room's logs.
type evidence struct {
	logs, held int
	warnings   []string
	epochs     map[claim.Epoch]*claim.Terms
	latest     *claim.Terms
	members    map[claim.MemberID]claim.Member
	flags      map[claim.MemberID][]claim.Flag
	cheats     map[claim.MemberID]bool

	shots      map[numbered]firing
	seen       map[question]bool
	answers    map[numbered]*answer
	judgements map[question]judgement
	reach      map[claim.MemberID]float64 // the furthest, in metres, that a member fired from its last pose's muzzle
	reports    []*report
}

func newEvidence() *evidence {
	return &evidence{
		epochs: map[claim.Epoch]*claim.Terms{}, members: map[claim.MemberID]claim.Member{},
		flags: map[claim.MemberID][]claim.Flag{}, cheats: map[claim.MemberID]bool{},
		shots: map[numbered]firing{}, seen: map[question]bool{}, answers: map[numbered]*answer{},
		judgements: map[question]judgement{}, reach: map[claim.MemberID]float64{},
	}
}

// log is the reading of one log.
type log struct {
	*evidence
	self claim.MemberID
	body claim.Body
	tags tags
}

func (e *evidence) open(record.Header) func(*record.Record) {
	e.logs++
	return (&log{evidence: e, tags: newTags()}).add
}

func (l *log) add(r *record.Record) {
	switch r.Type {
	case record.TypeTerms:
		l.addTerms(r)
	case record.TypePose:
		l.body = r.Pose.Body
	case record.TypeFlag:
		l.addFlag(r)
	case record.TypeShot:
		l.addShot(&r.Shot)
	case record.TypeHit:
		if id := (numbered{l.self, r.Claim.Shot}); l.shots[id].terms != nil && l.hold() {
			l.seen[question{id, r.Claim.Target}] = true
		}
	case record.TypeRuling:
		l.addRuling(r)
	case record.TypeReport:
		if l.hold() {
			l.reports = append(l.reports, l.tags.report(l.self, r))
		}
	default:
	}
}

// hold reports whether there is room for one more thing.
func (e *evidence) hold() bool {
	if e.held++; e.held == maxHeld+1 {
		e.warnings = append(e.warnings, fmt.Sprintf("only the first %d shots, rulings and reports were used", maxHeld))
	}
	return e.held <= maxHeld
}

func (l *log) addTerms(r *record.Record) {
	l.self = r.Member
	if r.Terms == nil || r.Terms.Rules == nil || l.epochs[r.Terms.Epoch] != nil || !l.hold() {
		return
	}
	l.epochs[r.Terms.Epoch] = r.Terms
	if l.latest == nil || r.Terms.Epoch.Number > l.latest.Epoch.Number {
		l.latest = r.Terms
	}
	for _, m := range r.Terms.Members {
		l.members[m.ID] = m
	}
}

func (l *log) addShot(s *claim.Shot) {
	id, terms := numbered{s.Shooter, s.Number}, l.epochs[s.Epoch]
	if s.Tag != 0 && l.hold() {
		l.tags.fired(s)
	}
	if terms == nil || terms.Mode() != rules.Shadow {
		return
	}
	if l.shots[id].terms == nil && l.hold() {
		l.shots[id] = firing{terms, terms.Weapon(s.Shooter, s.Slot)}
	}
	if r := terms.Rules; s.Shooter == l.self {
		reach := min(s.Origin.Dist(l.body.Muzzle(r)), r.OriginTolerance)
		l.reach[l.self] = max(l.reach[l.self], reach/r.UnitsPerMetre)
	}
}

func (l *log) addRuling(r *record.Record) {
	v, f := &r.Ruling.Verdict, &r.Ruling.Figures
	q := question{numbered{v.Shooter, v.Shot}, r.Claim.Target}
	s := l.shots[q.shot]
	if s.terms == nil {
		return
	}
	// Nobody else's log can pass for the authority's.
	authority := l.self == q.target || l.self == s.terms.Referee()
	if v.Claim == 0 {
		if r.As == record.Authority && authority && l.hold() {
			j := l.judgements[q] // a swing may hit more than once
			dead := v.Reason == claim.ReasonWrongLife
			l.judgements[q] = judgement{l.self, j.damage + v.Damage, f.JudgedAt, f.Life, dead}
		}
		return
	}
	id, firstHand := numbered{v.Shooter, v.Claim}, r.As == record.Second && authority
	if old := l.answers[id]; (old == nil && l.hold()) || (old != nil && firstHand && !old.firstHand) {
		// The verifier's own allowance for rounding, which the log does not give.
		noise := s.terms.Rules.UnitsPerMetre/10000 + r.Claim.Position.Len()/(1<<20)
		l.answers[id] = &answer{
			question: q, firing: s, by: l.self, firstHand: firstHand, at: r.At, cited: r.Claim.Time, life: r.Claim.Life,
			inexact: f.Misnamed || f.Inexact > noise || v.Reason == claim.ReasonExactView,
			age:     v.Age, outcome: v.Outcome, reason: v.Reason, damage: v.Damage, figures: *f,
		}
	}
}
