package replay

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
)

func TestAnAddedBodyHasATrackUnderEachOwner(t *testing.T) {
	room := script.NewScene(t, []string{"a", "b", "c"}, append(script.Limbs("grunt"), "bodies.grunt.health=1000")...)
	host, shooter := room.Players[0], room.Players[2]
	grunt := host.Add("grunt", geom.Vec{X: 600, Z: 900})
	grunt.Move = func(seconds float64, p *claim.Pose) { p.Hurtboxes = script.Wave(0.6 + 0.5*math.Sin(5*seconds)) }
	room.Run(2 * clock.Second)
	shooter.Shoot(grunt.ID, script.Arm)
	room.Run(clock.Second)
	host.Crash()
	room.Run(12 * clock.Second)
	shooter.Shoot(grunt.ID, 1)
	room.Run(clock.Second)
	dir := script.Write(t, room.Finish())
	m := mustRead(t, dir, standard)

	if len(m.Claims) != 2 || len(m.Bodies) < 2 || m.Bodies[0].Name != "grunt 1" || len(m.Warnings) > 0 {
		t.Fatalf("%d claims, %d bodies, warnings %q", len(m.Claims), len(m.Bodies), m.Warnings)
	}
	for _, p := range m.Members[0].Poses(0, m.Duration) {
		if p.Position != (geom.Vec{}) {
			t.Fatalf("the host is drawn at %v", p.Position)
		}
	}
	for at := m.Claims[0].At; at < m.Claims[1].At; at += 100 * clock.Millisecond {
		_, first := m.Bodies[0].At(at)
		if _, second := m.Bodies[1].At(at); first == second {
			t.Fatalf("at %v the grunt is drawn twice, or not at all", at)
		}
	}
	c, r := m.Claims[0], m.Epochs[0].Terms.Rules
	if off := c.target.bodyAt(c.Cited.Time).Hurtbox(r, script.Arm).Dist(c.Cited.Hurtbox(r, script.Arm)); off > 1 {
		t.Errorf("the logged arm is %g from the cited one", off)
	}
	if c = m.Claims[1]; c.target.bodyAt(c.Cited.Time) == nil {
		t.Error("the second claim's time is not on the new host's track")
	}

	small := standard
	small.poses = 200
	if thinned := mustRead(t, dir, small).Bodies[0]; len(thinned.poses) == 0 || len(thinned.poses) > 10 {
		t.Errorf("the grunt is left with %d poses", len(thinned.poses))
	}
}
