package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// View appends each other body as it is to be drawn in a frame at a time: view_delay behind the mean arrival of its
// poses, and never earlier than it has been shown.
func (t *Track) View(at clock.Micros, dst claim.View) claim.View {
	r := t.room.Terms.Rules
	for _, b := range t.Others() {
		lag, known := b.Lag.Mean()
		if !known {
			continue
		}
		if d, ok := b.Draw(r, max(b.drawnAt, at-lag-r.ViewDelay)); ok {
			dst = append(dst, d)
		}
	}
	return dst
}

// Shown notes that the game has been given the body as drawn. No later view goes back on that.
func (b *Body) Shown(d *claim.Drawn) { b.drawnAt = d.Time }

// Draw returns the body as it is drawn at a time on its owner's clock.
func (b *Body) Draw(r *rules.Rules, at clock.Micros) (claim.Drawn, bool) {
	if from, to := b.History.Around(at); from != nil && to != nil && unbridgeable(r, from, to) {
		at = to.Time
	}
	d, ok := b.History.Draw(at, r.PoseInterval())
	d.Member = b.ID.Field()
	return d, ok
}

// unbridgeable reports whether poses are lost between two, and a blend could put the body where it never was. A hit
// there would not stand, so the view goes on from the later pose.
func unbridgeable(r *rules.Rules, from, to *claim.Pose) bool {
	gap := to.Time - from.Time
	cornerCut := to.Velocity.Dist(from.Velocity) * gap.Seconds() / 4 // by a turn in the middle of the gap
	return to.Number > from.Number+1 && (from.Held || cornerCut > r.Tolerance || gap > r.ViewDelay+2*r.PoseInterval())
}
