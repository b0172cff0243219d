package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

const (
	phantomGap = 250 * ms
	// rapid-fire follows each shot with this many more, a quarter of the weapon's interval apart.
	echoes = 2
)

// stream is the shots and claims as receivers have them: the Engine's, renumbered round those that the cheat adds. The
// filter sees each message once for each receiver, so whatever is decided is decided at the first and kept.
type stream struct {
	pose, shot, claim       uint64 // the Engine's latest numbers
	addedShots, addedClaims uint64
	shotsAtPose             uint64       // addedShots, before those that ride on the latest pose
	numbers                 [256]uint64  // of the Engine's shot n, at n % 256; receivers remember no more
	taints                  [256]float64 // the same
	last                    claim.Shot   // the Engine's latest, as sent
	riders                  []tamper.Outgoing

	echoed    int
	phantomAt clock.Micros
	toReplay  []claim.Claim
}

// splice renumbers a message. What the cheat adds rides on a pose.
func (c *Client) splice(o *tamper.Outgoing) {
	switch s := &c.stream; {
	case o.Pose != nil:
		if o.Pose.Number > s.pose {
			s.pose, s.shotsAtPose, s.riders = o.Pose.Number, s.addedShots, nil
			c.add(o.Pose)
		}
		if o.Pose.Shots += s.shotsAtPose; o.Pose.Number == s.pose { // a referee is sent earlier poses again
			o.Then = append(o.Then, s.riders...)
		}
	case o.Shot != nil:
		own := o.Shot.Number
		if o.Shot.Number += s.addedShots; own > s.shot {
			s.shot, s.last, s.echoed = own, *o.Shot, 0
			s.numbers[own%uint64(len(s.numbers))] = o.Shot.Number
			s.taints[own%uint64(len(s.taints))] = c.taint
		}
	case o.Claim != nil:
		own, taint := o.Claim.Number, s.taints[o.Claim.Shot%uint64(len(s.taints))]
		o.Claim.Number, o.Claim.Shot = own+s.addedClaims, s.numbers[o.Claim.Shot%uint64(len(s.numbers))]
		if own <= s.claim {
			return
		}
		if s.claim = own; c.kind == Replay {
			s.toReplay = append(s.toReplay, *o.Claim)
		}
		if c.kind == LagSwitch { // it is the claim that is held back, whenever its shot was fired
			taint = c.taint
		}
		if taint > 0 {
			c.options.Forged(Forgery{Claim: o.Claim.Number, By: taint})
		}
	}
}

func (c *Client) add(p *claim.Pose) {
	switch s := &c.stream; {
	case !p.Alive || !c.terms.Rules.Damage:
		s.toReplay = nil
	case c.kind == Phantom:
		c.addPhantom(p)
	case c.kind == RapidFire:
		c.addEcho(p)
	case c.kind == Replay:
		for _, again := range s.toReplay {
			s.riders = append(s.riders, tamper.Outgoing{Claim: &again})
			c.addClaim(again)
		}
		s.toReplay = nil
	}
}

func (c *Client) addClaim(forged claim.Claim) {
	s := &c.stream
	s.addedClaims++
	forged.Number = s.claim + s.addedClaims
	s.riders = append(s.riders, tamper.Outgoing{Claim: &forged})
	c.options.Forged(Forgery{Claim: forged.Number})
}

// addPhantom claims the nearest head in sight, for the shot that would come next.
func (c *Client) addPhantom(p *claim.Pose) {
	s := &c.stream
	if p.Time < s.phantomAt {
		return
	}
	if d := c.nearest(p.Muzzle(c.terms.Rules), false); d != nil {
		forged := claim.Cite(d, claim.Parts{})
		head, _ := c.head(d)
		forged.Parts.Set(0, head)
		forged.Shot, s.phantomAt = s.shot+1, p.Time+phantomGap
		c.addClaim(forged)
	}
}

// addEcho fires the last gun again too soon. All else about the shot and its claims is true.
func (c *Client) addEcho(p *claim.Pose) {
	s := &c.stream
	w := c.terms.WeaponFired(&s.last)
	if !c.isGun(w) || s.last.Life != p.Life || s.echoed == echoes ||
		p.Time < s.last.Time+clock.Micros(s.echoed+1)*w.Quickest()/4 {
		return
	}
	s.echoed++
	s.addedShots++
	shot := s.last
	shot.Number, shot.Time = s.shot+s.addedShots, p.Time
	shot.Origin, shot.Direction = p.Muzzle(c.terms.Rules), geom.Direction(p.Yaw, p.Pitch)
	shot = shot.Rounded()
	s.riders = append(s.riders, tamper.Outgoing{Shot: &shot})
	for _, hit := range judge(c.attack(&shot), c.enemies...) {
		hit.Shot = shot.Number
		c.addClaim(hit.Claim)
	}
}
