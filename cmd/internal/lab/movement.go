package lab

import (
	"math"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// Movement is what the target does. It keeps to a lane along X, in front of a shooter who stands at the origin.
type Movement string

// The movements. The study has the first three; the others are the lab's own.
const (
	Still   Movement = "still"
	Strafe  Movement = "strafe"  // runs from end to end of the lane
	Zigzag  Movement = "zigzag"  // reverses every 205 ms
	Dash    Movement = "dash"    // dashes, stands, and dashes back
	Jump    Movement = "jump"    // runs to and fro, jumping as soon as it lands
	Wallrun Movement = "wallrun" // runs to and fro in a high arc, leaning out from a wall
)

// Movements returns every movement.
func Movements() []Movement { return []Movement{Still, Strafe, Zigzag, Dash, Jump, Wallrun} }

// Lengths are in default units, and times in seconds.
const (
	laneDistance = 1000
	laneReach    = 5000 // each way from the middle
	runSpeed     = 700
	zigzagLeg    = 0.205

	dashSpeed = 1400
	dashTime  = 0.25 // and it stands for as long

	jumpTime   = 0.7
	jumpHeight = 150
	jumpsInLeg = 2

	wallrunLeg    = 1.5
	wallrunHeight = 300
	wallrunLean   = 0.5 // radians towards the shooter, at the top of the arc

	// longestCycle is the strafe's, there and back.
	longestCycle = 4.0 * laneReach / runSpeed
)

// at returns the target's true pose. At time 0 it is in the middle of the lane.
func (m Movement) at(seconds float64) (p claim.Pose) {
	place, speed := &p.Position, &p.Velocity
	place.Z, p.Orientation = -laneDistance, geom.Quat{W: 1}
	switch m {
	case Still:
	case Strafe:
		place.X, speed.X = shuttle(seconds, longestCycle/2, runSpeed)
	case Zigzag:
		place.X, speed.X = shuttle(seconds, zigzagLeg, runSpeed)
	case Dash:
		// The two ends are cut off a shuttle with legs of twice the time, so that it stands there.
		const end = dashSpeed * dashTime / 2
		if place.X, speed.X = shuttle(seconds, 2*dashTime, dashSpeed); math.Abs(place.X) > end {
			place.X, speed.X = math.Copysign(end, place.X), 0
		}
	case Jump:
		place.X, speed.X = shuttle(seconds, jumpsInLeg*jumpTime, runSpeed)
		place.Y, speed.Y = arc(seconds, jumpTime, jumpHeight)
	case Wallrun:
		place.X, speed.X = shuttle(seconds, wallrunLeg, runSpeed)
		place.Y, speed.Y = arc(seconds+wallrunLeg/2, wallrunLeg, wallrunHeight)
		sin, cos := math.Sincos(wallrunLean * place.Y / wallrunHeight / 2)
		p.Orientation = geom.Quat{X: sin, W: cos}
	}
	return p
}

// shuttle goes to and fro about 0 at a steady speed, and reverses at once after each leg.
func shuttle(seconds, leg, speed float64) (x, velocity float64) {
	into := wrap(seconds+leg/2, 2*leg)
	if into >= leg {
		into, speed = into-leg, -speed
	}
	return speed * (into - leg/2), speed
}

// arc is one parabola after another, each from the ground to the ground.
func arc(seconds, lasts, height float64) (y, velocity float64) {
	f := wrap(seconds, lasts) / lasts
	return 4 * height * f * (1 - f), 4 * height * (1 - 2*f) / lasts
}

// wrap is a remainder that is not negative before time 0.
func wrap(seconds, period float64) float64 { return seconds - period*math.Floor(seconds/period) }
