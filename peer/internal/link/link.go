// Package link carries messages between two members over packets that may be lost, repeated or reordered.
//
// Reliable messages are numbered, acknowledged, resent and delivered once, in order. A link knows nothing of routes or
// connections, so it loses nothing when those change. Time is always an argument.
package link

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/internal/wire"
)

const (
	window   = 256 // reliable frames that may be on their way at once
	ackReach = 64  // frames after the first missing one that a packet can acknowledge
)

// Link is one end of a link.
type Link struct {
	Timing Timing

	tag       uint32
	lastHeard clock.Micros
	sender
	receiver
	losses  losses
	reports reports
	pacer   pacer
}

// Tag returns what marks the packets between two incarnations. It is the same both ways, and never 0.
func Tag(a, b claim.MemberID) uint32 { return (uint32(a)+uint32(b))%(wire.TagSpan-1) + 1 }

// New returns a link whose silence is counted from now.
func New(now clock.Micros, tag uint32) *Link {
	return &Link{
		tag: tag, lastHeard: now, Timing: Timing{openedAt: now},
		sender: sender{budget: burst, budgetAt: now, echoAt: clock.Never},
	}
}

// Tag returns the link's tag.
func (l *Link) Tag() uint32 { return l.tag }

// Silence returns how long it is since a packet arrived.
func (l *Link) Silence(now clock.Micros) clock.Micros { return now - l.lastHeard }

// Excuse takes a span off the silence, because this end was not listening.
func (l *Link) Excuse(span, now clock.Micros) { l.lastHeard = min(now, l.lastHeard+span) }

// Receive takes a packet with the link's tag, and hands over each message that it makes deliverable.
func (l *Link) Receive(now clock.Micros, p *wire.Packet, deliver func(Delivery)) {
	l.losses.note(p.Count, l.Silence(now))
	l.reports.heard++
	l.lastHeard = now
	for i := range p.Frames {
		switch f := &p.Frames[i]; f.Class {
		case wire.Ack:
			backlog := l.Backlog()
			l.acknowledge(f.Number, f.Later())
			l.pacer.reward(now, backlog-l.Backlog())
		case wire.Report:
			l.reports.theirs = f.Conditions()
			l.reports.theirsAt = l.reports.heard
		default:
			l.accept(now, f, deliver)
		}
	}
}
