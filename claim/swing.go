package claim

import (
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// viewJump is how much more than the game's frame a drawn body's time may advance. More, and it has leapt after a stall.
const viewJump = 30 * clock.Millisecond

// swing is what a melee attack remembers from frame to frame. A game's frames need not be the swing's, so the hand and
// the bodies are taken to move evenly from one call of Judge to the next.
type swing struct {
	last   Moment       // of the last call
	passed clock.Micros // since then
	hand   geom.Vec
	share  float64                    // how far this frame is from the last call to this one
	bodies [rules.MaxTargets]sighting // the nearest, as of the last call
	toll   Toll
}

type sighting struct {
	target          MemberID
	breaks          uint32
	time            clock.Micros
	atCall, atFrame geom.Vec
}

// shift is how far a body has yet to move, from the start and from the end of a frame, to be where it is drawn.
type shift struct{ from, to geom.Vec }

// find returns nil for a body that is new, or has had a break or leapt: it was never drawn in between.
func (s *swing) find(d *Drawn) *sighting {
	for i := range s.bodies {
		if was := &s.bodies[i]; was.target == d.Target() && was.breaks == d.Breaks && d.Time-was.time <= s.passed+viewJump {
			return was
		}
	}
	return nil
}

func (s *swing) shift(d *Drawn) shift {
	was := s.find(d)
	if was == nil {
		return shift{}
	}
	return shift{d.Position.Sub(was.atFrame), d.Position.Sub(was.atCall).Scale(1 - s.share)}
}

func (s *swing) endFrame(hand geom.Vec, view View) {
	s.hand = hand
	for i := range view {
		if was := s.find(&view[i]); was != nil {
			was.atFrame = was.atCall.Lerp(view[i].Position, s.share)
		}
	}
}

func (s *swing) endCall(now Moment, view View) {
	var (
		nearest touches
		bodies  [rules.MaxTargets]sighting
	)
	for i := range view {
		nearest.add(touch{drawn: &view[i], order: view[i].Position.Dist(now.Muzzle)})
	}
	for i, t := range nearest.list[:min(nearest.count, len(bodies))] {
		d := t.drawn
		bodies[i] = sighting{d.Target(), d.Breaks, d.Time, d.Position, d.Position}
		if was := s.find(d); was != nil {
			bodies[i].atFrame = was.atFrame
		}
	}
	s.last, s.bodies = now, bodies
}
