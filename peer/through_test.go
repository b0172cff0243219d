package peer_test

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/peer/tamper"
)

// queue is a shooter, a blocker and a target in a line, and another member to one side.
type queue struct {
	*scene
	shooter, blocker, target, other *player
}

func lineUp(t *testing.T, settings ...string) *queue {
	t.Helper()
	q := new(queue)
	q.scene, q.shooter = newScene(t, 1, poor, append([]string{"health=100000", "weapons.rifle.magazine=0"}, settings...)...)
	q.blocker, q.target, q.other = q.ask(sim.Config{Name: "blocker"}), q.ask(sim.Config{Name: "target"}), q.ask(sim.Config{Name: "other"})
	q.blocker.pose.Position, q.target.pose.Position = geom.Vec{Z: -500}, geom.Vec{Z: -1000}
	q.other.pose.Position = geom.Vec{X: 500}
	q.Run(7 * second)
	return q
}

// claimThrough has the shooter's game claim a body's torso, whatever is in the way.
func (q *queue) claimThrough(target *player) []claim.Hit {
	var fired peer.Fired
	at := target.pose.Position.Add(geom.Vec{Y: 130})
	must(q.t, q.shooter.Fire(peer.Fire{Slot: rifle, At: &at, GameJudges: true}, &fired))
	hits, err := q.shooter.Claim(fired.Shot.Number, []claim.Claim{claim.Cite(q.shooter.drawn(target.id()), claim.Parts{torso + 1})}, nil)
	must(q.t, err)
	q.Run(second)
	return hits
}

// spray fires honestly at the target, and returns how many hits were shown on it. Every hit must land.
func (q *queue) spray(shots int, shooters ...*player) (onTarget int) {
	for range shots {
		for _, shooter := range shooters {
			fired, err := shooter.tryShoot(rifle, q.target.id(), torso)
			must(q.t, err)
			for _, hit := range fired.Hits {
				if hit.Target == q.target.id() {
					onTarget++
				}
			}
		}
		q.Run(170 * clock.Millisecond)
	}
	q.Run(2 * second)
	return onTarget
}

func (q *queue) refusals(shooter *player) (count int) {
	for _, v := range shooter.verdicts() {
		if v.Shooter == shooter.id() && v.Reason == claim.ReasonThrough {
			count++
		}
	}
	return count
}

func TestAClaimOnATargetSquarelyBehindAnotherBodyIsRefused(t *testing.T) {
	q := lineUp(t)
	q.shooter.modify(true)
	for range 10 {
		q.shooter.expect(q.claimThrough(q.target)[0], claim.Refused, claim.ReasonThrough, 0)
	}
	equal(t, "flags on one blocker's word", len(q.target.flags()), 0)

	q.blocker.move = func(_ float64, p *claim.Pose) { p.Position.X = max(-300, p.Position.X-5) }
	q.other.move = func(_ float64, p *claim.Pose) {
		p.Position = geom.Vec{X: max(0, p.Position.X-4), Z: max(-500, p.Position.Z-4)}
	}
	q.Run(5 * second)
	for range 5 {
		q.shooter.expect(q.claimThrough(q.target)[0], claim.Refused, claim.ReasonThrough, 0)
	}
	if flags := q.target.flags(); len(flags) != 1 || flags[0] != "host through" {
		t.Errorf("the flags are %v", flags)
	}
}

// sweep is the place of a body that crosses the line of fire and back, and never stays in it for long.
func sweep(seconds float64) float64 { return 100 * math.Sin(3*seconds) }

// fireAsItCrosses has the shooter claim the target whenever it draws a body squarely in the way. It also shoots
// the body honestly, when that is well aside.
func (q *queue) fireAsItCrosses(blocker *player) {
	for range 120 {
		switch aside := math.Abs(q.shooter.drawn(blocker.id()).Position.X); {
		case aside < 15:
			equal(q.t, "claims", len(q.claimThrough(q.target)), 1)
		case aside > 95:
			q.shooter.shoot(rifle, blocker, torso)
		}
		q.Run(110 * clock.Millisecond)
	}
}

func TestClaimsThroughMovingBodiesStandButAreFlaggedByTwoOwners(t *testing.T) {
	q := lineUp(t)
	q.shooter.modify(true)
	q.blocker.move = func(seconds float64, p *claim.Pose) {
		p.Position.X += max(-10, min(10, sweep(seconds)-p.Position.X))
	}
	q.Run(2 * second)
	q.fireAsItCrosses(q.blocker)
	equal(t, "flags on one blocker's word", len(q.target.flags()), 0)

	q.blocker.move = func(_ float64, p *claim.Pose) { p.Position.X = max(-400, p.Position.X-5) }
	q.other.move = func(seconds float64, p *claim.Pose) {
		p.Position.X += max(-10, min(10, sweep(seconds)-p.Position.X))
		p.Position.Z = max(-500, p.Position.Z-4)
	}
	q.Run(4 * second)
	q.fireAsItCrosses(q.other)
	equal(t, "refusals", q.refusals(q.shooter), 0)
	if flags := q.target.flags(); len(flags) != 1 || flags[0] != "host through" {
		t.Errorf("the flags are %v", flags)
	}
}

func TestAGameIsNotShownItsOwnHitThroughABody(t *testing.T) {
	q := lineUp(t)
	for range 10 {
		equal(t, "hits shown", len(q.claimThrough(q.target)), 0)
	}
	equal(t, "damage taken", q.taken(q.target), 0)
}

func TestHonestShotsPassTheBodiesThatDoNotStopThem(t *testing.T) {
	for name, c := range map[string]struct {
		settings []string
		arrange  func(*queue)
	}{
		"a weapon that penetrates": {[]string{"weapons.rifle.targets=2"}, func(*queue) {}},
		"a blocker that sways": {nil, func(q *queue) {
			q.blocker.move = func(seconds float64, p *claim.Pose) { p.Position.X = 45 * math.Sin(5*seconds) }
		}},
		"a blocker that the shots kill": {[]string{"bodies.grunt={max=1, owner=\"any\", health=30, armour=0}"}, func(q *queue) {
			q.blocker.move = func(_ float64, p *claim.Pose) { p.Position.X = max(-300, p.Position.X-5) }
			q.blocker.add("grunt", 0, geom.Vec{Z: -600})
			q.Run(5 * second)
		}},
		"a blocker that is cut off": {nil, func(q *queue) {
			q.cut(q.blocker)
			q.Run(second)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			q := lineUp(t, c.settings...)
			c.arrange(q)
			if hits := q.spray(30, q.shooter); hits < 8 || q.refusals(q.shooter) > 0 {
				t.Errorf("%d hits were shown on the target, and %d refused", hits, q.refusals(q.shooter))
			}
		})
	}
}

func TestHonestFirePastTwoMovingBodiesRaisesNoFlag(t *testing.T) {
	q := lineUp(t)
	for i, p := range []*player{q.blocker, q.other} {
		p.move = func(seconds float64, p *claim.Pose) {
			p.Position.X += max(-10, min(10, sweep(seconds+0.4*float64(i))-p.Position.X))
			p.Position.Z = max(-500, p.Position.Z-4)
		}
	}
	q.Run(4 * second)
	if hits := q.spray(200, q.shooter); hits < 60 || hits > 160 || q.refusals(q.shooter) > 0 {
		t.Errorf("%d hits were shown on the target, and %d refused", hits, q.refusals(q.shooter))
	}
	equal(t, "flags", len(q.target.flags()), 0)
}

func TestABlockerThatLiesToTheTargetGetsNobodyFlagged(t *testing.T) {
	q := lineUp(t)
	q.other.move = func(_ float64, p *claim.Pose) { p.Position = geom.Vec{X: max(0, p.Position.X-4), Z: 200} }
	q.shooter.move = func(_ float64, p *claim.Pose) { p.Position.X = min(40, p.Position.X+1) }
	target := q.target.id()
	q.blocker.modify(false)
	q.blocker.move = func(_ float64, p *claim.Pose) { p.Position.X = max(-300, p.Position.X-5) }
	q.blocker.filter = func(o *tamper.Outgoing) bool {
		if o.Pose != nil && o.To == target {
			o.Pose.Position.X = 10
		}
		return true
	}
	q.Run(5 * second)
	q.spray(40, q.shooter, q.other)
	first, second := q.refusals(q.shooter), q.refusals(q.other)
	if max(first, second) < 20 || min(first, second) > 2 {
		t.Errorf("the shooters had %d and %d claims refused", first, second)
	}
	for _, p := range []*player{q.shooter, q.target, q.other} {
		equal(t, "flags", len(p.flags()), 0)
	}
}
