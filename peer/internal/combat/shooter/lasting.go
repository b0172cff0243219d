package shooter

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/internal/combat/outbox"
	"github.com/hitclaim/hitclaim/peer/internal/combat/track"
	"github.com/hitclaim/hitclaim/verify"
)

// A swing or a flight outlasts its shot. It is played on against each view that the game takes, and against what would
// have been drawn in each frame that the game misses.

// shortestStep is the least time between the frames that a game is taken to have missed.
const shortestStep = clock.Second / 60

// View appends each body but the viewer as the game should draw it now, and plays this member's attacks on against that.
func (s *Shooter) View(now clock.Micros, viewer *track.Own, dst claim.View) claim.View {
	s.Advance(now)
	s.all = s.track.View(now, s.all[:0])
	armed := viewer.Armed(now)
	for _, d := range s.all {
		if b := s.track.Body(d.ID); b != viewer.Body {
			b.Shown(&d)
			d.Damageable = armed && s.room.Terms.Hurts(viewer.Identity(), b.Identity()) && s.damageable(now, s.room.Terms, b, &d)
			dst = append(dst, d)
		}
	}
	s.play(now, &s.all)
	return dst
}

// Cancel ends a body's reload and its swing, in a slot or in wire.AnySlot.
func (s *Shooter) Cancel(now clock.Micros, own *track.Own, slot uint8) error {
	swings := func(a track.Attack) bool { return a.Swings(own.Body, slot) }
	last := own.Known(own.Shots) // its game may be judging it
	swinging := last != nil && last.Weapon != nil && last.Weapon.Kind == rules.Melee && now <= last.Time+last.Terms.Rules.Lasts(last.Weapon)
	if err := own.Cancel(now, slot, swinging || slices.ContainsFunc(s.attacks, swings)); err != nil {
		return err
	}
	s.attacks = slices.DeleteFunc(s.attacks, swings)
	return nil
}

// Forget drops the attacks of a body.
func (s *Shooter) Forget(b *track.Body) {
	s.attacks = slices.DeleteFunc(s.attacks, func(a track.Attack) bool { return a.By == b })
}

// Advance plays this member's attacks through the frames that its game has missed.
func (s *Shooter) Advance(now clock.Micros) { s.play(now, nil) }

// Plays reports whether an attack from before a numbered epoch is still under way.
func (s *Shooter) Plays(epoch uint64) bool {
	return slices.ContainsFunc(s.attacks, func(a track.Attack) bool { return a.Before(epoch) })
}

// play judges the attacks against a view that the game has just taken, if there is one, and through missed frames.
func (s *Shooter) play(now clock.Micros, view *claim.View) {
	kept := s.attacks[:0]
	for i := range s.attacks {
		a := &s.attacks[i]
		shot := a.Ongoing(s.room.Terms.Round, &a.By.Own.Latest)
		if shot == nil {
			continue
		}
		if view != nil {
			s.playFrame(now, max(now, a.JudgedAt), a, shot, *view)
		}
		// A frame is missed only once the next is due, since the game's own may just be late.
		step := max(shot.Terms.Rules.FrameTime(1), shortestStep)
		for !a.Over() && a.JudgedAt+2*step <= now {
			s.missed = s.track.View(a.JudgedAt+step, s.missed[:0])
			s.playFrame(now, a.JudgedAt+step, a, shot, s.missed)
		}
		if !a.Over() {
			kept = append(kept, *a)
		}
	}
	s.attacks = kept
}

// playFrame judges one frame, and tells the game of the burst and the hits. A claim on a body whose book this member keeps is
// answered as it is made, so those events go in ahead of whatever the claims have caused.
func (s *Shooter) playFrame(now, moment clock.Micros, a *track.Attack, shot *verify.KnownShot, view claim.View) {
	out := s.room.Out
	place := len(out.Events)
	s.hits = s.judge(now, moment, a, shot, view, s.hits[:0])
	if burst, ended := a.Burst(); ended {
		out.TellBefore(place, &outbox.Event{
			Kind: outbox.Burst, Member: shot.Shooter, Shot: shot.Shot, Point: burst.Point, Flown: burst.Flight,
		})
		place++
	}
	for i, hit := range s.hits {
		out.TellBefore(place+i, &outbox.Event{Kind: outbox.Hit, Member: hit.Target, Shot: shot.Shot, Hit: hit})
	}
}
