package claim

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// MaxLegs is the most legs that a claim can name after its projectile's first: its bounces, and its rolls between them.
const MaxLegs = 2 * rules.MaxBounces

// Leg is a stretch of a projectile's flight, from the muzzle or from where it has touched a wall.
type Leg struct {
	Flight   clock.Micros `json:"flight_us"` // when it starts, counted from the shot
	Origin   geom.Vec     `json:"origin"`
	Velocity geom.Vec     `json:"velocity"` // at its start
	Gravity  float64      `json:"gravity"`  // 0 once the projectile has come to rest
}

// At returns where the leg has the projectile some seconds after the shot, and its velocity there.
func (l *Leg) At(seconds float64) (position, velocity geom.Vec) {
	t := seconds - l.Flight.Seconds()
	gained := geom.Vec{Y: -l.Gravity}.Scale(t)
	return l.Origin.Add(l.Velocity.Add(gained.Scale(0.5)).Scale(t)), l.Velocity.Add(gained)
}

// Trajectory is where a projectile is at each time. The shooter's judge works one out frame by frame, Attack.Predict does
// so for anyone who draws the projectile, and Attack.Claimed builds one from a claim's legs.
type Trajectory struct {
	first Leg
	later []Leg
	// End is when and where it bursts, if that is known.
	End Burst
}

// Len returns the number of legs.
func (t *Trajectory) Len() int { return 1 + len(t.later) }

// Leg returns a leg by its index. Leg 0 starts at the muzzle.
func (t *Trajectory) Leg(i int) *Leg {
	if i == 0 {
		return &t.first
	}
	return &t.later[i-1]
}

// LegEnd returns when and where a leg ends.
func (t *Trajectory) LegEnd(i int) Burst {
	if i < len(t.later) {
		return Burst{t.later[i].Origin, t.later[i].Flight}
	}
	return t.End
}

// At returns the projectile's position and velocity at a time after its shot. It stays at either end of its flight.
func (t *Trajectory) At(flight clock.Micros) (position, velocity geom.Vec) {
	flight = max(0, min(flight, t.End.Flight))
	i := t.Len() - 1
	for t.Leg(i).Flight > flight && i > 0 {
		i--
	}
	return t.Leg(i).At(flight.Seconds())
}

// Trace returns when one leg first meets a wall, in seconds after the shot. It leaves out a margin at either end, where a
// game may have put a bounce right on a surface.
func (t *Trajectory) Trace(leg int, walls Walls, margin float64) (seconds float64, met bool) {
	l, end := t.Leg(leg), t.LegEnd(leg).Flight.Seconds()
	start := l.Flight.Seconds()
	// A chord of an arc sags by an eighth of gravity times the square of its time.
	chords := max(1, int(math.Ceil((end-start)*math.Sqrt(l.Gravity/(8*margin)))))
	chords = min(chords, maxChords)
	from := l.Origin
	for i := range chords {
		until := start + (end-start)*float64(i+1)/float64(chords)
		to, _ := l.At(until)
		ray, length, skipped := geom.Ray{Origin: from, Direction: to.Sub(from).Unit()}, from.Dist(to), 0.0
		if i == 0 && leg > 0 {
			ray.Origin, skipped = ray.At(margin), margin
		}
		limit := length - skipped
		if i == chords-1 {
			limit -= margin
		}
		if wall, met := walls.Trace(ray, limit); met {
			return until - (end-start)/float64(chords)*(1-(skipped+wall.Distance)/length), true
		}
		from = to
	}
	return 0, false
}

// maxChords is the most straight pieces in which Trace follows one leg.
const maxChords = 256

// Legs is where and when each leg of a projectile's flight began, after the first. The zero value is none. A value never
// changes, so copies share their storage. In JSON it is a list of Turn.
type Legs struct{ turns *[]Turn }

// Turn is the start of a leg.
type Turn struct {
	Flight clock.Micros `json:"flight_us" api:"required"`
	Origin geom.Vec     `json:"origin" api:"required"`
}

// NewLegs returns a copy of some turns, as a receiver will decode them.
func NewLegs(turns []Turn) Legs {
	if len(turns) == 0 {
		return Legs{}
	}
	kept := slices.Clone(turns)
	for i := range kept {
		kept[i].Origin = roundVec(kept[i].Origin)
	}
	return Legs{&kept}
}

// Turns returns the legs' starts, in order. They must not be changed.
func (l Legs) Turns() []Turn {
	if l.turns == nil {
		return nil
	}
	return *l.turns
}

// MarshalJSON implements json.Marshaler.
func (l Legs) MarshalJSON() ([]byte, error) { return json.Marshal(l.Turns()) }

// UnmarshalJSON implements json.Unmarshaler.
func (l *Legs) UnmarshalJSON(data []byte) error {
	var turns []Turn
	if err := json.Unmarshal(data, &turns); err != nil {
		return err
	}
	if len(turns) > MaxLegs {
		return fmt.Errorf("a claim names at most %d legs, not %d", MaxLegs, len(turns))
	}
	*l = NewLegs(turns)
	return nil
}

// Launch returns the first leg of a projectile's flight, as it is fired.
func (a *Attack) Launch() Leg {
	return Leg{Origin: a.Origin, Velocity: a.Direction.Scale(a.Weapon.Speed), Gravity: a.Weapon.Gravity}
}

// Claimed returns the trajectory that a projectile's claim gives: each leg is the arc that joins its two ends in its time.
func (a *Attack) Claimed(c *Claim) Trajectory {
	t := Trajectory{first: a.Launch(), End: Burst{c.Origin, c.Flight}}
	for _, turn := range c.Legs.Turns() {
		t.later = append(t.later, Leg{Flight: turn.Flight, Origin: turn.Origin, Gravity: a.Weapon.Gravity})
	}
	for i := range t.Len() {
		t.Leg(i).join(t.LegEnd(i))
	}
	return t
}

// join sets the velocity that takes the leg to a place at a time. A leg of no time keeps the one that it has.
func (l *Leg) join(end Burst) {
	if took := (end.Flight - l.Flight).Seconds(); took > 0 {
		l.Velocity = end.Point.Sub(l.Origin).Scale(1 / took).Add(geom.Vec{Y: l.Gravity * took / 2})
	}
}

// heading returns the direction in which a claim's projectile was going as it burst. For one at rest that is down.
func (a *Attack) heading(c *Claim) geom.Vec {
	if a.Weapon.Straight() {
		return a.Direction
	}
	last := a.Launch()
	if turns := c.Legs.Turns(); len(turns) > 0 {
		last = Leg{Flight: turns[len(turns)-1].Flight, Origin: turns[len(turns)-1].Origin, Gravity: last.Gravity}
	}
	last.join(Burst{c.Origin, c.Flight})
	_, velocity := last.At(c.Flight.Seconds())
	return velocity.Unit()
}

func (t *Trajectory) legs() Legs {
	turns := make([]Turn, len(t.later))
	for i := range t.later {
		turns[i] = Turn{t.later[i].Flight, t.later[i].Origin}
	}
	return NewLegs(turns)
}
