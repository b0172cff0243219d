package tune

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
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

// Comparison holds the verdicts on claims against the baseline. A hit is one shot on one member, found by either.
type Comparison struct {
	Baseline    Baseline     `json:"baseline"`
	Hits        int          `json:"hits"`
	Agreed      int          `json:"agreed"` // on the damage
	Differences []Difference `json:"differences"`
	// RewindOffMs is how far the rewound time was from the cited one, where that is the cause.
	RewindOffMs Spread `json:"rewind_off_ms"`
	Unreported  int    `json:"unreported"`        // claimed hits left out because their shot has no report
	Unjudged    int    `json:"unjudged"`          // hits left out because the logs lack their authority's verdict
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

// claimed is the verdicts on the claims of one question; a swing may have several.
type claimed struct {
	*answer // the first that was not accepted, or else the first
	total   float64
}

func (e *evidence) claimed() map[question]claimed {
	all := map[question]claimed{}
	for _, a := range e.inOrder() {
		c := all[a.question]
		if c.answer == nil || (c.outcome == claim.Accepted && a.outcome != claim.Accepted) {
			c.answer = a
		}
		c.total += a.damage
		all[a.question] = c
	}
	return all
}

func (e *evidence) inOrder() (answers []*answer) {
	for _, id := range slices.SortedFunc(maps.Keys(e.answers), func(a, b numbered) int {
		return cmp.Or(cmp.Compare(a.shooter, b.shooter), cmp.Compare(a.number, b.number))
	}) {
		answers = append(answers, e.answers[id])
	}
	return answers
}

func (e *evidence) compare() Comparison {
	game, claims, baseline := e.findings(), e.claimed(), e.judgements
	c := Comparison{Baseline: Judged, Unmatched: game.unmatched, Differences: []Difference{}}
	if len(game.reported) > 0 {
		c.Baseline, baseline = Reported, game.damage
	}
	counts, offs := map[Difference]int{}, []float64{}
	for q, cl := range claims {
		j, judged := baseline[q]
		if !judged && c.Baseline == Judged { // a referee's one ruling stands for all that it did not hit
			j, judged = baseline[question{shot: q.shot}]
			j.life, j.judgedAt = cl.life, 0
		}
		switch {
		case e.cheats[q.shot.shooter] || e.cheats[cl.by]:
		case c.Baseline == Judged && !cl.firstHand:
			c.Unjudged++
		case c.Baseline == Reported && !game.reported[q.shot]:
			c.Unreported++
		case claim.Points(cl.total) == claim.Points(j.damage) && (judged || c.Baseline == Reported):
			c.Hits, c.Agreed = c.Hits+1, c.Agreed+1
		default:
			d := cl.difference(c.Baseline, j, judged)
			if counts[d]++; d.Cause == RewindOff && j.judgedAt != 0 {
				offs = append(offs, (j.judgedAt - cl.cited).Abs().Millis())
			}
		}
	}
	for q, j := range baseline {
		// A hit that was seen has a claim, even if these logs lack its verdict.
		if j.damage > 0 && claims[q].answer == nil && !e.seen[q] && !e.cheats[q.shot.shooter] && !e.cheats[j.by] {
			counts[Difference{Cause: OnlyBaseline}]++
		}
	}
	for q := range e.seen {
		if claims[q].answer == nil && !e.cheats[q.shot.shooter] {
			c.Unjudged++
		}
	}
	for d, hits := range counts {
		d.Hits = hits
		c.Hits, c.Differences = c.Hits+hits, append(c.Differences, d)
	}
	slices.SortFunc(c.Differences, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(b.Hits, a.Hits), cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Reason, b.Reason))
	})
	if slices.Sort(offs); len(offs) > 0 {
		c.RewindOffMs = Spread{math.Round(offs[len(offs)/2]), math.Round(offs[len(offs)-1])}
	}
	return c
}

func (c claimed) difference(baseline Baseline, j judgement, judged bool) Difference {
	switch own := baseline == Judged; {
	case c.reason == claim.ReasonWrongLife || (own && judged && (j.dead || j.life != c.life)):
		return Difference{Cause: LifeEnded}
	case own && !judged:
		return Difference{Cause: ShotLost}
	case c.reason == claim.ReasonRewindCap || c.reason == claim.ReasonCovered || c.reason == claim.ReasonTooOld:
		return Difference{Cause: PastCap, Reason: c.reason}
	case c.outcome == claim.Refused:
		return Difference{Cause: Refused, Reason: c.reason}
	case c.outcome != claim.Accepted:
		return Difference{Cause: Rejudged, Reason: c.reason}
	case !own && j.damage == 0:
		return Difference{Cause: GameMissed}
	case !own:
		return Difference{Cause: GameDamage}
	case c.weapon != nil && c.weapon.Kind != rules.Hitscan:
		return Difference{Cause: NotRewound}
	}
	return Difference{Cause: RewindOff}
}
