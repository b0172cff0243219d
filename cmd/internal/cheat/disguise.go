package cheat

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// mask is the life that deny and silent show one other member, whatever their own Engine knows. That Engine still dies,
// and fires nothing until it may spawn; the bot walks on meanwhile.
type mask struct {
	life, breaks uint32
	from         uint64 // the number of the pose with which it was put on
}

// disguise keeps the member alive and unhurt in all that it sends.
func (c *Client) disguise(o *tamper.Outgoing) (send bool) {
	switch m := c.masks[o.To]; {
	case o.Pose != nil:
		return c.disguisePose(o)
	case m.life == 0:
	case o.Shot != nil:
		o.Shot.Life = m.life
	case o.Entry != nil && o.Entry.Target == c.id && (o.Entry.Kind != claim.EntrySpawn || o.Entry.Life != m.life):
		c.deny(o.Entry, m.life)
		return c.kind == Deny
	}
	return true
}

// disguisePose hides every death. While the member keeps its own book, it hides each new life too. A referee or a
// custodian counts the deaths whatever it is shown, and under one only a new life can do damage again.
func (c *Client) disguisePose(o *tamper.Outgoing) (send bool) {
	p, m := o.Pose, c.masks[o.To]
	if p.Alive && (m.life == 0 || (p.Life > m.life && c.terms.Authority(c.id) != c.id)) {
		if m.life > 0 && !o.Break { // this life's spawn was hidden, before the book was taken
			o.Then = append(o.Then, tamper.Outgoing{Pose: new(*p)})
		}
		m = mask{p.Life, p.Breaks, p.Number}
		c.masks[o.To] = m
	}
	if m.life == 0 || p.Number < m.from {
		return m.life == 0 || o.Break
	}
	hidden := o.Break && p.Breaks != m.breaks
	p.Life = m.life
	p.Breaks = m.breaks
	p.Alive = true
	return !hidden
}

func (c *Client) deny(e *claim.Entry, life uint32) {
	e.Life, e.Died = life, false
	e.Vitals = claim.Vitals{Health: c.terms.Rules.Health, Armour: c.terms.Rules.Armour}
	switch v := &e.Verdict; {
	case e.Kind == claim.EntrySpawn: // entries are numbered, so something must take its place
		e.Kind, e.Cause = claim.EntryAdjust, "pickup"
	case v.Damage > 0 || v.Reason == claim.ReasonWrongLife:
		v.Outcome, v.Reason, v.Parts, v.Damage = claim.Refused, c.options.Excuse, claim.Parts{}, 0
	}
}
