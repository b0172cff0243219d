package verify

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A body is beyond the rules while it is further along its path than legal speeds could have taken it. A receiver that
// lacks some poses sees a shorter path, and so never finds a member beyond the rules whose own daemon does not.

const (
	// pathSpan is how much of a body's path is checked.
	pathSpan    = 2 * clock.Second
	speedMargin = 1.1
	// stampWobble is how far a body may be ahead of its stamps, which are only as good as its game's clock.
	stampWobble = 100 * clock.Millisecond
	// stretch is the span of movement that counts as one sample of evidence.
	stretch = 250 * clock.Millisecond
)

// Trespass is movement that the rules do not allow.
type Trespass struct {
	Flag claim.Flag // FlagSpeed or FlagTeleport
	Key  string     // of the rule that it breaks
	// Measured and Limit are units a second for a speed, units for a teleport, and milliseconds for the time between two.
	Measured, Limit float64
	Stretch         uint64 // counts the member's stretches of a quarter of a second
}

// gait is what a member's poses in the history do not tell of its movement.
type gait struct {
	checked   uint64       // number of the last pose given to Move
	stretches uint64       // so far
	stretchAt clock.Micros // when this one began
	summit    float64      // the greatest height of this life
	teleports
}

// Move checks a pose that has just entered the history, for evidence. Speeds are by the member's own stamps; if its
// clock runs fast, fireRate refuses its shots. A game that makes up for a freeze of any length leaves no evidence.
func (s *Shooter) Move(r *rules.Rules, p *claim.Pose) (t Trespass, found bool) {
	g := &s.gait
	if p.Number <= g.checked {
		return t, false
	}
	g.checked = p.Number
	g.summit = max(g.summit, p.Position.Y)
	if p.Time-g.stretchAt >= stretch {
		g.stretches++
		g.stretchAt = p.Time
	}
	return s.outran(r, p, clock.Never)
}

// Overreach returns the rule, if any, that the step to a pose has broken badly enough for the member's shots to be
// refused. It is for telling a member's own game.
func (s *Shooter) Overreach(r *rules.Rules, p *claim.Pose) (t Trespass, found bool) {
	return s.outran(r, p, r.MaxRewind)
}

// outran reports a trespass if the step to a pose was too fast, and has left the body beyond the rules.
func (s *Shooter) outran(r *rules.Rules, p *claim.Pose, mostSlowness clock.Micros) (t Trespass, found bool) {
	from := s.stepTo(p)
	if from == nil {
		return t, false
	}
	across, upright := s.step(r, from, p)
	if max(across.needs, upright.needs) <= (p.Time - from.Time).Seconds() {
		return t, false
	}
	return s.beyond(r, p, p.Time, mostSlowness)
}

// stepTo returns the pose from which a living body moved to p, or nil.
func (s *Shooter) stepTo(p *claim.Pose) *claim.Pose {
	if from := s.History.Previous(p.Number); from != nil && from.Alive && p.Alive && from.Life == p.Life {
		return from
	}
	return nil
}

// travel is movement either across the ground or up and down.
type travel struct {
	length float64
	needs  float64 // seconds, at the greatest legal speed
}

func (t *travel) add(u travel) {
	t.length += u.length
	t.needs += u.needs
}

// step measures the way from one pose to the next. A lawful teleport is no way at all.
func (s *Shooter) step(r *rules.Rules, from, to *claim.Pose) (across, upright travel) {
	if s.gait.teleported(to) {
		return across, upright
	}
	way, vertical := to.Position.Sub(from.Position), r.Movement.Fall
	if way.Y < 0 {
		vertical = s.fallSpeed(r, to)
	}
	across.length = math.Sqrt(way.X*way.X + way.Z*way.Z)
	across.needs = across.length / allowedSpeed(r, r.Movement.Ground())
	upright.length = math.Abs(way.Y)
	upright.needs = upright.length / allowedSpeed(r, vertical)
	return across, upright
}

// allowedSpeed adds the margin to a speed of the rules. It is at least a millimetre a second, so that it can divide.
func allowedSpeed(r *rules.Rules, speed float64) float64 {
	return max(speed*speedMargin, r.UnitsPerMetre/1000)
}

// fallSpeed returns the speed of a body that has fallen to a pose from the highest point of its life, having started
// down at movement.fall.
func (s *Shooter) fallSpeed(r *rules.Rules, p *claim.Pose) float64 {
	m, drop := &r.Movement, max(0, s.gait.summit-p.Position.Y)
	return math.Sqrt(m.Fall*m.Fall + 2*m.Gravity*drop)
}

// beyond reports whether the path that ends at a pose needs more time than it has had by t. It tries each recent pose
// as the start, so a turn hides nothing.
func (s *Shooter) beyond(r *rules.Rules, end *claim.Pose, t, mostSlowness clock.Micros) (Trespass, bool) {
	m := &r.Movement
	spareAcross, spareUpright := r.Tolerance/allowedSpeed(r, m.Ground()), r.Tolerance/allowedSpeed(r, m.Fall)
	var across, upright travel
	for to, from := end, s.stepTo(end); from != nil && from.Time >= t-pathSpan; to, from = from, s.stepTo(from) {
		stepAcross, stepUpright := s.step(r, from, to)
		across.add(stepAcross)
		upright.add(stepUpright)
		had := (t - from.Time + stampWobble).Seconds()
		overAcross, overUpright := across.needs-spareAcross-had, upright.needs-spareUpright-had
		if over := max(overAcross, overUpright); over <= 0 || over <= s.slowness(r, from.Time, mostSlowness).Seconds() {
			continue
		}
		key, limit, path := groundKey(m), m.Ground(), across
		if overUpright > overAcross {
			key, limit, path = "movement.fall", m.Fall, upright
		}
		took := (end.Time - from.Time).Seconds()
		// One step that the body's own velocity does not explain is a jump from place to place.
		if to == end && end.Velocity.Len()*took < path.length/2 {
			return Trespass{claim.FlagTeleport, KeyTeleport, path.length, path.length * had / path.needs, s.gait.stretches}, true
		}
		return Trespass{claim.FlagSpeed, key, path.length / took, limit, s.gait.stretches}, true
	}
	return Trespass{}, false
}

func groundKey(m *rules.Movement) string {
	if m.Run > m.Dash {
		return "movement.run"
	}
	return "movement.dash"
}

// Misplaced reports whether the member may not strike at t from where its poses put it: it is beyond the rules, or
// others have not had time to draw it there. Poses that count the numbered shot came after the blow, and are left out.
func (s *Shooter) Misplaced(terms *claim.Terms, t clock.Micros, shot uint64) bool {
	p, _ := s.History.Around(t)
	if p != nil && p.Time == t && p.Shots >= shot {
		p = s.History.Previous(p.Number)
	}
	if p == nil {
		return false
	}
	_, tooFast := s.beyond(terms.Rules, p, t, terms.Rules.MaxRewind)
	return tooFast || s.gait.barred(t) || s.undrawn(terms, p, t)
}
