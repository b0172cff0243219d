package summary

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// wrongEpochs counts the verdicts that were not reached under their shot's epoch. A ruling and its entry count as one.
func (e *evidence) wrongEpochs(b *books) int {
	wrong := map[question]bool{}
	check := func(v *claim.Verdict, target claim.MemberID, fits func(*claim.Verdict, *rules.Rules) bool) {
		q := questionOf(v, target)
		epoch, known := e.shots[q.shotID]
		switch r := e.rules[epoch]; {
		case !known || v.Reason == claim.ReasonUnknownShot:
		case v.Epoch != epoch:
			wrong[q] = true
		case r != nil && v.Reason != claim.ReasonEpoch && !fits(v, r): // a refusal of the epoch fits any mode
			wrong[q] = true
		}
	}
	for _, rulings := range e.rulings {
		for i := range rulings {
			check(&rulings[i].Verdict, rulings[i].target, fitsMode)
		}
	}
	for _, entries := range b.verdicts {
		for _, en := range entries {
			check(&en.Verdict, en.Target, fitsMode)
		}
	}
	inShadow := func(_ *claim.Verdict, r *rules.Rules) bool { return r.Mode == rules.Shadow }
	for i := range e.seconds {
		check(&e.seconds[i].Verdict, e.seconds[i].target, inShadow)
	}
	return len(wrong)
}

// fitsMode reports whether a verdict that counts was reached in the way that the mode prescribes. Its age tells a
// target that rewound from one that took its present pose.
func fitsMode(v *claim.Verdict, r *rules.Rules) bool {
	switch {
	case r.Mode == rules.Shooter:
		return v.Claim != 0 && v.Reason != claim.ReasonMode
	case v.Claim != 0:
		return false
	case v.Outcome == claim.Refused:
		return true
	case r.Mode == rules.Lead:
		return v.Reason == claim.ReasonMode && v.Age == 0
	}
	return v.Reason == claim.ReasonMode && (v.Age != 0 || r.ViewDelay == 0)
}
