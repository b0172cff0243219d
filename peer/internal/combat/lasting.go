package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// A swing or a flight outlasts its shot. This member plays on its own against each view that its game takes, and
// against what would have been drawn in each frame that its game misses. judging.go plays others'. There are no more
// than the shots that can still be claimed.

// shortestStep is the least time between the frames that a game is taken to have missed.
const shortestStep = clock.Second / 60

// lasting is an attack under way.
type lasting struct {
	attack   claim.Attack // its pellets are in scratch space, but only hitscan needs them
	shooter  *member
	shot     uint64
	start    clock.Micros // of frame 0, on this member's clock
	judgedAt clock.Micros
}

// launchedBy returns when another member's attack begins for this one. A swing is played from its arrival, as its poses
// are.
func launchedBy(k *verify.KnownShot, arrival clock.Micros, link *verify.Link) clock.Micros {
	if k.Weapon.Kind != rules.Projectile || k.Weapon.Launch == rules.Present {
		return arrival
	}
	fired := k.Time - link.Offset - link.RoundTrip/2
	return max(arrival-k.Terms.Rules.MaxRewind, min(fired, arrival))
}

// playOwn judges this member's attacks against the view that its game has just taken or, with none, through the frames
// that the game has missed. It claims what they hit.
func (c *Combat) playOwn(now clock.Micros, view *claim.View) {
	kept := c.own[:0]
	for i := range c.own {
		l := &c.own[i]
		k := c.ongoing(l, &c.body.pose)
		if k == nil {
			continue
		}
		if view != nil {
			c.playFrame(now, max(now, l.judgedAt), l, k, *view)
		}
		// A frame is missed only once the next is due, since the game's own may just be late.
		step := max(k.Terms.Rules.FrameTime(1), shortestStep)
		for !l.attack.Over() && l.judgedAt+2*step <= now {
			c.missed = c.viewAt(l.judgedAt+step, c.missed[:0])
			c.playFrame(now, l.judgedAt+step, l, k, c.missed)
		}
		if !l.attack.Over() {
			kept = append(kept, *l)
		}
	}
	c.own = kept
}

func (c *Combat) playFrame(now, moment clock.Micros, l *lasting, k *verify.KnownShot, view claim.View) {
	c.hits = c.judgeOwn(now, moment, l, k, view, c.hits[:0])
	for _, hit := range c.hits {
		c.env.Hit(k.Shot, hit)
	}
}

// ongoing returns an attack's shot, or nil if the attack has been cut short. A swing ends with its attacker's life or
// teleport; a projectile flies on.
func (c *Combat) ongoing(l *lasting, attacker *claim.Pose) *verify.KnownShot {
	k := l.shooter.Known(l.shot)
	if k == nil || k.Terms.Round < c.terms.Round {
		return nil
	}
	if k.Weapon.Kind == rules.Melee && attacker != nil {
		if then, _ := l.shooter.History.Around(k.Time); !attacker.Alive || (then != nil && then.Breaks != attacker.Breaks) {
			return nil
		}
	}
	return k
}

// before reports whether the attack is from before an epoch.
func (l *lasting) before(epoch claim.Epoch) bool {
	k := l.shooter.Known(l.shot)
	return k != nil && k.Epoch.Number < epoch.Number
}

// unwalled returns a point that a body strikes from or, if that is through a wall, the body's chest.
func unwalled(terms *claim.Terms, b *claim.Body, point geom.Vec) geom.Vec {
	if chest := b.Chest(terms.Rules); terms.Level.Blocked(chest, point) {
		return chest
	}
	return point
}
