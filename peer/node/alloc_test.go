package node

import (
	"runtime"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/peer"
)

// BenchmarkShotToVerdict counts all that the process allocates while two nodes pose, fire and judge over real sockets.
// What little there is, is libp2p's upkeep. They write no log, whose encoding allocates on a goroutine of its own.
func BenchmarkShotToVerdict(b *testing.B) {
	r, err := rules.Default().With("health=1000000", "weapons.shotgun.damage=0.01", "weapons.shotgun.magazine=0",
		"weapons.shotgun.interval=1ms")
	must(b, err)
	var nodes [2]*Node
	for i := range nodes {
		nodes[i], err = New(Config{Listen: []string{"127.0.0.1:0"}})
		must(b, err)
		b.Cleanup(func() { must(b, nodes[i].Close()) })
	}
	shooter, err := nodes[0].Create(Member{Name: "shooter"}, r)
	must(b, err)
	invite, err := shooter.Invite()
	must(b, err)
	target, err := nodes[1].Join(b.Context(), Member{Name: "target"}, invite)
	must(b, err)

	var (
		view     claim.View
		events   []peer.Event
		fired    peer.Fired
		verdicts int
	)
	frame := func() {
		must(b, shooter.Pose(claim.Pose{}))
		must(b, target.Pose(claim.Pose{Body: claim.Body{Position: geom.Vec{Z: -500}}}))
		view = shooter.View(view[:0])
		must(b, shooter.Fire(peer.Fire{Direction: geom.Vec{Y: -50, Z: -500}, View: view}, &fired))
		time.Sleep(r.PoseInterval().Duration())
		events = shooter.Events(target.Events(events[:0])[:0])
		for i := range events {
			if events[i].Kind == peer.EventVerdict {
				verdicts++
			}
		}
	}
	for range 1000 { // until the lists that keep a verdict for 12 s have stopped growing
		frame()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	verdicts = 0
	for range 600 {
		frame()
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/float64(verdicts), "allocs/verdict")
	b.ReportMetric(float64(verdicts), "verdicts")
	b.ReportMetric(0, "ns/op")
}
