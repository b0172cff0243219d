package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// afterglow is how long after a spell its link still counts as disturbed: packets are late, and estimates are off.
const afterglow = 1500 * clock.Millisecond

// remembered is how long an ended spell is kept. It outlasts the 50 poses that an estimate follows, at the lowest rate.
const remembered = 6 * clock.Second

// spell is a fault of the network that is under way. Spells on one line add up.
type spell struct {
	from, to []claim.Key
	bothWays bool
	outward  bool // it covers all that leaves from
	until    clock.Micros

	loss          float64
	delay, jitter time.Duration
	doubling      float64 // the share of packets that arrive more than once
}

func (s *spell) covers(from, to claim.Key) bool {
	if s.outward {
		return slices.Contains(s.from, from)
	}
	if s.to == nil { // a partition, which also parts those who join during it from s.from
		return slices.Contains(s.from, from) != slices.Contains(s.from, to)
	}
	return (slices.Contains(s.from, from) && slices.Contains(s.to, to)) ||
		(s.bothWays && slices.Contains(s.from, to) && slices.Contains(s.to, from))
}

// cast starts a spell.
func (r *room) cast(s *spell, span time.Duration) {
	s.until = r.Now() + clock.Of(span)
	r.spells = slices.DeleteFunc(r.spells, func(old *spell) bool { return r.Now() > old.until+remembered })
	r.spells = append(r.spells, s)
	r.retune()
	r.undo(span, r.retune)
}

// bottleneck slows all that one member sends, behind a queue. Its spell changes no line: it marks them as disturbed until the
// queue has emptied.
func (r *room) bottleneck() string {
	p := r.anyone(func(p *player) bool { return p.active() && p.Connection().Profile().Uplink.Rate == 0 })
	if p == nil {
		return ""
	}
	span, connection := r.milliseconds(1000, 5000), p.Connection()
	uplink := impair.Uplink{Rate: int64(r.between(15_000, 50_000)) * int64(len(r.players)), Queue: r.milliseconds(100, 1000)}
	connection.Set(impair.Profile{Uplink: uplink})
	r.undo(span, func() { connection.Set(impair.Profile{}) })
	r.cast(&spell{from: []claim.Key{p.key}, outward: true}, span+uplink.Queue)
	return fmt.Sprintf("%s at %d bit/s behind a queue of %v, for %v", p.name, uplink.Rate, uplink.Queue, span)
}

// undo plans the end of a fault.
func (r *room) undo(span time.Duration, end func()) {
	r.calmAt = max(r.calmAt, r.Now()+clock.Of(span))
	r.After(clock.Of(span), end)
}

// retune sets every line to what the spells under way make of it.
func (r *room) retune() {
	for _, from := range r.players {
		for _, to := range r.players {
			if from == to {
				continue
			}
			profile := r.base
			for _, s := range r.spells {
				if r.Now() < s.until && s.covers(from.key, to.key) {
					profile.Loss, profile.Jitter = max(profile.Loss, s.loss), max(profile.Jitter, s.jitter)
					profile.Delay += s.delay
				}
			}
			r.Line(from.Member, to.Member).Set(profile)
		}
	}
}

func (r *room) copies(from, to *sim.Member, _ []byte) int {
	for _, s := range r.spells {
		if s.doubling > 0 && r.Now() < s.until && s.covers(keyOf(from), keyOf(to)) && r.chance(s.doubling) {
			return 2 + r.random.IntN(2)
		}
	}
	return 1
}

// clear reports whether nothing has held up the packets on a line for a span, or for afterglow if that is longer.
func (r *room) clear(from, to claim.Key, span clock.Micros) bool {
	return !slices.ContainsFunc(r.spells, func(s *spell) bool {
		return s.doubling == 0 && r.Now() <= s.until+max(afterglow, span) && s.covers(from, to)
	})
}

func keyOf(m *sim.Member) claim.Key { return claim.Key(m.Key()[len(claim.Key{}):]) }
