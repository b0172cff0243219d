package cheat

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

// stab is a swing that backstab has yet to claim a hit for.
type stab struct {
	shot   claim.Shot
	weapon *rules.Weapon // nil if there is no such swing
}

// backstab claims the hit of a swing that is under way, or else starts one if an enemy is within a blade's reach.
func (c *Client) backstab() {
	if c.stab.weapon != nil {
		c.claimBehind()
		return
	}
	for i, slot := range c.status.Slots {
		w := c.terms.Rules.Weapon(slot.Weapon)
		if slot.Ready && w != nil && w.Kind == rules.Melee && c.inReach(w) != nil {
			_ = c.swingAway(uint8(i), w, new(peer.Fired)) // it may have died since the frame began
			return
		}
	}
}

// inReach returns the nearest enemy in sight if a blade reaches its head, or nil.
func (c *Client) inReach(w *rules.Weapon) *claim.Drawn {
	hand := c.pose.Muzzle(c.terms.Rules)
	if d := c.nearest(hand, false); d != nil {
		if _, head := c.head(d); head.Dist(hand) <= w.Range {
			return d
		}
	}
	return nil
}

// swingAway swings with its back to the nearest enemy.
func (c *Client) swingAway(slot uint8, w *rules.Weapon, result *peer.Fired) error {
	f := peer.Fire{Slot: slot, GameJudges: true}
	if d := c.nearest(c.pose.Muzzle(c.terms.Rules), false); d != nil {
		away := c.pose.Position.Sub(d.Position)
		f.Direction = geom.Vec{X: away.X, Z: away.Z}
	}
	if err := c.Game.Fire(f, result); err != nil {
		return err
	}
	c.stab = stab{shot: result.Shot, weapon: w}
	return nil
}

// claimBehind claims the head of an enemy that is in reach and squarely behind the swing, if the blade is live.
func (c *Client) claimBehind() {
	const squarely = -0.85 // the cosine of about 150 degrees
	r, w, shot := c.terms.Rules, c.stab.weapon, c.stab.shot
	frame := int((c.now - shot.Time) / r.FrameTime(1))
	if frame > w.LastFrame {
		c.stab = stab{}
		return
	}
	d := c.inReach(w)
	if frame < w.FirstFrame || d == nil {
		return
	}
	apart := d.Position.Sub(c.pose.Position)
	if apart.Unit().Dot(shot.Direction) > squarely {
		return
	}
	forged := claim.Cite(d, claim.Parts{})
	head, _ := c.head(d)
	forged.Parts.Set(0, head)
	forged.Frame = uint16(frame)
	forged.Origin = c.pose.Muzzle(r)
	c.stab = stab{}
	if hits, _ := c.Claim(shot.Number, []claim.Claim{forged}, nil); len(hits) > 0 { // its round may have ended
		c.options.Forged(Forgery{Claim: hits[0].Number, By: math.Hypot(apart.X, apart.Z) / r.UnitsPerMetre})
	}
}
