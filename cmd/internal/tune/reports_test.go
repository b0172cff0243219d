package tune

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

func TestAGamesReportsAreTheBaseline(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	world, logs := sim.New(1, link(60, 0, 0)), make(matchLogs, 2)
	config := func(i int) sim.Config {
		return sim.Config{Name: fmt.Sprint("p", i), Log: func(r *record.Record) { logs[i] = append(logs[i], *r) }}
	}
	r := with("mode=shadow", "game_health=true", "loadout=rifle")
	shooter := must(world.Create(config(0), r))
	target := must(world.Join(config(1), must(shooter.Invite())))
	var ids [2]claim.MemberID
	for i, m := range []*sim.Member{shooter, target} {
		body := claim.Body{Position: geom.Vec{Z: -500 * float64(i)}, Orientation: geom.Quat{W: 1}}
		m.Every(r.PoseInterval(), func() { _ = m.Pose(claim.Pose{Body: body}) }) // it fails until the member is in
		world.Run(3 * clock.Second)
		var status peer.Status
		check(m.Status(&status))
		ids[i] = status.ID
	}
	hit, miss := geom.Vec{Y: -0.1, Z: -1}, geom.Vec{X: 1}
	fire := func(direction geom.Vec, tag uint32) peer.Report {
		world.Run(clock.Second / 2)
		var fired peer.Fired
		check(shooter.Fire(peer.Fire{Direction: direction, Tag: tag, View: shooter.View(nil)}, &fired))
		if tag != 0 {
			fired.Shot.Number = 0
		}
		return peer.Report{Shooter: ids[0], Shot: fired.Shot.Number, Tag: tag, Target: ids[1], Damage: 14}
	}

	twice := fire(hit, 0)
	check(shooter.Report(twice))
	check(target.Report(twice))
	check(target.Report(fire(hit, 7))) // before the shot has arrived
	reused := fire(hit, 7)
	world.Run(clock.Second / 5)
	reused.Damage = 99
	check(target.Report(reused))
	check(shooter.Report(peer.Report{Shot: fire(hit, 0).Shot}))
	check(target.Report(fire(miss, 8)))
	fire(hit, 0)
	check(target.Report(peer.Report{Shooter: ids[0], Tag: 1234}))
	world.Run(clock.Second / 2)
	check(shooter.Set("mode=victim"))
	check(shooter.Report(fire(hit, 0)))
	world.Run(clock.Second)

	if alone := logs[1:].evidence().compare(); alone.Unjudged != 0 {
		t.Errorf("the target's log lacks %d verdicts", alone.Unjudged)
	}
	if alone := logs[:1].evidence().compare(); alone.Unjudged != 5 {
		t.Errorf("the shooter's log lacks %d verdicts, want 5", alone.Unjudged)
	}
	result := logs.tune(t)
	c := &result.Comparison
	if c.Baseline != Reported || c.Hits != 5 || c.Agreed != 2 || c.count(GameDamage) != 1 || c.count(GameMissed) != 1 ||
		c.count(OnlyBaseline) != 1 || c.Unreported != 1 || c.Unmatched != 2 || result.Honest != 5 ||
		!strings.Contains(result.Text(), "against the game's reports") {
		t.Error(result.Text())
	}
}
