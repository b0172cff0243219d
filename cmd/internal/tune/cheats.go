package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	// maxFlags is how many kinds of flag are kept for one member.
	maxFlags = 16
	// smoothedShare is how many of a shooter's claims must be inexact for it to be drawing poses in its own way.
	smoothedShare = 0.1
)

// Cheat is a member whose claims, rulings and reports are set aside.
type Cheat struct {
	Name  string       `json:"name"`
	Flags []claim.Flag `json:"flags"` // empty if it was only excluded by name
}

func (l *log) addFlag(r *record.Record) {
	if _, known := l.members[r.Member]; !known {
		return
	}
	for _, s := range r.Grounds {
		if flags := l.flags[r.Member]; len(flags) < maxFlags && !slices.Contains(flags, s.Flag) {
			l.flags[r.Member] = append(flags, s.Flag)
		}
	}
}

// smoothed reports whether most shooters, and at least two, often cite poses that cannot be rebuilt. That is the game's
// way of drawing; one shooter that does so is a cheat.
func (e *evidence) smoothed() bool {
	all, inexact := map[claim.Key]float64{}, map[claim.Key]float64{}
	for id, a := range e.answers {
		key := e.members[id.shooter].Key
		if all[key]++; a.inexact {
			inexact[key]++
		}
	}
	often := 0
	for key, n := range inexact {
		if n > 1 && n > smoothedShare*all[key] {
			often++
		}
	}
	return often >= 2 && 2*often > len(all)
}

// setAside marks the cheats. It goes by key, so that joining afresh clears nobody.
func (e *evidence) setAside(exclude []string, smoothed bool) ([]Cheat, error) {
	byKey := map[claim.Key]Cheat{}
	unknown := slices.Clone(exclude)
	for _, id := range slices.Sorted(maps.Keys(e.members)) {
		m := e.members[id]
		names := func(name string) bool { return name == m.Name || name == fmt.Sprint(id) }
		unknown = slices.DeleteFunc(unknown, names)
		// A game that smooths poses has every member flagged for it.
		flags := slices.DeleteFunc(e.flags[id], func(f claim.Flag) bool {
			return smoothed && f == claim.FlagMovedTargets
		})
		if len(flags) > 0 || slices.ContainsFunc(exclude, names) {
			flags = append(append([]claim.Flag{}, flags...), byKey[m.Key].Flags...)
			slices.Sort(flags)
			byKey[m.Key] = Cheat{m.Name, slices.Compact(flags)}
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("cannot exclude %q: no member in these logs has that name or ID", unknown[0])
	}
	for id, m := range e.members {
		_, e.cheats[id] = byKey[m.Key]
	}
	cheats := slices.AppendSeq([]Cheat{}, maps.Values(byKey))
	slices.SortFunc(cheats, func(a, b Cheat) int { return cmp.Compare(a.Name, b.Name) })
	return cheats, nil
}
