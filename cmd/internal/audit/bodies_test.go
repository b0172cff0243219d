package audit

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/verify/record"
)

var four = []string{"a", "b", "c", "d"}

func auditOf(t *testing.T, logs [][]record.Record) *Report {
	t.Helper()
	var h hearing
	for i, records := range logs {
		w := newWitness(fmt.Sprint(i), *records[0].Header)
		for j := range records {
			w.add(&records[j])
		}
		h.take(w)
	}
	report, err := h.report()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantNoFindings(t *testing.T, r *Report) {
	t.Helper()
	if slices.ContainsFunc(r.Players, func(p Player) bool { return len(p.Flags)+len(p.Uncorroborated) > 0 }) {
		t.Error(r.Text())
	}
}

func TestPerfectAimAtAndByEnemiesIsNoFinding(t *testing.T) {
	room := script.NewScene(t, four, "health=100000", "bodies.grunt.health=1000")
	for i, p := range room.Players {
		p.Now.Position.Y = 250 * float64(i) // so that nobody is in another's way
	}
	stop := room.Horde(30)
	room.Run(20 * clock.Second)
	room.Players[0].Crash()
	room.Run(20 * clock.Second)
	stop()
	r := auditOf(t, room.Finish())
	wantNoFindings(t, r)
	for _, p := range r.Players {
		// The table has each player's own shots, and the claims of all its bodies. Nothing is hit while its owner is silent.
		if owns := p.Name == "a" || p.Name == "b"; p.AccuracyPct < 70 || (p.Claims > p.Hits+p.Hits/20) != owns {
			t.Errorf("%s: %d claims of %d shots, and %g%% hit", p.Name, p.Claims, p.Shots, p.AccuracyPct)
		}
	}
}

func TestRidersAndDoorsAreNoFinding(t *testing.T) {
	room := script.NewScene(t, four, "health=100000", "bodies.cart.speed=2500", "bodies.cart.owner=any",
		"level.hash="+level.Arena().Hash(), "bodies.door.mesh=door")
	host, rider := room.Players[0], room.Players[1]
	door, cart := host.Add("door", geom.Vec{Z: -1025}), rider.Add("cart", rider.Now.Position)
	door.Move = func(seconds float64, p *claim.Pose) { p.Position.X = 200 * float64(int(seconds)%2) }
	began := room.Now().Seconds()
	cart.Move = func(seconds float64, p *claim.Pose) {
		p.Position.Y, p.Velocity.Y = 2000*(seconds-began), 2000
	}
	rider.Move = func(seconds float64, p *claim.Pose) {
		cart.Move(seconds, p)
		p.On = cart.ID
	}
	room.Run(15 * clock.Second)
	wantNoFindings(t, auditOf(t, room.Finish()))
}

func TestDeadCentreIsMeasuredWhereALimbWas(t *testing.T) {
	room := script.NewScene(t, four, append(script.Limbs(""), "health=100000")...)
	shooter := room.Players[0]
	shooter.Now.Position.Z = 600
	for _, p := range room.Players[1:] {
		p.Move = func(seconds float64, p *claim.Pose) { p.Hurtboxes = script.Wave(0.8 + 0.4*math.Sin(9*seconds)) }
	}
	room.Run(3 * clock.Second)
	for i := range 60 {
		shooter.Shoot(room.Players[1+i%3].ID, script.Arm)
		room.Run(200 * clock.Millisecond)
	}
	r := auditOf(t, room.Finish())
	if wantFlagged(t, r, "a"); t.Failed() {
		return
	}
	if f := r.Players[0].Evidence[0].Findings[0]; f.What != "hitscan hits were aimed dead centre (one target left out)" {
		t.Errorf("%+v", f)
	}
}

func TestAnOwnerAnswersForItsBodysShots(t *testing.T) {
	room := script.NewScene(t, four, "health=100000", "bodies.pet.owner=any")
	pet := room.Players[1].Add("pet", geom.Vec{Z: 900})
	for range 12 {
		room.Run(300 * clock.Millisecond)
		pet.Shoot(room.Players[2].ID, 1)
	}
	logs := room.Finish()
	for _, records := range logs {
		for i := range records {
			if records[i].Type == record.TypeShot {
				records[i].Fault = claim.ReasonFireRate
			}
		}
	}
	r := auditOf(t, logs)
	if wantFlagged(t, r, "b"); t.Failed() {
		return
	}
	if shot := r.Flagged()[0].Evidence[0].Findings[0].Examples[0].Shot; shot != fmt.Sprint(pet.ID, ":8") {
		t.Errorf("the example is %q", shot)
	}
}
