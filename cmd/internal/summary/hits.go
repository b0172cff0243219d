package summary

import (
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

type fate int

const (
	moot fate = iota
	lost
	matched
	mismatched
)

func (e *evidence) countHits(b *books, s *Summary) {
	var fates [mismatched + 1]int
	seen, blows := map[question]bool{}, map[question]int{}
	for i := range e.hits {
		h := &e.hits[i]
		if sent, ok := e.sent[h.sight]; ok && e.isCheat(h.shooter) {
			h.question = sent
		}
		seen[h.question], seen[h.ofShot()] = true, true
		// Both kinds of verdict are looked for in every mode: a swap that doubled a hit would give it one of each.
		w, ofShot := e.weaponOf(h.shotID), b.verdicts[h.ofShot()]
		if s.Weapons[w.Name]++; w.Rehit > 0 {
			ofShot = nthBlow(ofShot, blows[h.ofShot()])
			blows[h.ofShot()]++
		}
		entries := slices.Concat(b.verdicts[h.question], ofShot)
		rulings := slices.Concat(e.rulings[h.question], e.rulings[h.ofShot()], e.rulings[question{shotID: h.shotID}])
		damage, times := applied(entries)
		// A departure excuses only the shots that it cut off, not those that later ones got past.
		due := (b.remains(h.shooter) && b.remains(h.target)) || e.heard[hearing{h.shooter, h.target}] > h.shot
		f := h.fate(entries, rulings, damage, due, b.remains(h.target))
		withCheat := e.isCheat(h.shooter) || e.isCheat(h.target)
		if withCheat && (f == lost || f == mismatched) {
			s.cheatSpoiled++
		}
		if fates[f]++; f == lost {
			s.LostByMode[e.modeOf(h.shotID)]++
			if e.modeOf(h.shotID) == rules.Shooter && !withCheat {
				s.lostClaims++
			}
		}
		if times > 1 {
			s.AppliedTwice++
		}
		if len(entries) == 0 && len(rulings) > 0 && needsNoEntry(&rulings[0].Verdict) {
			s.countVerdict(&rulings[0].Verdict)
		}
	}
	for q, entries := range b.verdicts {
		for _, en := range entries {
			v := &en.Verdict
			if s.countVerdict(v); e.isCheat(v.Shooter) && v.Outcome == claim.Refused && v.Reason != claim.ReasonWrongLife {
				s.cheatRefusals[v.Reason]++
			}
		}
		if damage, _ := applied(entries); damage > 0 && !seen[q] {
			s.UnseenHits++
		}
	}
	s.SeenHits = len(e.hits)
	s.Moot, s.Lost, s.Matched, s.Mismatched = fates[moot], fates[lost], fates[matched], fates[mismatched]
	s.MootPct, s.LostPct = s.percent(s.Moot), s.percent(s.Lost)
	s.MatchedPct, s.MismatchedPct = s.percent(s.Matched), s.percent(s.Mismatched)
}

// nthBlow picks the entries of one frame from those of a swing that may hit a target several times. A target that
// judges for itself is hit in other frames than the shooter saw, so the two are paired in order.
func nthBlow(entries []*entry, n int) (picked []*entry) {
	for i, en := range entries {
		if i > 0 && en.Verdict.Frame != entries[i-1].Verdict.Frame {
			n--
		}
		if n == 0 {
			picked = append(picked, en)
		}
	}
	return picked
}

// fate goes by the entries that count. A ruling shows only that the authority judged, and in which life.
func (h *hit) fate(entries []*entry, rulings []ruling, damage float64, due, targetStayed bool) fate {
	switch {
	case len(entries) > 0:
		if first := entries[0]; h.outlived(&first.Verdict, first.Life, true) ||
			(len(rulings) > 0 && h.outlived(&first.Verdict, rulings[0].life, rulings[0].alive)) {
			return moot
		}
	case len(rulings) == 0 && due:
		return lost
	case len(rulings) == 0:
		return moot
	case rulings[0].target == 0: // a referee found that the shot hit others, or nobody
	case h.outlived(&rulings[0].Verdict, rulings[0].life, rulings[0].alive):
		return moot
	case !targetStayed && !needsNoEntry(&rulings[0].Verdict):
		return moot // its entry fell after the cut
	}
	if damage == claim.Points(h.damage) {
		return matched
	}
	return mismatched
}

// outlived reports whether the cited life had ended when the verdict was reached. A claim names the life, so its
// verdict says so. A target that judges a shot does not know which life the shooter saw.
func (h *hit) outlived(v *claim.Verdict, life uint32, alive bool) bool {
	return v.Reason == claim.ReasonWrongLife || (v.Claim == 0 && (life != h.life || (!alive && v.Damage == 0)))
}

// needsNoEntry reports whether the verdict is a target's finding that a shot did it no harm.
func needsNoEntry(v *claim.Verdict) bool { return v.Claim == 0 && v.Damage == 0 }

// applied returns the damage that entries did, and in how many doses.
func applied(entries []*entry) (damage float64, times int) {
	for _, en := range entries {
		if doses := max(1, en.made); en.Verdict.Damage > 0 {
			damage, times = claim.Points(damage+float64(doses)*en.Verdict.Damage), times+doses
		}
	}
	return damage, times
}

func (s *Summary) countVerdict(v *claim.Verdict) {
	if s.Outcomes[v.Outcome]++; v.Reason != "" {
		s.Reasons[v.Reason]++
	}
}

// percent returns a share of the seen hits, to two decimals.
func (s *Summary) percent(count int) float64 {
	return math.Round(10000*float64(count)/float64(max(1, s.SeenHits))) / 100
}
