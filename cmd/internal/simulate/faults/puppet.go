package main

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// A game tries to add a body so many times a second, and removes each of its own so many times.
	addRate, removeRate = 0.8, 0.06
	// A door opens by sinking into the ground. Shut, it is higher than any attack goes.
	doorHeight, doorDrop, doorSpeed = 2000, 2100, 6000
	puppetFireGap                   = 400 * clock.Millisecond
)

// puppet is an added body, as its owner's game drives it.
type puppet struct {
	fighter
	id   claim.BodyID
	kind string

	// It moves and rests by turns. A door is open while it is not resting.
	resting bool
	silent  bool // its game gives no poses during this rest
	turnAt  clock.Micros
}

// add reports whether the room had a place for the body.
func (p *player) add(kind string) bool {
	id, err := p.AddBody(kind, pick[uint8](p.room, 0, 0, 7))
	if err == nil {
		p.drive(id, kind)
	}
	return err == nil
}

// drive takes charge of a body, from where it is drawn if it is.
func (p *player) drive(id claim.BodyID, kind string) {
	b := &puppet{fighter: fighter{game: p.As(id), owner: p}, id: id, kind: kind}
	if kind != door {
		b.spot = p.room.anywhere()
	}
	if d := p.drawn(id); d != nil && p.room.chance(0.8) {
		b.spot = d.Position
	}
	b.goal = b.spot
	p.puppets = append(p.puppets, b)
}

func (p *player) drawn(id claim.BodyID) *claim.Drawn {
	if i := slices.IndexFunc(p.view, func(d claim.Drawn) bool { return d.ID == id }); i >= 0 {
		return &p.view[i]
	}
	return nil
}

// heed follows an event that gives the game a body, takes one away, or hurts the player.
func (p *player) heed(e *peer.Event) {
	switch {
	case e.Kind == peer.EventTerms && e.Member != p.playingAs:
		p.playingAs = e.Member
		p.puppets = nil
	case e.Kind == peer.EventVerdict:
		p.suffer(&e.Entry)
	case e.Kind == peer.EventBodyRemoved:
		p.puppets = slices.DeleteFunc(p.puppets, func(b *puppet) bool { return b.id == e.Body.ID })
	case e.Kind == peer.EventBodyPassed && e.Body.Owner == p.playingAs:
		p.room.examined["bodies driven by a new host"]++
		p.drive(e.Body.ID, e.Body.Kind)
	}
}

// tend adds, removes and poses the game's bodies, in a frame that has taken so many seconds.
func (p *player) tend(seconds float64) {
	r := p.room
	if !r.ceasefire && r.chance(addRate*seconds) {
		p.add(pick(r, kindNames...))
	}
	if !r.ceasefire && len(p.puppets) > 0 && r.chance(removeRate*seconds*float64(len(p.puppets))) {
		_ = p.RemoveBody(pick(r, p.puppets...).id)
	}
	for _, b := range p.puppets {
		if pose, given := b.step(seconds); given {
			_ = b.game.Pose(pose)
		}
	}
}

// step returns the body's pose for a frame, and whether its game gives it.
func (b *puppet) step(seconds float64) (pose claim.Pose, given bool) {
	r := b.owner.room
	turning := r.Now() >= b.turnAt
	if turning {
		b.resting = !b.resting || b.kind == crate
		b.silent = b.resting && !r.ceasefire && r.chance(0.5)
		b.turnAt = r.Now() + clock.Of(r.milliseconds(300, 4000))
	}
	switch {
	case b.kind == door:
		return b.slide(seconds), true
	case b.resting:
		pose.Position = b.spot
		return pose, turning || !b.silent
	case b.kind == ferry:
		pose.Velocity = b.walk(ferrySpeed, seconds)
		pose.Position = b.spot
		return pose, true
	}
	return b.run(seconds), true
}

func (b *puppet) slide(seconds float64) (pose claim.Pose) {
	way := float64(-doorSpeed)
	if b.resting {
		way = doorSpeed
	}
	b.spot = geom.Vec{Y: max(-doorDrop, min(0, b.spot.Y+way*seconds))}
	pose.Position = b.spot
	if b.spot.Y > -doorDrop && b.spot.Y < 0 {
		pose.Velocity.Y = way
	}
	return pose
}

func (b *puppet) armed() bool { return b.kind == grunt || b.kind == pet }
