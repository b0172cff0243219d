package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// The faults that start, stop and end processes.

func (r *room) pause(span time.Duration) string {
	p := r.anyone(func(p *player) bool { return !p.paused })
	if p == nil {
		return ""
	}
	p.paused = true
	p.Pause(clock.Of(span))
	r.undo(span, func() { p.paused = false })
	// It is a spell that does nothing, to mark the member's lines as disturbed.
	r.cast(&spell{from: []claim.Key{p.key}}, span)
	return fmt.Sprintf("%s for %v", p.name, span)
}

func (r *room) crash(p *player) string {
	if !r.spares(p) || p.leaving {
		return ""
	}
	p.Crash()
	r.remove(p)
	return p.name
}

func (r *room) restart(p *player) string {
	if r.crash(p) == "" {
		return ""
	}
	span := r.milliseconds(0, 2000)
	r.undo(span, func() { r.join(sim.Config{Key: p.Key(), Role: p.role}) })
	return fmt.Sprintf("%s after %v", p.name, span)
}

func (r *room) leave(p *player) string {
	if !r.spares(p) {
		return ""
	}
	p.leaving = true
	p.Leave()
	p.watcher.Stops()
	r.undo(2500*time.Millisecond, func() { r.remove(p) }) // it has given up waiting for the others by then
	return p.name
}

func (r *room) hostChange() string {
	return pick(r, (*room).crash, (*room).restart, (*room).leave)(r, r.anyone((*player).hosting))
}

func (r *room) newcomer() string {
	if len(r.players) > r.size {
		return ""
	}
	if p := r.join(sim.Config{}); p != nil {
		return p.name
	}
	return ""
}

// spares reports whether the room has a member besides this one.
func (r *room) spares(p *player) bool {
	return p != nil && slices.ContainsFunc(r.players, func(q *player) bool { return q != p && q.active() })
}
