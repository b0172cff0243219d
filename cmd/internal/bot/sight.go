package bot

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

const (
	// afterimage is how long a bot goes on firing at a target that has gone behind something.
	afterimage = 150 * ms
	// glanceInterval is how often a bot that cannot see its target looks for another.
	glanceInterval = 400 * ms
	// hiddenCost is how many times further away an enemy counts as when it is out of sight.
	hiddenCost = 4
	// trackTime is how long a bot can follow a target behind a wall that its weapon passes through.
	trackTime = 2 * clock.Second
)

func (b *Bot) sees() bool { return b.now < b.eyes.seeUntil }

// watch notes whether the target is in sight, and returns the point of it to aim at.
func (b *Bot) watch(target *claim.Drawn) geom.Vec {
	e := &b.eyes
	e.distance = target.Position.Dist(b.pose().Position)
	point, visible := b.sight(target)
	if visible {
		e.seenAt = b.now
	} else if w := b.weapon(); w != nil && w.Kind == rules.Hitscan && w.WallDepth > 0 && b.now < e.seenAt+trackTime {
		self, walls := b.pose(), b.walls(target.ID)
		walls.Depth = w.WallDepth
		visible = !walls.Blocked(self.Muzzle(b.rules()), point)
	}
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
	self, walls := b.pose(), b.walls(d.ID)
	eye, centre := self.Chest(b.rules()), b.centreOf(d)
	if !walls.Blocked(eye, centre) {
		return centre, true
	}
	parts := d.StanceIn(b.roomRules()).Parts
	for i := range parts {
		if !parts[i].Head {
			continue
		}
		if head := d.Solid(b.roomRules(), i); !walls.Blocked(eye, head.Centre()) {
			return head.Centre(), true
		}
	}
	return centre, false
}

// walls returns the level and the meshes that bodies carry, but for that of one body.
func (b *Bot) walls(but claim.BodyID) claim.Walls {
	return claim.Walls{Level: b.status.Terms.Level, Meshes: b.guide.Meshes, But: but}
}

// chooseTarget stays with one enemy for a few seconds, and then takes another, most likely a near one in sight. With a
// weapon for team mates in hand, it chooses among the wounded of those.
func (b *Bot) chooseTarget() *claim.Drawn {
	e := &b.eyes
	var current, chosen *claim.Drawn
	wanted := b.isEnemy
	if sideOf(b.rules(), b.weapon()) == rules.Team {
		wanted = b.isPatient
	}
	for i := range b.view {
		if d := &b.view[i]; d.Target() == e.target && d.Life == e.life && d.Alive && wanted(d) {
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
		if !d.Alive || !wanted(d) {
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
		e.target, e.life, e.expected, e.seeUntil = chosen.Target(), chosen.Life, geom.Vec{}, 0
		e.seenAt = -clock.Never
	}
	e.chooseAt = b.after(2*clock.Second, 5*clock.Second)
	return chosen
}

// isPatient reports whether a body is that of a living team mate who is hurt.
func (b *Bot) isPatient(d *claim.Drawn) bool {
	return d.Alive && d.Kind == "" && b.status.Terms.Member(d.Member) != nil && !b.isEnemy(d) && b.Inbox.wounded(d)
}

// isEnemy spares team-mates even under friendly_fire, scenery, and the bot's own turret.
func (b *Bot) isEnemy(d *claim.Drawn) bool {
	terms := b.status.Terms
	ours := terms.Member(b.status.ID).Team
	if b.status.Body.Added() {
		ours = b.status.Body.Team
	}
	if d.Kind == "" {
		other := terms.Member(d.Member)
		return other != nil && (ours == 0 || ours != other.Team)
	}
	return d.ID != b.turret.id && !terms.Rules.Body(d.Kind).Scenery() && (ours == 0 || ours != b.teamOf(d.ID))
}

// teamOf returns the team of an added body, which never changes.
func (b *Bot) teamOf(id claim.BodyID) uint8 {
	team, known := b.teams[id]
	if known {
		return team
	}
	if len(b.teams) > claim.MaxView { // most have been removed
		clear(b.teams)
	}
	who, _ := b.game.Identify(id)
	b.teams[id] = who.Team
	return who.Team
}
