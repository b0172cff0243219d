package lab

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
)

// The search for a stage tries this many spots, each with this many headings.
const (
	stageSpots    = 400
	stageHeadings = 8
	// surveyFrames bounds the survey of a level. The largest that bots can play takes far fewer.
	surveyFrames = 100_000
)

// stage is where on a level the shooter stands, and which way it faces. The zero value is open space.
type stage struct {
	scene *level.Scene
	spot  geom.Vec
	yaw   float64
}

// findStage returns the place on a level from which the most of the lane's middle is in sight.
func findStage(l *level.Level, r *rules.Rules) (stage, error) {
	scene, err := l.PlaceFor(r)
	if err != nil {
		return stage{}, err
	}
	var guide nav.Guide
	for frame := 0; guide.Map == nil && frame < surveyFrames; frame++ {
		guide.Update(scene, r)
	}
	if guide.Map == nil || guide.Map.Heart() == nav.Nowhere {
		return stage{}, errors.New("the level has no floor to stand on; check level.scale and level.up")
	}
	var (
		best  stage
		most  int
		route nav.Route
	)
	random := rand.New(rand.NewPCG(1, 1))
	for range stageSpots {
		spot := route.Around(guide.Map, guide.Map.Heart(), 1+30*random.Float64(), random)
		for heading := range stageHeadings {
			s := stage{scene, guide.Map.Point(spot).Scale(r.UnitsPerMetre), 2 * math.Pi * float64(heading) / stageHeadings}
			if seen := s.laneInSight(r); seen > most {
				best, most = s, seen
			}
		}
	}
	if most == 0 {
		return stage{}, errors.New("the level has no place with a clear line of 10 m, which the lab needs")
	}
	return best, nil
}

// laneInSight scores a stage by the points of the lane that the shooter sees. The nearer the middle, the more they count.
func (s *stage) laneInSight(r *rules.Rules) (score int) {
	const points, spacing = 15, 100
	for i := -points; i <= points; i++ {
		place := geom.Vec{X: float64(i * spacing), Z: -laneDistance}.Scale(r.UnitsPerMetre / 100)
		if pose := s.place(claim.Pose{Body: claim.Body{Position: place, Orientation: geom.Yaw(0)}}); s.sees(r, &pose.Body) {
			score += points + 1 - max(i, -i)
		}
	}
	return score
}

// place moves a pose from the lab's own coordinates, in which the shooter is at the origin, to the level's.
func (s *stage) place(p claim.Pose) claim.Pose {
	if s.scene == nil {
		return p
	}
	turn := geom.Yaw(s.yaw)
	p.Position = s.spot.Add(turn.Rotate(p.Position))
	p.Velocity = turn.Rotate(p.Velocity)
	p.Orientation = turn.Mul(p.Orientation)
	return p
}

// shooter returns the shooter's pose.
func (s *stage) shooter() claim.Pose {
	return s.place(claim.Pose{Body: claim.Body{Orientation: geom.Yaw(0)}})
}

// sees reports whether the middle of a body is in the shooter's sight.
func (s *stage) sees(r *rules.Rules, b *claim.Body) bool {
	shooter := s.shooter()
	return !s.scene.Blocked(shooter.Muzzle(r), b.Place(centre(r.Stance(0))))
}
