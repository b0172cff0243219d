// Package tune reads the logs of a shadow match, compares its two judgements, and chooses the limits of verification.
//
// In reading order: evidence picks the rulings from a recorded.Match and sets cheats aside, compare explains the
// differences, sample turns each claim into the least limits that keep it, and limits and bounds choose the rules and
// the promise. advice says what other limits would do.
package tune

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
)

// DefaultKeep is the share of honest claims to keep, unless another is asked for.
const DefaultKeep = 0.999

// Options says what to tune for.
type Options struct {
	Keep    float64  // above 0 and below 1
	Exclude []string // names or IDs of members to treat as cheats
}

// Result is what the logs show, and the rules that follow. Each claim is counted under the first of Excluded, Local,
// Moot, Unkeepable and Honest that applies.
type Result struct {
	Room       claim.RoomID   `json:"room"`
	Logs       int            `json:"logs"`
	Comparison Comparison     `json:"comparison"`
	Cheats     []Cheat        `json:"cheats"`
	Claims     int            `json:"claims"`
	Excluded   int            `json:"excluded"`   // made by a cheat, or known only from its log
	Local      int            `json:"local"`      // between two bodies of one member
	Moot       int            `json:"moot"`       // the cited life had ended
	Unkeepable map[string]int `json:"unkeepable"` // by the check that fails whatever the limits
	Honest     int            `json:"honest"`
	Witnessed  int            `json:"witnessed"` // of the honest ones, those known only from a witness

	Replays      []Replay `json:"replays"`
	KeptNowPct   float64  `json:"kept_now_pct"` // of the honest claims in these logs, by the room's rules
	KeptTunedPct float64  `json:"kept_tuned_pct"`

	KeepPct       float64 `json:"keep_pct"`
	PromisedPct   float64 `json:"promised_pct"` // of honest claims to come; at most KeepPct
	ConfidencePct float64 `json:"confidence_pct"`
	Enough        bool    `json:"enough"`        // the sample supports KeepPct
	ClaimsNeeded  int     `json:"claims_needed"` // for that, with their authorities' logs

	Settings []string `json:"settings"`
	Command  string   `json:"command"`
	Advice   []string `json:"advice"`
	Warnings []string `json:"warnings"`
}

// Read tunes from directories of logs, or single logs. Every error is one of bad input.
func Read(paths []string, options Options) (*Result, error) {
	if !(options.Keep > 0 && options.Keep < 1) {
		return nil, errors.New("the share to keep must be above 0% and below 100%, since no sample can promise all")
	}
	g := newReading()
	warnings, err := logs.ReadAll(paths, g.open)
	if err != nil {
		return nil, err
	}
	return g.evidence(warnings).tune(options)
}

func (e *evidence) tune(options Options) (*Result, error) {
	if len(e.shadow) == 0 {
		return nil, errors.New("these logs hold no shots in shadow mode; run `hitclaim room set mode=shadow` " +
			"and play for some minutes, or rehearse with `hitclaim match --mode shadow --out DIR`")
	}
	smoothed := e.smoothed()
	cheats, err := e.setAside(options.Exclude, smoothed)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Room: e.latest.Room, Logs: len(e.Logs), Cheats: cheats, Comparison: e.compare(), Unkeepable: map[string]int{},
		KeepPct: percent(options.Keep), ConfidencePct: percent(confidence), Warnings: e.Warnings,
	}
	s := e.sample(smoothed, r)
	if r.Honest == 0 {
		return nil, fmt.Errorf("no honest claim to tune by: of %d in these logs, %d are set aside with cheats, "+
			"%d are between one member's bodies, %d cite an ended life, and no limit could keep the rest%s; "+
			"play for longer, or give more members' logs",
			r.Claims, r.Excluded, r.Local, r.Moot, bracketed(slices.Sorted(maps.Keys(r.Unkeepable))))
	}
	tuned, p := s.choose(options.Keep)
	r.PromisedPct, r.Enough, r.ClaimsNeeded = percent(p.share), p.enough, p.needed
	r.KeptNowPct, r.KeptTunedPct = s.keptPct(limitsOf(s.rules)), s.keptPct(tuned)
	r.Replays, r.Advice, r.Settings = s.replays(tuned), s.advise(tuned, r), s.settings(tuned)
	r.Command = "hitclaim room set " + strings.Join(r.Settings, " ") // the logs' own room may be long gone
	return r, nil
}

func bracketed(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}
