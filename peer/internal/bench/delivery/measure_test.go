package delivery

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/peer/impair"
)

const (
	frame = time.Second / 60
	// Shots are shotGap apart, and up to shotSpread more: eight a second, at any phase of the frame.
	shotGap    = 105 * time.Millisecond
	shotSpread = 40 * time.Millisecond
	// setUpLimit bounds each wait for two ends to meet.
	setUpLimit = 20 * time.Second
	loopback   = "127.0.0.1"
)

// A pair has two ends, which index arrays.
const (
	shooter = iota
	target
)

// pair is a shooter and a target, connected. It is closed with the test that opened it.
type pair interface {
	// pose sends one end's pose for a frame.
	pose(end int) error
	// fire sends the claim with this number, counted from 1. It never waits for the network, or a slow carrier would be
	// asked for less.
	fire(number uint64) error
}

// setting is what a carrier needs to open a pair.
type setting struct {
	lines   [2]*impair.Line // of what each end sends
	sizes   sizes
	arrived func(number uint64) // called once the target's game has the claim
	refused func(claim.Reason)  // called as well if the verdict refuses it
}

// plan describes a run. Claims fired in the warm-up are not counted: it lets each carrier learn the link.
type plan struct {
	links               []link
	pairs               int // for each carrier and link
	warmUp, span, drain time.Duration
}

type results struct {
	links    []link
	sizes    sizes
	cells    [][]sample           // by carrier, then link
	kbits    [][]float64          // the same: what one pair sends both ways, a second, with IP and UDP headers
	lateness sample               // of the shooters' timers, which is the machine's noise
	refusals map[claim.Reason]int // by hitclaim's targets, in the warm-up too
}

// trial is one pair in a run.
type trial struct {
	pair
	stopwatch
	carrier, link int
	lines         [2]*impair.Line
	lateness      sample
	kbits         float64
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// measure runs every carrier on every link at once.
func measure(tb testing.TB, p plan) results {
	r := results{links: p.links, sizes: simulate(tb, p.links[0].Profile, 100).sizes, refusals: map[claim.Reason]int{}}
	var trials []*trial
	for c := range carriers {
		r.cells = append(r.cells, make([]sample, len(p.links)))
		r.kbits = append(r.kbits, make([]float64, len(p.links)))
		for l := range p.links {
			for range p.pairs {
				trials = append(trials, &trial{carrier: c, link: l})
			}
		}
	}
	openAll(tb, trials, p.links, r.sizes)

	// Poses go on until the last claim is in, since they carry resends and acknowledgements.
	ctx, stop := context.WithCancel(tb.Context())
	var posing, firing sync.WaitGroup
	from := time.Now().Add(p.warmUp)
	for _, t := range trials {
		for end, line := range t.lines {
			line.Set(p.links[t.link].Profile)
			posing.Go(func() { t.keepPosing(ctx, tb, end) })
		}
		firing.Go(func() {
			began, before := time.Now(), t.offered()
			t.keepFiring(tb, from, from.Add(p.span))
			t.kbits = float64(8*(t.offered()-before)) / 1000 / time.Since(began).Seconds()
			await(p.drain, func() bool { return t.sample().missing() == 0 })
		})
	}
	firing.Wait()
	stop()
	posing.Wait()

	for _, t := range trials {
		r.cells[t.carrier][t.link] = append(r.cells[t.carrier][t.link], t.sample()...)
		r.kbits[t.carrier][t.link] += t.kbits / float64(p.pairs)
		r.lateness = append(r.lateness, t.lateness...)
		for _, reason := range t.refusals() {
			r.refusals[reason]++
		}
	}
	return r
}

// openAll connects the pairs with their delay but no loss: handshakes are not what is measured, but a carrier takes its
// first round trip from them.
func openAll(tb testing.TB, trials []*trial, links []link, sizes sizes) {
	var opening sync.WaitGroup
	for _, t := range trials {
		for end := range t.lines {
			t.lines[end] = impair.New(impair.Profile{Delay: links[t.link].Delay}, rand.Uint64())
		}
		arrived := func(number uint64) { t.stop(number, time.Now()) }
		opening.Go(func() { t.pair = carriers[t.carrier].open(tb, setting{t.lines, sizes, arrived, t.refuse}) })
	}
	if opening.Wait(); tb.Failed() {
		tb.FailNow() // a failure above ended only its own goroutine
	}
}

func (t *trial) offered() int64 { return t.lines[shooter].Offered() + t.lines[target].Offered() }

func (t *trial) keepPosing(ctx context.Context, tb testing.TB, end int) {
	time.Sleep(rand.N(frame)) // no two games' frames are in step
	for frames := time.Tick(frame); ctx.Err() == nil; <-frames {
		if err := t.pose(end); err != nil {
			tb.Errorf("%s: %v", carriers[t.carrier].name, err)
			return
		}
	}
}

func (t *trial) keepFiring(tb testing.TB, countFrom, until time.Time) {
	for {
		due := time.Now().Add(shotGap + rand.N(shotSpread))
		if due.After(until) {
			return
		}
		time.Sleep(time.Until(due))
		now := time.Now()
		t.lateness = append(t.lateness, now.Sub(due))
		if err := t.fire(t.start(now, now.After(countFrom))); err != nil {
			tb.Errorf("%s: %v", carriers[t.carrier].name, err)
			return
		}
	}
}

// await reports whether done came true within the limit. It asks about once a frame.
func await(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(frame) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
