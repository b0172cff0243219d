package combat

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
	"github.com/hitclaim/hitclaim/verify"
)

// A round ends with an epoch that resets it or turns damage off, and is settled in two steps. First each member sends a
// fence: nothing more from before that epoch will follow. A member that has everyone's fence has answered all that it
// ever will, and sends a final one. Links keep order, so whoever has all the final fences has all the entries too.

type fence struct {
	epoch uint64
	final bool
}

func (f fence) message() wire.Message {
	return wire.Message{Kind: wire.KindFence, Epoch: claim.Epoch{Number: f.epoch}, Final: f.final}
}

// A member that crashes is removed within these waits. They are for one that stays and does not answer.
const (
	fenceWait = 12 * clock.Second
	finalWait = 15 * clock.Second
)

type stage uint8

const (
	playing stage = iota
	fencePending
	fenceSent
	finalSent
)

type ending struct {
	epoch   claim.Epoch
	after   uint64 // the epoch before; the round ended in one between, if this member missed some
	stage   stage
	fenceAt clock.Micros // until then, shots that were sent once can land and the game can make its last claims
}

func (c *Combat) settle(now clock.Micros) {
	e := &c.ending
	own := func(l lasting) bool { return l.before(e.epoch) }
	unruled := func(w waiting) bool { return !w.Unfounded() && w.Shot.Epoch.Number < e.epoch.Number }
	others := func(in incoming) bool { return in.before(e.epoch) }
	if e.stage == fencePending && now >= e.fenceAt && !slices.ContainsFunc(c.own, own) {
		c.sendFence(fenceSent)
	}
	if e.stage == fenceSent && !slices.ContainsFunc(c.waiting, unruled) && !slices.ContainsFunc(c.incoming, others) &&
		(c.unfenced(false) == 0 || now >= e.fenceAt+fenceWait) {
		c.Flush()
		c.sendFence(finalSent)
	}
	if e.stage == finalSent && (c.unfenced(true) == 0 || now >= e.fenceAt+finalWait) {
		e.stage = playing
		c.env.Settled(e.epoch, c.unfenced(true))
	}
}

func (c *Combat) sendFence(next stage) {
	c.ending.stage = next
	c.self.fence = fence{epoch: c.ending.epoch.Number, final: next == finalSent}
	c.broadcast(c.self.fence.message(), Reliable)
}

// unfenced returns a member whose fence is still awaited, or 0.
func (c *Combat) unfenced(final bool) claim.MemberID {
	after := c.ending.after
	for _, m := range c.others {
		if fenced := m.fence.epoch > after && (m.fence.final || !final); !fenced && c.terms.Member(m.id).Joined <= after {
			return m.id
		}
	}
	return 0
}

// void reports whether a shot's round is over: it has been reset, or the shooter has fenced it off.
func (c *Combat) void(shooter *member, k *verify.KnownShot) bool {
	return k.Terms != nil && (k.Terms.Round < c.terms.Round || k.Epoch.Number < shooter.fence.epoch)
}

func (c *Combat) checkRound(shooter *member, k *verify.KnownShot) {
	if c.void(shooter, k) {
		k.Fault = claim.ReasonEpoch
	}
}
