package shooter

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// A member shows its game no damage that it can tell will be refused. It passes over bodies that no claim could hurt,
// brings forward a view that is too old to be cited, and tries each claim on its own verifier before making it.

// damageable reports whether a claim that is made now, under the given terms, could stand on a drawn body.
func (s *Shooter) damageable(now clock.Micros, terms *claim.Terms, b *track.Body, d *claim.Drawn) bool {
	switch {
	case !d.Alive || !b.InPlay():
		return false
	case s.track.Modified:
		return true
	case s.outlived(now, terms.Rules, b, d.Life):
		return false
	}
	r, toKeeper := terms.Rules, s.linkToKeeper(now, b)
	lag, _ := b.Lag()
	stalled := max(0, now-lag-s.track.ViewDelay(b, now)-d.Time)
	if terms.Mode() != rules.Shooter {
		return stalled <= r.MaxRewind
	}
	if terms.Member(s.ledger.Keeper(b).Member()) == nil { // it joined in mid-flight, and never heard of the shot
		return false
	}
	if s.ledger.Keeper(b).Member() == b.Owner.ID && toKeeper.OutOfReach(r) {
		return false
	}
	age := s.arrival(now, r, b) - d.Time + min(stalled, lateness(r, &toKeeper))
	// What is queued is this member's own doing, as when it has just taken over a host's bodies.
	queued := s.room.Member(s.ledger.Keeper(b).Member()).Queued()
	return age+queued <= r.MaxRewind && (queued == 0 || !r.Rejudges() || age+queued <= max(age, r.RewindCap))
}

func (s *Shooter) linkToKeeper(now clock.Micros, b *track.Body) verify.Link {
	return s.room.Member(s.ledger.Keeper(b).Member()).Link(now)
}

// outlived reports whether a body's life is known to be over. A view is behind, and may still draw it. Only what also
// disarms the body counts, or it could play dead.
func (s *Shooter) outlived(now clock.Micros, r *rules.Rules, b *track.Body, life uint32) bool {
	if last := &b.LastBreak; last.Life > life || (last.Life == life && !last.Alive) {
		return true
	}
	// A new round ends every life. A body that does not say so is spared only for a moment.
	if b.BreakRound < s.room.Terms.Round && now < s.room.RoundAt+r.MaxRewind {
		return true
	}
	book := &s.ledger.Book(b.ID).Totals
	return book.Life == life && book.Health == 0 && b.Ending(life)
}

// arrival estimates what a target's clock will read when a claim that is made now reaches its keeper. A member can make
// its round trip seem as long as it likes, and must not so keep others from claiming on its body.
func (s *Shooter) arrival(now clock.Micros, r *rules.Rules, target *track.Body) clock.Micros {
	lag, _ := target.Lag()
	trip := min(target.Owner.Link(now).RoundTrip, r.MaxRewind/2)
	if s.ledger.Keeper(target).Member() != target.Owner.ID {
		trip = (trip + s.linkToKeeper(now, target).ShortTrip) / 2
	}
	return now - lag + trip
}

// lateness returns how much longer than usual a claim may well take, through jitter and one resend.
func lateness(r *rules.Rules, link *verify.Link) clock.Micros {
	return 2*link.Jitter + r.PoseInterval()
}

// makeCitable brings a drawn body forward if it is too old for a hit at a moment, and reports whether it can be hurt.
func (s *Shooter) makeCitable(now, moment clock.Micros, own *track.Own, shot *verify.KnownShot, d *claim.Drawn) bool {
	b := s.track.Body(d.Target().Body())
	if b == nil || !shot.Hurts(b.Identity()) || (d.To != 0 && d.To < b.Resume) {
		return false
	}
	d.Kind = b.Kind
	if !s.track.Modified && shot.Terms.Mode() == rules.Shooter && d.Alive {
		if oldest := s.oldestCitable(now, moment, own, shot, b); d.Time < oldest {
			if later, ok := b.Draw(shot.Terms.Rules, oldest); ok && later.Life == d.Life {
				*d = later
			}
		}
	}
	return s.damageable(now, shot.Terms, b, d)
}

// oldestCitable returns the oldest time that a claim made now can cite, and still be taken as it stands.
func (s *Shooter) oldestCitable(now, moment clock.Micros, own *track.Own, shot *verify.KnownShot, b *track.Body) clock.Micros {
	r, newest := shot.Terms.Rules, b.History.Newest()
	lag, known := b.Lag()
	if !known || newest == nil {
		return -clock.Never
	}
	interval, toKeeper := r.Of(b.Kind).PoseInterval(), s.linkToKeeper(now, b)
	viewDelay := s.track.ViewDelay(b, now)
	fresh := min(moment-lag-viewDelay, newest.Time+interval)
	arrival := now - lag + (b.Owner.Link(now).RoundTrip+toKeeper.RoundTrip)/2 + lateness(r, &toKeeper)

	// The receiver's estimate of the view is good to about a pose, and it may have heard of only half of what the view is raised by.
	doubted := (viewDelay - r.ViewDelay) / 2
	bySlack := fresh + min(doubted, r.BacktrackSlack) - r.BacktrackSlack - max(0, own.Slowness(r, moment)-interval)
	// Past the cap, slow frames excuse nothing. Where such a claim would be rejudged it pays to be newer still, but the
	// frame or two by which any view is old are left alone: they are what the player saw.
	spared := r.BacktrackSlack
	if r.Rejudges() {
		spared = min(spared, 2*interval)
	}
	byCap := min(arrival-shot.Terms.RewindCap(shot.Weapon), fresh-spared)
	byAge := min(arrival-r.MaxRewind, fresh)
	return max(bySlack, byCap, byAge, own.NotBefore(b.ID.Field(), b.Resume, moment))
}

// foresee sets the damage of a hit to what its verdict will give, as far as this member can tell. If the claim will be
// refused, it returns the reason.
func (s *Shooter) foresee(now clock.Micros, own *track.Own, shot *verify.KnownShot, hit *claim.Hit) (refusal claim.Reason) {
	switch {
	case s.track.Modified:
		return ""
	case shot.Fault != "":
		hit.Damage = 0
		return shot.Fault
	case shot.Terms.Mode() != rules.Shooter:
		return ""
	}
	target := s.track.Body(hit.Target.Body())
	s.trial = *shot
	s.carriers = s.track.Carriers(s.carriers[:0], now, own.Body)
	c := verify.Case{Claim: hit.Claim, Shot: &s.trial, Link: ownLink, Carriers: s.carriers}
	s.track.Locate(&c, now, own.Body, target)
	c.Arrival = s.arrival(now, shot.Terms.Rules, target)
	own.Try(&c)
	c.Blockers = s.docket.Blockers(now, &c, own.Body)
	ruling := s.verifier.Claim(&c)
	// A target can play dead in its poses. Only outlived may find that its life is over.
	if ruling.Outcome == claim.Refused && ruling.Reason != claim.ReasonWrongLife {
		hit.Damage = 0
		return ruling.Reason
	}
	if ruling.Reason == claim.ReasonExactView && c.Ready() {
		hit.Damage = ruling.Damage
	}
	return ""
}

func (s *Shooter) withhold(now clock.Micros, own *track.Own, hit *claim.Hit, refusal claim.Reason) {
	s.room.Out.Log(&record.Record{Type: record.TypeWithheld, At: now, Body: own.IfAdded(), Claim: hit.Claim, Fault: refusal})
}
