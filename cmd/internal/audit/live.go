package audit

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/evidence"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The flags that members raise in play are package evidence's to decide. This file only notes what it says.

const maxExamples = 3

// liveSamples says what each flag's bad samples are.
var liveSamples = map[claim.Flag]string{
	claim.FlagForgedShots:   "shots were too fast, too strong, without ammunition, or not from its muzzle",
	claim.FlagForgedClaims:  "claims had no sound shot, missed the pose that they cite, or went through a wall",
	claim.FlagMovedTargets:  "claims cited a pose that the target never gave",
	claim.FlagBacktrack:     "claims cited an older time than it can have drawn",
	claim.FlagReplay:        "claims came again",
	claim.FlagSpeed:         "stretches of movement were faster than the rules allow",
	claim.FlagTeleport:      "stretches of movement held a forbidden teleport",
	claim.FlagNoclip:        "stretches of movement passed through the level",
	claim.FlagFalseVerdicts: "verdicts were disputed",
	claim.FlagUnanswered:    "claims got no verdict from it",
	claim.FlagThrough:       "claims went through a body that was in the way",
	claim.FlagFolded:        "stretches of animation had hurtboxes inside one another",
	claim.FlagUndead:        "lives went on after it had been told of their deaths",
}

func (w *witness) observe(r *record.Record) {
	raised := len(w.observer.Add(r)) > 0
	if !raised && (r.Type != record.TypeDoubt && r.Fault == "" && r.Ruling.Reason == "" || !w.wantsExamples()) {
		return
	}
	// The record is an example of whichever suspicions it made worse.
	for _, s := range w.observer.Suspicions() {
		if f, worse := w.note(s); worse && len(f.Examples) < maxExamples {
			f.Examples = withExample(f.Examples, w.example(r))
		}
	}
}

// withExample adds one unless its shot is there already, as it is when a shot has several claims.
func withExample(examples []Example, e Example) []Example {
	repeats := func(o Example) bool {
		return o == e || e.number != 0 && o.number == e.number && o.shooter == e.shooter && o.body == e.body
	}
	if slices.ContainsFunc(examples, repeats) {
		return examples
	}
	return append(examples, e)
}

func (w *witness) wantsExamples() bool {
	for _, m := range w.present {
		for _, f := range m.findings {
			if len(f.Examples) < maxExamples {
				return true
			}
		}
	}
	return false
}

// recount brings the findings up to date with the observer.
func (w *witness) recount() {
	for _, s := range w.observer.Suspicions() {
		w.note(s)
	}
}

// note keeps a suspicion at its worst, since the observer's counts fall when it forgets a member.
func (w *witness) note(s claim.Suspicion) (f *Finding, worse bool) {
	m := w.present[s.Member]
	if m == nil {
		return nil, false
	}
	if f = m.findings[s.Flag]; f == nil {
		f = &Finding{flag: s.Flag, What: liveSamples[s.Flag], Threshold: Threshold{InRow: true}}
		f.Threshold.Bad, f.Threshold.Among = evidence.Threshold(s.Flag)
		m.findings[s.Flag] = f
	}
	if worse = s.Bad > f.Bad; worse || s.Bad == f.Bad && s.Of > f.Of {
		f.Bad, f.Of = s.Bad, s.Of
	}
	return f, worse
}

func (w *witness) example(r *record.Record) Example {
	switch r.Type {
	case record.TypeShot:
		return w.shotExample(r.Shot.Shooter, r.Shot.Number, r.Fault)
	case record.TypeDoubt, record.TypeAccusation:
		d := &r.Doubt
		e := w.shotExample(cmp.Or(d.Shooter, d.Body.Field(), r.Member), d.Shot, d.Reason)
		switch {
		case d.Flag == claim.FlagSpeed:
			return e.measuring(d.Measured, d.Limit, "units/s")
		case d.Key == verify.KeyTeleportInterval:
			return e.measuring(d.Measured, d.Limit, "ms apart")
		case d.Flag == claim.FlagUndead:
			return e.measuring(d.Measured, d.Limit, "ms after its death")
		case d.Flag == claim.FlagFolded:
			return e.measuring(d.Measured, d.Limit, "parts buried")
		case d.Flag == claim.FlagTeleport, d.Flag == claim.FlagNoclip:
			return e.measuring(d.Measured, d.Limit, "units")
		case d.Flag == claim.FlagFalseVerdicts && d.Shooter == 0:
			return e.measuring(d.Measured, d.Limit, "health and armour")
		case d.Flag == claim.FlagFalseVerdicts:
			return e.measuring(d.Measured, d.Limit, unitDamage)
		}
		return e
	default:
	}
	v, f := &r.Ruling, &r.Ruling.Figures
	e := w.shotExample(v.Shooter, v.Shot, v.Reason)
	switch {
	case v.Reason == claim.ReasonOrigin && !f.Walled:
		return e.measuring(f.Origin, f.OriginLimit, "units")
	case v.Reason == claim.ReasonTolerance && !f.Unheld:
		return e.measuring(f.Deviation, f.Tolerance, "units")
	case v.Reason == claim.ReasonExactView && !f.Misnamed:
		return e.measuring(f.Inexact, 0, "units")
	case f.Backtrack > f.BacktrackLimit:
		return e.measuring(f.Backtrack.Millis(), f.BacktrackLimit.Millis(), "ms")
	}
	return e
}

func (w *witness) shotExample(shooter claim.MemberID, number uint64, reason claim.Reason) Example {
	e := w.shotOf(shooter, number)
	e.Reason = recorded.Clip(reason)
	return e
}

// The units of examples whose limit is not one to stay under.
const (
	unitDamage = "damage"                       // it is the damage that was due
	unitCentre = "mrad"                         // it is one to stay above
	unitStall  = "ms from the start of a stall" // it is the length of the stall
)

func (e Example) measuring(measured, limit float64, unit string) Example {
	if claim.InRange(measured, limit) {
		e.Measured, e.Limit, e.Unit = tenths(measured), tenths(limit), unit
	}
	return e
}
