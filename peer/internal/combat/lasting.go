package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// A swing or a flight outlasts its shot. This member plays on its own against each view that its game takes, and
// others' in judging.go. There are no more than the shots that can
// still be claimed.

// lasting is an attack under way.
type lasting struct {
	attack   claim.Attack // its pellets are in scratch space, but only hitscan needs them
	shooter  *member
	shot     uint64
	start    clock.Micros // of frame 0, on this member's clock
	judgedAt clock.Micros
}

// launched returns when an attack begins for a member that hears of it at heard, and has it as fired at fired.
func launched(k *verify.KnownShot, fired, heard clock.Micros) clock.Micros {
	if k.Weapon.Kind == rules.Projectile && k.Weapon.Launch == rules.Present {
		return heard
	}
	return max(heard-k.Terms.Rules.MaxRewind, min(fired, heard))
}

// launchedBy is launched for another member's shot. A swing is played from its arrival, as its poses are.
func launchedBy(k *verify.KnownShot, arrival clock.Micros, link *verify.Link) clock.Micros {
	if k.Weapon.Kind != rules.Projectile {
		return arrival
	}
	return launched(k, k.Time-link.Offset-link.RoundTrip/2, arrival)
}

// playOwn judges this member's attacks against a view, and claims what they hit.
func (c *Combat) playOwn(now clock.Micros, view claim.View) {
	kept := c.own[:0]
	for i := range c.own {
		l := &c.own[i]
		if k := c.ongoing(now, l, &c.body.pose); k != nil {
			c.hits = c.judgeOwn(now, l, k, view, c.hits[:0])
			for _, hit := range c.hits {
				c.env.Hit(k.Shot, hit)
			}
			if !l.attack.Over() {
				kept = append(kept, *l)
			}
		}
	}
	c.own = kept
}

// ongoing returns an attack's shot, or nil if the attack has been cut short. A swing ends with its attacker's life or
// teleport; a projectile flies on.
func (c *Combat) ongoing(now clock.Micros, l *lasting, attacker *claim.Pose) *verify.KnownShot {
	k := l.shooter.Known(l.shot)
	if k == nil || k.Terms.Round < c.terms.Round || now > l.judgedAt+k.Terms.Rules.MaxRewind {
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
