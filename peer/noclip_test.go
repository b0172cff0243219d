package peer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/peer"
)

// band is a face across the mover's way, a metre ahead of it, between two heights in metres.
func band(halfWidth, bottom, top float64) level.Mesh {
	a, b := geom.Vec{X: -halfWidth, Y: bottom, Z: -1}, geom.Vec{X: halfWidth, Y: bottom, Z: -1}
	up := geom.Vec{Y: top - bottom}
	return level.Mesh{Name: "band", Triangles: []level.Triangle{{a, b, b.Add(up)}, {a, b.Add(up), a.Add(up)}}}
}

// walkTo has a player walk along Z for half a second.
func (p *player) walkTo(z float64) {
	start, from := p.scene.Now().Seconds(), p.pose.Position.Z
	p.move = func(t float64, pose *claim.Pose) { pose.Position.Z = from + (z-from)*min(1, 2*(t-start)) }
	p.scene.Run(second / 2)
}

func TestAShooterThatHasPassedThroughAWallHitsNothingForTwoSeconds(t *testing.T) {
	for _, modified := range []bool{false, true} {
		s, mover, target := moverAndThree(t, modified)
		s.build(mover, band(50, -50, 50))
		s.Run(4 * second)
		mover.walkTo(-200)
		s.Run(1600 * ms)
		fired, err := mover.tryShoot(rifle, target.id(), torso)
		must(t, err)
		s.Run(300 * ms)
		later := mover.shoot(rifle, target, torso)
		if modified {
			mover.expect(fired.Hits[0], claim.Refused, claim.ReasonMovement, 0)
		} else {
			equal(t, "hits shown", len(fired.Hits), 0)
			equal(t, "key", mover.eventsOf(peer.EventBeyondRules)[0].Beyond.Key, "movement.through_walls")
		}
		mover.expect(later, claim.Accepted, "", 14)
		equal(t, "flags after one passage", len(target.flags()), 0)

		for range 2 {
			mover.walkTo(0)
			mover.walkTo(-200)
		}
		s.Run(second)
		equal(t, "flags", target.flags(), []string{"mover noclip"})
	}
}

func TestWhatHonestBodiesWalkThroughIsNoPassage(t *testing.T) {
	wall := band(50, -50, 50)
	for name, c := range map[string]struct {
		mesh    level.Mesh
		to      float64
		setting string
	}{
		"a graze":            {wall, -120, ""},
		"a lintel":           {band(50, 1.5, 50), -200, ""},
		"a hedge":            {band(50, -50, 1.2), -200, ""},
		"a narrow face":      {band(0.3, -50, 50), -200, ""},
		"a mesh that is off": {wall, -200, `level.off=["band"]`},
		"by the rules":       {wall, -200, "movement.through_walls=true"},
	} {
		t.Run(name, func(t *testing.T) {
			s, mover, target := moverAndThree(t, false)
			s.build(mover, c.mesh)
			if c.setting != "" {
				must(t, mover.Set(c.setting))
			}
			s.Run(4 * second)
			for range 3 {
				mover.walkTo(0)
				mover.walkTo(c.to)
			}
			s.Run(100 * ms)
			mover.expect(mover.shoot(rifle, target, torso), claim.Accepted, "", 14)
			equal(t, "warnings", len(mover.eventsOf(peer.EventBeyondRules)), 0)
			equal(t, "flags", len(target.flags()), 0)
		})
	}
}
