package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/sim"
)

// A fault is one scheduled episode, however many packets it touches. Its function returns what it did, or nothing if
// the room was in no state for it; then it is not counted.
type fault struct {
	name     string
	weight   float64
	upheaval bool // it changes the members or the rules, or stops a member for long enough to
	inject   func(*room) string
}

var faults = []fault{
	{"loss", 18, false, func(r *room) string { return r.onLine(spell{loss: r.between(0.1, 0.6)}, 200, 1500) }},
	{"burst", 22, false, func(r *room) string { return r.onLine(spell{loss: 1}, 100, 500) }},
	{"duplication", 14, false, func(r *room) string { return r.onLine(spell{doubling: r.between(0.3, 1)}, 200, 1000) }},
	{"reordering", 14, false, func(r *room) string { return r.onLine(spell{jitter: r.milliseconds(30, 150)}, 200, 1000) }},
	{"one-way delay", 14, false, func(r *room) string {
		return r.onLine(spell{delay: r.milliseconds(40, 450)}, 200, 1200)
	}},
	{"bottleneck", 3, false, (*room).bottleneck},
	{"clock drift", 6, false, (*room).drift},
	{"pause", 3, false, func(r *room) string { return r.pause(r.milliseconds(50, 1200)) }},
	{"partition", 1.5, false, func(r *room) string { return r.partition(r.milliseconds(300, 2500)) }},
	{"forgery", 1.5, false, (*room).forgery},
	{"door cheat", 3, false, (*room).doorCheat},
	{"race for a place", 3, false, (*room).race},
	{"denial", 0.8, false, (*room).refuseClaims},
	{"false age", 0.6, false, (*room).callClaimsOld},
	{"silence", 0.5, false, (*room).ignoreClaims},
	{"disowning", 0.5, false, (*room).disownClaims},
	{"hidden death", 1, false, (*room).hideDeaths},
	{"early respawn", 0.5, false, (*room).respawnEarly},
	{"life without a death", 0.6, false, (*room).dodgeDeath},
	{"false accusation", 1.2, false, (*room).accuseFalsely},
	{"collusion", 2.5, false, (*room).collude},
	{"long pause", 0.08, true, func(r *room) string { return r.pause(r.milliseconds(4000, 14000)) }},
	{"long partition", 0.15, true, func(r *room) string { return r.partition(r.milliseconds(4000, 16000)) }},
	{"long cut of one line", 0.08, true, func(r *room) string { return r.onLine(spell{loss: 1}, 4000, 14000) }},
	{"crash", 0.12, true, func(r *room) string { return r.crash(r.anyone(alive)) }},
	{"restart", 0.25, true, func(r *room) string { return r.restart(r.anyone(alive)) }},
	{"leave", 0.2, true, func(r *room) string { return r.leave(r.anyone((*player).active)) }},
	{"join", 1, true, (*room).newcomer},
	{"host change", 0.3, true, (*room).hostChange},
	{"mode swap", 0.8, true, (*room).modeSwap},
	{"referee change", 0.5, true, (*room).refereeChange},
	{"change of kinds", 0.6, true, (*room).kindChange},
	{"reset", 0.25, true, (*room).reset},
}

// inject draws one fault.
func (r *room) inject() {
	var total float64
	var chosen *fault
	for i := range faults {
		weight := faults[i].weight
		if faults[i].upheaval {
			weight *= r.upheaval
		}
		if total += weight; r.chance(weight / total) {
			chosen = &faults[i]
		}
	}
	if did := chosen.inject(r); did != "" {
		r.faults++
		r.injected[chosen.name]++
		r.note("FAULT %s: %s", chosen.name, did)
	}
}

func alive(*player) bool { return true }

// onLine casts a spell between two members, for a number of milliseconds. A delay is one way; the rest may be both.
func (r *room) onLine(s spell, shortest, longest float64) string {
	from := r.anyone((*player).active)
	to := r.anyone(func(p *player) bool { return p != from })
	if from == nil || to == nil {
		return ""
	}
	span := r.milliseconds(shortest, longest)
	s.from, s.to, s.bothWays = []claim.Key{from.key}, []claim.Key{to.key}, s.delay == 0 && r.chance(0.3)
	r.cast(&s, span)
	return fmt.Sprintf("%s to %s (both ways: %t) for %v", from.name, to.name, s.bothWays, span)
}

func (r *room) partition(span time.Duration) string {
	if len(r.players) < 2 {
		return ""
	}
	s, names := spell{loss: 1}, []string{}
	for _, i := range r.random.Perm(len(r.players))[:1+r.random.IntN(len(r.players)-1)] {
		s.from, names = append(s.from, r.players[i].key), append(names, r.players[i].name)
	}
	r.cast(&s, span)
	return fmt.Sprintf("%s from the rest for %v", strings.Join(names, ", "), span)
}

// drift is mostly that of a bad crystal, and now and then that of a clock that is being slewed.
func (r *room) drift() string {
	p := r.anyone(alive)
	if p == nil {
		return ""
	}
	drift, span := r.between(-1, 1)*pick(r, 0.0005, 0.002, 0.05), r.milliseconds(500, 4000)
	p.SetDrift(drift)
	r.checker.Drifts(p.key, drift)
	r.undo(span, func() { p.SetDrift(0) })
	return fmt.Sprintf("%s by %.5f for %v", p.name, drift, span)
}

func (r *room) forgery() string {
	p := r.anyone((*player).fighting)
	if p == nil {
		return ""
	}
	span := r.milliseconds(500, 2000)
	p.forging++
	p.watcher.Cheats(clock.Of(span))
	r.undo(span, func() { p.forging-- })
	return fmt.Sprintf("%s for %v", p.name, span)
}

func (r *room) reset() string {
	if host := r.anyone((*player).hosting); host != nil && host.Reset() == nil {
		return "by " + host.name
	}
	return ""
}

func (r *room) modeSwap() string {
	host, mode := r.anyone((*player).hosting), pick(r, modes...)
	if host == nil || mode == host.terms.Rules.Mode || host.Set("mode="+string(mode)) != nil {
		return ""
	}
	return fmt.Sprint(mode, " by ", host.name)
}

func (r *room) refereeChange() string {
	switch host := r.anyone((*player).hosting); {
	case host == nil || !r.refereed:
		return ""
	case host.terms.Referee() == 0:
		return r.appoint(host)
	case host.terms.Rules.Mode != rules.Server && host.Set("referee=") == nil:
		return "dismissed by " + host.name
	}
	return ""
}

// appoint names a referee, and starts one if there is none.
func (r *room) appoint(host *player) string {
	referee := r.anyone(func(p *player) bool { return p.role == claim.Referee })
	if referee == nil {
		referee = r.join(sim.Config{Role: claim.Referee})
	}
	if referee == nil || host.terms.Rules.Referee == referee.key.String() ||
		host.Set("referee="+referee.key.String()) != nil {
		return ""
	}
	return referee.name + " by " + host.name
}
