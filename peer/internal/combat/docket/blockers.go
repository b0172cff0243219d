package docket

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
)

// An honest attack passes through the bodies that its shooter cannot hurt. This file picks those that it surely could.

// trustedRefusals is how many claims a member's bodies may stop before they stop only those of one shooter. No honest shooter
// claims through a body, so an owner whose bodies seem to be in everyone's way is showing this member other poses than the
// rest. Witnesses hold the refusals against the keeper, and those of two shooters would cost it its books.
const trustedRefusals = 3

// blocking is what decides whether a body may stop a pellet, besides its poses.
type blocking struct {
	// harm is the damage of the claims on the body since the last pause in them. A shooter may know before this member does
	// that they have killed it.
	harm     float64
	harmedAt clock.Micros

	// Of a member's own body, for all the bodies that it owns.
	refusals int
	accused  claim.MemberID // the shooter of the last one
}

// Blockers returns the bodies that may have been in the way of a claim. They are good until the next call.
func (d *Docket) Blockers(now clock.Micros, c *verify.Case, shooter *track.Body) []verify.Blocker {
	d.blockers = d.blockers[:0]
	if c.Shot == nil || c.Shot.Weapon == nil || c.Shot.Weapon.Kind != rules.Hitscan {
		return nil
	}
	r := c.Shot.Terms.Rules
	way := geom.Capsule{A: c.Shot.Origin, B: c.Claim.Position, Radius: c.Claim.Bound(r)}
	var (
		shape *claim.Pose // the last whose bound was worked out
		bound float64
	)
	for _, f := range d.files {
		b, p := f.body, f.body.History.Newest()
		if p == nil || b.Owner == shooter.Owner || b.ID == c.Claim.Target.Body() {
			continue
		}
		if shape == nil || p.Kind != shape.Kind || p.Stance != shape.Stance {
			shape, bound = p, p.Bound(r)
		}
		near := bound
		if d.track.Owns(b) { // it also counts if it has moved aside since the shooter drew it
			near += r.Of(b.Kind).Movement.Dash * r.MaxRewind.Seconds()
		}
		if way.Gap(p.Position) > near || !c.Shot.Hurts(b.Identity()) || d.mayBeDead(now, f, r) || !d.believes(b, shooter) {
			continue
		}
		if blocker, drawn := d.track.Blocker(c, b, shooter); drawn {
			d.blockers = append(d.blockers, blocker)
		}
	}
	return d.blockers
}

// mayBeDead reports whether a shooter can have heard of a body's death. Nobody hears of it before the body's keeper.
func (d *Docket) mayBeDead(now clock.Micros, f *file, r *rules.Rules) bool {
	health := f.book.Totals.Health
	return health <= 0 || (!d.ledger.Keeps(f.body) && now < f.harmedAt+r.MaxRewind && f.harm >= health)
}

// believes reports whether this member takes the word of a body's owner against a shooter.
func (d *Docket) believes(b, shooter *track.Body) bool {
	owner := d.file(b.Owner.ID.Body())
	return owner != nil && (d.track.Owns(b) || owner.refusals < trustedRefusals || owner.accused == shooter.Owner.ID ||
		d.room.Member(owner.accused) == nil)
}

// noteBlocking takes what a ruling means for the claims after it.
func (d *Docket) noteBlocking(now clock.Micros, w *waiting, ruling *verify.Ruling) {
	if f := w.target; ruling.Damage > 0 && !ruling.Heals {
		if now >= f.harmedAt+w.Shot.Terms.Rules.MaxRewind {
			f.harm = 0
		}
		f.harm += ruling.Damage
		f.harmedAt = now
	}
	if w.Acks != nil && ruling.Outcome == claim.Accepted {
		w.Acks.NoteView(&w.Case)
	}
	for _, b := range w.Blockers {
		if b.Met && ruling.Reason == claim.ReasonThrough {
			owner := d.file(b.Owner.Body())
			owner.refusals++
			owner.accused = w.shooter.Owner.ID
		}
	}
}
