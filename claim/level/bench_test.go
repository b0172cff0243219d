package level

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim/geom"
)

// A volley is a shotgun's pellets.
type volley struct {
	from geom.Vec
	to   [12]geom.Vec
}

// volleys are fired from head height above a floor, at points 5 to 20 units away. With inSight, only at points that
// can be seen, as in an honest claim.
func volleys(s *Scene, inSight bool) (list []volley) {
	random := rand.New(rand.NewPCG(1, 2))
	faces := slices.Collect(s.Triangles())
	for len(list) < 1024 {
		f := faces[random.IntN(len(faces))]
		v := volley{from: f[0].Add(f[1]).Add(f[2]).Scale(1.0 / 3).Add(geom.Vec{Y: 1.7})}
		yaw, pitch, length := 2*math.Pi*random.Float64(), 0.2*random.Float64()-0.1, 5+15*random.Float64()
		aim := func(yaw, pitch float64) geom.Vec { return v.from.Add(geom.Direction(yaw, pitch).Scale(length)) }
		if math.Abs(f.normal().Unit().Y) < 0.8 || inSight && s.Blocked(v.from, aim(yaw, pitch)) {
			continue
		}
		for i := range v.to {
			v.to[i] = aim(yaw+0.17*(random.Float64()-0.5), pitch+0.17*(random.Float64()-0.5))
		}
		list = append(list, v)
	}
	return list
}

func (v *volley) fire(s *Scene) {
	for _, to := range v.to {
		s.Blocked(v.from, to)
	}
}

func BenchmarkTwelvePelletsInTheDungeon(b *testing.B) {
	s := asIs(must(Load(outsideMap(b, "dungeon.obj"))))
	for _, inSight := range []bool{true, false} {
		list := volleys(s, inSight)
		b.Run(fmt.Sprint("inSight=", inSight), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				list[i%len(list)].fire(s)
			}
		})
	}
}

var sizes = [...]int{10_000, 100_000, 1_000_000}

// compare times work on each size in turn, and reports the best times and their ratios. The best is the one least
// disturbed by whatever else the machine is doing.
func compare(b *testing.B, unit string, per time.Duration, work func(size int)) {
	best := [len(sizes)]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i := range sizes {
			runtime.GC()
			start := time.Now()
			work(i)
			best[i] = min(best[i], float64(time.Since(start))/float64(per))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best[2], unit+"@1M")
	b.ReportMetric(best[1]/best[0], "100k/10k")
	b.ReportMetric(best[2]/best[1], "1M/100k")
}

func BenchmarkQueryScaling(b *testing.B) {
	var scenes [len(sizes)]*Scene
	for i, n := range sizes {
		scenes[i] = asIs(must(New("ground", []Mesh{{"", terrain(n)}})))
	}
	list := volleys(scenes[0], false)
	compare(b, "ns/volley", time.Duration(len(list)), func(size int) {
		for i := range list {
			list[i].fire(scenes[size])
		}
	})
}

func BenchmarkLoadScaling(b *testing.B) {
	var files [len(sizes)][]byte
	for i, n := range sizes {
		for quad := range slices.Chunk(terrain(n), 2) {
			for _, v := range append(quad[0][:], quad[1][2]) {
				files[i] = fmt.Appendf(files[i], "v %.6f %.6f %.6f\n", v.X, v.Y, v.Z)
			}
			files[i] = append(files[i], "f -4 -3 -2\nf -4 -2 -1\n"...)
		}
	}
	compare(b, "s", time.Second, func(size int) { must(Parse("ground.obj", files[size])) })
}
