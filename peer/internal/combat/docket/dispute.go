package docket

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/roster"
	"github.com/hitclaim/hitclaim/peer/internal/link"
	"github.com/hitclaim/hitclaim/verify/record"
)

// dispute holds a verdict against a ruling that this member is sure of, and reports whether it is clearly wrong.
func (d *Docket) dispute(now clock.Micros, f *file, c *judgedClaim, e *claim.Entry) bool {
	v := &e.Verdict
	if v.Digest != c.Digest { // either the shooter told them different things, or the keeper pretends so
		f.book.Impeach(now, e.Number)
		d.doubtSilence(now, f, c, roster.Denied, false)
		return true
	}
	swapped := v.Damage > 0 && v.Heals != c.Heals
	if !swapped && v.Damage >= c.Damage && (!c.Heals || v.Damage == c.Damage) {
		return false
	}
	doubt := record.Doubt{
		Flag: claim.FlagFalseVerdicts, Shooter: c.Shooter, Shot: c.Shot, Claim: c.Claim, Target: e.Target,
		Reason: v.Reason, Measured: v.Damage, Limit: c.Damage,
	}
	grievance, found := d.grievance(now, f, c, e)
	if swapped {
		grievance, found = c.contradicted(), true
	}
	if !found {
		return false
	}
	f.book.Impeach(now, e.Number)
	if grievance.Disputes() {
		d.room.Doubt(now, e.Authority, doubt)
	}
	d.blame(now, f, c, grievance, doubt)
	return grievance.Disputes()
}

// mistrust marks a verdict for a custodian's cut, if this member would have disputed it with the cited poses in hand. That is
// no evidence, and matters only if two others accuse the keeper.
func (d *Docket) mistrust(now clock.Micros, f *file, c *judgedClaim, e *claim.Entry) {
	if c.Heals || e.Verdict.Damage >= c.Damage {
		return
	}
	if g, found := d.grievance(now, f, c, e); found && g != roster.Excusable {
		f.book.Impeach(now, e.Number)
	}
}

// grievance weighs the reason for a verdict that does the target more good than this member's ruling.
func (d *Docket) grievance(now clock.Micros, f *file, c *judgedClaim, e *claim.Entry) (g roster.Grievance, found bool) {
	v, p, last := &e.Verdict, &c.proof, &f.body.LastBreak
	switch v.Reason {
	case claim.ReasonTooOld:
		return d.ageGrievance(now, f, c, v.Age, p.maxRewind)
	case claim.ReasonRewindCap, claim.ReasonCovered:
		return d.ageGrievance(now, f, c, v.Age, p.rewindCap)
	case claim.ReasonWrongLife: // the life lasts, by the target's own account
		return roster.Blatant, last.Alive && last.Life == c.life && e.Life == c.life && e.Health > 0
	case claim.ReasonTolerance, claim.ReasonExactView:
		return roster.Denied, p.adjacent
	case claim.ReasonThrough: // the body in the way may have lied to the keeper
		if p.weapon == rules.Hitscan {
			return roster.Indirect, true
		}
	case claim.ReasonPath: // so may the body that a projectile met
		if p.weapon == rules.Projectile {
			return roster.Indirect, true
		}
	case claim.ReasonMovement, claim.ReasonOrigin: // so may the shooter's carrier
		if d.rodeAnothers(c.Shooter.Body(), f.body.Owner) {
			return roster.Indirect, true
		}
	case claim.ReasonMesh: // so may a door. Only the host is trusted with those
		return roster.Denied, !slices.ContainsFunc(d.room.TermsOrPresent(c.Epoch).Rules.Bodies, func(k rules.Body) bool {
			return k.Mesh != "" && k.Owner == rules.Any
		})
	case "", claim.ReasonGeometry, claim.ReasonLineOfSight, claim.ReasonFriendly:
		// These follow from what the digest covers and the target's own poses, while it has those. A blade's geometry also
		// rests on the shooter's.
		if p.adjacent && p.weapon != rules.Melee && (v.Age <= p.maxRewind || d.impossibleAge(now, f, c, v.Age)) {
			return c.contradicted(), true
		}
	default:
	}
	// The other reasons rest on what the keeper alone has measured, or was told. They are disputed all the same, or a liar would
	// pick one; no honest keeper finds them in two honest shooters at a rate.
	return roster.Denied, true
}

// contradicted returns the grievance of a verdict that does not follow from the claim and its shot. The digest leaves out the
// kind and team of a shooter that is an added body, and its owner may have told the keeper of others.
func (c *judgedClaim) contradicted() roster.Grievance {
	if c.Shooter.Body() >= claim.FirstAdded && !c.own {
		return roster.Denied
	}
	return roster.Blatant
}

// rodeAnothers reports whether a shooter has lately ridden a body that is neither its own owner's nor the keeper's.
func (d *Docket) rodeAnothers(id claim.BodyID, keeper *roster.Member) bool {
	shooter := d.track.Body(id)
	if shooter == nil {
		return false
	}
	for p := shooter.History.Newest(); p != nil; p = shooter.History.Previous(p.Number) {
		if on := d.track.Body(p.On); p.On != 0 && (on == nil || (on.Owner != shooter.Owner && on.Owner != keeper)) {
			return true
		}
	}
	return false
}

// ageGrievance weighs a verdict that has a claim older than a limit. A witness has only an estimate of the true age.
func (d *Docket) ageGrievance(now clock.Micros, f *file, c *judgedClaim, age, limit clock.Micros) (g roster.Grievance, found bool) {
	switch {
	case d.impossibleAge(now, f, c, age):
		return roster.Blatant, true
	case age <= limit: // it may be the shot that was too old
		return roster.Denied, true
	case c.own && d.room.QueuedAt >= c.judgedAt: // this member's own uplink has held it up
		return roster.Excusable, false
	}
	// It would have been in time even by way of this member. A target whose poses are held up in a queue seems younger than it
	// is, so that must also hold by the latest that its clock can have read.
	toTarget := f.body.Owner.Link(now)
	latest := toTarget.ClockLimit - link.ClockSlack - (now - c.proof.heard)
	return roster.Excusable, max(c.Age+toTarget.ShortTrip/2, latest-c.proof.cited) <= limit
}

// impossibleAge reports whether the target's clock has yet to reach the time at which a claim is said to have come.
func (d *Docket) impossibleAge(now clock.Micros, f *file, c *judgedClaim, age clock.Micros) bool {
	latest := now
	if !d.track.Owns(f.body) {
		latest = f.body.Owner.Link(now).ClockLimit
	}
	return age > latest-c.proof.cited
}

// blame counts a grievance against the target's owner, if that keeps its own books.
func (d *Docket) blame(now clock.Micros, f *file, c *judgedClaim, g roster.Grievance, doubt record.Doubt) {
	var shooter *roster.Member
	if by := d.track.Body(c.Shooter.Body()); by != nil {
		shooter = by.Owner
	}
	d.room.Blame(now, f.body.Owner, shooter, g, doubt)
}

// doubtSilence holds it against a keeper that a claim got no verdict. It is excused if it says that the claim never came, which
// counts towards custody but towards no flag.
func (d *Docket) doubtSilence(now clock.Micros, f *file, c *judgedClaim, g roster.Grievance, excused bool) {
	doubt := record.Doubt{
		Flag: claim.FlagUnanswered, Shooter: c.Shooter, Shot: c.Shot, Claim: c.Claim, Target: f.body.ID.Field(),
		Limit: c.Damage, Excused: excused,
	}
	d.room.Doubt(now, d.ledger.Keeper(f.body).Member(), doubt)
	// A keeper that lets a question go by is at fault whatever the claim was worth.
	if c.proof.sure || (c.proof.accepted && g == roster.Blatant) {
		d.blame(now, f, c, g, doubt)
	}
}
