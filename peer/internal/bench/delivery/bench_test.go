package delivery

import (
	"flag"
	"os"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/peer/impair"
)

var span = flag.Duration("span", 140*time.Second, "for how long BenchmarkDelivery counts claims")

// link is a network.
type link struct {
	name string
	impair.Profile
}

var independent = []link{
	{"100 ms, 5%", impair.Profile{Delay: 50 * time.Millisecond, Loss: 0.05}},
	{"150 ms, 20%", impair.Profile{Delay: 75 * time.Millisecond, Loss: 0.20}},
	{"320 ms, 20%", impair.Profile{Delay: 160 * time.Millisecond, Loss: 0.20}},
}

// The first three chains are str0m's presets. The last is fitted to a public ping trace.
var bursty = []link{
	{"Wi-Fi", burstsAt100ms(0.005, 0.5)},
	{"lossy Wi-Fi", burstsAt100ms(0.025, 0.5)},
	{"cellular", burstsAt100ms(0.01, 0.5)},
	{"Starlink", burstsAt100ms(0.002, 0.059)},
}

func burstsAt100ms(enter, leave float64) impair.Profile {
	return impair.Profile{Delay: 50 * time.Millisecond, Bursts: impair.Bursts{Enter: enter, Leave: leave}}
}

// family is a set of carriers of which the best is held against a target.
type family string

const (
	direct   family = "direct"
	relayed  family = "relay"
	quicPeer family = "QUIC"
	kcpPeer  family = "KCP"
	parity   family = "KCP with parity"
)

// carrier is one way to get a claim to its target.
type carrier struct {
	name   string
	family family
	open   func(testing.TB, setting) pair
}

// The peers run twice. Poses outside the connection never hold a claim up or use its congestion window; poses inside it
// reveal a loss sooner. Which is better depends on the link.
var carriers = []carrier{
	{"hitclaim, direct", direct, openDirect},
	{"hitclaim, relay", relayed, openRelayed},
	{"QUIC stream, poses in plain UDP", quicPeer, openQUIC(outside)},
	{"QUIC stream, poses in datagrams", quicPeer, openQUIC(inside)},
	{"KCP fastest, poses in plain UDP", kcpPeer, openKCP(outside, 0)},
	{"KCP fastest, poses in the session", kcpPeer, openKCP(inside, 0)},
	{"KCP with 3 parity packets to 1", parity, openKCP(outside, 3)},
}

func BenchmarkDelivery(b *testing.B) {
	b.Run("independent", func(b *testing.B) { compare(b, independent) })
	b.Run("bursty", func(b *testing.B) { compare(b, bursty) })
}

func compare(b *testing.B, links []link) {
	for b.Loop() {
		// Three pairs a cell give about 3,300 claims in the default span, and leave most of two cores idle.
		r := measure(b, plan{links: links, pairs: 3, warmUp: 5 * time.Second, span: *span, drain: 10 * time.Second})
		var virtual []sample
		for _, l := range links {
			virtual = append(virtual, simulate(b, l.Profile, virtualClaims).sample)
		}
		if _, err := os.Stdout.WriteString(r.table(virtual)); err != nil { // b.Log would cut it at ten lines
			b.Fatal(err)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// A carrier that got round the impaired socket would look fast, and one that was wired wrongly would look slow.
func TestEveryCarrierDeliversThroughTheImpairedSocket(t *testing.T) {
	l := link{Profile: impair.Profile{Delay: 40 * time.Millisecond}}
	r := measure(t, plan{links: []link{l}, pairs: 1, span: time.Second, drain: 10 * time.Second})
	for i, c := range carriers {
		switch s := r.cells[i][0]; {
		case len(s) == 0 || s.missing() > 0:
			t.Errorf("%s: %d of %d claims never arrived", c.name, s.missing(), len(s))
		case s.percentile(0) < l.Delay:
			t.Errorf("%s: a claim took %v over a line of %v", c.name, s.percentile(0), l.Delay)
		}
	}
}
