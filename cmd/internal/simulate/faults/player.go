package main

import (
	"encoding/json"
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

// A player boards a ferry that comes within boarding, and steps off so many times a second.
const boarding, alightRate = 150, 0.3

// player is one process and its game.
type player struct {
	*sim.Member
	forger
	liar
	fighter
	room    *room
	name    string
	key     claim.Key
	role    claim.Role
	watcher *invariant.Watcher

	id              claim.MemberID
	terms           *claim.Terms
	paused, leaving bool

	frames   *pace.Loop
	playedAt clock.Micros // the time of its last frame, in its game's world

	playingAs    claim.MemberID // by its events, which may lag
	puppets      []*puppet
	riding       claim.BodyID
	seat         geom.Vec // on the body that it rides
	wounds       float64  // in a room with game_health
	ignoringDoor int      // spells under way

	view   claim.View // the newest
	screen claim.View // the one before, which a player sees while the newest is being drawn
	events []peer.Event
	fired  peer.Fired
}

// active reports whether the game can make calls on a room.
func (p *player) active() bool { return p.terms != nil && !p.paused && !p.leaving }

func (p *player) fighting() bool { return p.active() && p.role != claim.Referee }

func (p *player) hosting() bool { return p.active() && p.terms.Host().ID == p.id }

func (r *room) anywhere() geom.Vec {
	return geom.Vec{X: r.between(-yard, yard), Z: r.between(-yard, yard)}
}

func (p *player) log(r *record.Record) {
	if r.Type == record.TypeTerms {
		p.id, p.terms = r.Member, r.Terms
		p.beginEpoch()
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
		p.heed(e)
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
	case peer.EventBodyAdded, peer.EventBodyRemoved, peer.EventBodyPassed:
		return []any{e.Body, e.Why}
	case peer.EventClosed:
		return e.Err
	default:
		return ""
	}
}

// play is one frame. A call may fail because a body is dead or the player is between rooms, as in any game.
func (p *player) play() {
	p.drain()
	r, last := p.room, p.playedAt
	p.playedAt = p.frames.Played(r.Now())
	seconds := (p.playedAt - last).Seconds()
	if p.terms == nil || (p.role == claim.Referee && !r.bodied) {
		return
	}
	p.scheme()
	if r.bodied {
		p.tend(seconds)
	}
	pose, aboard := p.ride(seconds)
	if !aboard {
		pose = p.run(seconds)
	}
	_ = p.Pose(pose)
	p.screen, p.view = p.view, p.View(p.screen[:0])
	p.watcher.Draws(p.view)
	p.fight(p.terms.Rules.Weapon("rifle").Interval)
	for _, b := range p.puppets {
		if b.armed() {
			b.fight(puppetFireGap)
		}
	}
}

// ride returns the player's pose on a ferry, if it is on one. It steps off at a wall.
func (p *player) ride(seconds float64) (pose claim.Pose, aboard bool) {
	r := p.room
	for i := range p.view {
		if d := &p.view[i]; p.riding == 0 && d.Kind == ferry && d.Position.Dist(p.spot) < boarding && r.chance(0.5) {
			p.riding, p.seat = d.ID, p.spot.Sub(d.Position)
		}
	}
	d := p.drawn(p.riding)
	if d == nil || !d.Alive || r.chance(alightRate*seconds) || p.bars(p.spot, d.Position.Add(p.seat)) {
		p.riding = 0
		return pose, false
	}
	r.examined["frames on a ferry"]++
	p.spot = d.Position.Add(p.seat)
	pose = p.pose(d.Velocity)
	pose.On = p.riding
	return pose, true
}

// fire has one of the game's bodies fire at the screen.
func (p *player) fire(as *peer.Game, f peer.Fire) error {
	f.View = p.screen
	if p.ignoringDoor > 0 {
		f.View = slices.DeleteFunc(slices.Clone(p.screen), func(d claim.Drawn) bool { return d.Kind == door })
	}
	undead := as == p.Game && ((p.hiding && p.watcher.Dead()) || p.watcher.Early())
	if undead {
		p.watcher.Cheats(0)
	}
	if p.ignoringDoor > 0 || undead {
		p.modify(true)
		defer p.modify(false)
	}
	return as.Fire(f, &p.fired)
}
