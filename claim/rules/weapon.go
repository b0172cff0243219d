package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
)

// Limits on a weapon.
const (
	MaxTargets = 32
	MaxPoints  = 16 // along a blade
	MaxBounces = 16
	MaxVolley  = 32
	maxFalloff = 16                // points
	maxLasting = 10 * clock.Second // of a swing or a flight
)

// Kind is the way a weapon reaches its target.
type Kind string

// The kinds.
const (
	Hitscan    Kind = "hitscan"    // along straight rays, at once
	Melee      Kind = "melee"      // with a blade that sweeps an arc over some frames
	Projectile Kind = "projectile" // by flying, and bursting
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

	Falloff        [][2]float64 // distances, each with the share of the damage that is left there
	MinPower       *float64     // see Powers
	MaxPower       *float64
	Charge         clock.Micros // from the shooter's last shot until it may have MaxPower
	Heals          bool         // it gives health, as much as it would do damage
	Affects        []Side       // see Reaches
	Volley         int          // shots that may follow each other at VolleyInterval, in each Interval
	VolleyInterval clock.Micros
	ReloadRounds   int  // that each Reload loads; 0: the whole magazine
	Pickup         bool // a body may equip it

	// Hitscan.
	Pellets   int     // 1 for the other kinds
	Cone      float64 // radians from the aim to the edge of the spread, at the least
	MaxCone   float64 // the same, at the most, if that is more
	WallDepth float64 // of all the walls that one pellet can pass through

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
	Airburst   bool         // it may burst where it has met neither a body nor the level
	Gravity    float64      // units a second squared, downwards
	Bounces    int          // off walls
	Bounciness *float64     // see Rebound
	Fuse       clock.Micros // when it bursts, in place of Range; 0: it has none
	Passes     bool         // through bodies, and does not burst on them
}

// Side is how a target stands to a shooter.
type Side string

// The sides.
const (
	Enemies Side = "enemies"
	Team    Side = "team"
	Self    Side = "self"
)

// Reaches reports whether a weapon affects the bodies of one side. Unless it says otherwise, one that heals affects the
// shooter's team and any other its enemies. With friendly fire, what hurts enemies hurts the team too. A pellet or a blade
// never meets its own shooter, so such a weapon affects the shooter only if it is a Dose.
func (r *Rules) Reaches(w *Weapon, side Side) bool {
	if side == Team && r.FriendlyFire && !w.Heals && r.Reaches(w, Enemies) {
		return true
	}
	switch {
	case side == Self && w.Kind != Projectile:
		return w.Dose()
	case w.Affects != nil:
		return slices.Contains(w.Affects, side)
	case w.Heals:
		return side == Team
	}
	return side == Enemies
}

// Dose reports whether the weapon is a hitscan or melee one that affects only its shooter, as a medical kit does.
func (w *Weapon) Dose() bool {
	return w.Kind != Projectile && slices.Contains(w.Affects, Self) &&
		!slices.Contains(w.Affects, Enemies) && !slices.Contains(w.Affects, Team)
}

// Powers returns the least and the most by which a shot may scale the damage. Either is 1 unless the rules say otherwise.
func (w *Weapon) Powers() (least, most float64) {
	one := 1.0
	least, most = *cmp.Or(w.MinPower, &one), *cmp.Or(w.MaxPower, &one)
	if w.MinPower == nil {
		least = min(least, most)
	}
	return least, max(least, most)
}

// Share returns how much of the damage is left at a distance. It follows straight lines between the points of Falloff, and
// stays level before the first and after the last.
func (w *Weapon) Share(distance float64) float64 {
	for i, point := range w.Falloff {
		switch {
		case distance >= point[0] && i < len(w.Falloff)-1:
		case distance >= point[0] || i == 0:
			return point[1]
		default:
			before := w.Falloff[i-1]
			return before[1] + float64((point[1]-before[1])*(distance-before[0])/(point[0]-before[0]))
		}
	}
	return 1
}

// Quickest returns the least time between two of the weapon's shots.
func (w *Weapon) Quickest() clock.Micros {
	if w.Volley > 1 {
		return min(w.Interval, w.VolleyInterval)
	}
	return w.Interval
}

// Rebound returns the share of its speed that a projectile keeps at each bounce.
func (w *Weapon) Rebound() float64 { return *cmp.Or(w.Bounciness, new(0.5)) }

// Straight reports whether a projectile keeps to the line that it was fired along.
func (w *Weapon) Straight() bool { return w.Gravity == 0 && w.Bounces == 0 }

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
		if w.Fuse > 0 {
			return w.Fuse
		}
		return clock.Micros(math.Ceil(min(w.Range/w.Speed, maxWait.Seconds()) * float64(clock.Second)))
	default:
		return 0
	}
}
