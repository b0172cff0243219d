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
	forbidden bool         // the last one was
	placedBy  clock.Micros // see TakingPlace; 0 if the member may not
}

func (t *teleports) teleported(to *claim.Pose) bool {
	return t.lawful[to.Number%claim.HistorySize] == to.Number
}

// barred reports whether the member has lately announced a teleport that the rules forbid.
func (t *teleports) barred(at clock.Micros) bool { return t.forbidden && at < t.lastAt+pathSpan }

// placingTime is how long a game has to move its player to where a round starts.
const placingTime = clock.Second

// TakingPlace reports whether the member may still teleport once, whatever the rules, because a round has just begun.
// Its life began wherever its next pose was, and its game may have given that pose before it heard of the round.
func (s *Shooter) TakingPlace(t clock.Micros) bool {
	return s.gait.placedBy != 0 && t <= s.gait.placedBy
}

// CheckTeleport returns the rule, if any, that forbids the member to teleport so far at a time.
func (s *Shooter) CheckTeleport(r *rules.Rules, at clock.Micros, distance float64) (t Trespass, forbidden bool) {
	return s.checkTeleport(r.Of(s.Kind), at, distance, 0)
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
	g := &s.gait
	if s.TakingPlace(p.Time) {
		g.placedBy = 0
		g.lawful[number%claim.HistorySize] = number
		return t, false
	}
	t, forbidden = s.checkTeleport(r, p.Time, distance, spare)
	g.forbidden = forbidden || g.barred(p.Time) // a lawful one does not make up for it
	g.any, g.lastAt = true, p.Time
	if !forbidden {
		g.lawful[number%claim.HistorySize] = number
	}
	return t, forbidden
}

// undrawn reports whether the member reached its pose p abruptly, so shortly before t that the others are still drawing
// it where it was.
func (s *Shooter) undrawn(terms *claim.Terms, p *claim.Pose, t clock.Micros) bool {
	since := t - terms.Rules.ViewDelay - terms.Rules.Of(s.Kind).PoseInterval()
	if kind := terms.Rules.Body(s.Kind); kind != nil && kind.Owner == rules.Any && s.lives[0].number == 1 && s.lives[0].from > since {
		return true // any member can put one anywhere
	}
	for to, from := p, s.stepTo(p); from != nil && to.Time > since; to, from = from, s.stepTo(from) {
		if s.abrupt(terms, from, to) {
			return true
		}
	}
	return false
}

// abrupt reports whether a step is a teleport, makes up for a long freeze, or has a wall across it and no short way
// round. Slow frames open no way round a wall, since a cheat can feign them.
func (s *Shooter) abrupt(terms *claim.Terms, from, to *claim.Pose) bool {
	r := terms.Rules.Of(s.Kind)
	if to.Breaks != from.Breaks || s.spareTime(r, from, to) < -r.MaxRewind.Seconds() {
		return true
	}
	a, b := from.Chest(r), to.Chest(r)
	reach := (to.Time-from.Time).Seconds()*allowedSpeed(r, r.Movement.Ground()) + r.Tolerance
	return terms.Level.Blocked(a, b) && !roundCorner(terms.Level, a, b, reach-math.Hypot(b.X-a.X, b.Z-a.Z))
}
