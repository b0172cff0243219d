package wire

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// A pose travels as whole numbers of small steps. Its owner rounds it to those steps before it enters its own history, so
// every member has the very same pose. Each step is a power of two, which floating point holds exactly.

// Grain is the step of a position: 2^Grain units.
type Grain int

// The grains that a message can name.
const (
	finestGrain = Grain(-20)
	grainBits   = 5
)

// The other steps.
const (
	velocityGrains = 8 // a second
	limbGrains     = 4
	angleStep      = 1.0 / (1 << 12) // radians
	turnStep       = 1.0 / (1 << 15) // of each part of a quaternion

	// limbSteps bounds the ends of a hurtbox, to 90 metres or more, so that any pose fits one frame.
	limbSteps = 1 << 15
)

// GrainOf returns the power of two that is nearest to a millimetre.
func GrainOf(r *rules.Rules) Grain { return Grain(math.Round(math.Log2(r.UnitsPerMetre / 1000))) }

func (g Grain) step() float64 { return math.Ldexp(1, int(g)) }

// LimbStep returns the step of a hurtbox's ends.
func (g Grain) LimbStep() float64 { return limbGrains * g.step() }

// Quantise returns a pose as every receiver will have it.
func (g Grain) Quantise(p claim.Pose) claim.Pose {
	var l lattice
	l.pack(&p, g)
	l.upright = nearlyUpright(&p)
	l.unpack(&p, g)
	if !l.upright && nearlyUpright(&p) { // rounding has brought it there
		p.Orientation = turnedBy(p.Yaw)
	}
	return p
}

func nearlyUpright(p *claim.Pose) bool {
	q, upright := p.Orientation, geom.Yaw(p.Yaw)
	return max(math.Abs(q.X-upright.X), math.Abs(q.Y-upright.Y), math.Abs(q.Z-upright.Z), math.Abs(q.W-upright.W)) < turnStep
}

// lattice is the measurements of a pose, in steps.
type lattice struct {
	position, velocity [3]int64
	yaw, pitch         [1]int64
	upright            bool     // the orientation is a turn by the yaw
	orientation        [4]int64 // otherwise
	parts              int
	ends               [2 * rules.MaxParts][3]int32
}

// pack fills in a zero value.
func (l *lattice) pack(p *claim.Pose, g Grain) {
	l.position = stepsOf(p.Position, g.step())
	l.velocity = stepsOf(p.Velocity, velocityGrains*g.step())
	l.yaw[0], l.pitch[0] = steps(p.Yaw, angleStep), steps(p.Pitch, angleStep)
	l.upright = p.Orientation == turnedBy(p.Yaw)
	if q := p.Orientation; !l.upright {
		l.orientation = [4]int64{steps(q.X, turnStep), steps(q.Y, turnStep), steps(q.Z, turnStep), steps(q.W, turnStep)}
	}
	l.parts = min(p.Hurtboxes.Len(), rules.MaxParts)
	for part := range l.parts {
		for end, point := range p.Hurtboxes.At(part) {
			for axis, n := range stepsOf(point, g.LimbStep()) {
				l.ends[2*part+end][axis] = int32(max(-limbSteps, min(n, limbSteps)))
			}
		}
	}
}

func (l *lattice) unpack(p *claim.Pose, g Grain) {
	p.Position = vecOf(l.position, g.step())
	p.Velocity = vecOf(l.velocity, velocityGrains*g.step())
	p.Yaw, p.Pitch = measure(l.yaw[0], angleStep), measure(l.pitch[0], angleStep)
	if q := l.orientation; l.upright {
		p.Orientation = turnedBy(p.Yaw)
	} else {
		p.Orientation = geom.Quat{
			X: measure(q[0], turnStep), Y: measure(q[1], turnStep), Z: measure(q[2], turnStep), W: measure(q[3], turnStep),
		}
	}
	if l.parts == 0 {
		p.Hurtboxes = claim.Hurtboxes{}
		return
	}
	var parts [rules.MaxParts]claim.Hurtbox
	for i, end := range l.ends[:2*l.parts] {
		parts[i/2][i%2] = vecOf([3]int64{int64(end[0]), int64(end[1]), int64(end[2])}, g.LimbStep())
	}
	p.Hurtboxes = claim.NewHurtboxes(parts[:l.parts])
}

// carriedOn returns the position after a time at the mean of the velocity and a later one. All are limited, so that the
// product cannot overflow.
func (l *lattice) carriedOn(later [3]int64, elapsed clock.Micros) (position [3]int64) {
	const most = 1 << 24
	for axis, v := range l.velocity {
		moved := max(-most, min(v+later[axis], most)) * (velocityGrains / 2) * max(0, min(int64(elapsed), most))
		position[axis] = l.position[axis] + moved/int64(clock.Second)
	}
	return position
}

func turnedBy(yaw float64) geom.Quat {
	return claim.Body{Orientation: geom.Yaw(yaw)}.Rounded().Orientation
}

func steps(x, step float64) int64 { return int64(math.Round(x / step)) }

func stepsOf(v geom.Vec, step float64) [3]int64 {
	return [3]int64{steps(v.X, step), steps(v.Y, step), steps(v.Z, step)}
}

func measure(n int64, step float64) float64 { return float64(float32(float64(n) * step)) }

func vecOf(n [3]int64, step float64) geom.Vec {
	return geom.Vec{X: measure(n[0], step), Y: measure(n[1], step), Z: measure(n[2], step)}
}
