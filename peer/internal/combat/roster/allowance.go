package roster

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
)

// The rules limit sound shots and their claims, but nothing limits the rest. Each refusal is a record, and an entry
// that goes to every member, so a stream of junk could fill logs and links. Past this rate it gets neither.
const (
	junkInterval = 25 * clock.Millisecond
	junkBurst    = 128 * junkInterval
	// backlogBurst is for what an honest member goes on sending during an outage, which then comes all at once. It is
	// half of a link's queue, so the entries that answer it cannot fill one.
	backlogBurst = 4096 * junkInterval

	// A body takes much memory to set up. These are twice the rate at which an honest member adds them, and enough for
	// all that it can have, with what it can add during an outage.
	bodyInterval = clock.Second / 128
	bodyBurst    = 2048 * bodyInterval

	// Questions are asked at half the rate at which they are answered, so that an honest keeper lets none go by.
	questionInterval = 2 * junkInterval
	questionBurst    = 64 * questionInterval
)

// Allowance is how many more of a member's unlimited messages will be answered. Each Take method spends one, and reports
// whether there was one to spend.
type Allowance struct {
	junk, misfires, backlog, trickle, bodies, questions meter.Meter
	mutedUntil                                          clock.Micros
}

// Muted reports whether the member is flooding this one. Only what is sound in its messages then has any effect.
func (a *Allowance) Muted(now clock.Micros) bool { return now < a.mutedUntil }

// TakeJunk is for a claim without a sound shot, a repeat or a question.
func (a *Allowance) TakeJunk(now clock.Micros) bool {
	return !a.Muted(now) && a.junk.Take(now, junkInterval, junkBurst)
}

// TakeMisfire is for a shot that failed a check. Those are counted apart, so as not to crowd out their own claims.
func (a *Allowance) TakeMisfire(now clock.Micros) bool {
	return !a.Muted(now) && a.misfires.Take(now, junkInterval, junkBurst)
}

// TakeBacklog is for a message that an outage may have held back.
func (a *Allowance) TakeBacklog(now clock.Micros) bool {
	return !a.Muted(now) && a.backlog.Take(now, junkInterval, backlogBurst)
}

// TakeBody is for a body of the member's that is new to this one.
func (a *Allowance) TakeBody(now clock.Micros) bool {
	return a.bodies.Take(now, bodyInterval, bodyBurst)
}

// TakeQuestion is for a question that this member asks of it.
func (a *Allowance) TakeQuestion(now clock.Micros) bool {
	return a.questions.Take(now, questionInterval, questionBurst)
}

// TakeTrickle is for something that matters even when it comes from a flooder.
func (a *Allowance) TakeTrickle(now clock.Micros) bool {
	return !a.Muted(now) || a.trickle.Take(now, junkInterval, junkBurst)
}
