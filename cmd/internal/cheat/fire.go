package cheat

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

// forger returns the claim to make on one target in place of the honest one, which may name no part, and Forgery.By.
type forger func(c *Client, a claim.Attack, d *claim.Drawn, honest *claim.Hit) (forged claim.Hit, by float64)

// forgers has the kinds that judge their own hitscan shots. Swings and rockets are left to the Engine.
var forgers = map[Kind]forger{
	Inflate:   (*Client).inflate,
	Nudge:     (*Client).nudge,
	Backtrack: (*Client).backtrack,
	FarOrigin: (*Client).fromNearby,
	Wallshot:  (*Client).throughWalls,
	Through:   nil, // see claimFurthest
	RapidFire: nil, // it forges none of these, but their numbers, and so their spreads, are not the Engine's
}

// Fire announces a shot, and claims what the cheat makes of it.
func (c *Client) Fire(f peer.Fire, result *peer.Fired) error {
	if c.givenAt < c.now && c.posed { // the shot needs this frame's aim
		if err := c.givePose(); err != nil {
			return err
		}
	}
	var w *rules.Weapon
	if int(f.Slot) < len(c.status.Slots) {
		w = c.terms.Rules.Weapon(c.status.Slots[f.Slot].Weapon)
	}
	if c.kind == Backstab && w != nil && w.Kind == rules.Melee {
		return c.swingAway(f.Slot, w, result)
	}
	forge, judges := forgers[c.kind]
	f.GameJudges = judges && c.isGun(w)
	if f.GameJudges && c.kind == FarOrigin {
		c.moveOrigin(c.nearTarget())
		defer c.moveOrigin(nil)
	}
	if err := c.Game.Fire(f, result); err != nil {
		return err
	}
	if c.firedAt = c.now; c.kind == LagSwitch {
		c.throwSwitch()
	}
	if !f.GameJudges {
		return nil
	}
	c.mu.Lock()
	shot := c.stream.last
	c.mu.Unlock()
	if shot.Time != result.Shot.Time { // there was nobody to announce it to
		return nil
	}
	shot.Origin = result.Shot.Origin
	if a := c.attack(&shot); c.kind != Through || !c.claimFurthest(a, result) {
		c.claim(a, forge, result)
	}
	return nil
}

// isGun reports whether a weapon, which may be nil, is a hitscan one that hurts enemies. The cheats forge for no other.
func (c *Client) isGun(w *rules.Weapon) bool {
	return w != nil && w.Kind == rules.Hitscan && !w.Heals && c.terms.Rules.Reaches(w, rules.Enemies)
}

// claim sends one forged claim if that promises more than the honest ones, and otherwise those.
func (c *Client) claim(a claim.Attack, forge forger, result *peer.Fired) {
	hits, lie := judge(a, c.enemies...), (*Forgery)(nil)
	if d := c.aimedAt(a.Origin, a.Direction); d != nil && forge != nil {
		honest, total, damage := claim.Hit{Claim: claim.Cite(d, claim.Parts{})}, 0.0, 0.0
		for _, hit := range hits {
			if total, damage = total+worth(&a, &hit), damage+hit.Damage; hit.Target == d.Target() {
				honest = hit
			}
		}
		// A shot from elsewhere has no honest claims to fall back on.
		always := c.moved != nil || c.kind == Backtrack
		if forged, by := forge(c, a, d, &honest); worth(&a, &forged) > total || (always && forged.Damage > 0) {
			// Ignoring a body in the way is another cheat, through.
			hits, lie = []claim.Hit{forged}, &Forgery{Honest: max(damage, strike(a, d).Damage), By: by}
		}
	}
	var claims []claim.Claim
	for _, hit := range hits {
		claims = append(claims, hit.Claim)
	}
	result.Hits, _ = c.Claim(result.Shot.Number, claims, result.Hits) // the shot stands even if its round has ended
	if lie != nil && len(result.Hits) > 0 {
		lie.Claim = result.Hits[0].Number
		c.options.Forged(*lie)
	}
}

// worth ranks hits by damage and, between equals, by how much of it pierces armour.
func worth(a *claim.Attack, hit *claim.Hit) float64 {
	return hit.Damage + a.Damage(&hit.Claim).Piercing/1000
}

// judge returns what a hitscan attack hits. It takes a copy, since an attack can be judged only once.
func judge(a claim.Attack, view ...claim.Drawn) []claim.Hit {
	hits, _ := a.Judge(nil, claim.Moment{}, view) // a view fits the buffer
	return hits
}

// strike returns the hit on one body, which names no part if there is none.
func strike(a claim.Attack, d *claim.Drawn) claim.Hit {
	if hits := judge(a, *d); len(hits) > 0 {
		return hits[0]
	}
	return claim.Hit{}
}

// aimedAt returns the enemy at the least angle from a line of fire, or nil if none is in front.
func (c *Client) aimedAt(origin, direction geom.Vec) (target *claim.Drawn) {
	best := 0.0
	for i := range c.enemies {
		if cosine := c.centre(&c.enemies[i]).Sub(origin).Unit().Dot(direction); cosine > best {
			target, best = &c.enemies[i], cosine
		}
	}
	return target
}

// nearest returns the nearest enemy whose head is behind a wall, or is not, or nil.
func (c *Client) nearest(muzzle geom.Vec, walled bool) (target *claim.Drawn) {
	least := math.Inf(1)
	for i := range c.enemies {
		_, head := c.head(&c.enemies[i])
		if distance := head.Dist(muzzle); distance < least && c.walls(&c.enemies[i]).Blocked(muzzle, head) == walled {
			target, least = &c.enemies[i], distance
		}
	}
	return target
}

// head returns a body's head and its middle. In a stance without one, the first part serves.
func (c *Client) head(d *claim.Drawn) (part int, middle geom.Vec) {
	parts := d.StanceIn(c.terms.Rules).Parts
	for i := range parts {
		if parts[i].Head {
			part = i
		}
	}
	ends := d.Hurtbox(c.terms.Rules, part)
	return part, d.Place(ends[0].Lerp(ends[1], 0.5))
}

func (c *Client) centre(d *claim.Drawn) geom.Vec {
	_, head := c.head(d)
	return d.Position.Lerp(head, 0.6)
}
