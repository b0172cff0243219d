package tune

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

// Baseline names what the claims are compared with.
type Baseline string

// The baselines.
const (
	Judged   Baseline = "target" // the authority's own judgement, which was applied
	Reported Baseline = "game"   // the game's reports
)

// Cause is why the two judgements of a hit differ.
type Cause string

// The causes. A hit has the first that applies.
const (
	LifeEnded    Cause = "life_ended"
	ShotLost     Cause = "shot_lost"
	OnlyBaseline Cause = "only_baseline"
	PastCap      Cause = "past_cap"
	Refused      Cause = "refused"
	Rejudged     Cause = "rejudged"
	GameMissed   Cause = "game_missed"
	GameDamage   Cause = "game_damage"
	NotRewound   Cause = "not_rewound"
	RewindOff    Cause = "rewind_off"
)

// Comparison holds the verdicts on claims against the baseline. A hit is one shot on another member's body, found
// by either.
type Comparison struct {
	Baseline    Baseline     `json:"baseline"`
	Hits        int          `json:"hits"`
	Agreed      int          `json:"agreed"` // on the damage
	Near        int          `json:"near"`   // of the agreed, those that differ only as a slightly other distance explains
	Differences []Difference `json:"differences"`
	// RewindOffMs is how far the rewound time was from the cited one, where that is the cause.
	RewindOffMs Spread `json:"rewind_off_ms"`
	Unreported  int    `json:"unreported"`        // claimed hits left out because their shot has no report
	Unjudged    int    `json:"unjudged"`          // hits left out because the logs lack their authority's verdict
	Healing     int    `json:"healing"`           // claimed hits left out because they heal
	Unmatched   int    `json:"unmatched_reports"` // reports that name no shadow shot in the logs
}

// Difference counts the hits with one cause.
type Difference struct {
	Cause  Cause        `json:"cause"`
	Reason claim.Reason `json:"reason,omitempty"` // of a claim that was not accepted
	Hits   int          `json:"hits"`
}

// Spread describes some measurements.
type Spread struct {
	P50 float64 `json:"p50"`
	Max float64 `json:"max"`
}

// finding is what the baseline found that one shot did to one body.
type finding struct {
	by       claim.MemberID
	damage   float64
	pellets  int // that hit; a game does not say
	judgedAt clock.Micros
	life     uint32
	dead     bool
}

// comparing is a Comparison under way.
type comparing struct {
	*evidence
	Comparison
	counts map[Difference]int
	offs   []float64
}

func (e *evidence) compare() Comparison {
	c := comparing{evidence: e, counts: map[Difference]int{}}
	c.Comparison = Comparison{Baseline: Judged, Differences: []Difference{}}
	honest := func(r *recorded.Report) bool { return !e.cheats[r.By] }
	c.Unmatched = len(recorded.Where(e.Unmatched, honest))
	for _, s := range e.Shots {
		if reports := len(recorded.Where(s.Reports, honest)); !inShadow(s) {
			c.Unmatched += reports
		} else if reports > 0 {
			c.Baseline = Reported
		}
	}
	for _, s := range e.shadow {
		if !e.cheats[s.Owner] {
			c.addShot(s)
		}
	}
	c.Hits = c.Agreed
	for d, hits := range c.counts {
		d.Hits = hits
		c.Hits += hits
		c.Differences = append(c.Differences, d)
	}
	slices.SortFunc(c.Differences, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(b.Hits, a.Hits), cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Reason, b.Reason))
	})
	c.RewindOffMs.P50 = math.Round(percentile.Of(c.offs, percentile.Above(percentile.Median)))
	c.RewindOffMs.Max = math.Round(percentile.Of(c.offs, 1))
	return c.Comparison
}

// findings returns the baseline's, by target.
func (c *comparing) findings(s *recorded.Shot) map[recorded.BodyID]finding {
	found := map[recorded.BodyID]finding{}
	if c.Baseline == Reported {
		for target, r := range s.Reported(c.cheats) {
			found[target] = finding{by: r.By, damage: r.Damage}
		}
		return found
	}
	for _, r := range s.Rulings {
		if r.Claim == 0 && r.As == record.Authority && r.By == s.Keeper(r.Target) {
			damage := found[r.Target].damage + r.Damage // a swing may hit more than once
			dead := r.Reason == claim.ReasonWrongLife
			found[r.Target] = finding{r.By, damage, pelletsOf(&r.Parts), r.Figures.JudgedAt, r.Figures.Life, dead}
		}
	}
	return found
}

func (c *comparing) addShot(s *recorded.Shot) {
	found, claimed := c.findings(s), map[recorded.BodyID]bool{}
	for _, effect := range s.Effects() {
		answers := answersTo(s, effect.Claims)
		// A hit that was seen has a claim, even if these logs lack its verdict.
		claimed[effect.Target] = effect.Claimed
		if local(s, effect.Target) {
			continue
		}
		switch {
		case !effect.Claimed && len(answers) == 0:
		case s.Heals():
			c.Healing++
		case len(answers) > 0:
			c.addHit(answers, effect, found)
		default:
			c.Unjudged++
		}
	}
	for target, f := range found {
		if f.damage > 0 && !s.Heals() && !claimed[target] && !c.cheats[f.by] && !local(s, target) {
			c.counts[Difference{Cause: OnlyBaseline}]++
		}
	}
}

// addHit takes the answers to a shot's claims on one body, and their sum. A swing may have several.
func (c *comparing) addHit(answers []*answer, effect *recorded.Effect, found map[recorded.BodyID]finding) {
	a := cmp.Or(recorded.First(answers, func(a *answer) bool { return a.Outcome != claim.Accepted }), answers[0])
	f, judged := found[a.Target]
	if !judged && c.Baseline == Judged { // a referee's one ruling stands for all that it did not hit
		f, judged = found[0]
		f.life = a.Cited.Life
		f.judgedAt = 0
	}
	switch {
	case c.cheats[a.By]:
	case c.Baseline == Judged && !a.firstHand:
		c.Unjudged++
	case c.Baseline == Reported && len(found) == 0:
		c.Unreported++
	case effect.Judged == claim.Points(f.damage) && (judged || c.Baseline == Reported):
		c.Agreed++
	case (c.Baseline == Reported || f.pellets == pelletsOf(&a.Parts)) &&
		a.shot.Alike(effect, effect.Judged, f.damage, c.Baseline == Reported):
		c.Agreed++
		c.Near++
	default:
		d := a.difference(c.Baseline, f, judged)
		c.counts[d]++
		if d.Cause == RewindOff && f.judgedAt != 0 {
			c.offs = append(c.offs, (f.judgedAt - a.Cited.Time).Abs().Millis())
		}
	}
}

func pelletsOf(parts *claim.Parts) (count int) {
	for pellet := range parts.Len() {
		if _, hit := parts.Part(pellet); hit {
			count++
		}
	}
	return count
}

func (a *answer) difference(baseline Baseline, f finding, judged bool) Difference {
	switch own := baseline == Judged; {
	case a.Reason == claim.ReasonWrongLife || (own && judged && (f.dead || f.life != a.Cited.Life)):
		return Difference{Cause: LifeEnded}
	case own && !judged:
		return Difference{Cause: ShotLost}
	case a.failedKey == keys[rewindCap] || a.failedKey == keys[maxRewind]:
		return Difference{Cause: PastCap, Reason: a.Reason}
	case a.Outcome == claim.Refused:
		return Difference{Cause: Refused, Reason: a.Reason}
	case a.Outcome != claim.Accepted:
		return Difference{Cause: Rejudged, Reason: a.Reason}
	case !own && f.damage == 0:
		return Difference{Cause: GameMissed}
	case !own:
		return Difference{Cause: GameDamage}
	case a.shot.Weapon != nil && a.shot.Weapon.Kind != rules.Hitscan:
		return Difference{Cause: NotRewound}
	}
	return Difference{Cause: RewindOff}
}
