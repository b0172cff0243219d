package bot

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
	"github.com/hitclaim/hitclaim/peer"
)

const (
	// boostTime is how long after a team mate's healing a bot fires at its weapon's most power.
	boostTime = 3 * clock.Second
	// heavyBlow is the share of the rules' health from which a hit knocks a bot back.
	heavyBlow = 0.2
	// hardestPush is in metres a second. Straight up, it lifts a body by about 4 m.
	hardestPush = 14.0
	// pushDrag is the metres a second that a level push loses each second.
	pushDrag = 15.0
)

// classes are the amounts of health that a player chooses from under game_health, as multiples of the rules' health.
var classes = [...]float64{1, 1.5, 2.5}

// vitals is the health that a bot keeps for itself under game_health.
type vitals struct {
	life         uint32
	health, full float64
}

// feel acts on the verdicts and bursts since the last frame. Under game_health it puts the bot's own health in the status,
// scaled to that of the rules.
func (b *Bot) feel() {
	b.events = b.Inbox.take(b.events[:0], b.status.Body.ID)
	v, r := &b.vitals, b.rules()
	if r.GameHealth && b.Inbox != nil && v.life != b.status.Life {
		*v = vitals{life: b.status.Life, full: r.Health}
		if !b.status.Body.Added() {
			v.full *= classes[b.random.IntN(len(classes))]
		}
		v.health = v.full
	}
	for i := range b.events {
		switch e := &b.events[i]; {
		case !b.status.Alive:
		case e.Kind == peer.EventBurst:
			if w := b.status.Terms.WeaponFired(&e.Shot); w != nil && w.Splash > 0 {
				b.push(e.Point, 1-e.Point.Dist(b.pose().Position)/w.Splash)
			}
		case e.Entry.Life == b.status.Life && e.Entry.Verdict.Damage > 0:
			b.suffer(&e.Entry.Verdict, e.Point)
		}
	}
	if r.GameHealth && v.full > 0 {
		b.status.Health = r.Health * v.health / v.full
	}
}

// suffer takes a verdict on the bot's present life. from is where the blow came from, or zero if that is not known.
func (b *Bot) suffer(verdict *claim.Verdict, from geom.Vec) {
	v, r := &b.vitals, b.rules()
	own := verdict.Shooter.Body() == b.status.Body.ID
	if verdict.Heals && !own {
		b.hands.trigger.boostUntil = b.now + boostTime
	}
	if r.GameHealth {
		v.health = min(v.full, v.health-loss(verdict))
	}
	switch share := verdict.Harm() / r.Health; {
	case r.GameHealth && v.health <= 0 && !verdict.Heals:
		b.status.Alive = b.game.Die(peer.Death{Killer: verdict.Shooter, Shot: verdict.Shot, Cause: "wounds"}) != nil
		b.status.RespawnIn = r.Respawn
	case share >= heavyBlow && !own && from != geom.Vec{}: // the bot's own burst has pushed it already
		b.push(from, share)
	}
}

// push throws the bot away from a point, by a share of the hardest push, if the rules allow an impulse now.
func (b *Bot) push(from geom.Vec, share float64) {
	l, r := &b.legs, b.rules()
	if share <= 0 || r.Movement.Impulse == 0 || b.rooted {
		return
	}
	self := b.pose()
	speed := min(1, share) * min(hardestPush, margin*r.Movement.Impulse/r.UnitsPerMetre)
	velocity := self.Chest(r).Sub(from).Unit().Scale(speed)
	if b.game.Impulse(velocity.Scale(r.UnitsPerMetre)) != nil {
		return
	}
	l.velocity.Y += velocity.Y
	l.pushed = nav.Flat(velocity)
	l.pushedUntil = b.now + r.Movement.ImpulseLasts()
}

// slide returns the level velocity that is left of the last push, in a frame that ends now.
func (l *legs) slide(now clock.Micros, elapsed float64) geom.Vec {
	if now >= l.pushedUntil {
		return geom.Vec{}
	}
	l.pushed = l.pushed.Unit().Scale(max(0, l.pushed.Len()-pushDrag*elapsed))
	return l.pushed
}
