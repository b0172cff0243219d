package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// keptShots is how many of a shooter's latest shots can still be claimed.
const keptShots = 256

// shotPage is how many shots are made room for at a time, since most bodies fire few or none.
const shotPage = 16

// Shooter is a receiver's account of what has been announced of one body. The zero value is a member's own, of which
// it knows nothing yet.
type Shooter struct {
	Kind    string // of an added body
	Team    uint8  // the same
	History claim.History
	Arsenal Arsenal
	Gains   Gains

	lives      [2]life // the present one, and the one before it for shots that arrive late
	shots      [keptShots / shotPage]*[shotPage]KnownShot
	newestShot uint64
	lastClaim  uint64
	stamp      clock.Micros // of the latest sound shot or break
	stamped    bool
	gait       gait
	trail      trail
	waits      cooldown                   // for the weapon of a body that this one has replaced
	rides      *[claim.HistorySize]ride   // nil until it first rides; pose n is at n % HistorySize
	cited      [claim.MaxMembers]citation // one for each target; the stalest makes way
}

// life is a span of the shooter's clock in which it may fire.
type life struct {
	number      uint32
	round       uint64
	from, until clock.Micros
	// midway is set if the receiver may have missed its spawn, so that from is the time of a later teleport.
	midway bool
}

// KnownShot is a shot that has been announced and checked.
type KnownShot struct {
	claim.Shot
	Terms  *claim.Terms  // of the shot's epoch; nil if the receiver does not have them
	Weapon *rules.Weapon // nil if the slot holds none
	Fault  claim.Reason  // the check that the shot failed, if any; its claims are refused for the same

	Toll claim.Toll // of its claims so far

	team      uint8 // of an added body
	placement placement
	slowness  clock.Micros // of its shooter's frames
	struck    bool         // one of those has its projectile meet a body
}

// Break takes note of a spawn, a death or a teleport; the pose is the first after it. It reports a teleport that the
// rules forbid.
//
// A spawn that comes too soon is not ignored, which would leave the two sides out of step for good. The life counts,
// but its shots do not until the respawn time has passed.
func (s *Shooter) Break(terms *claim.Terms, p *claim.Pose, link *Link) (trespass Trespass, found bool) {
	s.History.Add(p)
	present, t := &s.lives[0], s.Believe(p.Time, link)
	s.stamp, s.stamped = t, true
	switch {
	case !p.Alive:
		if p.Life == present.number {
			present.until = min(present.until, t)
		}
	case p.Life > present.number:
		next := life{number: p.Life, round: max(present.round, terms.Round), from: t, until: clock.Never}
		next.midway = present.number == 0 && p.Breaks > 1
		present.until = min(present.until, t)
		if present.number > 0 && present.round >= terms.Round {
			next.from = max(t, max(present.from, present.until)+terms.Rules.Respawn)
		}
		s.gait.summit = p.Position.Y
		s.gait.teleports = teleports{}
		s.trail.barredUntil = 0
		s.gait.impulses = s.gait.impulses[:0]
		if inherited := s.Kind != "" && present.number == 0 && p.Breaks > 1; inherited || terms.Round > max(1, present.round) {
			s.gait.placedBy = t + placingTime
		}
		s.lives = [2]life{next, *present}
		s.Arsenal.restock(t)
	default:
		return s.teleport(terms.Rules.Of(s.Kind), p.Number)
	}
	return trespass, false
}

// Believe returns the time that an announcement is taken to have, whatever its stamp says: no earlier than the last
// shot or break, and no later than the shooter's clock can read.
func (s *Shooter) Believe(stamp clock.Micros, link *Link) clock.Micros {
	if stamp = min(stamp, link.ClockLimit); s.stamped {
		return max(stamp, s.stamp)
	}
	return stamp
}

// Killed takes note of a killing verdict. The life ends at the deadline, on the shooter's clock, unless the shooter
// announces its death sooner.
func (s *Shooter) Killed(number uint32, deadline clock.Micros) {
	for i := range s.lives {
		if l := &s.lives[i]; l.number == number {
			l.until = min(l.until, deadline)
		}
	}
}

// Revive takes back the deadline of the present life, if it has that number.
func (s *Shooter) Revive(number uint32) {
	if s.lives[0].number == number {
		s.lives[0].until = clock.Never
	}
}

// Over reports whether a life had ended by a time, whatever its poses say.
func (s *Shooter) Over(number uint32, t clock.Micros) bool {
	return number > 0 && slices.ContainsFunc(s.lives[:], func(l life) bool { return l.number == number && t > l.until })
}

// Ending reports whether the shooter's present life has that number, and a death or a deadline.
func (s *Shooter) Ending(life uint32) bool {
	return s.lives[0].number == life && s.lives[0].until != clock.Never
}

// deadAt reports whether a time lies outside the numbered life.
func (s *Shooter) deadAt(life uint32, t clock.Micros) bool {
	if p, _ := s.History.Around(t - 1); p != nil && !p.Alive && p.Life >= life { // nobody draws it, so nobody can hit it
		return true
	}
	for _, l := range s.lives {
		if l.number == life && l.number > 0 {
			return t < l.from || t > l.until
		}
	}
	return true
}

// TooSoon reports whether the numbered shot, fired from a slot at t, would fail the fire rate.
func (s *Shooter) TooSoon(r *rules.Rules, w *rules.Weapon, slot uint8, shot uint64, t clock.Micros) bool {
	return s.tooSoon(r.Of(s.Kind), w, pull{number: shot, slot: slot, time: t, slowness: s.Slowness(r, t)})
}

func (s *Shooter) tooSoon(r *rules.Rules, w *rules.Weapon, p pull) bool {
	return (s.waits.started && p.time < s.waits.until) || s.Arsenal.tooSoon(r, w, p)
}

// Succeed keeps the body from firing until the weapon of another body's last shot is ready again.
func (s *Shooter) Succeed(last *KnownShot) {
	if ready := last.Time + last.Weapon.Interval; !s.waits.started || ready > s.waits.until {
		s.waits = cooldown{started: true, until: ready}
	}
}

// Known returns the shot with that number, or nil. The pointer is good until keptShots more have been announced.
func (s *Shooter) Known(number uint64) *KnownShot {
	if page := s.shots[number%keptShots/shotPage]; page != nil {
		if k := &page[number%shotPage]; k.Number == number && number > 0 && number+keptShots > s.newestShot {
			return k
		}
	}
	return nil
}

// slotFor returns where the shot with a number is kept.
func (s *Shooter) slotFor(number uint64) *KnownShot {
	page := &s.shots[number%keptShots/shotPage]
	if *page == nil {
		*page = new([shotPage]KnownShot)
	}
	return &(*page)[number%shotPage]
}

// NewestShot returns the highest number of any shot so far.
func (s *Shooter) NewestShot() uint64 { return s.newestShot }

// Hurts reports whether the shot can damage a body, or heal it.
func (k *KnownShot) Hurts(target claim.Identity) bool {
	by := k.By()
	by.Team = k.team
	return k.Weapon != nil && k.Terms.Affects(k.Weapon, by, target)
}

// rules returns those of the shot's epoch, as they hold for its shooter.
func (k *KnownShot) rules() *rules.Rules { return k.Terms.Rules.Of(k.Kind) }

// sound returns the nearest shot before (step -1) or after (step 1) the numbered one that passed its checks, or nil.
func (s *Shooter) sound(number uint64, step int) *KnownShot {
	for n := number + uint64(step); n > 0 && n <= s.newestShot && n+keptShots > s.newestShot; n += uint64(step) {
		if k := s.Known(n); k != nil && k.Fault == "" {
			return k
		}
	}
	return nil
}
