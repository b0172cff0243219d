package audit

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
)

// stint is a daemon's firing in one epoch.
type stint struct {
	key   claim.Key
	epoch uint64
}

// throughout returns the logs of the daemons that were there for all of a player's play, or all of them if none was.
// One that was away would pull every count down. Play counts if two daemons logged it, so one liar cannot invent an
// epoch to be rid of the other witnesses.
func throughout(player claim.Key, witnesses, all []*witness) []*witness {
	first, played := map[uint64]claim.Key{}, map[uint64]bool{}
	for _, w := range all {
		for s := range w.stints {
			if s.key != player {
				continue
			}
			if by, logged := first[s.epoch]; !logged {
				first[s.epoch] = w.Key
			} else if by != w.Key {
				played[s.epoch] = true
			}
		}
	}
	whole := slices.DeleteFunc(slices.Clone(witnesses), func(w *witness) bool {
		for epoch := range played {
			there := func(o *witness) bool { return o.Key == w.Key && o.first <= epoch && epoch <= o.last }
			if !slices.ContainsFunc(witnesses, there) {
				return true
			}
		}
		return false
	})
	if len(whole) == 0 {
		return witnesses
	}
	return whole
}
