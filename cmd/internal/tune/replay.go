package tune

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim/rules"
)

// Replay is the share of the honest claims that one limit keeps at several values, with the others out of the way.
type Replay struct {
	Key     string        `json:"key"`
	PastCap rules.PastCap `json:"past_cap,omitempty"` // of rewind_cap, if it is not the room's
	Trials  []Trial       `json:"trials"`
}

// Trial is one value of a limit.
type Trial struct {
	Value   string  `json:"value"` // as a setting has it
	KeptPct float64 `json:"kept_pct"`
	Now     bool    `json:"now,omitempty"`
	Tuned   bool    `json:"tuned,omitempty"`
}

func (s *sample) replays(tuned limits) (all []Replay) {
	now := limitsOf(s.rules)
	for _, k := range []knob{tolerance, originTolerance, backtrackSlack, maxRewind, rewindCap} {
		values := []float64{now[k], tuned[k]}
		for _, share := range []float64{0.25, 0.5, 0.7, 0.85} {
			values = append(values, s.roundUp(k, share*tuned[k]))
		}
		slices.Sort(values)
		replay := func(policy rules.PastCap, need func(*honest) float64) {
			r := Replay{Key: keys[k], PastCap: policy}
			for _, v := range slices.Compact(slices.Clone(values)) {
				kept := s.sharePct(k, func(h *honest) bool { return need(h) <= v })
				own := policy == ""
				r.Trials = append(r.Trials, Trial{k.format(v), kept, own && v == now[k], own && v == tuned[k]})
			}
			all = append(all, r)
		}
		replay("", func(h *honest) float64 { return h.need[k] })
		if k == rewindCap && s.rules.Rejudges() {
			replay(rules.Exposed, func(h *honest) float64 { return h.cover })
		}
	}
	return all
}
