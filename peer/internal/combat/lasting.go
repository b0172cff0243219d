package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// A swing or a flight outlasts its shot. This member plays on its own against each view that its game takes, and
// others' against its present pose where the mode has the target judge. There are no more than the shots that can
// still be claimed.

// lasting is an attack under way.
type lasting struct {
	attack   claim.Attack // its pellets are in scratch space, but only hitscan needs them
	shooter  *member
	shot     uint64
	start    clock.Micros // of frame 0, on this member's clock
	judgedAt clock.Micros
	answered bool // of another's: it has had a verdict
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

// playOthers judges others' attacks against this member's present pose. The rest of the room, as last heard of, can be
// in the way. An attack that ends without touching this member gets a ruling too, which shows that it was judged.
func (c *Combat) playOthers(now clock.Micros) {
	kept := c.incoming[:0]
	for i := range c.incoming {
		l := &c.incoming[i]
		known := l.shooter.Known(l.shot)
		if known == nil {
			continue
		}
		moment := claim.Moment{Elapsed: now - l.start, Muzzle: known.Origin}
		var attacker *claim.Pose
		if d, ok := l.shooter.History.Draw(known.Time+moment.Elapsed, c.terms.Rules.PoseInterval()); ok {
			c.attacker = d.Pose
			attacker, moment.Muzzle = &c.attacker, unwalled(known.Terms, &d.Body, d.Muzzle(known.Terms.Rules))
		}
		goesOn := c.ongoing(now, l, attacker) != nil
		if l.judgedAt, c.hits = now, c.hits[:0]; goesOn {
			c.hits, _ = l.attack.Judge(c.hits, moment, c.present(known)) // a room cannot overflow the buffer
		}
		for _, hit := range c.hits {
			if hit.Target == c.self.id {
				c.answerBlow(now, l, known, &hit.Claim)
			}
		}
		if goesOn && !l.attack.Over() {
			kept = append(kept, *l)
		} else if !l.answered {
			c.answerBlow(now, l, known, &claim.Claim{Target: c.self.id})
		}
	}
	c.incoming = kept
}

// present returns the newest pose of each member that a shot may damage.
func (c *Combat) present(k *verify.KnownShot) claim.View {
	c.enemies = c.enemies[:0]
	for _, seat := range k.Terms.Members {
		if m := c.member(seat.ID); m != nil && m.History.Newest() != nil && k.Terms.MayDamage(k.Shooter, m.id) {
			c.enemies = append(c.enemies, claim.Drawn{Member: m.id, Pose: *m.History.Newest()})
		}
	}
	return c.enemies
}

// underWay reports whether one of the attacks is from before an epoch.
func underWay(attacks []lasting, epoch claim.Epoch) bool {
	for i := range attacks {
		if k := attacks[i].shooter.Known(attacks[i].shot); k != nil && k.Epoch.Number < epoch.Number {
			return true
		}
	}
	return false
}

// unwalled returns a point that a body strikes from or, if that is through a wall, the body's chest.
func unwalled(terms *claim.Terms, b *claim.Body, point geom.Vec) geom.Vec {
	if chest := b.Chest(terms.Rules); terms.Level.Blocked(chest, point) {
		return chest
	}
	return point
}
