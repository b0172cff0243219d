package track

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/verify"
	"github.com/hitclaim/hitclaim/verify/record"
)

// foldStretch is the time in which a body's folded poses are doubted once.
const foldStretch = 250 * clock.Millisecond

// folds counts the stretches in which a body was animated.
type folds struct {
	stretches uint64
	until     clock.Micros // the end of the last
	doubted   bool         // in the last
}

// unfold puts the parts of another member's pose at rest if they are folded, and holds that against the owner. An unmodified
// daemon sends no such pose.
func (t *Track) unfold(now clock.Micros, b *Body, p *claim.Pose) {
	if p.Hurtboxes.Len() == 0 {
		return
	}
	fold, f := p.Unfold(t.room.Terms.Rules), &b.arrivals.folds
	if now >= f.until {
		*f = folds{stretches: f.stretches + 1, until: now + foldStretch}
	}
	if fold.Folded() && !f.doubted {
		f.doubted = true
		t.room.Doubt(now, b.Owner.ID, record.Doubt{
			Flag: claim.FlagFolded, Body: b.Named(), Measured: float64(fold.Buried), Limit: float64(fold.Limit), Stretch: f.stretches,
		})
	}
}

// unfold tells the game if its pose is folded, and leaves out the hurtboxes. The pose has been rounded for sending, so
// receivers come to the same answer.
func (o *Own) unfold(now clock.Micros, p *claim.Pose) {
	fold := p.Unfold(o.room.Terms.Rules)
	if !fold.Folded() {
		return
	}
	key := o.stancePath(o.Rules().Stance(p.Stance)) + ".parts"
	o.warn(now, verify.Trespass{Key: key, Measured: float64(fold.Buried), Limit: float64(fold.Limit)})
	if !o.track.Modified {
		p.Hurtboxes = claim.Hurtboxes{}
	}
}
