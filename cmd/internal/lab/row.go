package lab

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/percentile"
)

// Row is one setup's figures. Percentages are of all its shots, hit or miss.
type Row struct {
	Mode     rules.Mode `json:"mode"`
	PingMS   float64    `json:"ping_ms"`
	JitterMS float64    `json:"jitter_ms"`
	Movement Movement   `json:"movement"`
	View     View       `json:"view"`
	Aim      Aim        `json:"aim"`
	LossPct  float64    `json:"loss_pct"`
	FrameMS  float64    `json:"frame_ms"`
	Shots    int        `json:"shots"`

	ShooterFrameMS float64 `json:"shooter_frame_ms"` // see Setup.ShooterFrame

	MismatchPct       float64 `json:"mismatch_pct"`        // see Shot.Mismatch
	PelletMismatchPct float64 `json:"pellet_mismatch_pct"` // see Shot.PelletMismatch
	SeenPct           float64 `json:"seen_pct"`            // hit on the shooter's screen
	VanishedPct       float64 `json:"vanished_pct"`        // hit there, and no pellet was applied
	PhantomPct        float64 `json:"phantom_pct"`         // missed there, and some pellet was applied
	LostPct           float64 `json:"lost_pct"`

	OpenPct float64 `json:"open_pct"` // see Shot.Open
	// OpenMismatchPct is of the shots that were Open. It is 0 if none was.
	OpenMismatchPct float64 `json:"open_mismatch_pct"`

	// TimeErrorP95MS is of the size of the error, over the shots that were Timed. It is 0 if none was.
	TimeErrorP95MS float64 `json:"time_error_p95_ms"`
	Timed          int     `json:"timed"`

	Reasons map[claim.Reason]int `json:"reasons"` // of the rulings that name one
}

// tally counts shots. Their order makes no difference, so runs may finish in any.
type tally struct {
	shots, mismatched, pelletMismatched, seen, vanished, phantom, lost int
	open, openMismatched                                               int

	errors  []clock.Micros
	reasons map[claim.Reason]int
}

func (t *tally) add(s *Shot) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	seen, applied := CountHits(s.Seen) > 0, CountHits(s.Applied) > 0
	t.shots++
	count(&t.mismatched, s.Mismatch)
	count(&t.pelletMismatched, s.PelletMismatch)
	count(&t.seen, seen)
	count(&t.vanished, seen && !applied)
	count(&t.phantom, applied && !seen)
	count(&t.lost, s.Lost)
	count(&t.open, s.Open)
	count(&t.openMismatched, s.Open && s.Mismatch)
	if s.Timed {
		t.errors = append(t.errors, s.TimeError.Abs())
	}
	if t.reasons == nil {
		t.reasons = map[claim.Reason]int{}
	}
	if s.Reason != "" {
		t.reasons[s.Reason]++
	}
}

func (t *tally) row(s *Setup) Row {
	share := func(n int) float64 { return percent(float64(n) / float64(t.shots)) }
	row := Row{
		Mode: s.Mode, PingMS: s.Ping.Millis(), JitterMS: s.Jitter.Millis(), Movement: s.Movement, View: s.View,
		Aim: s.Aim, LossPct: percent(s.Loss), FrameMS: s.Frame.Millis(), Shots: t.shots,
		MismatchPct: share(t.mismatched), PelletMismatchPct: share(t.pelletMismatched), SeenPct: share(t.seen),
		VanishedPct: share(t.vanished), PhantomPct: share(t.phantom), LostPct: share(t.lost),
		OpenPct: share(t.open), OpenMismatchPct: percent(float64(t.openMismatched) / float64(max(1, t.open))),
		ShooterFrameMS: s.ShooterFrame.Millis(), Timed: len(t.errors), Reasons: t.reasons,
	}
	row.TimeErrorP95MS = percentile.Of(t.errors, 0.95).Millis()
	return row
}

// percent keeps four decimals, which is enough to show one shot of MaxRowShots.
func percent(share float64) float64 { return math.Round(share*1e6) / 1e4 }
