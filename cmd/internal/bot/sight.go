package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

const (
	// afterimage is how long a bot goes on firing at a target that has gone behind something.
	afterimage = 150 * ms
	// glanceInterval is how often a bot that cannot see its target looks for another.
	glanceInterval = 400 * ms
	// hiddenCost is how many times further away an enemy counts as when it is out of sight.
	hiddenCost = 4
)

func (b *Bot) sees() bool { return b.now < b.eyes.seeUntil }

// watch notes whether the target is in sight, and returns the point of it to aim at.
func (b *Bot) watch(target *claim.Drawn) geom.Vec {
	e := &b.eyes
	e.distance = target.Position.Dist(b.pose().Position)
	point, visible := b.sight(target)
	if visible {
		if b.now > e.seeUntil+glanceInterval {
			e.reactAt = b.after(180*ms, 320*ms)
		}
		e.seeUntil = b.now + afterimage
	}
	return point
}

// sight returns a body's centre, unless only its head shows.
func (b *Bot) sight(d *claim.Drawn) (point geom.Vec, visible bool) {
	self, walls := b.pose(), b.status.Terms.Level
	eye, centre := self.Chest(b.rules()), b.centreOf(d)
	if !walls.Blocked(eye, centre) {
		return centre, true
	}
	parts := b.rules().Stance(d.Stance).Parts
	for i := range parts {
		if head := d.Place(parts[i].Shape.B); parts[i].Head && !walls.Blocked(eye, head) {
			return head, true
		}
	}
	return centre, false
}

// chooseTarget stays with one enemy for a few seconds, and then takes another, most likely a near one in sight.
func (b *Bot) chooseTarget() *claim.Drawn {
	e := &b.eyes
	var current, chosen *claim.Drawn
	for i := range b.view {
		if d := &b.view[i]; d.Member == e.target && d.Life == e.life && d.Alive && b.isEnemy(d.Member) {
			current = d
		}
	}
	if !b.sees() {
		e.chooseAt = min(e.chooseAt, b.now+glanceInterval)
	}
	if current != nil && b.now < e.chooseAt {
		return current
	}
	here, least := b.pose().Position, math.Inf(1)
	for i := range b.view {
		d := &b.view[i]
		if !d.Alive || !b.isEnemy(d.Member) {
			continue
		}
		score := d.Position.Dist(here)
		if _, visible := b.sight(d); visible {
			score *= 0.5 + b.random.Float64()
		} else if d == current {
			score *= hiddenCost / 2 // or it would dither between two routes
		} else {
			score *= hiddenCost
		}
		if score < least {
			chosen, least = d, score
		}
	}
	if chosen != nil && chosen != current {
		e.target, e.life, e.expected, e.seeUntil = chosen.Member, chosen.Life, geom.Vec{}, 0
	}
	e.chooseAt = b.after(2*clock.Second, 5*clock.Second)
	return chosen
}

// isEnemy spares team-mates even under friendly_fire.
func (b *Bot) isEnemy(id claim.MemberID) bool {
	self, other := b.status.Terms.Member(b.status.ID), b.status.Terms.Member(id)
	return other != nil && (self.Team == 0 || self.Team != other.Team)
}
