package combat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// In a mode with a judge, an authority tests each shot for itself: a target against its own body, a referee against all.

// incoming is another's attack that this member is judging.
type incoming struct {
	lasting
	rewound  bool
	answered bool
}

func (c *Combat) judgeShot(now, arrival clock.Micros, from *member, k *verify.KnownShot, link *verify.Link) {
	referee, mode := c.terms.Referee() == c.self.id, modeOf(k)
	if k.Fault == "" && k.Terms.Mode() == rules.Server {
		k.Referee(arrival, link)
	}
	switch {
	case !referee && (!c.keeps(c.self) || c.self.History.Newest() == nil):
	case k.Fault != "" && referee:
		c.answerBlow(now, from, k, &claim.Claim{})
	case k.Fault != "" || (k.Weapon.Kind == rules.Hitscan && !referee):
		c.openCase(arrival, from, c.self, k, &claim.Claim{Target: c.self.id})
		c.apply(now, arrival, c.self, c.verifier.Shot(&c.current, mode.judge))
	default:
		in := incoming{lasting: lasting{attack: *c.attackOf(k), shooter: from, shot: k.Number, judgedAt: now}}
		// The classic scheme rewinds only for hitscan. An attack that is rewound is played as its shooter saw it.
		in.rewound = mode.judge == verify.Rewound &&
			(k.Weapon.Kind == rules.Hitscan || (!mode.once && k.Weapon.Launch != rules.Present))
		if in.start = arrival; !in.rewound {
			in.start = launchedBy(k, arrival, link)
		}
		if c.incoming = append(c.incoming, in); !c.play(now, &c.incoming[len(c.incoming)-1]) {
			c.incoming = c.incoming[:len(c.incoming)-1]
		}
	}
}

func (c *Combat) playOthers(now clock.Micros) {
	kept := c.incoming[:0]
	for i := range c.incoming {
		if c.play(now, &c.incoming[i]) {
			kept = append(kept, c.incoming[i])
		}
	}
	c.incoming = kept
}

// play judges an attack up to now, and reports whether it goes on. Those whose books this member does not keep can still
// be in the way. An attack that ends gets a ruling even if it hit nobody, which shows that it was judged.
func (c *Combat) play(now clock.Micros, in *incoming) bool {
	k := in.shooter.Known(in.shot)
	if k == nil {
		return false
	}
	moment := claim.Moment{Elapsed: now - in.start, Muzzle: k.Origin}
	var attacker *claim.Pose
	if d, ok := in.shooter.History.Draw(k.Time+moment.Elapsed, c.terms.Rules.PoseInterval()); ok {
		c.attacker = d.Pose
		attacker, moment.Muzzle = &c.attacker, unwalled(k.Terms, &d.Body, d.Muzzle(k.Terms.Rules))
	}
	goesOn := c.ongoing(&in.lasting, attacker) != nil && now <= in.judgedAt+k.Terms.Rules.MaxRewind
	if in.judgedAt, c.hits = now, c.hits[:0]; goesOn {
		c.hits, _ = in.attack.Judge(c.hits, moment, c.bodies(now, in, k)) // a room cannot overflow the buffer
	}
	for i := range c.hits {
		if hit := &c.hits[i].Claim; c.keeps(c.member(hit.Target)) {
			in.answered = true
			c.answerBlow(now, in.shooter, k, hit)
		}
	}
	switch {
	case goesOn && !in.attack.Over():
		return true
	case c.terms.Referee() == c.self.id:
		c.answerBlow(now, in.shooter, k, &claim.Claim{})
	case !in.answered && c.keeps(c.self):
		c.answerBlow(now, in.shooter, k, &claim.Claim{Target: c.self.id})
	}
	return false
}

// bodies returns each member that a shot may damage: as last heard of or, rewound, as its shooter probably saw it.
func (c *Combat) bodies(now clock.Micros, in *incoming, k *verify.KnownShot) claim.View {
	c.enemies = c.enemies[:0]
	for m := range c.everyone {
		newest := m.History.Newest()
		if newest == nil || !k.Terms.MayDamage(k.Shooter, m.id) {
			continue
		}
		d := claim.Drawn{Pose: *newest}
		if in.rewound {
			d, _ = verify.Rewind(&m.History, c.clockOf(m, now), c.viewDelay(in.shooter, m), k)
		}
		d.Member = m.id
		c.enemies = append(c.enemies, d)
	}
	return c.enemies
}

// answerBlow rules on what the judge found. A referee's claim with no target stands for everyone that it did not hit.
func (c *Combat) answerBlow(now clock.Micros, from *member, k *verify.KnownShot, hit *claim.Claim) {
	target := c.member(hit.Target)
	if target == nil {
		target = c.self
	}
	c.openCase(now, from, target, k, hit)
	c.apply(now, now, target, c.verifier.Blow(&c.current))
}

func (c *Combat) openCase(arrival clock.Micros, from, target *member, k *verify.KnownShot, cl *claim.Claim) {
	c.current = verify.Case{Claim: *cl, Shot: k, Link: c.env.Link(from.id)}
	c.place(&c.current, arrival, from, target)
	c.referee(&c.current, from, target)
}

// apply logs a ruling that no claim asked for. Only damage is entered in the ledger.
func (c *Combat) apply(now, arrival clock.Micros, target *member, ruling verify.Ruling) {
	if k := c.current.Shot; ruling.Damage > 0 && k.Terms.Tenure < c.terms.Tenure && target.blows.mayHave(k) {
		return
	}
	c.logRuling(arrival, record.Authority, &c.current, &ruling)
	if ruling.Damage > 0 {
		e := c.judged(target.id, &target.book, ruling.Verdict, ruling.Piercing)
		c.enter(now, target, e, modeOf(c.current.Shot).once)
	}
}
