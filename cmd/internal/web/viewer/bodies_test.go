package viewer_test

import (
	"math"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/cmd/internal/web/browsertest"
	"github.com/hitclaim/hitclaim/cmd/internal/web/viewer"
)

func TestMatchPageDrawsAddedBodies(t *testing.T) {
	settings := append(script.Limbs("grunt"), "level.hash="+level.Arena().Hash(), "bodies.door.mesh=door")
	room := script.NewScene(t, []string{"a", "b"}, settings...)
	host, guest := room.Players[0], room.Players[1]
	host.Move = func(_ float64, p *claim.Pose) { p.Position.X = max(-300, p.Position.X-5) }
	guest.Move = func(_ float64, p *claim.Pose) { p.Position.X = max(0, p.Position.X-5) }
	host.Add("door", geom.Vec{X: -300, Z: -500}).Now.Orientation = geom.Yaw(1)
	grunt, other := host.Add("grunt", geom.Vec{X: -40, Z: -550}), host.Add("grunt", geom.Vec{X: 200, Z: -400})
	grunt.Now.Hurtboxes = script.Wave(1.1)
	other.Move = func(seconds float64, p *claim.Pose) { p.Hurtboxes = script.Wave(math.Sin(3 * seconds)) }
	room.Run(3 * clock.Second)
	if fired := guest.Shoot(grunt.ID, script.Arm); len(fired.Hits) != 1 {
		t.Fatalf("the shot was %+v", fired)
	}
	room.Run(2 * clock.Second)
	other.Shoot(guest.ID, 1)
	room.Must(host.RemoveBody(other.ID))
	room.Run(2 * clock.Second)
	match, err := viewer.Open(script.Write(t, room.Finish()), nil)
	must(t, err)

	p := browse(t, viewer.MatchPage, match.API())
	p.WaitText("main .labels", "grunt 2")
	p.WaitText("main .labels", "door 1")
	p.WaitText("#names", "grunt")
	p.Click("#claims .outcome")
	p.WaitText("#verdict", "b's shot 1 at grunt 1")
	p.WaitText("#story", "the arm was from [40, 150, 0]")
	p.Screenshot("bodies")

	// The page must place a tilted box on a turned body as Go does.
	browsertest.Eval[bool](p, `Promise.all(
		[import("./body.js"), import("./geom.js"), import("./api.js").then((api) => api.get("shot", {i: 0}))]
	).then(([{solids}, {add, lerp, rotate, upright}, {epoch, picture}]) => {
		const {a, b, box} = solids(epoch.stances, {...picture.cited, orientation: upright(1)})[4];
		window.corner = add(lerp(a, b, 0.5), rotate(box.turn, box.half));
	}) !== null`)
	p.Wait("window.corner")
	corner := browsertest.Eval[[]float64](p, "window.corner")
	r, err := rules.Default().With(settings...)
	must(t, err)
	body := grunt.Now.Body
	body.Kind = "grunt"
	body.Orientation = geom.Yaw(1)
	pack := body.Solid(r, script.Pack)
	if want := pack.Corner(7); want.Dist(geom.Vec{X: corner[0], Y: corner[1], Z: corner[2]}) > 1 {
		t.Errorf("the page has a corner at %v, and Go at %v", corner, want)
	}

	p.Set("#time", "8500000")
	p.Wait(`(labels => labels.includes("grunt 1") && !labels.includes("grunt 2"))(
		document.querySelector("main .labels").textContent)`)
}
