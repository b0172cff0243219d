package combat

import (
	"cmp"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

// A member's messages are read in the order in which it sent them, which the link provides. So a claim always finds its
// shot, and a shot its spawn and reload. Only an epoch comes from someone else, the host, and may have to be waited for.
const (
	epochWait = 3 * clock.Second // no longer, or the poses that a claim cites would have left the history
	// ledgerWait outlasts any silence of the host that a member can come back from.
	ledgerWait = 15 * clock.Second
	maxInbox   = 512 // when it is full, the first message waits no longer
	// epochGrace is how long after acknowledging new terms a member's shots may still name older ones.
	epochGrace = clock.Second
)

type letter struct {
	wire.Message
	once    bool
	arrival clock.Micros
}

// epochAck is a member's word that it had an epoch at a time on its clock.
type epochAck struct {
	number uint64
	at     clock.Micros
}

// Receive takes a message of combat from another member.
func (c *Combat) Receive(now, arrival clock.Micros, sender claim.MemberID, m *wire.Message, class wire.Class) {
	from := c.member(sender)
	once := class == wire.Once
	switch {
	case from == nil:
	case m.Kind == wire.KindPose && class == wire.Reliable: // it may be old, and says nothing of the link
		if added, _ := from.admitPose(arrival, &m.Pose); added && m.Pose.Breaks == from.lastBreak.Breaks {
			c.checkMovement(arrival, from, &m.Pose)
		}
	case m.Kind == wire.KindPose:
		c.receivePose(arrival, from, m)
	case m.Kind == wire.KindStatus:
		from.acknowledge(m.Epoch.Number, m.Stamps.Sent)
	case class != wire.Reliable && (!once || (m.Kind != wire.KindShot && m.Kind != wire.KindEntry)):
		c.env.Stray()
	case len(from.inbox) == 0 && !c.early(m):
		c.read(now, arrival, from, m, once)
	default:
		from.inbox = append(from.inbox, letter{Message: *m, once: once, arrival: arrival})
		c.readInbox(now, from)
	}
}

// early reports whether a message names an epoch, or a member, that this one has not heard of yet.
func (c *Combat) early(m *wire.Message) bool {
	about := cmp.Or(m.Claim.Target, m.Entry.Target, m.Member)
	return max(m.Epoch.Number, m.Shot.Epoch.Number, m.Tenure, m.Entry.Tenure) > c.terms.Epoch.Number ||
		(about != 0 && !c.env.Knows(about))
}

// ofLedger reports whether a letter belongs to the order of its sender's books.
func (l *letter) ofLedger() bool {
	return l.Kind == wire.KindEntry || l.Kind == wire.KindBook || l.Kind == wire.KindFence
}

// readInbox reads what need wait no longer. Nothing would replace a letter of the ledger that was read too soon, so
// those wait on, in their order, after the rest have gone by. What was held behind a wait in vain counts as arriving
// now, or a shooter could name a stranger to have its hits land seconds late.
func (c *Combat) readInbox(now clock.Micros, from *member) {
	kept, i, inVain := 0, 0, false
	for ; i < len(from.inbox); i++ {
		l := &from.inbox[i]
		fits := kept+len(from.inbox)-i < maxInbox
		early := c.early(&l.Message)
		if fits && now < l.arrival+epochWait && early {
			break
		}
		if inVain = inVain || early; inVain && !l.ofLedger() {
			l.arrival = now
		}
		if !l.ofLedger() || (kept == 0 && (!fits || now >= l.arrival+ledgerWait || !early)) {
			c.read(now, l.arrival, from, &l.Message, l.once)
			continue
		}
		if kept < i { // a letter is large, and a flood can keep hundreds waiting
			from.inbox[kept] = *l
		}
		kept++
	}
	from.inbox = slices.Delete(from.inbox, kept, i)
}

func (c *Combat) read(now, arrival clock.Micros, from *member, m *wire.Message, once bool) {
	switch m.Kind {
	case wire.KindShot:
		m.Shot.Shooter = from.id
		c.receiveShot(now, arrival, from, &m.Shot, once)
	case wire.KindClaim:
		c.receiveClaim(now, arrival, from, &m.Claim)
	case wire.KindEntry:
		c.receiveEntry(now, from, &m.Entry)
	case wire.KindBook:
		c.receiveBook(now, from, m)
	case wire.KindBreak:
		if seat := c.terms.Member(from.id); seat.Role == claim.Player {
			c.takeBreak(now, from, c.termsOrPresent(m.Epoch), &m.Pose)
		}
	case wire.KindReload, wire.KindSupply:
		c.supply(now, from, c.termsOrPresent(m.Epoch), m)
	case wire.KindForward:
		c.receiveForward(now, from, m)
	case wire.KindUnheard:
		c.receiveUnheard(now, from, m)
	case wire.KindSuspicion:
		c.hear(now, from, m.Suspicion)
	case wire.KindFence:
		if m.Epoch.Number >= from.fence.epoch {
			from.fence = fence{epoch: m.Epoch.Number, final: m.Final}
		}
	default:
	}
}

func (c *Combat) termsOrPresent(epoch claim.Epoch) *claim.Terms {
	if terms := c.env.Terms(epoch); terms != nil {
		return terms
	}
	return c.terms
}

// termsOf returns the terms that a shot is judged under: those of its epoch, unless the shooter had long had newer ones.
func (c *Combat) termsOf(from *member, shot *claim.Shot) *claim.Terms {
	for _, ack := range from.epochs {
		if shot.Epoch.Number < ack.number && shot.Time > ack.at+epochGrace {
			return nil
		}
	}
	return c.env.Terms(shot.Epoch)
}

// acknowledge notes a member's newest epoch. A note stays until its grace has run out, so that a stream of new epochs
// does not keep the old ones open.
func (m *member) acknowledge(number uint64, at clock.Micros) {
	if newest := m.epochs[1]; number > newest.number && (newest.number == 0 || at > newest.at+epochGrace) {
		m.epochs = [2]epochAck{newest, {number: number, at: at}}
	}
}
