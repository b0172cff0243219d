package bench

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/testenv"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

const shotInterval = 50 * clock.Millisecond

// gallery is a shooter, a rogue that runs and turns in front of it, and two witnesses, on a poor link.
type gallery struct {
	*rogue
	world    *sim.World
	shooter  *sim.Member
	view     claim.View
	verdicts map[uint64]claim.Verdict // by claim, as the shooter heard them
	alarms   []peer.Event             // flags and broken rules, at any member
}

func newGallery(t *testing.T) *gallery {
	t.Helper()
	testenv.SkipUnderRace(t)
	g := &gallery{world: sim.New(1, poor), verdicts: map[uint64]claim.Verdict{}}
	g.rogue = loadRogue(t, "health=100000", "loadout=rifle", "weapons.rifle={magazine=0, damage=1, interval=45}")
	var err error
	g.shooter, err = g.world.Create(sim.Config{Name: "shooter"}, g.rules)
	check(t, err)
	invite, err := g.shooter.Invite()
	check(t, err)
	members := []*sim.Member{g.shooter}
	for _, config := range []sim.Config{{Name: "rogue"}, {Name: "a", Role: claim.Spectator}, {Name: "b", Role: claim.Spectator}} {
		m, err := g.world.Join(config, invite)
		check(t, err)
		members = append(members, m)
	}
	g.world.Run(5 * clock.Second)
	for _, m := range members {
		m.Every(shotInterval, func() { g.listen(m) })
	}
	g.shooter.Every(g.rules.PoseInterval(), func() {
		check(t, g.shooter.Pose(claim.Pose{}))
		g.view = g.shooter.View(g.view[:0])
	})
	members[1].Every(g.rules.PoseInterval(), func() {
		p := circling(geom.Vec{Z: -1000}, g.world.Now())
		p.Hurtboxes = g.at(g.world.Now())
		check(t, members[1].Pose(p))
	})
	g.world.Run(3 * clock.Second)
	return g
}

// circling returns the pose of a body that runs round a point at 6 m/s.
func circling(centre geom.Vec, t clock.Micros) claim.Pose {
	const radius, speed = 400.0, 600.0
	angle := t.Seconds() * speed / radius
	p := claim.Pose{Yaw: math.Remainder(angle+math.Pi/2, 2*math.Pi)}
	p.Position = centre.Add(geom.Direction(angle, 0).Scale(radius))
	p.Velocity = geom.Direction(p.Yaw, 0).Scale(speed)
	return p
}

func (g *gallery) listen(m *sim.Member) {
	for _, e := range m.Events(nil) {
		switch {
		case e.Kind == peer.EventFlag || e.Kind == peer.EventBeyondRules:
			g.alarms = append(g.alarms, e)
		case e.Kind == peer.EventVerdict && m == g.shooter:
			g.verdicts[e.Entry.Verdict.Claim] = e.Entry.Verdict
		}
	}
}

func (g *gallery) fire(t *testing.T, at geom.Vec, view claim.View) []claim.Hit {
	t.Helper()
	var fired peer.Fired
	check(t, g.shooter.Fire(peer.Fire{At: &at, View: view}, &fired))
	return fired.Hits
}

func TestHitsOnAnAnimatedCharacterLandOnThePartShown(t *testing.T) {
	const shots = 4000
	g := newGallery(t)
	parts := g.rules.Stance(0).Parts
	var shown []claim.Hit
	for i := range shots {
		// The shots spread over each part and just past its edge, where a pose that is rebuilt wrongly would show.
		solid := g.view[0].Solid(g.rules, i%len(parts))
		aside := geom.Vec{X: math.Cos(float64(i)), Y: math.Sin(float64(i))}.Scale(solid.Radius * float64(i%11) / 9)
		shown = append(shown, g.fire(t, solid.Centre().Add(aside), g.view)...)
		g.world.Run(shotInterval)
	}
	g.world.Run(3 * clock.Second)

	landed, byPart, failures := 0, make([]int, len(parts)), map[string]int{}
	for _, hit := range shown {
		v := g.verdicts[hit.Number]
		if v.Parts != hit.Parts || v.Damage != hit.Damage {
			failures[fmt.Sprint(v.Outcome, " ", v.Reason)]++
			continue
		}
		part, _ := hit.Parts.Part(0)
		byPart[part]++
		landed++
	}
	t.Logf("%d of %d shown hits landed on the part shown; by part %v; the others %v", landed, len(shown), byPart, failures)
	if len(shown) < shots*3/4 || 1000*landed < 999*len(shown) || slices.Min(byPart) < 50 {
		t.Error("too few hits were shown, or landed")
	}
	for _, e := range g.alarms {
		t.Errorf("%s: %s %+v", e.Kind, e.Flag, e.Beyond)
	}
}

func TestAClaimAtWhereACharactersLimbMerelyRestsDoesNothing(t *testing.T) {
	g := newGallery(t)
	tamper.Install(g.shooter.Game, tamper.Hooks{Reckless: true})
	parts := g.rules.Stance(0).Parts
	var forged []claim.Hit
	for i := range 800 {
		resting := g.view[0]
		resting.Hurtboxes = claim.Hurtboxes{}
		solid, muzzle := resting.Solid(g.rules, i%len(parts)), g.rules.Stance(0).Muzzle
		ray, clear := geom.Ray{Origin: muzzle, Direction: solid.Centre().Sub(muzzle).Unit()}, true
		for part := range parts {
			drawn := g.view[0].Solid(g.rules, part)
			clear = clear && math.IsInf(drawn.Hit(ray, 2*parts[part].Slack), 1)
		}
		if clear {
			forged = append(forged, g.fire(t, solid.Centre(), claim.View{resting})...)
		}
		g.world.Run(shotInterval)
	}
	g.world.Run(3 * clock.Second)
	if t.Logf("%d forged claims", len(forged)); len(forged) < 100 {
		t.Error("too few")
	}
	for _, hit := range forged {
		if v := g.verdicts[hit.Number]; v.Outcome != claim.Refused || v.Damage != 0 {
			t.Errorf("claim %d was %s (%s), for %v damage", hit.Number, v.Outcome, v.Reason, v.Damage)
		}
	}
}
