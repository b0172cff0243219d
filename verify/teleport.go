package verify

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The keys that a teleport's Trespass can name.
const (
	KeyTeleport         = "movement.teleport"
	KeyTeleportRange    = "movement.teleport_range"
	KeyTeleportInterval = "movement.teleport_interval"
)

// teleports is what a member has announced of them in its present life.
type teleports struct {
	lawful    [claim.HistorySize]uint64 // the number n of a pose that ended a lawful one is at n % HistorySize
	any       bool
	lastAt    clock.Micros
	forbidden bool // the last one was
}

func (t *teleports) teleported(to *claim.Pose) bool {
	return t.lawful[to.Number%claim.HistorySize] == to.Number
}

// barred reports whether the member has lately announced a teleport that the rules forbid.
func (t *teleports) barred(at clock.Micros) bool { return t.forbidden && at < t.lastAt+pathSpan }

// CheckTeleport returns the rule, if any, that forbids the member to teleport so far at a time.
func (s *Shooter) CheckTeleport(r *rules.Rules, at clock.Micros, distance float64) (t Trespass, forbidden bool) {
	return s.checkTeleport(r, at, distance, 0)
}

func (s *Shooter) checkTeleport(r *rules.Rules, at clock.Micros, distance, spare float64) (t Trespass, forbidden bool) {
	m, g := &r.Movement, &s.gait
	t = Trespass{Flag: claim.FlagTeleport, Key: KeyTeleport, Measured: distance, Stretch: g.stretches}
	switch since := at - g.lastAt; {
	case !m.Teleport:
	case m.TeleportRange > 0 && distance > m.TeleportRange+spare:
		t.Key, t.Limit = KeyTeleportRange, m.TeleportRange
	case g.any && since < m.TeleportInterval:
		t.Key, t.Measured, t.Limit = KeyTeleportInterval, since.Millis(), m.TeleportInterval.Millis()
	default:
		return Trespass{}, false
	}
	return t, true
}

// teleport takes note of an announced one. It may have started anywhere that the body can have reached since the pose
// before.
func (s *Shooter) teleport(r *rules.Rules, number uint64) (t Trespass, forbidden bool) {
	p := s.History.Numbered(number)
	if p == nil {
		return t, false
	}
	var distance, spare float64
	if from := s.stepTo(p); from != nil {
		unseen := p.Time - from.Time + stampWobble + s.Slowness(r, from.Time)
		speed := allowedSpeed(r, max(r.Movement.Ground(), s.fallSpeed(r, from)))
		distance, spare = p.Position.Dist(from.Position), speed*unseen.Seconds()
	}
	t, forbidden = s.checkTeleport(r, p.Time, distance, spare)
	g := &s.gait
	g.forbidden = forbidden || g.barred(p.Time) // a lawful one does not make up for it
	g.any, g.lastAt = true, p.Time
	if !forbidden {
		g.lawful[number%claim.HistorySize] = number
	}
	return t, forbidden
}

// undrawn reports whether the member reached its pose p by a teleport, or through a wall, so shortly before t that the
// others are still drawing it on the far side.
func (s *Shooter) undrawn(terms *claim.Terms, p *claim.Pose, t clock.Micros) bool {
	r := terms.Rules
	since := t - r.ViewDelay - r.PoseInterval()
	for to, from := p, s.stepTo(p); from != nil && to.Time > since; to, from = from, s.stepTo(from) {
		if to.Breaks != from.Breaks {
			return true
		}
		a, b := from.Chest(r), to.Chest(r)
		if !terms.Level.Blocked(a, b) {
			continue
		}
		// Slow frames earn nothing here, since a cheat can feign them.
		reach := (to.Time-from.Time).Seconds()*allowedSpeed(r, r.Movement.Ground()) + r.Tolerance
		spare := reach - math.Hypot(b.X-a.X, b.Z-a.Z)
		if !roundCorner(terms.Level, a, b, spare) {
			return true
		}
	}
	return false
}
