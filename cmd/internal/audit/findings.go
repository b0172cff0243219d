package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/verify/evidence"
)

// judge gives a player its flags. witnesses are the other members' logs that know of it.
func (h *hearing) judge(p *Player, witnesses []*witness, names map[claim.Key]string) {
	var jury evidence.Jury
	heard, voters := map[claim.Flag][]Finding{}, map[claim.Key]bool{}
	for _, w := range witnesses {
		voters[w.Key] = true
		p.Judged = p.Judged || len(voters) >= 2 || h.trusts(w)
		for flag, f := range w.subjects[p.Key].findings {
			voted := slices.ContainsFunc(heard[flag], func(f Finding) bool { return f.Key == w.Key })
			if voted || slices.ContainsFunc(w.rivals, func(r *witness) bool { return !r.finds(p.Key, flag) }) {
				continue
			}
			decides := h.trusts(w) || borneOut(w, witnesses, p.Key, flag)
			jury.Hear(claim.Suspicion{Flag: flag}, w.Key, decides)
			heard[flag] = append(heard[flag], f.signed(w, names))
		}
	}
	p.Witnesses = len(voters)
	for _, flag := range slices.Sorted(maps.Keys(heard)) {
		if e := (Evidence{flag, heard[flag]}); jury.Grounds(flag) != nil {
			p.Flags, p.Evidence = append(p.Flags, flag), append(p.Evidence, e)
		} else {
			p.Uncorroborated = append(p.Uncorroborated, e)
		}
	}
}

func (h *hearing) trusts(w *witness) bool { return w.referee && w.Key == h.Referee }

func (w *witness) finds(key claim.Key, flag claim.Flag) bool {
	s := w.subjects[key]
	return s != nil && s.findings[flag] != nil
}

// borneOut reports whether another log gives reason to let one member's finding decide a flag. Logs are not signed, so
// where a referee's or a custodian's is missing any member could have written it. The other must have heard that member
// raise the flag alone in play or, for a referee, have figures that point the same way.
func borneOut(finder *witness, witnesses []*witness, key claim.Key, flag claim.Flag) bool {
	return slices.ContainsFunc(witnesses, func(w *witness) bool {
		s := w.subjects[key]
		// In server mode only the referee rules, and the rest know of aim by its entries.
		headshots := trial{flag: FlagInhumanAim, rate: headRate}
		headshots.count = count{s.headshots, s.hitscanHits}
		leans := slices.ContainsFunc(append(w.trials(s), headshots), func(t trial) bool {
			return t.flag == flag && t.surprise(t.rate) >= leaning
		})
		return w.Key != finder.Key && (s.decided[decision{flag, finder.Key}] || (finder.referee && leans))
	})
}

// leaning is the surprise of figures that honest play at its edge gives one time in twenty.
const leaning = 3

// signed returns a finding with the names that the logs agree on.
func (f *Finding) signed(w *witness, names map[claim.Key]string) Finding {
	signed := *f
	signed.By, signed.Key, signed.Referee = names[w.Key], w.Key, w.referee
	signed.Examples = append([]Example{}, f.Examples...)
	for i, e := range signed.Examples {
		signed.Examples[i] = e.named(names)
	}
	return signed
}

// named returns an example with the name of its shot, if it has one.
func (e Example) named(names map[claim.Key]string) Example {
	if e.number != 0 && e.body != 0 {
		e.Shot = fmt.Sprintf("%d:%d", e.body, e.number)
	} else if e.number != 0 {
		e.Shot = fmt.Sprintf("%s:%d", names[e.shooter], e.number)
	}
	return e
}
