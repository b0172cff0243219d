package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Unit is that of a Reading.
type Unit string

// The units. A check that is just true or false has none.
const (
	Milliseconds Unit = "ms"
	Units        Unit = "units"
)

// Reading is what a check measured, beside its limit.
type Reading struct {
	Measured, Limit float64
	Unit            Unit // empty if nothing was measured
	Note            string
	// Need is the least value of the check's key at which the claim would pass it, in the check's unit. For a key that
	// is on or off, it is 1 if the key must be off. Need and Hopeless are given even if the check did not run.
	Need float64
	// Hopeless is set if the check failed in a way that no value of its key would mend.
	Hopeless bool

	skipped string // why the check did not run, if it did not
}

func span(measured, limit clock.Micros) Reading {
	return Reading{Measured: measured.Millis(), Limit: limit.Millis(), Unit: Milliseconds, Need: measured.Millis()}
}

func length(measured, limit float64) Reading {
	return Reading{Measured: measured, Limit: limit, Unit: Units, Need: measured}
}

func (r Reading) noting(applies bool, note string) Reading {
	if applies {
		r.Note = note
	}
	return r
}

func (r Reading) hopeless(applies bool, note string) Reading {
	r.Hopeless = r.Hopeless || applies
	return r.noting(applies, note)
}

func (r Reading) needing(need float64) Reading {
	r.Need = need
	return r
}

// failing marks a check as hopeless if it failed with its figure inside the limit, and so for some other cause.
func (r Reading) failing(failed bool) Reading {
	r.Hopeless = r.Hopeless || (failed && r.Measured <= r.Limit)
	return r
}

// hidden returns what holds of a check that did not run.
func (r Reading) hidden() Reading { return Reading{Need: r.Need, Hopeless: r.Hopeless} }

func (r Reading) skipping(applies bool, why string) Reading {
	if applies {
		r.skipped = why
	}
	return r
}

func noted(note string) func(*Logged) Reading {
	return func(*Logged) Reading { return Reading{Note: note} }
}

func (l *Logged) byTarget() bool { return l.By == cmp.Or(l.Owner, l.Claim.Target) }

func (l *Logged) byWitness() bool {
	return !l.byTarget() && l.By != l.Terms.Authority(cmp.Or(l.Owner, l.Claim.Target))
}

func readFireRate(l *Logged) Reading {
	if l.SinceLast == nil || l.Weapon == nil {
		return Reading{}
	}
	return span(*l.SinceLast, l.Weapon.Quickest()).noting(true, "since the slot's last shot; the limit is on the average")
}

func readUnseen(l *Logged) Reading {
	return Reading{Note: "the shooter's poses"}.noting(l.Fault == claim.ReasonTooOld, "the shooter's poses had stopped")
}

// readMuzzle leaves a blade's figure to readHand, since a log has only the worse of the two.
func readMuzzle(l *Logged) Reading {
	f, failed := &l.Ruling.Figures, l.Fault == claim.ReasonOrigin
	if f.OriginLimit == 0 || (!failed && l.Ruling.Claim != 0 && l.Weapon != nil && l.Weapon.Kind == rules.Melee) {
		return Reading{}.failing(failed)
	}
	return length(f.Origin, f.OriginLimit).hopeless(failed && f.Walled, "through a wall").failing(failed)
}

func readWindow(l *Logged) Reading {
	return Reading{Note: fmt.Sprintf("frame %d, of %d to %d", l.Claim.Frame, l.Weapon.FirstFrame, l.Weapon.LastFrame)}
}

func readHand(l *Logged) Reading {
	f := &l.Ruling.Figures
	return length(f.Origin, f.OriginLimit).noting(true, "the hand").hopeless(f.Walled, "the hand is through a wall").
		failing(l.Ruling.Reason == claim.ReasonOrigin)
}

// readPath gives the figure along the flight, unless the claim failed with that inside its limit. The note has every fault.
func readPath(l *Logged) Reading {
	f := &l.Ruling.Figures
	r := length(f.Path, f.OriginLimit)
	if l.Ruling.Reason != claim.ReasonPath {
		return r
	}
	faults := l.pathFaults()
	r.Hopeless = len(faults) > 0 || f.Path <= f.OriginLimit
	switch {
	case f.Path > f.OriginLimit:
		faults = append(faults, fmt.Sprintf("leg 0 ends %.4g units ahead of or behind the shot's own flight", f.Path))
	case len(faults) == 0:
		faults = append(faults, "its flight time is beyond the weapon's, or had not yet passed")
	}
	if f.Path <= f.OriginLimit {
		r = r.hidden()
	}
	return r.noting(true, strings.Join(faults, "; "))
}

// pathFaults says what is wrong with a projectile's claim that no tolerance would mend. Leg 0 is the one from the muzzle.
func (l *Logged) pathFaults() (faults []string) {
	f := &l.Ruling.Figures
	if f.Aside > l.Terms.Rules.UnitsPerMetre/100 {
		faults = append(faults, fmt.Sprintf("leg 0 ends %.4g units to one side of the shot's own flight", f.Aside))
	}
	if f.Walled {
		faults = append(faults, fmt.Sprintf("leg %d passes through a wall", f.Leg))
	}
	switch f.LegFault {
	case TurnsInMidAir:
		faults = append(faults, fmt.Sprintf("leg %d turns where nothing could turn it", f.Leg))
	case GainsSpeed:
		faults = append(faults, fmt.Sprintf("leg %d gains speed", f.Leg))
	case TooManyBounces:
		faults = append(faults, fmt.Sprintf("leg %d is a bounce too many, or out of order", f.Leg))
	default:
	}
	if f.Uncaused {
		faults = append(faults, "nothing there could set it off")
	}
	return faults
}

func readMesh(l *Logged) Reading {
	by := l.Ruling.Figures.Mesh
	carries := func(b rules.Body) bool { return b.Mesh != "" }
	return Reading{}.hopeless(by != 0, fmt.Sprintf("that of body %d", by)).
		skipping(!slices.ContainsFunc(l.Terms.Rules.Bodies, carries), "no body carries one")
}

func readAge(l *Logged) Reading { return span(l.Ruling.Age, l.Terms.Rules.MaxRewind) }

func readCover(l *Logged) Reading {
	f, age := &l.Ruling.Figures, l.Ruling.Age
	need := min(age, f.Hidden)
	// The search for the last sighting stops at max_rewind, and at a target that has come out again.
	if f.Hidden >= l.Terms.Rules.MaxRewind || (l.Ruling.Reason == claim.ReasonCovered && f.Hidden <= f.RewindCap) {
		need = age
	}
	if f.Hidden > 0 {
		return span(f.Hidden, f.RewindCap).noting(true, "out of sight").needing(need.Millis())
	}
	return Reading{Need: need.Millis()}.noting(age <= f.RewindCap, "inside the cap")
}

func readCap(l *Logged) Reading {
	age, limit := l.Ruling.Age, l.Ruling.Figures.RewindCap
	exposed := !l.Terms.Rules.Rejudges() || l.Weapon.Kind == rules.Projectile
	r := span(age, limit)
	if exposed { // only cover counts
		r.Need = 0
	}
	return r.
		noting(age > limit && exposed, "treated as exposed").
		noting(exposed && l.Ruling.Reason == claim.ReasonRewindCap, "and the link does not explain that").
		skipping(l.byWitness(), "a witness has no time to rejudge at")
}

// slackFor returns the backtrack_slack that allows a time, beside what jitter and slow frames explain.
func (l *Logged) slackFor(off clock.Micros) float64 {
	f := &l.Ruling.Figures
	return (off - 2*f.Link.Jitter - f.Slowness).Millis()
}

func readBacktrack(l *Logged) (r Reading) {
	f := &l.Ruling.Figures
	if l.byTarget() {
		r = span(f.Backtrack, f.BacktrackLimit)
	}
	return r.needing(l.slackFor(f.Backtrack)).hopeless(f.Reversed, "older than an earlier shot cited").
		skipping(!l.byTarget(), "only the target can measure it")
}

func readAhead(l *Logged) (r Reading) {
	r.Need = math.Inf(-1)
	if f := &l.Ruling.Figures; f.AheadLimit > 0 {
		r = span(f.Ahead, f.AheadLimit).needing(l.slackFor(f.Ahead - l.Terms.Rules.FrameTime(1)))
	}
	return r.noting(true, "how much newer than the estimate").
		skipping(l.byWitness(), "only an authority can measure it")
}

func readTolerance(l *Logged) Reading {
	f := &l.Ruling.Figures
	return length(f.Deviation, f.Tolerance).hopeless(f.Unheld, "not in that life or stance then")
}

func readExactView(l *Logged) (r Reading) {
	f := &l.Ruling.Figures
	if !f.Misnamed {
		r = length(f.Inexact, exactness*l.Terms.Rules.UnitsPerMetre)
	}
	r.Need = 0
	noise := exactness*l.Terms.Rules.UnitsPerMetre + l.Claim.Position.Len()*rounding
	if f.Misnamed || f.Inexact > noise || l.Ruling.Reason == claim.ReasonExactView {
		r.Need = 1
	}
	return r.noting(f.Misnamed, "not drawn from the poses that it names").
		skipping(l.Abstained, "the named poses never came").
		skipping(!l.Terms.Rules.ExactView, "off in the rules")
}
