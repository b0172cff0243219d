package bot

import (
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
)

func TestPlayInOpenSpace(t *testing.T) {
	for _, setting := range []string{"units_per_metre=1", "manual_respawn=true"} {
		t.Run(setting, func(t *testing.T) {
			a := newArena(t, setting).play(20 * clock.Second)
			var slots [6]int
			for _, s := range a.shots {
				if slots[s.Shot.Slot]++; s.Fault != "" {
					t.Errorf("shot %d has the fault %s", s.Shot.Number, s.Fault)
				}
			}
			t.Logf("%d hits; shots by slot %v", a.seenHits(), slots)
			if hits := a.seenHits(); hits < 80 || hits > len(a.shots)*9/10 || slices.Min(slots[:]) == 0 {
				t.Errorf("%d hits, from shots by slot %v", hits, slots)
			}
			checkMovement(t, a.rules, a.poses[:])
		})
	}
}

func checkMovement(t *testing.T, r *rules.Rules, all [][]claim.Pose) {
	t.Helper()
	var dashed, jumped, crouched, movedOnSpawn bool
	for _, poses := range all {
		for i := 1; i < len(poses); i++ {
			p, last := &poses[i], &poses[i-1]
			step := p.Position.Sub(last.Position)
			if p.Breaks != last.Breaks {
				movedOnSpawn = movedOnSpawn || (p.Alive && step.Len() > r.UnitsPerMetre)
				continue
			}
			speed := math.Hypot(step.X, step.Z) / (p.Time - last.Time).Seconds()
			if speed > r.Movement.Dash*1.001 || p.Position.Y < 0 || p.Position.Len() > 15*r.UnitsPerMetre {
				t.Fatalf("pose %d is at %v, with a speed of %v", p.Number, p.Position, speed)
			}
			dashed = dashed || speed > 1.5*r.Movement.Run
			jumped, crouched = jumped || p.Position.Y > r.UnitsPerMetre, crouched || p.Stance == 1
		}
	}
	if !dashed || !jumped || !crouched || !movedOnSpawn {
		t.Errorf("dashed %v, jumped %v, crouched %v, respawned elsewhere %v", dashed, jumped, crouched, movedOnSpawn)
	}
}

func TestHoldsFireWithoutDamage(t *testing.T) {
	if a := newArena(t, "damage=false").play(5 * clock.Second); len(a.shots) != 0 || len(a.poses[3]) < 290 {
		t.Errorf("%d shots and %d poses", len(a.shots), len(a.poses[3]))
	}
}

func TestSparesItsTeam(t *testing.T) {
	a := newArena(t)
	for i, id := range a.ids {
		if err := a.members[0].SetMember(id, uint8(1+i/3), nil); err != nil {
			t.Fatal(err)
		}
	}
	a.world.Run(clock.Second)
	a.members[3].Crash() // the only enemy, and it has given no pose
	if a.play(5 * clock.Second); len(a.shots) != 0 {
		t.Errorf("%d shots with no enemy in sight", len(a.shots))
	}
}

func TestPicksUpAmmunition(t *testing.T) {
	a := newArena(t, "loadout=revolver", "weapons.revolver.reserve=0", "health=10000").play(15 * clock.Second)
	pickups := a.count(func(e *claim.Entry) bool { return e.Cause == "pickup" })
	if pickups != 4 || len(a.shots) < 4*18 {
		t.Errorf("%d pickups and %d shots; want one pickup each, and three magazines", pickups, len(a.shots))
	}
}

func TestLeadsInLeadMode(t *testing.T) {
	a := newArena(t, "mode=lead", "loadout=rifle", "health=10000").play(10 * clock.Second)
	if landed := a.count(func(e *claim.Entry) bool { return e.Verdict.Damage > 0 }); 3*landed < 4*a.seenHits() {
		t.Errorf("%d shots landed and %d hit the drawn body; a bot that leads lands far more", landed, a.seenHits())
	}
}

func TestFramesDoNotAllocate(t *testing.T) {
	// A host alone sends no packets, so the simulated network allocates nothing either.
	world := sim.New(1, impair.Profile{})
	r := rules.Default()
	r.Level.Hash = level.Arena().Hash()
	host, err := world.Create(sim.Config{Name: "alone"}, r)
	if err != nil {
		t.Fatal(err)
	}
	b := New(host.Game, 1)
	host.Every(16*ms, b.Frame)
	world.Run(clock.Second)
	frame := func() {
		b.now -= 16 * ms // the world stands still, and a frame of no length moves nothing
		b.plan.until = 0
		b.Frame()
	}
	if allocations := testing.AllocsPerRun(100, frame); allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}
