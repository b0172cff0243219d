package explain

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify/record"
)

// Status is how far a check got.
type Status string

// The statuses. The first check to fail decides, and the rest are not reached.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotReached Status = "not_reached"
	Skipped    Status = "skipped" // the rules turn it off, or the member lacks what it needs
)

// Check is one of the verifier's checks. Those that are true or false have no figures.
type Check struct {
	Name     claim.Reason `json:"name"`
	Status   Status       `json:"status"`
	Measured *float64     `json:"measured,omitempty"`
	Limit    *float64     `json:"limit,omitempty"`
	Unit     string       `json:"unit,omitempty"` // "ms" or "units"
	Note     string       `json:"note,omitempty"`
}

// checklist rebuilds the verifier's path from the reason that it gave. It must follow the order of package verify.
type checklist struct {
	checks  []Check
	reason  claim.Reason // that the next check of its name fails for
	stopped bool
}

func (l *checklist) add(name claim.Reason) *Check {
	c := Check{Name: name, Status: Passed}
	if l.stopped {
		c.Status = NotReached
	} else if name == l.reason {
		c.Status, l.stopped = Failed, true
	}
	l.checks = append(l.checks, c)
	return &l.checks[len(l.checks)-1]
}

func (c *Check) length(known bool, measured, limit float64) *Check {
	if known {
		c.Measured, c.Limit, c.Unit = &measured, &limit, "units"
	}
	return c
}

func (c *Check) span(known bool, measured, limit clock.Micros) *Check {
	if known {
		c.Measured, c.Limit, c.Unit = new(measured.Millis()), new(limit.Millis()), "ms"
	}
	return c
}

func (c *Check) noting(applies bool, note string) *Check {
	if applies {
		c.Note = note
	}
	return c
}

func (c *Check) skipping(applies bool, why string) *Check {
	if applies && c.Status == Passed {
		*c = Check{Name: c.Name, Status: Skipped, Note: why}
	}
	return c
}

// checks lists those of a ruling, or of a shot's arrival.
func (d *dossier) checks(n *note) []Check {
	l := &checklist{}
	if arrival := d.arrival(n.by); arrival != nil {
		l.reason = arrival.Fault
	}
	if l.reason == "" && (n.Ruling.Reason == claim.ReasonUnknownShot || n.Ruling.Reason == claim.ReasonEpoch) {
		l.reason = n.Ruling.Reason
	}
	d.shotChecks(l, n)
	l.reason = n.Ruling.Reason
	switch {
	case n.Type != record.TypeRuling:
	case n.Ruling.Claim == 0:
		if d.mode() == rules.Server {
			l.add(claim.ReasonTooOld)
		}
		if n.Claim.Target != 0 {
			l.add(claim.ReasonFriendly)
			l.add(claim.ReasonWrongLife)
		}
	case d.weapon != nil:
		d.refusals(l, n)
		d.doubts(l, n)
	}
	return l.checks
}

func (d *dossier) shotChecks(l *checklist, n *note) {
	l.add(claim.ReasonUnknownShot)
	l.add(claim.ReasonEpoch)
	l.add(claim.ReasonWeapon)
	rate := l.add(claim.ReasonFireRate)
	if gap, known := d.gaps[n.by]; known && d.weapon != nil && rate.Status != NotReached {
		rate.span(true, gap, d.weapon.Interval).noting(true, "since the slot's last shot; the limit is on the average")
	}
	l.add(claim.ReasonAmmo)
	l.add(claim.ReasonShooterDead)
	unseen := l.add(claim.ReasonTooOld)
	unseen.noting(true, "the shooter's poses").noting(unseen.Status == Failed, "the shooter's poses had stopped")
	l.add(claim.ReasonMovement)
	// A blade's figure is the worse of the shot's and the hand's, and is given with the hand.
	f, reached := &n.Ruling.Figures, !l.stopped
	origin := l.add(claim.ReasonOrigin)
	if origin.Status == Failed || d.kind() != rules.Melee || n.Ruling.Claim == 0 {
		origin.length(reached && f.OriginLimit > 0, f.Origin, f.OriginLimit)
	}
	origin.noting(f.Walled && origin.Status == Failed, "through a wall")
}

func (d *dossier) refusals(l *checklist, n *note) {
	f, w := &n.Ruling.Figures, d.weapon
	l.add(claim.ReasonWeapon).noting(true, "the claim's pellets and targets")
	if reached := !l.stopped; w.Kind == rules.Melee {
		l.add(claim.ReasonWindow).noting(reached, "frame "+number(float64(n.Claim.Frame))+", of "+
			number(float64(w.FirstFrame))+" to "+number(float64(w.LastFrame)))
		l.add(claim.ReasonShooterDead).noting(true, "at the blow")
		l.add(claim.ReasonMovement).noting(true, "at the blow")
		reached = !l.stopped
		l.add(claim.ReasonOrigin).length(reached, f.Origin, f.OriginLimit).noting(true, "the hand").
			noting(reached && f.Walled, "the hand is through a wall")
	} else if w.Kind == rules.Projectile {
		l.add(claim.ReasonPath).length(reached, f.Path, f.OriginLimit).
			noting(f.Aside > d.terms.Rules.UnitsPerMetre/100, number(f.Aside)+" units to one side").
			noting(reached && f.Walled, "past a wall").noting(f.Uncaused, "nothing there could set it off")
	}
	l.add(claim.ReasonFriendly)
	life := l.add(claim.ReasonWrongLife)
	life.noting(life.Status == Failed, "life "+number(float64(n.Claim.Life))+" was over")
	if n.Ruling.Outcome != claim.Refused { // the later check of this name rejudges
		l.reason = ""
	}
	l.add(claim.ReasonFuture)
	l.reason = n.Ruling.Reason
	l.add(claim.ReasonGeometry)
	l.add(claim.ReasonLineOfSight)
}

// doubts lists the checks on time and place. Their figures are measured together, whichever of them fails.
func (d *dossier) doubts(l *checklist, n *note) {
	f, r, age, known := &n.Ruling.Figures, d.terms.Rules, n.Ruling.Age, !l.stopped
	past, own := age > f.RewindCap, n.by == n.Claim.Target
	witness := !own && n.by != d.terms.Referee()
	exposed := !r.Rejudges() || d.kind() == rules.Projectile
	l.add(claim.ReasonTooOld).span(known, age, r.MaxRewind)
	l.add(claim.ReasonCovered).span(known && f.Hidden > 0, f.Hidden, f.RewindCap).
		noting(known && !past, "inside the cap").noting(known && f.Hidden > 0, "out of sight")
	l.add(claim.ReasonRewindCap).span(known, age, f.RewindCap).noting(known && past && exposed, "treated as exposed").
		skipping(witness, "a witness has no time to rejudge at")
	l.add(claim.ReasonBacktrack).span(known && own, f.Backtrack, f.BacktrackLimit).
		noting(f.Reversed, "older than an earlier shot cited").skipping(!own, "only the target can measure it")
	if d.kind() != rules.Hitscan {
		l.add(claim.ReasonFuture).span(known && f.AheadLimit > 0, f.Ahead, f.AheadLimit).
			noting(true, "how much newer than the estimate").
			skipping(witness, "only an authority can measure it")
	}
	l.add(claim.ReasonTolerance).length(known, f.Deviation, f.Tolerance).
		noting(f.Unheld, "not in that life or stance then")
	l.add(claim.ReasonExactView).length(known && !f.Misnamed, f.Inexact, r.UnitsPerMetre/10000).
		noting(f.Misnamed, "not drawn from the poses that it names").
		skipping(n.As == record.Abstained, "the named poses never came").skipping(!r.ExactView, "off in the rules")
}
