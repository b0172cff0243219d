package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// mask is the life that deny and silent show the room, whatever their own Engine knows. That Engine still dies, and
// fires nothing until it may spawn; the bot walks on meanwhile.
type mask struct{ life, breaks uint32 }

// disguise keeps the member alive and unhurt in all that it sends.
func (c *Client) disguise(o *tamper.Outgoing) (send bool) {
	switch m := &c.mask; {
	case o.Pose != nil:
		// The first spawn may have had nobody to go to. A referee or a custodian counts the deaths, and under one only
		// a new life can do damage again.
		p := o.Pose
		if p.Alive && (m.life == 0 || (p.Life > m.life && c.terms.Authority(c.id) != c.id)) {
			*m = mask{p.Life, p.Breaks}
		}
		hidden := o.Break && p.Breaks != m.breaks
		if m.life > 0 {
			p.Life, p.Breaks, p.Alive = m.life, m.breaks, true
			return !hidden
		}
	case m.life == 0:
	case o.Shot != nil:
		o.Shot.Life = m.life
	case o.Entry != nil && o.Entry.Target == c.id && (o.Entry.Kind != claim.EntrySpawn || o.Entry.Life != m.life):
		c.deny(o.Entry)
		return c.kind == Deny
	}
	return true
}

func (c *Client) deny(e *claim.Entry) {
	e.Life, e.Died = c.mask.life, false
	e.Vitals = claim.Vitals{Health: c.terms.Rules.Health, Armour: c.terms.Rules.Armour}
	switch v := &e.Verdict; {
	case e.Kind == claim.EntrySpawn: // entries are numbered, so something must take its place
		e.Kind, e.Cause = claim.EntryAdjust, "pickup"
	case v.Damage > 0 || v.Reason == claim.ReasonWrongLife:
		v.Outcome, v.Reason, v.Parts, v.Damage = claim.Refused, c.options.Excuse, claim.Parts{}, 0
	}
}
