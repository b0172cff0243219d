package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Logged is what one member's log holds about a shot and, if it judged one, a claim of that shot.
type Logged struct {
	Terms  *claim.Terms  // of the shot; nil if they are unknown
	Weapon *rules.Weapon // nil if it is unknown
	By     claim.MemberID
	Fault  claim.Reason // of the shot, as it arrived
	// SinceLast is the time since the slot's previous shot, if one is known.
	SinceLast *clock.Micros

	Ruling    *Ruling // nil if the shot alone was checked
	Claim     claim.Claim
	Owner     claim.MemberID // of the claim's target, if that is an added body
	Abstained bool           // the poses that the claim names never came
}

// Status is how far a check got.
type Status string

// The statuses.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotReached Status = "not_reached"
	Skipped    Status = "skipped" // the rules turn it off, or the member lacks what it needs
)

// Step is what one check made of a logged shot or claim.
type Step struct {
	*Check
	Status Status
	Reading
}

// Trace returns the checks that applied to a logged shot or claim, in order, with their figures.
func Trace(l *Logged) (steps []Step) {
	if l.Ruling == nil {
		shot := *l
		shot.Ruling = new(Ruling)
		l = &shot
	}
	var failed *Check
	for i := range checks {
		c := &checks[i]
		if !l.applies(c) {
			continue
		}
		step := Step{Check: c, Status: Passed}
		if c.read != nil {
			step.Reading = c.read(l)
		}
		// The figures of the last stage are all measured together, whichever of its checks fails.
		if failed != nil && failed.Stage != Citation {
			step.Reading = step.hidden()
		}
		switch {
		case failed != nil:
			step.Status = NotReached
		case l.failed(c):
			step.Status, failed = Failed, c
		case step.skipped != "":
			step = Step{Check: c, Status: Skipped, Reading: step.hidden().noting(true, step.skipped)}
		}
		steps = append(steps, step)
	}
	return steps
}

func (l *Logged) applies(c *Check) bool {
	claimed, judged := l.Ruling.Claim != 0, l.Ruling.Outcome != ""
	switch {
	case !c.isFor(l.Weapon):
		return false
	case c.Stage < Refereeing:
		return true
	case c.Stage == Refereeing:
		return judged && !claimed && l.Terms != nil && l.Terms.Mode() == rules.Server
	case claimed:
		return l.Weapon != nil
	}
	return judged && c.Claimless && l.Claim.Target != 0
}

// failed reports whether a check is one that gives the logged reason.
func (l *Logged) failed(c *Check) bool {
	if c.Stage >= Refereeing {
		return l.Ruling.Reason == c.Reason && l.Ruling.Outcome == c.Outcome()
	}
	if l.Fault != "" || l.Ruling.Reason != c.Reason {
		return l.Fault == c.Reason
	}
	// The shot has no fault in the log if it never came, or came in a flood, or its round ended later. Then this check is
	// the one, unless a check on the claim gives the same reason.
	for i := range checks {
		if later := &checks[i]; later.Stage >= Refereeing && later.Reason == c.Reason && l.applies(later) {
			return false
		}
	}
	return true
}

// Sentence returns a reason in plain words, where no more is known of a verdict than its outcome. It is empty for a
// reason that no check gives.
func Sentence(reason claim.Reason, outcome claim.Outcome) (sentence string) {
	for i := range checks {
		c := &checks[i]
		// Of the checks that share a reason, the one that applies to every claim says it best.
		best := c.Outcome() == outcome && (c.Kinds == nil || outcome == claim.Rejudged)
		if c.Reason == reason && (sentence == "" || best) {
			sentence = c.Sentence
		}
	}
	return sentence
}
