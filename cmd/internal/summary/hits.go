package summary

import (
	"cmp"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/verify/record"
)

// hearing is one member's receipt of the shots that a body fired under one owner.
type hearing struct {
	shooter         recorded.BodyID
	owner, receiver claim.MemberID
}

func (m match) countShots(s *Summary) {
	last := map[hearing]uint64{} // the number of the last shot
	for _, shot := range m.Shots {
		for _, c := range shot.Copies {
			last[hearing{shot.Shooter, shot.Owner, c.By}] = shot.Number
		}
	}
	var waits []float64 // milliseconds from a hit to its verdict
	for _, shot := range m.Shots {
		if shot.Fired != nil {
			s.Shots++
			s.Modes[modeOf(shot)]++
		}
		s.WrongEpoch += m.wrongEpochs(shot)
		for _, c := range shot.Claims {
			m.countVerdicts(s, shot, c)
			if c.Hit == nil {
				continue
			}
			// A departure excuses only the shots that it cut off, not those that later ones got past.
			passed := last[hearing{shot.Shooter, shot.Owner, shot.OwnerOf(c.Target)}] > shot.Number
			due := (m.Remains(shot.Owner) && m.answerable(shot, c.Target)) || passed
			m.countHit(s, shot, c, due && !m.Crossed(c.Hit))
			if wait, heard := verdictWait(c); heard {
				waits = append(waits, wait.Millis())
			}
		}
	}
	s.VerdictMs = Percentiles{P50: percentile.Of(waits, percentile.Median), P99: percentile.Of(waits, 0.99)}
	s.MootPct, s.LostPct = s.percent(s.Moot), s.percent(s.Lost)
	s.MatchedPct, s.MismatchedPct = s.percent(s.Matched), s.percent(s.Mismatched)
}

// answerable reports whether somebody stayed to judge a shot's hits on a body. A host that takes a body over answers
// the claims that are open, but does not judge earlier shots.
func (m match) answerable(shot *recorded.Shot, target recorded.BodyID) bool {
	return m.Remains(shot.OwnerOf(target)) || (shot.Mode() == rules.Shooter && m.Survives(target))
}

// verdictWait returns the time from a seen hit until its entry reached the shooter.
func verdictWait(c *recorded.Claim) (wait clock.Micros, heard bool) {
	for _, e := range c.Entries {
		for _, logged := range e.Copies {
			if logged.By == c.Hit.By && logged.Seq > c.Hit.Seq {
				return logged.At - c.Hit.At, true
			}
		}
	}
	return 0, false
}

func (m match) countVerdicts(s *Summary, shot *recorded.Shot, c *recorded.Claim) {
	for _, e := range c.Entries {
		v := &e.Verdict
		s.countVerdict(v)
		if m.cheats(shot.Owner) && v.Outcome == claim.Refused && v.Reason != claim.ReasonWrongLife {
			s.cheatRefusals[v.Reason]++
		}
	}
	if c.Hit != nil && len(c.Entries) == 0 && len(c.Rulings) > 0 && c.Rulings[0].Harmless() {
		s.countVerdict(&c.Rulings[0].Verdict)
	}
	// A claim that is refused for its shot or weapon has no cap.
	if r := c.Answer; r != nil && !r.Witness() && r.Age > r.Figures.RewindCap &&
		(r.Figures.RewindCap > 0 || r.Outcome != claim.Refused) {
		s.PastCap++
	}
	// One blow more of a swing that was seen to hit is not a hit of its own.
	seen := func(o *recorded.Claim) bool { return o.Hit != nil && (o == c || c.Number == 0 && o.Target == c.Target) }
	if damage, _ := c.Applied(); damage > 0 && !slices.ContainsFunc(shot.Claims, seen) {
		s.UnseenHits++
	}
}

// countHit goes by the entries that count. A ruling shows only that the keeper judged, and in which life.
func (m match) countHit(s *Summary, shot *recorded.Shot, c *recorded.Claim, due bool) {
	s.SeenHits++
	s.Weapons[weaponOf(shot).Name]++
	damage, doses := c.Applied()
	if doses > 1 {
		s.AppliedTwice++
	}
	judged := len(c.Entries)+len(c.Rulings) > 0
	cutOff := judged && len(c.Entries) == 0 && !c.Rulings[0].Harmless() && !m.Remains(shot.OwnerOf(c.Target))
	switch {
	case c.Outlived() || cutOff || (!judged && !due):
		s.Moot++
		return
	case !judged:
		s.Lost++
		s.LostByMode[modeOf(shot)]++
		if shot.Mode() == rules.Shooter && !m.cheats(shot.Owner) && !m.cheats(shot.Keeper(c.Target)) {
			s.lostClaims++
		}
	case damage == claim.Points(c.Hit.Damage):
		s.Matched++
		return
	default:
		s.Mismatched++
	}
	if m.cheats(shot.Owner) || m.cheats(shot.OwnerOf(c.Target)) {
		s.cheatSpoiled++
	}
}

func (s *Summary) countVerdict(v *claim.Verdict) {
	if s.Outcomes[v.Outcome]++; v.Reason != "" {
		s.Reasons[v.Reason]++
	}
}

// percent returns a share of the seen hits, to two decimals.
func (s *Summary) percent(count int) float64 {
	return math.Round(10000*float64(count)/float64(max(1, s.SeenHits))) / 100
}

// wrongEpochs counts the verdicts that were not reached under their shot's epoch. A ruling and its entry count as one.
func (m match) wrongEpochs(s *recorded.Shot) int {
	type question struct {
		claim  uint64 // 0 for the shot itself
		target recorded.BodyID
	}
	wrong := map[question]bool{}
	check := func(v *claim.Verdict, target recorded.BodyID, second bool) {
		switch {
		case m.cheats(s.Owner) || m.cheats(s.Keeper(target)):
		case s.Fired == nil || v.Reason == claim.ReasonUnknownShot:
		case v.Epoch != s.Epoch:
			wrong[question{v.Claim, target}] = true
		case s.Terms == nil || v.Reason == claim.ReasonEpoch: // a refusal of the epoch fits any mode
		case second && s.Mode() != rules.Shadow, !second && !fitsMode(v, s, target):
			wrong[question{v.Claim, target}] = true
		}
	}
	for _, r := range s.Rulings {
		if !r.Witness() {
			check(&r.Verdict, r.Target, r.As == record.Second)
		}
	}
	for _, e := range recorded.Where(s.Entries, (*recorded.Entry).Counts) {
		check(&e.Verdict, e.Body, false)
	}
	return len(wrong)
}

// fitsMode reports whether a verdict that counts was reached in the way that the mode prescribes. Its age tells a
// target that rewound from one that took its present pose.
func fitsMode(v *claim.Verdict, s *recorded.Shot, target recorded.BodyID) bool {
	t, r, w := s.Terms, s.Terms.Rules, weaponOf(s)
	switch {
	case t.Mode() == rules.Shooter:
		return v.Claim != 0 && v.Reason != claim.ReasonMode
	case v.Claim != 0:
		return false
	case v.Outcome == claim.Refused:
		return true
	case t.TenureOf(s.OwnerOf(target)) != 0 || t.Referee() != 0: // a referee's ages are estimates, as a custodian's are
		return v.Reason == claim.ReasonMode
	case r.Mode == rules.Lead || w.Kind != rules.Hitscan:
		return v.Reason == claim.ReasonMode && v.Age == 0
	}
	drawnAtOnce := r.ViewDelay == 0 || s.OwnerOf(target) == s.Owner
	return v.Reason == claim.ReasonMode && (v.Age != 0 || drawnAtOnce)
}

// unknown stands for the mode or the weapon of a shot or an epoch that is in no log.
const unknown = "unknown"

func modeOf(s *recorded.Shot) rules.Mode { return cmp.Or(s.Mode(), unknown) }

func weaponOf(s *recorded.Shot) *rules.Weapon {
	return cmp.Or(s.Weapon, &rules.Weapon{Name: unknown, Kind: rules.Hitscan})
}
