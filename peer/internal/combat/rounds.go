package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A round ends with an epoch that resets it or turns damage off, and is settled in two steps. First each member sends a
// fence: nothing more from before that epoch will follow. A member that has everyone's fence has answered all that it
// ever will, and sends a final one. Links keep order, so whoever has all the final fences has all the entries too.

// A member that crashes is removed within these waits. They are for one that stays and does not answer.
const (
	fenceWait = 12 * clock.Second
	finalWait = 15 * clock.Second
)

// stage is how far this member has got with settling a round.
type stage uint8

const (
	playing      stage = iota // no round is being settled
	fencePending              // its own attacks may still hit
	fenceSent                 // it waits for the others' fences
	finalSent                 // it waits for their final ones
)

// ending is a round that is being settled.
type ending struct {
	epoch   claim.Epoch
	after   uint64 // the epoch before; the round ended in one between, if this member missed some
	stage   stage
	fenceAt clock.Micros // until then, shots that were sent once can land and the game can make its last claims
}

func fenceMessage(f roster.Fence) *wire.Message {
	return &wire.Message{Kind: wire.KindFence, Epoch: claim.Epoch{Number: f.Epoch}, Final: f.Final}
}

// endRound begins to settle the round, if the epoch just adopted has ended it.
func (c *Combat) endRound(now clock.Micros, previous *claim.Terms) {
	terms, fenceAt := c.Roster.Terms, now+previous.Rules.MaxRewind
	switch {
	case terms.Round != previous.Round:
		c.Track.StartRound(now)
	case previous.Rules.Damage && !terms.Rules.Damage:
		fenceAt = max(fenceAt, c.Shooter.ClaimableUntil)
	default:
		return
	}
	c.ending = ending{epoch: terms.Epoch, after: previous.Epoch.Number, fenceAt: fenceAt, stage: fencePending}
}

// reopenRound takes back every final fence, since new keepers may write more entries.
func (c *Combat) reopenRound() {
	c.Roster.Self.Fence.Final = false
	for _, m := range c.Roster.Others {
		m.Fence.Final = false
	}
	c.ending.stage = min(c.ending.stage, fenceSent)
}

func (c *Combat) settleRound(now clock.Micros) {
	e := &c.ending
	if e.stage == fencePending && now >= e.fenceAt && !c.Shooter.Plays(e.epoch.Number) {
		c.sendFence(fenceSent)
	}
	if e.stage == fenceSent && !c.Docket.Waits(e.epoch.Number) && !c.classic.Plays(e.epoch.Number) &&
		(c.unfenced(false) == 0 || now >= e.fenceAt+fenceWait) {
		c.Ledger.Flush()
		c.sendFence(finalSent)
	}
	if e.stage == finalSent && (c.unfenced(true) == 0 || now >= e.fenceAt+finalWait) {
		e.stage = playing
		c.Roster.Out.Tell(&outbox.Event{Kind: outbox.Settled, Epoch: e.epoch, Member: c.unfenced(true)})
	}
}

func (c *Combat) sendFence(next stage) {
	c.ending.stage = next
	c.Roster.Self.Fence = roster.Fence{Epoch: c.ending.epoch.Number, Final: next == finalSent}
	c.Roster.Broadcast(fenceMessage(c.Roster.Self.Fence), outbox.Reliable)
}

// unfenced returns a member whose fence is still awaited, or 0.
func (c *Combat) unfenced(final bool) claim.MemberID {
	after := c.ending.after
	for _, m := range c.Roster.Others {
		fenced := m.Fence.Epoch > after && (m.Fence.Final || !final)
		if !fenced && c.Roster.Terms.Member(m.ID).Joined <= after {
			return m.ID
		}
	}
	return 0
}
