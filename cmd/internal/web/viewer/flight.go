package viewer

import (
	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
)

// chords is how many straight lines draw one leg that falls.
const chords = 24

// flight is a projectile's way from the muzzle to its burst.
type flight struct {
	Points  []waypoint `json:"points"`
	Bounces []geom.Vec `json:"bounces"`
}

type waypoint struct {
	Flight   clock.Micros `json:"flight_us"`
	Position geom.Vec     `json:"position"`
}

// flightOf follows a trajectory. A claim does not say which of its legs roll or lie still. Those would be arcs far above
// the floor, so a leg that could not have been thrown at the speed that the projectile had is drawn straight.
func flightOf(attack *claim.Attack, path *claim.Trajectory) *flight {
	f := &flight{Points: []waypoint{{0, attack.Origin}}, Bounces: []geom.Vec{}}
	for i := range path.Len() {
		leg, end := path.Leg(i), path.LegEnd(i)
		if i > 0 {
			f.Bounces = append(f.Bounces, leg.Origin)
		}
		took := end.Flight - leg.Flight
		if leg.Gravity > 0 && took > 0 && took <= attack.Rules.Lasts(attack.Weapon) && (i == 0 || thrown(path, i)) {
			for chord := range clock.Micros(chords - 1) {
				at := leg.Flight + took*(chord+1)/chords
				position, _ := leg.At(at.Seconds())
				f.Points = append(f.Points, waypoint{at, position})
			}
		}
		f.Points = append(f.Points, waypoint{end.Flight, end.Point})
	}
	return f
}

// thrown reports whether a leg after the first goes anywhere, and starts no faster than the one before it ended.
func thrown(path *claim.Trajectory, i int) bool {
	const margin = 1.1 // for a game's own physics
	leg := path.Leg(i)
	_, arriving := path.Leg(i - 1).At(leg.Flight.Seconds())
	return leg.Origin != path.LegEnd(i).Point && leg.Velocity.Len() <= margin*arriving.Len()
}
