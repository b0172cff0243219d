package summary

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// wrongEpochs counts the verdicts that were not reached under their shot's epoch. A ruling and its entry count as one.
func (e *evidence) wrongEpochs(b *books) int {
	wrong := map[question]bool{}
	check := func(v *claim.Verdict, target claim.MemberID, fits func(*claim.Verdict, *claim.Terms, *rules.Weapon) bool) {
		q := questionOf(v, target)
		s, known := e.shots[q.shotID]
		switch terms := e.terms[s.epoch]; {
		case e.isCheat(v.Shooter) || (e.isCheat(target) && terms != nil && terms.Referee() == 0):
		case !known || v.Reason == claim.ReasonUnknownShot:
		case v.Epoch != s.epoch:
			wrong[q] = true
		case terms == nil || v.Reason == claim.ReasonEpoch: // a refusal of the epoch fits any mode
		case !fits(v, terms, e.weaponOf(q.shotID)):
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
	inShadow := func(_ *claim.Verdict, t *claim.Terms, _ *rules.Weapon) bool { return t.Mode() == rules.Shadow }
	for i := range e.seconds {
		check(&e.seconds[i].Verdict, e.seconds[i].target, inShadow)
	}
	return len(wrong)
}

// fitsMode reports whether a verdict that counts was reached in the way that the mode prescribes. Its age tells a
// target that rewound from one that took its present pose.
func fitsMode(v *claim.Verdict, t *claim.Terms, w *rules.Weapon) bool {
	r := t.Rules
	switch {
	case t.Mode() == rules.Shooter:
		return v.Claim != 0 && v.Reason != claim.ReasonMode
	case v.Claim != 0:
		return false
	case v.Outcome == claim.Refused:
		return true
	case t.Tenure != 0 || t.Referee() != 0: // a referee's ages are estimates
		return v.Reason == claim.ReasonMode
	case r.Mode == rules.Lead || w.Kind != rules.Hitscan:
		return v.Reason == claim.ReasonMode && v.Age == 0
	}
	return v.Reason == claim.ReasonMode && (v.Age != 0 || r.ViewDelay == 0)
}

// unknown stands for the mode or the weapon of a shot or an epoch that is in no log.
const unknown = "unknown"

func (e *evidence) modeOf(id shotID) rules.Mode {
	if terms := e.terms[e.shots[id].epoch]; terms != nil {
		return terms.Mode()
	}
	return unknown
}

func (e *evidence) weaponOf(id shotID) *rules.Weapon {
	s := e.shots[id]
	if terms := e.terms[s.epoch]; terms != nil && terms.Weapon(id.shooter, s.slot) != nil {
		return terms.Weapon(id.shooter, s.slot)
	}
	return &rules.Weapon{Name: unknown, Kind: rules.Hitscan}
}

func (e *evidence) isCheat(id claim.MemberID) bool {
	return e.cheat != "" && e.writers[id] != nil && e.writers[id].Name == e.cheat
}
