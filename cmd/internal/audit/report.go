// Package audit merges the logs of a room's members, and says who played in a way that honest play does not explain.
package audit

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/logs"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Report is what a room's logs show.
type Report struct {
	Players  []Player `json:"players"`
	Warnings []string `json:"warnings"`
}

// Player is one daemon, over all its incarnations.
type Player struct {
	Name  string       `json:"name"`
	Key   claim.Key    `json:"key"`
	Flags []claim.Flag `json:"flags"` // never nil
}

// Dir audits the logs in a directory.
func Dir(path string) (*Report, error) {
	var report Report
	warnings, err := logs.Read(path, func(h record.Header) func(*record.Record) {
		if !slices.ContainsFunc(report.Players, func(p Player) bool { return p.Key == h.Key }) {
			report.Players = append(report.Players, Player{Name: h.Name, Key: h.Key, Flags: []claim.Flag{}})
		}
		return func(*record.Record) {}
	})
	if err != nil {
		return nil, err
	}
	report.Warnings = warnings
	return &report, nil
}
