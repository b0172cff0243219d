package verify

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

// placement is how a point from which a shooter says that it struck fits the shooter's own poses.
type placement struct {
	off    float64 // from the muzzle, less what movement explains
	walled bool
	chest  geom.Vec // of the shooter's last pose before
}

// fails reports whether the point is too far from the muzzle, or on the far side of a wall.
func (p placement) fails(terms *claim.Terms) bool {
	return p.off > terms.Rules.OriginTolerance || p.walled
}

// place measures the point of a blow against the poses on either side. They may be some way off if others were lost, so
// each is allowed what the fastest legal movement covers in between, round a corner if need be. A pose that is further
// than that from the one before is sent reliably, and so is never among the lost.
func (s *Shooter) place(terms *claim.Terms, t clock.Micros, shot uint64, point geom.Vec) (p placement) {
	r := terms.Rules.Of(s.Kind)
	before, after := s.aroundBlow(t, shot)
	if before != nil && after != nil && (s.abrupt(terms, before, after) || s.spareTime(r, before, after) < 0) {
		after = nil
	}
	p.walled = before != nil || after != nil
	for _, pose := range [...]*claim.Pose{before, after} {
		if pose == nil {
			continue
		}
		off, apart := point.Sub(pose.Muzzle(r)), (pose.Time - t).Abs().Seconds()
		across, upright := s.pushed(r, min(t, pose.Time), max(t, pose.Time))
		carried := s.carried(pose).velocity.Len()*(apart+r.PoseInterval().Seconds()) + max(across, upright)*apart
		flat, reach := math.Hypot(off.X, off.Z), apart*r.Movement.Ground()+carried
		up := math.Abs(off.Y) - apart*s.fallSpeed(r, pose) - carried
		p.off = max(p.off, math.Hypot(max(0, flat-reach), max(0, up)))
		chest, detour := pose.Chest(r), reach-max(0, flat-r.OriginTolerance)
		p.walled = p.walled && terms.Level.Blocked(chest, point) && !roundCorner(terms.Level, chest, point, detour)
		if pose == before || before == nil {
			p.chest = chest
		}
	}
	return p
}

// roundCorner reports whether there is a way between two points with one turn, that is at most spare longer than the
// straight line. It tries a few, on each side and over the top.
func roundCorner(scene *level.Scene, from, to geom.Vec, spare float64) bool {
	if spare <= 0 {
		return false
	}
	straight := from.Dist(to)
	widest := math.Sqrt(spare*(spare+2*straight)) / 2
	right, up := geom.Across(to.Sub(from).Unit())
	for share := 1.0; share > 0.1; share /= 2 {
		for _, side := range [...]geom.Vec{right, right.Scale(-1), up, up.Scale(-1)} {
			for _, along := range [...]float64{0.5, 0, 1} {
				turn := from.Lerp(to, along).Add(side.Scale(share * widest))
				near := from.Dist(turn)+turn.Dist(to) <= 1.001*(straight+spare)
				if near && !scene.Blocked(from, turn) && !scene.Blocked(turn, to) {
					return true
				}
			}
		}
	}
	return false
}
