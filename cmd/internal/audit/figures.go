package audit

import (
	"encoding/json"
	"fmt"
)

// A figure that the logs cannot give is null in JSON and a dash in a table, since 0 would be a statement.

func known[T any](is bool, value T) *T {
	if !is {
		return nil
	}
	return &value
}

// MarshalJSON gives null for the figures that are unknown.
func (p Player) MarshalJSON() ([]byte, error) {
	type plain Player
	seen := !p.unwitnessed
	return json.Marshal(struct {
		plain
		PingMs        *float64 `json:"ping_ms"`
		AccuracyPct   *float64 `json:"accuracy_pct"`
		HeadshotPct   *float64 `json:"headshot_pct"`
		Claims        *uint64  `json:"claims"`
		NearTolerance *uint64  `json:"near_tolerance"`
		NearCap       *uint64  `json:"near_cap"`
		PastCap       *uint64  `json:"past_cap"`
		Disputes      *uint64  `json:"disputes"`
		Unanswered    *uint64  `json:"unanswered"`
	}{
		plain(p), known(!p.unpinged, p.PingMs), known(p.Shots > 0, p.AccuracyPct),
		known(p.HitscanHits > 0, p.HeadshotPct), known(seen, p.Claims), known(seen, p.NearTolerance),
		known(seen, p.NearCap), known(seen, p.PastCap), known(seen, p.Disputes), known(seen, p.Unanswered),
	})
}

// MarshalJSON leaves out the figures of an example that has none.
func (e Example) MarshalJSON() ([]byte, error) {
	type plain Example
	return json.Marshal(struct {
		plain
		Measured *float64 `json:"measured,omitempty"`
		Limit    *float64 `json:"limit,omitempty"`
	}{plain(e), known(e.Unit != "", e.Measured), known(e.Unit != "", e.Limit)})
}

// Cells returns the player's figures as a table shows them, from ping to unanswered.
func (p Player) Cells() []string {
	var cells []string
	add := func(is bool, format string, value any) {
		if cells = append(cells, "-"); is {
			cells[len(cells)-1] = fmt.Sprintf(format, value)
		}
	}
	if p.PingMs < 1 {
		add(!p.unpinged, "<%d ms", 1)
	} else {
		add(true, "%.0f ms", p.PingMs)
	}
	add(true, "%d", p.Shots)
	add(p.Shots > 0, "%.0f%%", p.AccuracyPct)
	add(p.HitscanHits > 0, "%.0f%%", p.HeadshotPct)
	for _, count := range []uint64{p.Claims, p.NearTolerance, p.NearCap, p.PastCap, p.Disputes, p.Unanswered} {
		add(!p.unwitnessed, "%d", count)
	}
	return cells
}
