// Package summary counts what became of every hit that a shooter saw, from the logs of one room and nothing else.
//
// evidence.go gathers the records, ledger.go works out which entries count, hits.go follows each seen hit to its end,
// and epochs.go checks how each verdict was reached. docs/match.md defines the keys.
package summary

import (
	"fmt"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Summary is the account of one room. Scripts rely on its keys.
type Summary struct {
	Shots    int `json:"shots"`
	SeenHits int `json:"seen_hits"`

	// Each seen hit is in exactly one of these four.
	Moot       int `json:"moot"`
	Lost       int `json:"lost"`
	Matched    int `json:"matched"`
	Mismatched int `json:"mismatched"`

	MootPct       float64 `json:"moot_pct"`
	LostPct       float64 `json:"lost_pct"`
	MatchedPct    float64 `json:"matched_pct"`
	MismatchedPct float64 `json:"mismatched_pct"`

	AppliedTwice int  `json:"applied_twice"`
	WrongEpoch   int  `json:"wrong_epoch"`
	UnseenHits   int  `json:"unseen_hits"` // damage applied for which the shooter's log has no hit
	PastCap      int  `json:"past_cap"`    // claims that were older than the rewind cap on reaching their authority
	LedgersAgree bool `json:"ledgers_agree"`

	Outcomes   map[claim.Outcome]int `json:"outcomes"`
	Reasons    map[claim.Reason]int  `json:"reasons"`
	Modes      map[rules.Mode]int    `json:"modes"`
	LostByMode map[rules.Mode]int    `json:"lost_by_mode"`
	Weapons    map[string]int        `json:"weapons"` // of seen hits
	Routes     map[claim.Route]int   `json:"routes"`

	VerdictMs Percentiles `json:"verdict_ms"`
	Tick      Tick        `json:"tick"`
	Players   []Player    `json:"players"`

	Cheat    string   `json:"cheat,omitempty"` // the name of the member that was known to be a modified client
	Broken   []string `json:"broken"`          // the guarantees that did not hold, in words
	Warnings []string `json:"warnings"`        // what is missing from the evidence; names in them are quoted

	lostClaims    int                  // in shooter mode, between members that are not known to cheat
	cheatSpoiled  int                  // lost and mismatched hits by the cheat, or on it
	cheatRefusals map[claim.Reason]int // of its claims, but for those on the dead
}

// Percentiles describes a distribution. Both are 0 if it is empty.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

// Player is one daemon, over all its incarnations. Damage is before armour and overkill.
type Player struct {
	Name        string       `json:"name"`
	Key         claim.Key    `json:"key"`
	PID         int          `json:"pid"`
	Team        uint8        `json:"team"`
	Left        bool         `json:"left"` // before the end
	DamageShown float64      `json:"damage_shown"`
	DamageDealt float64      `json:"damage_dealt"`
	Kills       uint64       `json:"kills"`
	Deaths      uint64       `json:"deaths"`
	Flags       []claim.Flag `json:"flags"`
}

// Dir summarises the logs in a directory, which must all be of one room. cheat is the name of a member that is known to
// be a modified client, or empty: the guarantees are for the others.
func Dir(dir, cheat string) (*Summary, error) {
	e := newEvidence()
	e.cheat = cheat
	warnings, err := logs.Read(dir, func(header record.Header) func(*record.Record) {
		l := e.open(header)
		return func(r *record.Record) { e.add(l, r) }
	})
	if err != nil {
		return nil, err
	}
	e.warnings = append(warnings, e.warnings...)
	return e.summarise(), nil
}

func (e *evidence) summarise() *Summary {
	s := &Summary{
		Outcomes: map[claim.Outcome]int{}, Reasons: map[claim.Reason]int{}, Modes: map[rules.Mode]int{},
		LostByMode: map[rules.Mode]int{}, Weapons: map[string]int{}, Broken: []string{}, Cheat: e.cheat,
		cheatRefusals: map[claim.Reason]int{},
	}
	for _, l := range e.logs {
		if l.missed > 0 {
			e.warn("the log of %q lacks up to %d records that could not be written", l.Name, l.missed)
			s.Broken = append(s.Broken, fmt.Sprintf("the log of %q has gaps, so the counts prove nothing", l.Name))
		}
	}
	books := e.fold()
	s.Shots, s.PastCap = len(e.shots), len(e.pastCap)
	for id := range e.shots {
		s.Modes[e.modeOf(id)]++
	}
	e.countHits(books, s)
	s.WrongEpoch, s.Tick = e.wrongEpochs(books), e.tick()
	s.Routes, s.VerdictMs, s.Players = e.routes(books), percentiles(e.waits), e.players(books)

	disagreement := e.compareLedgers(books)
	s.LedgersAgree = disagreement == nil
	s.breaks(s.lostClaims, "hits lost in shooter mode")
	s.breaks(s.AppliedTwice, "hits applied more than once")
	s.breaks(s.WrongEpoch, "verdicts not reached under their shot's epoch")
	if disagreement != nil {
		s.Broken = append(s.Broken, "the ledgers do not agree: "+disagreement.Error())
	}
	s.Warnings = append([]string{}, e.warnings...)
	return s
}

func (s *Summary) breaks(count int, what string) {
	if count > 0 {
		s.Broken = append(s.Broken, fmt.Sprintf("%s: %d", what, count))
	}
}

func (e *evidence) players(b *books) []Player {
	shown := map[claim.Key]float64{}
	for i := range e.hits {
		key := e.keys[e.hits[i].shooter]
		shown[key] = claim.Points(shown[key] + e.hits[i].damage)
	}
	players := []Player{}
	for _, m := range e.roster {
		if m.Role != claim.Player {
			continue
		}
		tally := b.tallies[m.Key]
		p := Player{
			Name: m.Name, Key: m.Key, Team: m.Team, DamageShown: shown[m.Key], DamageDealt: tally.Dealt, Kills: tally.Kills,
			Deaths: tally.Deaths, Flags: []claim.Flag{},
			Left: !slices.ContainsFunc(b.remaining, func(r claim.Member) bool { return r.Key == m.Key }),
		}
		for _, l := range e.logs {
			if l.Key == m.Key {
				p.PID = l.PID
			}
		}
		players = append(players, p)
	}
	return players
}

// noRoute stands for a link that no route served.
const noRoute claim.Route = "none"

// routes counts each pair of remaining members once, by the word of the longer-standing.
func (e *evidence) routes(b *books) map[claim.Route]int {
	routes := map[claim.Route]int{}
	for i, from := range b.remaining {
		for _, to := range b.remaining[i+1:] {
			route := noRoute
			if l := e.writers[from.ID]; l != nil && l.routes[to.ID] != "" {
				route = l.routes[to.ID]
			}
			routes[route]++
		}
	}
	return routes
}

// percentiles goes by nearest rank, and sorts its argument.
func percentiles(values []float64) Percentiles {
	if len(values) == 0 {
		return Percentiles{}
	}
	slices.Sort(values)
	rank := func(share float64) float64 { return values[int(math.Ceil(share*float64(len(values))))-1] }
	return Percentiles{P50: rank(0.5), P99: rank(0.99)}
}
