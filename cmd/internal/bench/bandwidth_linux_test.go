package bench

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/bot"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/peer"
	"github.com/hitclaim/hitclaim/peer/sim"
	"github.com/hitclaim/hitclaim/verify/record"
)

// The targets, with the IP and UDP headers and the seal.
const (
	packetOf8    = 90   // bytes
	upstreamOf24 = 0.75 // Mbit/s
	animatedOf8  = 0.65 // Mbit/s
	restingOf100 = 20   // kbit/s
)

// wrapping is what a packet of the simulator lacks, in bytes. The 1 is the kind of frame inside the seal.
const wrapping = headers + sealHeader + sealTag + 1

// BenchmarkBandwidthOfDaemons measures bots that fight on the arena, each in a real daemon behind a poor link.
func BenchmarkBandwidthOfDaemons(b *testing.B) {
	executable := hitclaim(b)
	eight := load{members: 8, rooms: 1, poseRate: 60, poorLink: true}.measure(b, executable)
	many := load{members: 24, rooms: 1, poseRate: 60, poorLink: true}.measure(b, executable)
	fmt.Println("\nReal daemons at 60 Hz, 100 ms of ping, 15 ms of jitter and 5% loss.")
	report("A packet of 8 rigid players", eight.bytes/eight.packets+headers, packetOf8, "bytes")
	report("Upstream of 24, the busiest", many.upstream/1e6, upstreamOf24, "Mbit/s")
	report("Upstream of 24, the mean", 8*(many.bytes+headers*many.packets)/1e6, upstreamOf24, "Mbit/s")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkBandwidth measures in virtual time, which a busy machine cannot disturb. The simulator's clocks start at up to
// 30 days, so its times take more bytes than those of a daemon that has just started.
func BenchmarkBandwidth(b *testing.B) {
	eight, many := simulated(b, simulate.Match{Peers: 8}), simulated(b, simulate.Match{Peers: 24})
	fmt.Println("\nVirtual time at 60 Hz, 100 ms of ping, 15 ms of jitter and 5% loss.")
	report("A packet of 8 rigid players", eight.packet, packetOf8, "bytes")
	many.report("Upstream of 24", upstreamOf24)
	added := simulated(b, resting(b, 100)).upstream[0] - simulated(b, resting(b, 0)).upstream[0]
	report("What 100 bodies at rest add for a host of 8", added/1e3, restingOf100, "kbit/s")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkBandwidthAnimated has bots fight in the shape of the character in the test data.
func BenchmarkBandwidthAnimated(b *testing.B) {
	g := loadRogue(b)
	t := simulated(b, simulate.Match{Peers: 8, Rules: g.rules, Player: func(seat int, m *sim.Member) func(clock.Micros) {
		player := bot.New(&costumed{m.Game, g}, uint64(seat))
		return func(clock.Micros) { player.Frame() }
	}})
	fmt.Println("\nVirtual time at 60 Hz, 100 ms of ping, 15 ms of jitter and 5% loss.")
	t.report("Upstream of 8 with 16 animated parts", animatedOf8)
	b.ReportMetric(0, "ns/op")
}

// costumed gives a bot's poses the rogue's hurtboxes.
type costumed struct {
	*peer.Game
	rogue *rogue
}

func (c *costumed) Pose(p claim.Pose) error {
	p.Hurtboxes = c.rogue.at(p.Time)
	return c.Game.Pose(p)
}

// resting returns a match whose host adds bodies and poses each once. Nobody fires, so that the bodies make the only
// difference between two such matches.
func resting(b *testing.B, bodies int) simulate.Match {
	r, err := rules.Default().With("bodies.barrel.health=10")
	check(b, err)
	return simulate.Match{Peers: 8, Rules: r, Player: func(seat int, m *sim.Member) func(clock.Micros) {
		added, view := 0, claim.View(nil)
		return func(played clock.Micros) {
			for ; seat == 0 && added < bodies; added++ {
				id, err := m.AddBody("barrel", 0)
				check(b, err)
				place := geom.Vec{X: float64(added%10*100 - 450), Z: float64(added/10*100 - 450)}
				check(b, m.As(id).Pose(claim.Pose{Body: claim.Body{Position: place}}))
			}
			check(b, m.Pose(circling(geom.Vec{}, played+clock.Micros(seat)*clock.Second)))
			if view = m.View(view[:0]); played > clock.Of(warmUp) && len(view) != bodies+7 {
				b.Fatalf("member %d draws %d bodies", seat, len(view))
			}
		}
	}}
}

type traffic struct {
	packet   float64   // mean bytes
	upstream []float64 // bits a second, by member
}

// simulated plays a match on the arena, and counts what is sent after the warm-up. The same seed sends the same packets, so
// that is what a whole match sends beyond a match that ends with the warm-up.
func simulated(b *testing.B, m simulate.Match) (t traffic) {
	m.Seed, m.Link, m.Level = 1, poor, level.Arena()
	t.upstream = make([]float64, m.Peers)
	var packets, bytes float64
	count := func(duration clock.Micros, sign float64) {
		m.Duration = duration
		m.Sent = func(member int, packet []byte) {
			size := sign * float64(len(packet)+wrapping)
			packets += sign
			bytes += size
			t.upstream[member] += 8 * size / span.Seconds()
		}
		check(b, m.Play(func(int, *record.Record) {}))
	}
	count(clock.Of(warmUp+*span), 1)
	count(clock.Of(warmUp), -1)
	t.packet = bytes / packets
	return t
}

func (t *traffic) report(what string, limit float64) {
	sum := 0.0
	for _, bits := range t.upstream {
		sum += bits
	}
	report(what+", the busiest", slices.Max(t.upstream)/1e6, limit, "Mbit/s")
	report(what+", the mean", sum/float64(len(t.upstream))/1e6, limit, "Mbit/s")
}
