package verify

import (
	"slices"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// Two walkers follow a body, one at its chest and one at its waist, and neither ever crosses a face. The body has passed
// through the level when it has left both behind. A low ceiling, a lintel or a stair stops only one.

// KeyThroughWalls is the key that the Trespass of a passage through the level names.
const KeyThroughWalls = "movement.through_walls"

const (
	// wallBar is how long a body hits nothing after it has passed through the level.
	wallBar = 2 * clock.Second
	// graze is the metres by which a body may be beyond a face without having passed through it.
	graze = 0.25
	// leastDetour is the metres by which a way round may always be longer than the straight line.
	leastDetour = 1.0
	// A step that takes longer than blindTime, or is more than blindLength metres long, may have gone round several corners.
	blindTime   = 250 * clock.Millisecond
	blindLength = 2.5
	// Where poses are missing for more than longGap, a way round may be gapDetour metres longer still. The member's own daemon
	// followed the body round the end of a wall, and a receiver must find that way with one turn.
	longGap   = 90 * clock.Millisecond
	gapDetour = 2.0
	// settlingTime is how long a game has to push a body out of whatever it has spawned in.
	settlingTime = 500 * clock.Millisecond
	// levelChangeTime is how long members may differ on the level after the host has changed it.
	levelChangeTime = 3 * clock.Second
)

// trail is where a body has got to without passing through the level.
type trail struct {
	pose    uint64      // number of the last one followed
	walkers [2]geom.Vec // at the chest and the waist

	rules     *rules.Rules // as they were at that pose
	changedAt clock.Micros // when they last changed the level; 0 if they never have

	barredFrom, barredUntil clock.Micros
}

// Pass follows a pose that has just entered the history, and reports a trespass if it takes the body through the level.
func (s *Shooter) Pass(terms *claim.Terms, p *claim.Pose) (t Trespass, found bool) {
	r, trail := terms.Rules.Of(s.Kind), &s.trail
	if p.Number <= trail.pose {
		return t, false
	}
	from, points := s.History.Numbered(trail.pose), axis(r, p)
	trail.pose = p.Number
	trail.noteLevel(terms.Rules, p.Time)
	if terms.Level == nil || r.Movement.ThroughWalls || !s.followable(r, from, p) {
		trail.walkers = points
		return t, false
	}
	took := p.Time - from.Time + s.Slowness(r, p.Time)
	detour := took.Seconds()*allowedSpeed(r, r.Movement.Ground()) - p.Position.Dist(from.Position)
	if p.Number > from.Number+1 && p.Time-from.Time > longGap {
		detour += gapDetour * r.UnitsPerMetre
	}
	if trail.follow(terms, points, max(0, detour)) {
		return t, false
	}
	t = Trespass{Flag: claim.FlagNoclip, Key: KeyThroughWalls, Limit: graze * r.UnitsPerMetre, Stretch: s.gait.stretches}
	t.Measured = trail.walkers[0].Dist(points[0])
	trail.walkers = points
	if p.Time >= trail.barredUntil {
		trail.barredFrom = p.Time
	}
	trail.barredUntil = from.Time + wallBar // from the earlier pose, so that a lost one cannot lengthen it
	return t, true
}

// axis returns a body's chest and waist. Both are off the floor, even if its muzzle is not.
func axis(r *rules.Rules, p *claim.Pose) [2]geom.Vec {
	height := max(p.StanceIn(r).Muzzle.Y, graze*r.UnitsPerMetre)
	return [2]geom.Vec{p.Place(geom.Vec{Y: height}), p.Place(geom.Vec{Y: height / 2})}
}

// followable reports whether two poses show which way the body went between them.
func (s *Shooter) followable(r *rules.Rules, from, to *claim.Pose) bool {
	switch changed := s.trail.changedAt; {
	case from == nil || !from.Alive || !to.Alive || from.Breaks != to.Breaks:
		return false
	case to.Time < s.lives[0].from+settlingTime, changed != 0 && to.Time < changed+levelChangeTime:
		return false
	case to.Position.Dist(from.Position) > blindLength*r.UnitsPerMetre:
		return false
	}
	for frame := from; frame != nil && to.Time-frame.Time <= blindTime; frame = s.History.Previous(frame.Number) {
		if !s.repeats(frame) {
			return true
		}
	}
	return false
}

// follow moves the walkers to the body, and reports whether either gets there. If one does, it fetches the other.
func (t *trail) follow(terms *claim.Terms, points [2]geom.Vec, detour float64) bool {
	metre := terms.Rules.UnitsPerMetre
	var arrived [2]bool
	for i, point := range points {
		w := walker{walls: claim.Walls{Level: terms.Level}, hair: hair * metre, leeway: graze * metre, at: t.walkers[i]}
		if _, arrived[i] = w.step(point); arrived[i] {
			t.walkers[i] = w.at
			continue
		}
		least := leastDetour * metre
		arrived[i] = roundCorner(terms.Level, w.at, point, least) || roundCorner(terms.Level, w.at, point, least+detour)
		if arrived[i] {
			t.walkers[i] = point
		}
	}
	for i, point := range points {
		if other := 1 - i; !arrived[i] && arrived[other] && !terms.Level.Blocked(t.walkers[other], point) {
			t.walkers[i] = point
		}
	}
	return arrived[0] || arrived[1]
}

// noteLevel forgives any passage when the level changes, since the body may have been on the new one already.
func (t *trail) noteLevel(r *rules.Rules, at clock.Micros) {
	if t.rules != nil && !sameLevel(t.rules, r) {
		t.changedAt = at
		t.barredUntil = 0
	}
	t.rules = r
}

// sameLevel reports whether two sets of rules have the same walls. A mesh that a kind of body carries is none of those.
func sameLevel(a, b *rules.Rules) bool {
	return a == b || (a.Level.SameGround(&b.Level) && slices.Equal(a.Level.Off, b.Level.Off) && carries(a, b) && carries(b, a))
}

// carries reports whether a has a kind of body for each mesh that b has one for.
func carries(a, b *rules.Rules) bool {
	return !slices.ContainsFunc(b.Bodies, func(kind rules.Body) bool {
		return kind.Mesh != "" && !slices.ContainsFunc(a.Bodies, func(other rules.Body) bool { return other.Mesh == kind.Mesh })
	})
}

// passedThrough reports whether the body, last posed at p, is still barred at t for passing through the level.
func (s *Shooter) passedThrough(terms *claim.Terms, p *claim.Pose, t clock.Micros) bool {
	trail := &s.trail
	return trail.barredUntil != 0 && p.Time >= trail.barredFrom && t < trail.barredUntil &&
		!terms.Rules.Movement.ThroughWalls && sameLevel(trail.rules, terms.Rules)
}
