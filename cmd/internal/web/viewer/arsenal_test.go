package viewer_test

import (
	"testing"

	"github.com/hitclaim/hitclaim/cmd/internal/recorded/script"
	"github.com/hitclaim/hitclaim/cmd/internal/web/browsertest"
	"github.com/hitclaim/hitclaim/cmd/internal/web/viewer"
)

func TestMatchPageDrawsAnArsenal(t *testing.T) {
	match, err := viewer.Open(script.Write(t, script.Skirmish(t).Finish()), nil)
	must(t, err)
	p := browse(t, viewer.MatchPage, match.API())
	p.WaitText("#claims", "+10 → +10")
	p.Click("#claims .outcome")
	p.WaitText("#verdict", "power 1.5")
	p.WaitText("#story", "falloff leaves 75%")
	p.Click("#next")
	p.WaitText("main .labels", "Healed 10")
	p.Screenshot("healing")
	p.Click("#next")
	p.WaitText("#story", "it met 1 wall")
	p.Click("#next")
	p.WaitText("#story", "its fuse is 2000 ms")
	p.WaitText("main .labels", "Burst")
	p.Screenshot("grenade")

	// The rail goes through the screen. The grenade rebounds to a quarter of the 129 that it fell, and then lies still.
	browsertest.Eval[bool](p, `import("./api.js").then((api) => Promise.all([2, 3].map((i) => api.get("shot", {i}))))
		.then(([rail, {picture: {flight}}]) => {
			const later = flight.points.filter((point) => point.flight_us > 508000);
			window.found = [+rail.picture.pellets[0].walled, flight.bounces.length,
				Math.round(Math.max(...later.map((point) => point.position[1])))];
		}) !== null`)
	p.Wait("window.found")
	if found := browsertest.Eval[[3]float64](p, "window.found"); found != [3]float64{0, 3, 33} {
		t.Errorf("walled, bounces and the height of the rebound: %v", found)
	}
}
