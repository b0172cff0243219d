package sidecar

import "github.com/hitclaim/hitclaim/claim/rules"

type rulesChange struct {
	TOML *string
	Set  []string
	Map  string
}

// over returns what the request's file and settings make of a room's rules, ready for its map to be pinned.
//
// A file of weapons and limits should not move the ground, dismiss the referee or show addresses, so what it leaves empty
// of those stays. A new map starts from the defaults for scale, axis and meshes, since the old one's mean nothing to it.
func (q *rulesChange) over(present *rules.Rules) (*rules.Rules, error) {
	next := *present
	if q.TOML != nil {
		parsed, err := rules.Parse("toml", []byte(*q.TOML))
		if err != nil {
			return nil, invalid("toml", "%v", err)
		}
		if next = *parsed; next.Referee == "" {
			next.Referee = present.Referee
		}
		next.HideAddresses = next.HideAddresses || present.HideAddresses
		if next.Level.Hash == "" && present.Level.Hash != "" && q.Map == "" {
			next.Level = present.Level
			next.Level.Scale *= next.UnitsPerMetre / present.UnitsPerMetre
		}
	} else if q.Map != "" {
		next.Level = rules.Level{Scale: next.UnitsPerMetre, Up: rules.YUp}
	}
	changed, err := next.With(q.Set...)
	if err != nil {
		return nil, invalid("set", "%v", err)
	}
	return changed, nil
}
