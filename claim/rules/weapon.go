package rules

import (
	"cmp"
	"math"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// Limits on a weapon.
const (
	MaxTargets = 32
	MaxPoints  = 16                // along a blade
	maxLasting = 10 * clock.Second // of a swing or a flight
)

// Kind is the way a weapon reaches its target.
type Kind string

// The kinds.
const (
	Hitscan    Kind = "hitscan"    // along straight rays, at once
	Melee      Kind = "melee"      // with a blade that sweeps an arc over some frames
	Projectile Kind = "projectile" // by flying in a straight line, and bursting
)

// Shape is what a point of a blade sweeps.
type Shape string

// The shapes.
const (
	Ray    Shape = "ray"
	Sphere Shape = "sphere"
	Box    Shape = "box" // as long as the point's share of the blade
)

// Launch says when a projectile leaves the muzzle for a member that hears of it late.
type Launch string

// The launches.
const (
	FireTime Launch = "fire_time" // when it was fired, so it is already on its way
	Present  Launch = "present"   // on hearing of it, so its whole flight is seen
)

// Weapon is one weapon's numbers. Those of other kinds than its own are ignored.
type Weapon struct {
	Name       string
	Kind       Kind
	Damage     float64      // of one pellet, blow or direct hit
	Range      float64      // of a pellet or a projectile; the reach of a blade
	Interval   clock.Micros // least time between shots from one slot
	Magazine   int          // 0: needs no ammunition
	Reserve    int          // spare rounds at each spawn
	Reload     clock.Micros
	Pierce     float64      // share of damage that goes to health rather than armour
	HeadPierce float64      // the same, in a part that is a head
	RewindCap  clock.Micros // 0: the room's
	Targets    int          // see TargetLimit
	Mask       uint32       // bit n: it hits parts on layer n

	// Hitscan.
	Pellets int     // 1 for the other kinds
	Cone    float64 // radians from the aim to the edge of the spread

	// Melee and projectile.
	Radius float64 // of the sphere or the projectile; half the thickness of the box

	// Melee. Frames count from the shot, which is frame 0.
	FirstFrame, LastFrame int
	Rehit                 int     // frames before a target can be hit again; 0: never
	Arc                   float64 // radians that the blade sweeps, from right to left
	Tilt                  float64 // radians that the sweep is rolled; π/2 cuts downwards
	Shape                 Shape
	Points                int

	// Projectile.
	Speed      float64
	Splash     float64 // how far from the impact it does damage
	SplashEdge float64 // share of the damage that is left there
	Launch     Launch
	Airburst   bool // it may burst where it has met neither a body nor the level
}

// TargetLimit returns how many bodies one pellet, swing or burst can hit.
func (w *Weapon) TargetLimit() int {
	if w.Kind == Hitscan {
		return cmp.Or(w.Targets, 1)
	}
	return cmp.Or(w.Targets, MaxTargets)
}

// Hits reports whether the weapon's tests see a part at all.
func (w *Weapon) Hits(p *Part) bool { return p.Damageable && w.Mask>>p.Layer&1 != 0 }

// FrameTime returns how long after a shot a frame of its swing or flight comes.
func (r *Rules) FrameTime(frame int) clock.Micros {
	return clock.Micros(frame) * clock.Second / clock.Micros(r.FrameRate)
}

// Lasts returns how long after its shot a weapon can still hit.
func (r *Rules) Lasts(w *Weapon) clock.Micros {
	switch w.Kind {
	case Melee:
		return r.FrameTime(w.LastFrame)
	case Projectile:
		return clock.Micros(math.Ceil(min(w.Range/w.Speed, maxWait.Seconds()) * float64(clock.Second)))
	default:
		return 0
	}
}
