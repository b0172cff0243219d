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
	// longestFreeze is the most of a freeze that a game may make up for. The history holds no more.
	longestFreeze = 4 * clock.Second
	// stretch is the span of movement that counts as one sample of evidence.
	stretch = 250 * clock.Millisecond
)

// Trespass is movement that the rules do not allow.
type Trespass struct {
	Flag claim.Flag // FlagSpeed, FlagTeleport or FlagNoclip
	Key  string     // of the rule that it breaks
	// Measured and Limit are units a second for a speed, units for a teleport or a passage through the level, and
	// milliseconds for the time between two teleports.
	Measured, Limit float64
	Stretch         uint64 // counts the member's stretches of a quarter of a second
}

// gait is what a member's poses in the history do not tell of its movement.
type gait struct {
	checked   uint64       // number of the last pose given to Move
	stretches uint64       // so far
	stretchAt clock.Micros // when this one began
	summit    float64      // the greatest height of this life
	impulses  []impulse    // of this life, oldest first
	teleports
}

// Move checks a pose that has just entered the history. It reports a trespass if the step to the pose was too fast, and
// has left the body beyond the rules. Speeds are by the member's own stamps; if its clock runs fast, fireRate refuses
// its shots.
func (s *Shooter) Move(r *rules.Rules, p *claim.Pose) (t Trespass, found bool) {
	g := &s.gait
	r = r.Of(s.Kind)
	if p.Number <= g.checked {
		return t, false
	}
	g.checked = p.Number
	g.summit = max(g.summit, p.Position.Y)
	if p.Time-g.stretchAt >= stretch {
		g.stretches++
		g.stretchAt = p.Time
	}
	if !s.Leapt(r, p) {
		return t, false
	}
	return s.beyond(r, p, p.Time)
}

// Leapt reports whether the step to a pose in the history was faster than the rules allow, as is the one by which a game
// makes up for a long frame.
func (s *Shooter) Leapt(r *rules.Rules, p *claim.Pose) bool {
	from := s.stepTo(p)
	return from != nil && s.spareTime(r.Of(s.Kind), from, p) < 0
}

// spareTime returns how many seconds longer a step took than it need have.
func (s *Shooter) spareTime(r *rules.Rules, from, to *claim.Pose) float64 {
	across, upright := s.step(r, from, to)
	return (to.Time - from.Time).Seconds() - max(across.needs, upright.needs)
}

// behind returns how many seconds of movement a body may have to make up from a pose on. Its frames must have been that
// slow, and it must not have moved in them.
func (s *Shooter) behind(r *rules.Rules, p *claim.Pose) (most float64) {
	slowness := s.slowness(r, p.Time, longestFreeze)
	since := p.Time - slowness - framesInFlight*r.PoseInterval()
	var unused float64
	for to, from := p, s.stepTo(p); from != nil && to.Time > since; to, from = from, s.stepTo(from) {
		unused += s.spareTime(r, from, to)
		most = max(most, unused)
	}
	return min(most, slowness.Seconds())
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
	way, vertical := ownWay(to.Position.Sub(from.Position), s.carried(to).velocity, freeFor(from, to)), r.Movement.Fall
	if way.Y < 0 {
		vertical = s.fallSpeed(r, to)
	}
	moreAcross, moreUpright := s.pushed(r, from.Time, to.Time)
	across.length = math.Sqrt(way.X*way.X + way.Z*way.Z)
	across.needs = across.length / allowedSpeed(r, r.Movement.Ground()+moreAcross)
	upright.length = math.Abs(way.Y)
	upright.needs = upright.length / allowedSpeed(r, vertical+moreUpright)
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
func (s *Shooter) beyond(r *rules.Rules, end *claim.Pose, t clock.Micros) (Trespass, bool) {
	m := &r.Movement
	var (
		across, upright travel
		leap            float64
	)
	for to, from := end, s.stepTo(end); from != nil && from.Time >= t-pathSpan; to, from = from, s.stepTo(from) {
		stepAcross, stepUpright := s.step(r, from, to)
		across.add(stepAcross)
		upright.add(stepUpright)
		had := (t - from.Time + stampWobble).Seconds()
		leap = max(leap, s.carried(to).leap)
		overAcross := across.needs - (r.Tolerance+leap)/allowedSpeed(r, m.Ground()) - had
		overUpright := upright.needs - (r.Tolerance+leap)/allowedSpeed(r, m.Fall) - had
		if over := max(overAcross, overUpright); over <= 0 || over <= s.behind(r, from) {
			continue
		}
		key, limit, path := s.groundKey(m), m.Ground(), across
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

func (s *Shooter) groundKey(m *rules.Movement) string {
	if s.Kind != "" {
		return "bodies." + s.Kind + ".speed"
	}
	if m.Run > m.Dash {
		return "movement.run"
	}
	return "movement.dash"
}

// Misplaced reports whether the member may not strike at t from where its poses put it: it is beyond the rules, has
// lately passed through the level, or others have not had time to draw it there.
func (s *Shooter) Misplaced(terms *claim.Terms, t clock.Micros, shot uint64) bool {
	p, _ := s.aroundBlow(t, shot)
	if p == nil {
		return false
	}
	_, tooFast := s.beyond(terms.Rules.Of(s.Kind), p, t)
	return tooFast || s.gait.barred(t) || s.passedThrough(terms, p, t) || s.undrawn(terms, p, t)
}

// aroundBlow returns the poses on either side of a blow of the numbered shot. A pose that has the blow's stamp and counts
// the shot came after it.
func (s *Shooter) aroundBlow(t clock.Micros, shot uint64) (before, after *claim.Pose) {
	before, after = s.History.Around(t)
	if before != nil && before.Time == t && before.Shots >= shot {
		return s.History.Previous(before.Number), before
	}
	return before, after
}
