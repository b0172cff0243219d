package peer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/meter"
)

// What one member may send another. Each limit is above the most that an unmodified Engine sends within the rules, and
// each burst above the most that its link can have queued, so no partition or pause makes a flood of honest play.
const (
	// Packets, at four times a link's budget. A small one costs as much to read as one of packetFloor bytes.
	packetBytesPerSecond = 384 << 10
	packetFloor          = 128
	packetBurst          = 5 * clock.Second

	// Messages other than poses and stamps; see messageRate.
	baseMessageRate = 400
	messageBurst    = 8192 + 256
	addedMessages   = 16 // for each shot that an added body can fire: it, its claims and their verdicts, and the body's breaks

	// A game's own bytes. A message is one unit, and one more for each dataUnit bytes. The sender holds itself to the
	// rate, to sendBurst, and to as many again on their way; so the receiver's limits are never met.
	dataUnit     = 512
	sendCost     = clock.Second / 128
	sendBurst    = 256
	receiveCost  = clock.Second / 160
	receiveBurst = 3 * sendBurst

	// muteFor is how long after it last broke a limit a member still counts as flooding.
	muteFor = 10 * clock.Second
)

// intake is what has come from one member.
type intake struct {
	packets, messages, data meter.Meter
	messageCost             clock.Micros
	mutedUntil              clock.Micros
}

// messageRate returns how many messages a second a member may send: its shots and their claims, its verdicts on
// everyone else's, and both again for the modes that send twice. A referee has verdicts for every target.
func messageRate(terms *claim.Terms, from claim.MemberID) clock.Micros {
	fastest := clock.Second
	for i := range terms.Rules.Weapons {
		fastest = min(fastest, terms.Rules.Weapons[i].Quickest())
	}
	members, added := clock.Micros(len(terms.Members)), clock.Micros(0)
	for i := range terms.Rules.Bodies {
		added = min(added+clock.Micros(terms.Rules.Bodies[i].Max), rules.MaxBodies)
	}
	rate := baseMessageRate + clock.Second/fastest*(4+2*members+addedMessages*added)
	if m := terms.Member(from); m != nil && m.Role == claim.Referee && m.Key.String() == terms.Rules.Referee {
		rate *= members
	}
	return rate
}

// setLimits follows a change of terms. A limit only ever loosens, since a link may still hold what older terms allowed.
func (in *intake) setLimits(now clock.Micros, terms *claim.Terms, from claim.MemberID) {
	if cost := max(1, clock.Second/messageRate(terms, from)); in.messageCost == 0 || cost < in.messageCost {
		owed := in.messages.Owed(now) / max(1, in.messageCost)
		in.messages, in.messageCost = meter.Meter{}, cost
		in.messages.Charge(now, owed*cost)
	}
}

// admit reports whether to read a packet. One that is not read is not acknowledged either, so a member loses only time.
func (e *Engine) admit(from *remote, size int) bool {
	cost := clock.Micros(max(size, packetFloor)) * clock.Second / packetBytesPerSecond
	if from.messages.Owed(e.now) <= messageBurst*from.messageCost && from.packets.Take(e.now, cost, packetBurst) {
		return true
	}
	e.flooded(from)
	return false
}

// admitData reports whether to pass a game's bytes on.
func (e *Engine) admitData(from *remote, size int) bool {
	if !from.data.Take(e.now, dataUnits(size)*receiveCost, receiveBurst*receiveCost) {
		e.flooded(from)
	}
	return e.now >= from.mutedUntil
}

func dataUnits(size int) clock.Micros { return clock.Micros(1 + size/dataUnit) }

func (e *Engine) flooded(by *remote) {
	by.mutedUntil = e.now + muteFor
	if e.room.Present() == nil {
		e.combat.Roster.Mute(e.now, by.mutedUntil, by.id)
		e.dispatch()
	}
}

// outlet is the game's own bytes on their way to one member.
type outlet struct {
	sent           meter.Meter
	unacknowledged int
}

// takes reports whether the link to a member has room for more of a game's bytes.
func (r *remote) takes(now clock.Micros, size int) bool {
	return r.link.Backlog() <= maxDataBacklog && r.unacknowledged < sendBurst &&
		r.sent.Owed(now)+dataUnits(size)*sendCost <= sendBurst*sendCost
}
