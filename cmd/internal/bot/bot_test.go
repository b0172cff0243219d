package bot

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer/impair"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// arena is four bots at 100 ms of ping, and what each logged of its own doings.
type arena struct {
	world   *sim.World
	rules   *rules.Rules
	members []*sim.Member
	ids     [4]claim.MemberID
	poses   [4][]claim.Pose
	shots   []record.Record
	hits    [4][]claim.Claim
	entries []claim.Entry
}

func newArena(t *testing.T, settings ...string) *arena {
	t.Helper()
	r, err := rules.Default().With(settings...)
	if err != nil {
		t.Fatal(err)
	}
	a := &arena{world: sim.New(1, impair.Profile{Delay: 50 * time.Millisecond}), rules: r}
	for i := range a.ids {
		config := sim.Config{Name: fmt.Sprint("bot", i), Log: func(rec *record.Record) { a.note(i, rec) }}
		var m *sim.Member
		if i == 0 {
			m, err = a.world.Create(config, r)
		} else {
			invite, _ := a.members[0].Invite()
			m, err = a.world.Join(config, invite)
		}
		if err != nil {
			t.Fatal(err)
		}
		a.members = append(a.members, m)
	}
	a.world.Run(2 * clock.Second)
	return a
}

func (a *arena) note(i int, r *record.Record) {
	switch {
	case r.Type == record.TypeTerms:
		a.ids[i] = r.Member
	case r.Type == record.TypePose:
		a.poses[i] = append(a.poses[i], r.Pose)
	case r.Type == record.TypeShot && r.Shot.Shooter == a.ids[i]:
		a.shots = append(a.shots, *r)
	case r.Type == record.TypeHit:
		a.hits[i] = append(a.hits[i], r.Claim)
	case r.Type == record.TypeEntry && r.Entry.Target == a.ids[i]:
		a.entries = append(a.entries, r.Entry)
	}
}

func (a *arena) play(span clock.Micros) *arena {
	for i, m := range a.members {
		m.Every(a.rules.PoseInterval(), New(m.Game, uint64(i)).Frame)
	}
	a.world.Run(span)
	return a
}

func (a *arena) seenHits() int { return len(slices.Concat(a.hits[:]...)) }

func (a *arena) count(match func(*claim.Entry) bool) (n int) {
	for i := range a.entries {
		if match(&a.entries[i]) {
			n++
		}
	}
	return n
}

func TestAMinuteOfPlay(t *testing.T) {
	for _, setting := range []string{"units_per_metre=100", "units_per_metre=1", "manual_respawn=true"} {
		t.Run(setting, func(t *testing.T) {
			a := newArena(t, setting).play(60 * clock.Second)
			var slots [4]int
			for _, s := range a.shots {
				if slots[s.Shot.Slot]++; s.Fault != "" {
					t.Errorf("shot %d has the fault %s", s.Shot.Number, s.Fault)
				}
			}
			t.Logf("%d hits; shots by slot %v", a.seenHits(), slots)
			if hits := a.seenHits(); hits < 300 || hits > len(a.shots)*9/10 || slices.Min(slots[:]) < 20 {
				t.Errorf("%d hits, from shots by slot %v", hits, slots)
			}
			for _, poses := range a.poses {
				checkMovement(t, a.rules, poses)
			}
		})
	}
}

func checkMovement(t *testing.T, r *rules.Rules, poses []claim.Pose) {
	t.Helper()
	var dashed, jumped, crouched, movedOnSpawn bool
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
	a := newArena(t, "mode=lead", "loadout=rifle", "health=10000").play(20 * clock.Second)
	if landed := a.count(func(e *claim.Entry) bool { return e.Verdict.Damage > 0 }); landed < 2*a.seenHits() {
		t.Errorf("%d shots landed and %d hit the drawn body; a bot that leads lands far more", landed, a.seenHits())
	}
}

func TestFramesDoNotAllocate(t *testing.T) {
	// A host alone sends no packets, so the simulated network allocates nothing either.
	world := sim.New(1, impair.Profile{})
	host, err := world.Create(sim.Config{Name: "alone"}, rules.Default())
	if err != nil {
		t.Fatal(err)
	}
	b := New(host.Game, 1)
	host.Every(16*ms, b.Frame)
	world.Run(clock.Second)
	if allocations := testing.AllocsPerRun(100, b.Frame); allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}
