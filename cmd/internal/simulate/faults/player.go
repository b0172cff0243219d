package main

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/pace"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate/invariant"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

const (
	runSpeed  = 650
	slots     = 6 // of the default loadout
	swordSlot = 4
	reach     = 230
)

// player is one process and its game. It runs between random spots, and shoots whomever it draws with every weapon.
type player struct {
	*sim.Member
	forger
	room    *room
	name    string
	key     claim.Key
	role    claim.Role
	watcher *invariant.Watcher

	id              claim.MemberID
	terms           *claim.Terms
	paused, leaving bool

	frames     *pace.Loop
	playedAt   clock.Micros // the time of its last frame, in its game's world
	spot, goal geom.Vec
	stance     uint8
	slot       uint8
	fireAt     clock.Micros

	view   claim.View // the newest
	screen claim.View // the one before, which a player sees while the newest is being drawn
	events []peer.Event
	fired  peer.Fired
}

// active reports whether the game can make calls on a room.
func (p *player) active() bool { return p.terms != nil && !p.paused && !p.leaving }

func (p *player) hosting() bool { return p.active() && p.terms.Host().ID == p.id }

func (r *room) anywhere() geom.Vec {
	return geom.Vec{X: r.between(-yard, yard), Z: r.between(-yard, yard)}
}

func (p *player) log(r *record.Record) {
	if r.Type == record.TypeTerms {
		p.id, p.terms, p.shotsBeforeEpoch = r.Member, r.Terms, p.shots
		p.room.largestSize = max(p.room.largestSize, len(r.Terms.Members))
	}
	if p.watcher.Record(r); p.room.trace != nil && r.Type != record.TypePose {
		line, _ := json.Marshal(r) // a record always can be
		p.room.note("%s %s", p.name, line)
	}
}

func (p *player) drain() {
	p.events = p.Events(p.events[:0])
	for i := range p.events {
		e := &p.events[i]
		p.watcher.Event(e)
		if p.room.trace != nil {
			p.room.note("%s is told: %s of %d %+v", p.name, e.Kind, e.Member, told(e))
		}
		if e.Kind == peer.EventClosed {
			if p.room.remove(p); !p.leaving {
				p.room.examined["joins that failed"]++
			}
		}
	}
}

// told returns the part of an event that a trace shows.
func told(e *peer.Event) any {
	switch e.Kind {
	case peer.EventVerdict:
		v := &e.Entry.Verdict
		return []any{v.Shooter, v.Shot, v.Claim, v.Outcome, v.Reason, v.Damage}
	case peer.EventHealth, peer.EventDeath:
		return e.Entry.Vitals
	case peer.EventClosed:
		return e.Err
	default:
		return ""
	}
}

// play is one frame. A call may fail because the player is dead or between rooms, as in any game.
func (p *player) play() {
	if p.drain(); p.role == claim.Referee {
		return
	}
	r := p.room
	heading := p.run()
	_ = p.Pose(claim.Pose{Body: claim.Body{Position: p.spot, Stance: p.stance}, Velocity: heading.Scale(runSpeed)})
	p.screen, p.view = p.view, p.View(p.screen[:0])
	if !r.ceasefire && len(p.screen) > 0 && r.Now() >= p.fireAt {
		p.fireAt = r.Now() + p.terms.Rules.Weapon("rifle").Interval
		p.attack(&p.screen[r.random.IntN(len(p.screen))])
	}
}

// run moves the player on by the time since its last frame, and returns its heading. It turns away from a wall.
func (p *player) run() geom.Vec {
	r, last := p.room, p.playedAt
	p.playedAt = p.frames.Played(r.Now())
	step := runSpeed * (p.playedAt - last).Seconds()
	if p.spot.Dist(p.goal) < step {
		p.goal, p.stance = r.anywhere(), pick[uint8](r, 0, 0, 1)
	}
	heading := p.goal.Sub(p.spot).Unit()
	next := p.spot.Add(heading.Scale(min(step, p.spot.Dist(p.goal))))
	if slices.ContainsFunc(r.walls, func(w invariant.Wall) bool { return w.Bars(p.spot, next) }) {
		p.goal = p.spot
		return geom.Vec{}
	}
	p.spot = next
	return heading
}

func (p *player) attack(target *claim.Drawn) {
	r := p.room
	switch {
	case r.chance(0.005):
		_ = p.Adjust(peer.Adjustment{Health: pick(r, -30.0, 25), Slot: p.slot, Rounds: 30, Cause: "pickup"})
	case r.chance(0.002):
		if spot := r.anywhere(); p.Teleport(claim.Pose{Body: claim.Body{Position: spot}}) == nil {
			p.spot = spot
		}
		return
	case r.chance(0.15):
		p.slot = uint8(r.random.IntN(slots))
	case p.spot.Dist(target.Position) < reach && r.chance(0.3):
		p.slot = swordSlot
	}
	aim := target.Position.Add(geom.Vec{Y: 100})
	if err := p.Fire(peer.Fire{Slot: p.slot, At: &aim, View: p.screen}, &p.fired); errors.Is(err, claim.ErrNoAmmo) {
		_ = p.Reload(p.slot)
	}
}
