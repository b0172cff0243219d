package verify

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// framesInFlight is how many of a game's latest frames can still be felt in what it does. A view takes up to three to
// reach the screen, and a game may make up for a long frame only in the next.
const framesInFlight = 4

// Slowness returns by how much the member's last few frames before t overran the pose interval, up to max_rewind. Its
// view may be that much older than usual, its shots that much later than its own timers had them, and its body that
// much behind.
//
// It goes by the gaps between the poses that the game gave. A lost pose only widens a gap, so no receiver allows a
// member less than the member's own daemon counts on.
func (s *Shooter) Slowness(r *rules.Rules, t clock.Micros) clock.Micros {
	return s.slowness(r.Of(s.Kind), t, r.MaxRewind)
}

func (s *Shooter) slowness(r *rules.Rules, t, most clock.Micros) (overrun clock.Micros) {
	p, _ := s.History.Around(t - 1)
	for frames := 0; p != nil; p = s.History.Previous(p.Number) {
		if !p.Alive { // the dead need give no frames
			return overrun
		}
		late := max(0, t-p.Time-r.PoseInterval())
		if overrun+late >= most {
			return most
		}
		if s.repeats(p) {
			continue
		}
		overrun += late
		t = p.Time
		if frames++; frames == framesInFlight {
			return overrun
		}
	}
	if s.History.Numbered(1) == nil { // the frames are beyond the history's reach
		return most
	}
	return overrun
}

// repeats reports whether a pose is one that the member's daemon repeated, and not a frame of its game.
func (s *Shooter) repeats(p *claim.Pose) bool {
	previous := s.History.Previous(p.Number)
	return p.Held && (previous == nil || previous.Position == p.Position)
}
