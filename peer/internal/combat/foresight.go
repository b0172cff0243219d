package combat

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/verify"
)

// A member shows its game no damage that it can tell will be refused. It passes over bodies that no claim could hurt,
// brings forward a view that is too old to be honoured, and tries each claim on its own verifier before making it.

// armed reports whether a shot fired now would pass the checks on this member's movement.
func (c *Combat) armed(now clock.Micros) bool {
	return c.modified || !c.self.Misplaced(c.terms, max(now, c.body.stamp), math.MaxUint64)
}

// damageable reports whether a claim that is made now, under the given terms, could hurt a drawn member.
func (c *Combat) damageable(now clock.Micros, terms *claim.Terms, m *member, d *claim.Drawn) bool {
	if !d.Alive || !terms.MayDamage(c.self.id, m.id) {
		return false
	}
	if c.modified {
		return true
	}
	// A new round ends every life. A member that does not say so is spared only for a moment.
	if m.outlived(d.Life) || (m.breakRound < c.terms.Round && now < c.roundAt+terms.Rules.MaxRewind) {
		return false
	}
	r, authority := terms.Rules, c.env.Link(c.terms.Authority(m.id))
	lag, _ := m.lag.Mean()
	stalled := max(0, now-lag-r.ViewDelay-d.Time)
	if terms.Mode() != rules.Shooter {
		return stalled <= r.MaxRewind
	}
	if c.terms.Referee() == 0 && authority.OutOfReach(r) {
		return false
	}
	return c.arrival(now, r, m)-d.Time+min(stalled, lateness(r, &authority)) <= r.MaxRewind
}

// outlived reports whether a member's life is known to be over. A view is behind, and may still draw it. Only what
// also disarms the member counts, or it could play dead.
func (m *member) outlived(life uint32) bool {
	if b := &m.lastBreak; b.Life > life || (b.Life == life && !b.Alive) {
		return true
	}
	return m.book.Life == life && m.book.Health == 0 && m.Ending(life)
}

// arrival estimates what a target's clock will read when a claim that is made now reaches its authority. A member can
// make its round trip seem as long as it likes, and must not so keep others from claiming on it.
func (c *Combat) arrival(now clock.Micros, r *rules.Rules, target *member) clock.Micros {
	lag, _ := target.lag.Mean()
	trip := min(c.env.Link(target.id).RoundTrip, r.MaxRewind/2)
	if referee := c.terms.Referee(); referee != 0 {
		trip = (trip + c.env.Link(referee).ShortTrip) / 2
	}
	return now - lag + trip
}

// lateness returns how much longer than usual a claim may well take, through jitter and one resend.
func lateness(r *rules.Rules, link *verify.Link) clock.Micros {
	return 2*link.Jitter + r.PoseInterval()
}

// honour makes a drawn member fit to be hit by a shot at a moment, and reports whether it can be hurt.
func (c *Combat) honour(now, moment clock.Micros, k *verify.KnownShot, d *claim.Drawn) bool {
	m := c.member(d.Member)
	if m == nil || m == c.self {
		return false
	}
	if !c.modified && k.Terms.Mode() == rules.Shooter && d.Alive {
		if oldest := c.oldestCitable(now, moment, k, m); d.Time < oldest {
			if later, ok := m.draw(k.Terms.Rules, oldest); ok && later.Life == d.Life {
				*d = later
			}
		}
	}
	return c.damageable(now, k.Terms, m, d)
}

// oldestCitable returns the oldest time that a claim made now can cite, and still be taken as it stands.
func (c *Combat) oldestCitable(now, moment clock.Micros, k *verify.KnownShot, m *member) clock.Micros {
	r, newest := k.Terms.Rules, m.History.Newest()
	lag, known := m.lag.Mean()
	if !known || newest == nil {
		return -clock.Never
	}
	interval, authority := r.PoseInterval(), c.env.Link(c.terms.Authority(m.id))
	fresh := min(moment-lag-r.ViewDelay, newest.Time+interval)
	arrival := now - lag + (c.env.Link(m.id).RoundTrip+authority.RoundTrip)/2 + lateness(r, &authority)

	// The receiver's estimate of the view is good to about a pose.
	bySlack := fresh - r.BacktrackSlack - max(0, c.self.Slowness(r, moment)-interval)
	// Past the cap, slow frames excuse nothing. Where such a claim would be rejudged it pays to be newer still, but the
	// frame or two by which any view is old are left alone: they are what the player saw.
	spared := r.BacktrackSlack
	if r.Rejudges() {
		spared = min(spared, 2*interval)
	}
	byCap := min(arrival-k.Terms.RewindCap(k.Weapon), fresh-spared)
	byAge := min(arrival-r.MaxRewind, fresh)
	return max(bySlack, byCap, byAge, c.self.NotBefore(m.id, moment))
}

// foresee sets the damage of a hit to what its verdict will give, as far as this member can tell. If the claim will be
// refused, it returns the reason.
func (c *Combat) foresee(now clock.Micros, k *verify.KnownShot, hit *claim.Hit) (refusal claim.Reason) {
	switch {
	case c.modified:
		return ""
	case k.Fault != "":
		hit.Damage = 0
		return k.Fault
	case k.Terms.Mode() != rules.Shooter:
		return ""
	}
	target := c.member(hit.Target)
	c.trial = *k
	c.current = verify.Case{
		Claim: hit.Claim, Shot: &c.trial, Link: ownLink,
		Target: &target.History, Arrival: c.arrival(now, k.Terms.Rules, target), Heard: now,
	}
	c.self.Try(&c.current)
	ruling := c.verifier.Claim(&c.current)
	if ruling.Outcome == claim.Refused && ruling.Reason != claim.ReasonWrongLife { // outlived knows better
		hit.Damage = 0
		return ruling.Reason
	}
	if ruling.Reason == claim.ReasonExactView && c.current.Ready() {
		hit.Damage = ruling.Damage
	}
	return ""
}
