package play

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot/nav"
)

const (
	maxSpawns = 32
	// spawnRange is the most metres on foot from the middle of the level, which is where the bots begin.
	spawnRange = 14.0
)

// ErrNoFloor is the error of Start on a level that nobody can play on.
var ErrNoFloor = errors.New("the level has nowhere to stand; check level.scale and level.up with hitclaim map check")

// spawnPoints returns places for the player's feet, in the room's units. The bots share its survey of the level.
func spawnPoints(ctx context.Context, scene *level.Scene, r *rules.Rules, seed uint64) ([][3]float64, error) {
	var guide nav.Guide
	for scene != nil && guide.Map == nil {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		guide.Update(scene, r)
	}
	var (
		points [][3]float64
		route  nav.Route
		random = rand.New(rand.NewPCG(seed, 0))
	)
	for i := range maxSpawns {
		body, fits := nav.Body{Position: geom.Direction(2*math.Pi*float64(i)/maxSpawns, 0).Scale(spawnRange)}, true
		if scene != nil {
			body, fits = guide.Stand(route.Around(guide.Map, guide.Map.Heart(), spawnRange, random))
		}
		if p := body.Position.Scale(r.UnitsPerMetre); fits {
			points = append(points, [3]float64{p.X, p.Y, p.Z})
		}
	}
	if len(points) == 0 {
		return nil, ErrNoFloor
	}
	return points, nil
}
