package verify

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// placement is how a point from which a shooter says that it struck fits the shooter's own poses.
type placement struct {
	off    float64 // from the muzzle, less what movement explains
	walled bool
}

// origin: the shot or blow starts too far from the muzzle, or on the far side of a wall.
func (p placement) origin(terms *claim.Terms) bool {
	return p.off > terms.Rules.OriginTolerance || p.walled
}

// place measures a point against the poses on either side of a time. They may be some way off if others were lost, so
// each is allowed what the fastest legal movement covers in between, round a corner if need be.
func (s *Shooter) place(terms *claim.Terms, t clock.Micros, point geom.Vec) (p placement) {
	r := terms.Rules
	before, after := s.History.Around(t)
	if before != nil && after != nil && before.Breaks != after.Breaks {
		after = nil
	}
	p.walled = before != nil || after != nil
	for _, pose := range [...]*claim.Pose{before, after} {
		if pose == nil {
			continue
		}
		off, gap := point.Sub(pose.Muzzle(r)), (pose.Time - t).Abs().Seconds()
		across := math.Hypot(off.X, off.Z) - gap*max(r.Movement.Run, r.Movement.Dash)
		up := math.Abs(off.Y) - gap*r.Movement.Fall
		unexplained := math.Hypot(max(0, across), max(0, up))
		p.off = max(p.off, unexplained)
		p.walled = p.walled && (unexplained > 0 || gap == 0) && terms.Level.Blocked(pose.Chest(r), point)
	}
	return p
}
